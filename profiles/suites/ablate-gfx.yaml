version: 1
name: ablate-gfx
description: The GPU's own target against gfx1100's code. Only for RDNA 3 and 3.5 GPUs, which can run that code.
stacks: [rocm-7.2, rocm-6.4.4, pytorch-rocm7.2-py3.12, pytorch-rocm6.4-py3.12]
workloads: [stream, llama-cpp, pytorch]
phases: [check, performance]
repeats: 3
axes:
  # Programs are then built for the target that the override names.
  env.HSA_OVERRIDE_GFX_VERSION: [default, 11.0.0]
