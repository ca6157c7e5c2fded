"""Large random tensors that repeat a short one, so that the host can check every element quickly."""

from collections.abc import Iterator

import torch

# A prime, so that no misplaced chunk can pass.
PERIOD = 1_048_573


def pieces(count: int, first: int) -> Iterator[tuple[slice, slice]]:
    """Pairs each part of a tensor of `count` elements with its part of the pattern, which it begins at `first`."""
    done = 0
    while done < count:
        start = (first + done) % PERIOD
        length = min(count - done, PERIOD - start)
        yield slice(done, done + length), slice(start, start + length)
        done += length


def repeat(pattern: torch.Tensor, count: int, device: torch.device, first: int = 0) -> torch.Tensor:
    pattern = pattern.to(device)
    tensor = torch.empty(count, dtype=pattern.dtype, device=device)
    for part, source in pieces(count, first):
        tensor[part] = pattern[source]
    return tensor


def count_misses(found: torch.Tensor, expected: torch.Tensor, first: int = 0, tolerance: float = 0) -> int:
    """Compares on the host. With no tolerance the bits must match."""
    misses = 0
    for part, source in pieces(found.numel(), first):
        own, right = found[part].cpu(), expected[source]
        if tolerance:
            misses += int((~((own.to(right.dtype) - right).abs() <= tolerance)).sum())
        elif not torch.equal(own.view(torch.uint8), right.view(torch.uint8)):
            misses += int((own.view(torch.uint8) != right.view(torch.uint8)).view(len(own), -1).any(1).sum())
    return misses
