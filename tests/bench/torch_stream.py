"""PyTorch's copy, scale and triad on the first GPU: the peer that stream is held against.

Takes the array size in MiB, and prints GB/s by operation as JSON. It is timed as stream is: GPU events between
launches that are queued back to back, and the median.
"""

import json
import statistics
import sys
from collections.abc import Callable

import torch


def median_seconds(launch: Callable[[], object]) -> float:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(320)]
    for event in events:
        launch()
        event.record()
    torch.cuda.synchronize()
    warm = events[20:]
    return statistics.median(start.elapsed_time(end) for start, end in zip(warm, warm[1:], strict=False)) / 1e3


def main() -> None:
    array_bytes = int(sys.argv[1]) << 20
    a, b, out = (torch.rand(array_bytes // 8, dtype=torch.float64, device="cuda") + 1 for _ in range(3))
    operations: dict[str, tuple[int, Callable[[], object]]] = {
        "copy": (2, lambda: out.copy_(a)),
        "scale": (2, lambda: torch.mul(a, 0.4, out=out)),
        "triad": (3, lambda: torch.add(a, b, alpha=0.4, out=out)),
    }
    rates = {name: arrays * array_bytes / median_seconds(launch) / 1e9 for name, (arrays, launch) in operations.items()}
    print(json.dumps(rates))


if __name__ == "__main__":
    main()
