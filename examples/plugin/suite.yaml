version: 1
description: A workload and a metric from a plug-in.
plugins: [./plugin.mjs]
stacks: [host-cpu]
workloads: [dd]
axes:
  params.blockKib: [4, 1024]
