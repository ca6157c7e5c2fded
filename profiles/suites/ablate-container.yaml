version: 1
name: ablate-container
description: Which container flags matter, one at a time.
stacks: [rocm-7.2, pytorch-rocm7.2-py3.12]
workloads: [llama-cpp, pytorch]
phases: [check, performance]
design: one-at-a-time
repeats: 3
axes:
  container.ipc: [default, host]
  container.seccomp: [default, unconfined]
  container.label: [default, confined]
