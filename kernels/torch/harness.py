"""What the PyTorch back ends share: dtypes, the stopping rule and the result lines of the native benchmarks."""

import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parent.parent / "apps"))
reporting = importlib.import_module("reporting")
torch_device = importlib.import_module("torch_device")

Launch = Callable[[], object]
# Gives `count` samples, each the mean seconds of `batch` runs.
Timer = Callable[[int, int], list[float]]

SHORT_NAMES = {"float64": "fp64", "float32": "fp32", "float16": "fp16", "bfloat16": "bf16"}
REFUSALS = ("not implemented", "not supported", "unsupported", "only supported", "invalid scalar type")

failures: list[str] = []


def list_dtypes() -> dict[str, torch.dtype]:
    """Every dtype that this PyTorch has, by its name in results."""
    found = {str(value).removeprefix("torch."): value for value in vars(torch).values() if type(value) is torch.dtype}
    return {SHORT_NAMES.get(name, name): found[name] for name in sorted(found)}


def choose(given: str, known: list[str]) -> list[str]:
    return known if given == "all" else given.split(",")


def is_plain(dtype: torch.dtype) -> bool:
    """Whether an element is one ordinary number. Quantised and packed types are not."""
    name = str(dtype).removeprefix("torch.")
    is_whole = name.removeprefix("u") in ("int8", "int16", "int32", "int64")
    return is_whole or name in (*SHORT_NAMES, "bool", "complex32", "complex64", "complex128") or name[:7] == "float8_"


def find_refusal(attempt: Launch, dtype: str, device: torch.device) -> str | None:
    """Gives PyTorch's words if it has no such operation. Any other error, such as a GPU fault, is raised."""
    try:
        attempt()
    except (RuntimeError, TypeError, ValueError) as error:
        line = str(error).strip().partition("\n")[0]
        # A GPU stack that refuses one of the usual floating-point types is broken.
        is_optional = device.type == "cpu" or dtype not in SHORT_NAMES.values()
        if is_optional and any(words in line.lower().replace("_", " ") for words in REFUSALS):
            return line[:200]
        raise
    return None


def poison(tensor: torch.Tensor) -> None:
    """All bits set is a NaN in nearly every floating-point type."""
    tensor.view(-1).view(torch.uint8).fill_(255)


def fits(device: torch.device, needed: float) -> bool:
    if device.type == "cpu":
        return needed < os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 4
    torch.cuda.empty_cache()
    return needed < 0.8 * torch.cuda.mem_get_info(device)[0]


def timer(device: torch.device, launch: Launch) -> Timer:
    def on_host(count: int, batch: int) -> list[float]:
        marks = [time.perf_counter()]
        for _ in range(count):
            for _ in range(batch):
                launch()
            marks.append(time.perf_counter())
        return [(end - start) / batch for start, end in pairwise(marks)]

    def by_events(count: int, batch: int) -> list[float]:
        events = [torch.cuda.Event(enable_timing=True) for _ in range(count + 1)]
        for event in events:
            for _ in range(1 if event is events[0] else batch):
                launch()
            event.record()
        events[-1].synchronize()
        return [start.elapsed_time(end) / 1e3 / batch for start, end in pairwise(events)]

    return on_host if device.type == "cpu" else by_events


def sample(max_seconds: float, take: Timer) -> list[float]:
    """The rule of kernels/include/sampling.hpp."""
    batch = 1
    while batch < 4096 and statistics.median(take(3, batch)) * batch < min(max_seconds / 1000, 0.01):
        batch *= 2
    return sample_batches(max_seconds, batch, take)


def sample_batches(max_seconds: float, batch: int, take: Timer) -> list[float]:
    seconds: list[float] = []
    while True:
        seconds += take(10, batch)
        total = sum(seconds) * batch
        if total >= max_seconds or len(seconds) >= 1000:
            return seconds
        if total >= 0.5 and torch.tensor(seconds, dtype=torch.float64).std() < 0.005 * statistics.fmean(seconds):
            return seconds


def per_second(amount: float, seconds: list[float]) -> list[float]:
    return [float(f"{amount / taken:.6g}") for taken in seconds]


def report(params: dict[str, object], samples: dict[str, list[float]], what: str, wrong: int, total: int) -> None:
    fault = f"{what}: {wrong} of {total} elements are wrong" if wrong else None
    if fault:
        failures.append(fault)
    reporting.emit_result(params, samples, fault)


def report_skip(params: dict[str, object], reason: str, message: str) -> None:
    reporting.emit("result", params=params, check="none", skip={"reason": reason, "message": message})


def finish() -> int:
    reporting.emit("done")
    return 1 if failures else 0
