"""Usage: run_pytorch.py backend=B op=all|stress|NAME scale=small|large maxSeconds=S"""

import time
from importlib.util import find_spec

import torch
import torch_problems as problems
from reporting import emit, emit_result, read_arguments, sample
from torch_device import choose_device, report_device, wait_for
from torch_problems import Problem

DTYPES = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
# At least ten times what rounding gives. A network adds up the rounding of all its layers.
TOLERANCES = {"fp32": 1e-4, "fp16": 0.01, "bf16": 0.04}
NETWORK_TOLERANCES = {"fp32": 1e-3, "fp16": 0.02}

# What makes each problem, its dtypes on a GPU, and its size: small, large on a CPU, and large on a GPU.
OPERATIONS = {
    "gemm": (problems.gemm, ["fp32", "fp16", "bf16"], (1024, 2048, 4096)),
    "attention": (problems.attention, ["fp16", "bf16"], (512, 1024, 4096)),
    "resnet50": (problems.resnet, ["fp16"], (2, 4, 32)),
    "vit-b-16": (problems.vit, ["fp16"], (2, 4, 32)),
    "bert-base": (problems.bert, ["fp16"], (2, 4, 32)),
}
PACKAGES = {"resnet50": "torchvision", "vit-b-16": "torchvision", "bert-base": "transformers"}
STRESS_ROUNDS = 60


def main() -> None:
    arguments = read_arguments()
    device = choose_device(arguments["backend"])
    report_device(torch.empty(1, device=device).device)
    # NVIDIA's convolutions would otherwise round fp32 to ten bits.
    torch.backends.cudnn.allow_tf32 = False
    is_cpu = device.type == "cpu"
    scale = 0 if arguments["scale"] == "small" else 1 if is_cpu else 2
    seconds, chosen = float(arguments["maxSeconds"]), arguments["op"]

    if chosen == "stress":
        dtype = "fp32" if is_cpu else "fp16"
        torch.manual_seed(0)
        stress(problems.gemm(device, DTYPES[dtype], OPERATIONS["gemm"][2][scale]), dtype, device, seconds)
    for op, (make, dtypes, sizes) in OPERATIONS.items():
        if chosen not in ("all", op):
            continue
        # Only an absent package is a skip. One that is there and cannot be imported is a fault of the stack.
        if op in PACKAGES and not find_spec(PACKAGES[op]):
            lack = {"reason": "not-installed", "message": f"This Python has no {PACKAGES[op]}, which {op} needs."}
            emit("result", params={"op": op}, check="none", skip=lack)
            continue
        for dtype in ["fp32"] if is_cpu else dtypes:
            if dtype != "bf16" or torch.cuda.is_bf16_supported():
                print(f"{op} in {dtype}", flush=True)
                torch.manual_seed(0)
                measure(op, make(device, DTYPES[dtype], sizes[scale]), dtype, device, seconds)
    emit("done")


def measure(op: str, problem: Problem, dtype: str, device: torch.device, seconds: float) -> None:
    times, output = sample(problem.run, lambda: wait_for(device), seconds)
    rates = [problem.work / taken for taken in times]
    fault = judge(op, problem, dtype, output)
    emit_result({"op": op, "dtype": dtype, **problem.params}, {problem.metric: rates}, fault)


def stress(problem: Problem, dtype: str, device: torch.device, seconds: float) -> None:
    """Keeps the device busy, and checks a product after each round. The samples are in order, and show throttling."""
    rates: list[float] = []
    fault = None
    began = time.perf_counter()
    while not fault and (not rates or time.perf_counter() - began < seconds):
        times, output = sample(problem.run, lambda: wait_for(device), seconds / STRESS_ROUNDS)
        rates.append(problem.work * len(times) / sum(times))
        fault = judge(f"After {time.perf_counter() - began:.0f} s, gemm", problem, dtype, output)
    emit_result({"op": "stress", "dtype": dtype, **problem.params}, {problem.metric: rates}, fault)


def judge(what: str, problem: Problem, dtype: str, output: torch.Tensor) -> str | None:
    error = problem.error_of(output)
    tolerance = (TOLERANCES if problem.metric == "tflops" else NETWORK_TOLERANCES)[dtype]
    finding = f"{what} in {dtype} differs from the CPU's result by {error:.2g}, and {tolerance:g} is allowed."
    print(finding, flush=True)
    # Written so that NaN fails.
    return None if error <= tolerance else finding


if __name__ == "__main__":
    with torch.no_grad():
        main()
