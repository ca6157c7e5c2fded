version: 1
description: A program that is ready to run and speaks the benchmark protocol, here a shell script.
stacks: [host-cpu]
workloads:
  - id: sort
    binary: sort.sh
    params: { lines: 100000 }
