"""What the pytorch workload computes. Weights and inputs are seeded random numbers, so nothing is downloaded."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass
class Problem:
    params: dict[str, object]
    metric: str
    # How much of the metric's unit one call of `run` does.
    work: float
    run: Callable[[], Tensor]
    # How far an output is from the CPU's in double precision.
    error_of: Callable[[Tensor], float]


def gemm(device: torch.device, dtype: torch.dtype, size: int) -> Problem:
    left, right = torch.randn(2, size, size).to(dtype)
    # Multiplying both sides by a few vectors checks every element, at a small part of the product's own cost.
    vectors = torch.randn(size, 16, dtype=torch.float64)
    expected = left.double() @ (right.double() @ vectors)
    left, right = left.to(device), right.to(device)
    return Problem(
        {"size": size},
        "tflops",
        2 * size**3 / 1e12,
        lambda: left @ right,
        lambda output: worst_row(output.cpu().double() @ vectors, expected),
    )


def attention(device: torch.device, dtype: torch.dtype, size: int) -> Problem:
    heads, width = 16, 64
    # The heads are copies of two, so that all are checked and the CPU computes only those.
    inputs = torch.randn(3, 1, 2, size, width).to(dtype)
    query, key, value = inputs.double()
    scores = query @ key.mT / width**0.5 + torch.full((size, size), -torch.inf).triu(1)
    expected = (scores.softmax(-1) @ value).repeat(1, heads // 2, 1, 1)
    query, key, value = inputs.repeat(1, 1, heads // 2, 1, 1).to(device)
    return Problem(
        {"size": size},
        "tflops",
        # Two products, of which the causal mask leaves half.
        2 * heads * size**2 * width / 1e12,
        lambda: torch.nn.functional.scaled_dot_product_attention(query, key, value, is_causal=True),
        lambda output: worst_row(output, expected),
    )


def resnet(device: torch.device, dtype: torch.dtype, batch: int) -> Problem:
    from torchvision.models import resnet50

    model = resnet50()
    # Averaging over the image would hide a convolution that scrambles it.
    model.avgpool = model.fc = torch.nn.Identity()
    return network(model, torch.randn(2, 3, 224, 224), "images_per_second", device, dtype, batch)


def vit(device: torch.device, dtype: torch.dtype, batch: int) -> Problem:
    from torchvision.models import vit_b_16

    model = vit_b_16()
    # It starts as zeros, which would make every output zero, right or wrong.
    torch.nn.init.normal_(model.heads.head.weight, std=0.02)
    return network(model, torch.randn(2, 3, 224, 224), "images_per_second", device, dtype, batch)


def bert(device: torch.device, dtype: torch.dtype, batch: int) -> Problem:
    from transformers import BertConfig, BertModel

    config = BertConfig()
    tokens = torch.randint(1, config.vocab_size, (2, 128))
    return network(BertModel(config), tokens, "sequences_per_second", device, dtype, batch)


def network(
    model: torch.nn.Module, pair: Tensor, metric: str, device: torch.device, dtype: torch.dtype, batch: int
) -> Problem:
    """The batch is copies of a pair of inputs, so that all are checked and the CPU computes only those."""

    def infer(module: torch.nn.Module, inputs: Tensor) -> Tensor:
        output = module(inputs)
        return output if isinstance(output, Tensor) else output.last_hidden_state

    def cast(inputs: Tensor, kind: torch.dtype) -> Tensor:
        return inputs.to(kind) if inputs.is_floating_point() else inputs

    model, pair = model.eval().to(dtype), cast(pair, dtype)
    expected = torch.cat([infer(copy.deepcopy(model).double(), cast(pair, torch.float64))] * (batch // 2))
    model, inputs = model.to(device), torch.cat([pair] * (batch // 2)).to(device)
    return Problem({"batch": batch}, metric, batch, lambda: infer(model, inputs), lambda it: worst_row(it, expected))


def worst_row(output: Tensor, expected: Tensor) -> float:
    """The largest relative error of a row. One over the whole output would let a few wrong rows through."""
    lengths = expected.norm(dim=-1)
    # Chance makes some rows short, and their error is no smaller for that.
    return ((output.cpu().double() - expected).norm(dim=-1) / lengths.clamp(min=lengths.median())).max().item()
