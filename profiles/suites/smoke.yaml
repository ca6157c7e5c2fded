version: 1
name: smoke
description: Memory bandwidth on whatever this machine has, in a minute or two.
stacks: [host-cpu, host-hip, host-cuda, debian-cpu]
workloads: [stream]
