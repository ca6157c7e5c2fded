version: 1
name: ablate-vulkan
description: RADV against AMDVLK.
stacks: [vulkan-radv, vulkan-amdvlk]
workloads: [llama-cpp, whisper-cpp]
phases: [check, performance]
repeats: 3
