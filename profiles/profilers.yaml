- id: rocprof
  summary: AMD's kernel trace and statistics, by rocprofv3 or else the older rocprof
  variants:
    - program: rocprofv3
      options: [--kernel-trace, --stats, --output-format, csv]
      output: [-d, "{out}", --]
    - program: rocprof
      options: [--stats]
      output: [-d, "{out}", -o, "{out}/results.csv"]

- id: ncu
  summary: NVIDIA's Nsight Compute, on the first 20 kernels, leaving the clocks alone
  variants:
    - program: ncu
      options: [--launch-count, "20"]
      output: [--clock-control, none, --export, "{out}/report"]

- id: strace
  summary: Every system call, which shows where a case hangs or what it cannot open
  variants:
    - program: strace
      options: [-f, -tt]
      output: [-o, "{out}/trace.txt", --]
