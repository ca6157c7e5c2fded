version: 1
name: ablate-flash-attention
description: llama.cpp's flash attention on and off, with and without rocWMMA, also deep into the context.
stacks: [rocm-7.2, rocm-7.2-rocwmma, vulkan-radv]
workloads: [llama-cpp]
phases: [check, performance, extended]
repeats: 3
axes:
  options.flashAttention: ["off", "on"]
