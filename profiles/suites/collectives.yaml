version: 1
name: collectives
description: RCCL on the host's own ROCm, within a node, or between nodes under srun, mpirun or torchrun.
stacks: [host-hip, host-cuda]
workloads: [collective]
phases: [check, performance]
