# yaml-language-server: $schema=./suite.schema.json
version: 1
name: experiment
description: What question does this experiment answer?

# `knowngood list stacks` shows the shipped ones, and * matches any text.
stacks:
  - host-cpu
  - host-hip
  # - rocm-7.2
  # - image: docker.io/rocm/pytorch:latest   # an image of your own
  #   backend: hip
# `knowngood list workloads` shows their parameters and options.
workloads:
  - stream
  # - llama-cpp
  # - id: mine
  #   command: python3 "$KNOWNGOOD_SUITE/train.py"
  #   metrics: { steps_per_second: 'rate: ([0-9.]+)' }
  #   check: loss is finite
# check, performance, extended. A phase runs only for what passed the one before.
phases: [check]

# What varies. The first value is the baseline, and `default` means not set.
axes:
  env.HSA_ENABLE_SDMA: [default, 0]
  # container.ipc: [default, host]
  # options.flashAttention: [default, "on"]
# product runs every combination. one-at-a-time changes one axis from the baseline.
design: one-at-a-time

exclude:
  - { stack: host-cpu, env.HSA_ENABLE_SDMA: 0 }

# A report needs repeats to tell an effect from noise. They run interleaved.
repeats: 3
