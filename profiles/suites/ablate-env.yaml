version: 1
name: ablate-env
description: Which environment variables matter, one at a time.
stacks: [rocm-7.2, vulkan-radv, pytorch-rocm7.2-py3.12]
workloads: [llama-cpp, pytorch]
phases: [check, performance]
design: one-at-a-time
repeats: 3
axes:
  env.HSA_ENABLE_SDMA: [default, 0]
  env.HSA_XNACK: [default, 1]
  env.GPU_MAX_HW_QUEUES: [default, 1]
  env.ROCBLAS_USE_HIPBLASLT: [default, 0, 1]
  env.TORCH_BLAS_PREFER_HIPBLASLT: [default, 0, 1]
  env.TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL: [default, 1]
  env.PYTORCH_HIP_ALLOC_CONF: [default, "expandable_segments:True"]
  env.GGML_CUDA_ENABLE_UNIFIED_MEMORY: [default, 1]
  env.GGML_VK_PREFER_HOST_MEMORY: [default, 1]
# Leaves out the variables that a program does not read.
exclude:
  - { stack: vulkan-radv, env.HSA_ENABLE_SDMA: 0 }
  - { stack: vulkan-radv, env.HSA_XNACK: 1 }
  - { stack: vulkan-radv, env.GPU_MAX_HW_QUEUES: 1 }
  - { stack: vulkan-radv, env.ROCBLAS_USE_HIPBLASLT: "*" }
  - { stack: vulkan-radv, env.GGML_CUDA_ENABLE_UNIFIED_MEMORY: 1 }
  - { stack: "*rocm*", env.GGML_VK_PREFER_HOST_MEMORY: 1 }
  - { workload: pytorch, env.GGML_CUDA_ENABLE_UNIFIED_MEMORY: 1 }
  - { workload: llama-cpp, env.TORCH_BLAS_PREFER_HIPBLASLT: "*" }
  - { workload: llama-cpp, env.TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL: 1 }
  - { workload: llama-cpp, env.PYTORCH_HIP_ALLOC_CONF: "*" }
