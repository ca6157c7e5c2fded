"""The JSON lines that Knowngood reads, and the timing behind their samples."""

import json
import sys
import time
from collections.abc import Callable
from typing import NoReturn, TypeVar

Output = TypeVar("Output")

MIN_SAMPLES = 3
MAX_SAMPLES = 200


def read_arguments() -> dict[str, str]:
    return dict(argument.split("=", 1) for argument in sys.argv[1:])


def emit(kind: str, **fields: object) -> None:
    # A library may have left its last line open.
    print("\n" + json.dumps({"knowngood": kind, **fields}, allow_nan=False), flush=True)


def emit_result(params: dict[str, object], samples: dict[str, list[float]], fault: str | None) -> None:
    """`fault` says what is wrong with the output, if anything is."""
    if fault:
        emit("result", params=params, check="fail", message=fault)
    else:
        emit("result", params=params, samples=samples, check="pass")


def skip(reason: str, message: str) -> NoReturn:
    emit("skip", reason=reason, message=message)
    emit("done")
    sys.exit()


def sample(
    work: Callable[[], Output], wait: Callable[[], None], seconds: float, sample_seconds: float = 0.02
) -> tuple[list[float], Output]:
    """Gives the seconds that one call takes, several times over, and the output of the last call.

    The first call compiles and tunes kernels, and is not counted. A sample is as many calls as fill `sample_seconds`,
    so that waiting for the device is a small part of it.
    """

    def run(calls: int) -> tuple[float, Output]:
        began = time.perf_counter()
        for _ in range(calls):
            output = work()
        wait()
        return (time.perf_counter() - began) / calls, output

    run(1)
    first, output = run(1)
    calls = max(1, int(max(sample_seconds, seconds / MAX_SAMPLES) / first))
    times = [first] if calls == 1 else []
    end = time.perf_counter() + seconds
    while len(times) < MIN_SAMPLES or (time.perf_counter() < end and len(times) < 4 * MAX_SAMPLES):
        taken, output = run(calls)
        times.append(taken)
    return times, output
