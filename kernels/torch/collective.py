"""torch.distributed's collectives, sized, counted and checked as the native ones are."""

import json
import os
import sys
from datetime import timedelta

import harness
import ranks
import torch
import torch.distributed as dist
from harness import reporting, torch_device
from pattern import PERIOD, count_misses, repeat

OPERATIONS = ["all_reduce", "all_gather", "reduce_scatter", "broadcast", "alltoall", "sendrecv"]
SPLIT = ("all_gather", "reduce_scatter", "alltoall")
DTYPES = ["fp32", "fp64", "fp16", "bf16", "int32", "int8"]
# How far apart in the pattern two ranks begin.
STRIDE = 648_047


class Collectives:
    def __init__(self, team: ranks.Team, device: torch.device, log: ranks.LibraryLog, name: str) -> None:
        self.team, self.device, self.log, self.name = team, device, log, name
        dtype = harness.list_dtypes()[name]
        # Whole numbers so small that their sum is exact in any order.
        exact = 2 / torch.finfo(dtype).eps if dtype.is_floating_point else torch.iinfo(dtype).max
        limit = max(1, int(exact) // team.size)
        table = torch.randint(-limit, limit + 1, (PERIOD,), generator=torch.Generator().manual_seed(0))
        self.table = table.to(dtype)
        self.sums = sum(table.roll(-rank * STRIDE) for rank in range(team.size)).to(dtype)

    def launch(self, op: str, source: torch.Tensor, out: torch.Tensor) -> None:
        rank, size = self.team.rank, self.team.size
        if op == "all_reduce":
            dist.all_reduce(out)
        elif op == "broadcast":
            dist.broadcast(out, 0)
        elif op == "all_gather":
            dist.all_gather_into_tensor(out, source)
        elif op == "reduce_scatter":
            dist.reduce_scatter_tensor(out, source)
        elif op == "alltoall":
            dist.all_to_all_single(out, source)
        else:
            both = [dist.P2POp(dist.isend, source, (rank + 1) % size), dist.P2POp(dist.irecv, out, (rank - 1) % size)]
            for request in dist.batch_isend_irecv(both):
                request.wait()

    def count_misses(self, op: str, out: torch.Tensor, share: int) -> int:
        rank, size = self.team.rank, self.team.size
        if op in ("all_reduce", "reduce_scatter"):
            return count_misses(out, self.sums, rank * share if op == "reduce_scatter" else 0)
        if op not in SPLIT:
            return count_misses(out, self.table, 0 if op == "broadcast" else (rank - 1) % size * STRIDE)
        first = rank * share if op == "alltoall" else 0
        return sum(count_misses(part, self.table, at * STRIDE + first) for at, part in enumerate(out.split(share)))

    def measure(self, op: str, asked_bytes: int, placement: dict[str, object], max_seconds: float) -> None:
        team, size = self.team, self.team.size
        parts = size if op in SPLIT else 1
        share = max(1, asked_bytes // self.table.itemsize // parts)
        total = share * parts * self.table.itemsize
        params = {"op": op, "dtype": self.name, "bytes": total, **placement}
        needed = 2 * total * (size if "sharedGpu" in placement else 1)
        if "False" in team.share(str(harness.fits(self.device, needed))):
            return harness.report_skip(params, "too-large", "A GPU has too little free memory.")
        source = repeat(self.table, share if op == "all_gather" else share * parts, self.device, team.rank * STRIDE)
        out = source.new_empty(share if op == "reduce_scatter" else share * parts)
        timer = harness.timer(self.device, lambda: self.launch(op, source, out))

        def reset() -> None:
            is_input = op == "all_reduce" or (op == "broadcast" and team.rank == 0)
            out.copy_(source) if is_input else harness.poison(out)

        def take(count: int, batch: int) -> list[float]:
            reset()
            times = [json.loads(own) for own in team.share(json.dumps(timer(count, batch)))]
            return [max(taken) for taken in zip(*times, strict=True)]

        reset()
        if refusal := harness.find_refusal(lambda: self.launch(op, source, out), self.name, self.device):
            return harness.report_skip(params, "unsupported-operation", refusal)
        seconds = harness.sample(max_seconds, take)
        # PyTorch's all_reduce works in place, so only a first run has a known answer.
        if op == "all_reduce":
            reset()
            self.launch(op, source, out)
        misses = [int(own) for own in team.share(str(self.count_misses(op, out, share)))]
        slowest = max(int(own) for own in team.share(str(self.log.follow())))
        params["transport"] = "socket" if self.device.type == "cpu" else ranks.TRANSPORTS[slowest]
        factor = 2 * (size - 1) / size if op == "all_reduce" else (size - 1) / size if op in SPLIT else 1
        samples = {
            "bus_bandwidth_gbps": harness.per_second(total * factor / 1e9, seconds),
            "bandwidth_gbps": harness.per_second(total / 1e9, seconds),
            "latency_us": [round(taken * 1e6, 3) for taken in seconds],
        }
        return harness.report(params, samples, f"{op} on rank {misses.index(max(misses))}", max(misses), len(out))


def main() -> int:
    arguments = reporting.read_arguments()
    max_seconds, wait = float(arguments["maxSeconds"]), timedelta(seconds=float(arguments["waitSeconds"]))
    is_launched = "KNOWNGOOD_RANK" in os.environ
    device = torch_device.choose_device(arguments["backend"])
    gpus = torch.cuda.device_count() if device.type != "cpu" else 0
    size = int(
        os.environ["KNOWNGOOD_WORLD_SIZE"] if is_launched else arguments["ranks"].replace("auto", str(gpus or 2))
    )
    if size == 1:
        torch_device.report_device(device)
        reporting.skip(
            "one-gpu", "A collective needs two GPUs. To try the software on one, set the parameter ranks to 2."
        )
    team = ranks.join_ranks(wait) if is_launched else ranks.start_ranks(size, wait)
    if gpus and ranks.CHILD in os.environ:
        device = torch.device("cuda", team.rank % gpus)
        torch.cuda.set_device(device)
    torch_device.report_device(device)
    log = ranks.LibraryLog()
    ranks.watch(team, log, wait.total_seconds() + max_seconds)
    placement = ranks.find_placement(team, device)
    # Each rank would else start a thread for every CPU.
    torch.set_num_threads(1)
    dist.init_process_group("nccl" if gpus else "gloo", store=team.store, rank=team.rank, world_size=size, timeout=wait)
    for name in harness.choose(arguments["dtype"], DTYPES):
        collectives = Collectives(team, device, log, name)
        for op in harness.choose(arguments["op"], OPERATIONS):
            for asked in arguments["bytes"].split(","):
                collectives.measure(op, int(asked), placement, max_seconds)
    dist.destroy_process_group()
    team.part()
    status = harness.finish()
    # Rank 0 speaks for its children.
    return 0 if ranks.CHILD in os.environ else status


if __name__ == "__main__":
    sys.exit(main())
