version: 1
description: A HIP source of your own, built and run on whatever this machine has.
stacks: [host-cpu, host-hip, host-cuda]
workloads:
  - id: fill
    source: fill.hip
    params: { mib: 64 }
