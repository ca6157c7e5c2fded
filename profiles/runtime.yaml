- id: rocm-7.2
  name: ROCm 7.2 with RCCL 2.27.7
  expect: { rocm: "7.2", rccl: 2.27.7, hipblas: "3.2" }
  sources:
    - https://github.com/ROCm/rccl/releases/tag/rocm-7.2.1
    - https://github.com/ROCm/hipBLAS/releases/tag/rocm-7.2.1

- id: rocm-7.2-mi300x
  name: As rocm-7.2, with the RCCL channels that AMD suggests for MI300X workloads
  expect: { rocm: "7.2", rccl: 2.27.7, hipblas: "3.2" }
  env: { NCCL_MIN_NCHANNELS: "112" }
  sources:
    - https://github.com/ROCm/rccl/releases/tag/rocm-7.2.1
    - https://rocm.docs.amd.com/en/latest/how-to/rocm-for-ai/inference-optimization/workload.html

- id: rocm-7.1
  name: ROCm 7.1 with RCCL 2.27.7
  expect: { rocm: "7.1", rccl: 2.27.7 }
  sources: [&changes "https://github.com/ROCm/rccl/blob/develop/CHANGELOG.md"]

- id: rocm-7.0
  name: ROCm 7.0 with RCCL 2.26.6
  expect: { rocm: "7.0", rccl: 2.26.6 }
  sources: [*changes]

- id: rocm-6.4
  name: ROCm 6.4 with RCCL 2.22.3
  expect: { rocm: "6.4", rccl: 2.22.3 }
  sources: [*changes]
