version: 1
name: python
description: PyTorch's checks in the host's python3, or in the environment that --python names.
stacks: [host-cpu, host-hip, host-cuda]
workloads: [stream-torch, gemm-torch, pytorch]
