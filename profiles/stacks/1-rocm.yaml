# ROCm with its compiler. llama.cpp and whisper.cpp are built against it, in the same versions for every stack.
- id: rocm-7.2
  summary: ROCm 7.2 from AMD's image
  backend: hip
  layers:
    - &image-7-2
      dockerfile: rocm
      args: { BASE: "docker.io/rocm/dev-ubuntu-24.04:7.2-complete" }
      diskGb: 28
      buildMinutes: 15
  provides: &adding-tools
    compiler: []
    llama-cpp:
      - &debian-tools
        dockerfile: packages
        args: { PACKAGES: ca-certificates cmake espeak-ng g++ git make }
        diskGb: 0.3
        buildMinutes: 1
      - &llama
        dockerfile: ggml
        args: &llama-args
          REPOSITORY: https://github.com/ggml-org/llama.cpp
          TAG: b9222
          BACKEND: hip
          GFX: "{gfx}"
          OPTIONS: >-
            -DLLAMA_BUILD_NUMBER=9222 -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_SERVER=OFF
            -DLLAMA_OPENSSL=OFF
        diskGb: 0.2
        buildMinutes: 10
    whisper-cpp:
      - *debian-tools
      - &whisper
        dockerfile: ggml
        args:
          REPOSITORY: https://github.com/ggml-org/whisper.cpp
          TAG: v1.8.3
          BACKEND: hip
          GFX: "{gfx}"
          OPTIONS: -DWHISPER_BUILD_TESTS=OFF
        diskGb: 0.2
        buildMinutes: 8
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "7.2" }
  tried: checked
  sources: &image-sources
    - https://github.com/ROCm/ROCm-docker/tree/master/dev
    - https://github.com/ggml-org/llama.cpp/blob/master/.devops/rocm.Dockerfile

- id: rocm-7.2-cluster
  summary: As rocm-7.2, with RDMA's verbs libraries and Open MPI
  backend: hip
  layers:
    - *image-7-2
    - dockerfile: packages
      args: { PACKAGES: ibverbs-providers ibverbs-utils libibverbs-dev librdmacm-dev libopenmpi-dev openmpi-bin }
      diskGb: 0.4
      buildMinutes: 1
  provides: { compiler: [] }
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "7.2" }
  tried: checked
  sources: *image-sources

- id: rocm-7.1.1
  summary: ROCm 7.1.1 from AMD's image
  backend: hip
  layers:
    - &image-7-1-1
      <<: *image-7-2
      args: { BASE: "docker.io/rocm/dev-ubuntu-24.04:7.1.1-complete" }
  provides: *adding-tools
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "7.1.1" }
  tried: checked
  sources: *image-sources

- id: rocm-7.0
  summary: ROCm 7.0.2 from AMD's image
  backend: hip
  layers:
    - &image-7-0
      <<: *image-7-2
      args: { BASE: "docker.io/rocm/dev-ubuntu-24.04:7.0.2-complete" }
  provides: *adding-tools
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "7.0" }
  tried: checked
  sources: *image-sources

- id: rocm-6.4.4
  summary: ROCm 6.4.4 from AMD's image
  backend: hip
  layers:
    - <<: *image-7-2
      args: { BASE: "docker.io/rocm/dev-ubuntu-24.04:6.4.4-complete" }
  provides: *adding-tools
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "6.4.4" }
  tried: checked
  sources: *image-sources

# llama.cpp dropped rocWMMA in July 2026, so these stacks cannot follow it past that.
# ROCm 6.4 has no such stack: its rocWMMA lacks gfx1151, and llama.cpp does not use it on gfx12.
- id: rocm-7.2-rocwmma
  summary: As rocm-7.2, with llama.cpp's flash attention from rocWMMA
  backend: hip
  layers: [*image-7-2]
  provides: &with-rocwmma
    llama-cpp:
      - *debian-tools
      - <<: *llama
        args: { <<: *llama-args, VARIANT: -DGGML_HIP_ROCWMMA_FATTN=ON }
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "7.2", rocwmma: "on" }
  gfx: &rocwmma-gfx [gfx908, gfx90a, gfx942, gfx950, gfx1100, gfx1101, gfx1102, gfx1151, gfx1200, gfx1201]
  tried: checked
  sources: &rocwmma-sources
    - https://github.com/ggml-org/llama.cpp/pull/12032
    - https://github.com/ggml-org/llama.cpp/issues/16153

- id: rocm-7.1.1-rocwmma
  summary: As rocm-7.1.1, with llama.cpp's flash attention from rocWMMA
  backend: hip
  layers: [*image-7-1-1]
  provides: *with-rocwmma
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: 7.1.1, rocwmma: "on" }
  gfx: *rocwmma-gfx
  tried: checked
  sources: *rocwmma-sources

- id: rocm-7.0-rocwmma
  summary: As rocm-7.0, with llama.cpp's flash attention from rocWMMA
  backend: hip
  layers: [*image-7-0]
  provides: *with-rocwmma
  versionFrom: rocm
  expect: { os: ubuntu-24.04, rocm: "7.0", rocwmma: "on" }
  # On Instinct GPUs llama.cpp leaves this release's rocWMMA out, whatever it is asked.
  gfx: [gfx1100, gfx1101, gfx1102, gfx1151, gfx1200, gfx1201]
  tried: checked
  sources: *rocwmma-sources

- id: rocm-rpm-7.2
  summary: ROCm 7.2.4 from AMD's RPM repository, on Fedora 43
  backend: hip
  layers:
    - &fedora
      dockerfile: packages
      args: { BASE: "registry.fedoraproject.org/fedora:43", PACKAGES: cmake espeak-ng gcc-c++ git-core make }
      diskGb: 0.7
      buildMinutes: 2
    - dockerfile: rpm-repository
      args: &repository
        REPOSITORY: https://repo.radeon.com/rocm/rhel10/7.2.4/main
        KEY: https://repo.radeon.com/rocm/rocm.gpg.key
    - &amd-rpms
      dockerfile: packages
      args:
        PACKAGES: >-
          rocm-llvm rocm-device-libs rocm-cmake rocminfo hip-runtime-amd hip-devel rocblas-devel hipblas-devel rccl-devel
      diskGb: 14
      buildMinutes: 10
    - &on-path { dockerfile: rocm }
  provides: &with-tools
    compiler: []
    llama-cpp: [*llama]
    whisper-cpp: [*whisper]
  versionFrom: rocm
  expect: { os: fedora-43, rocm: "7.2" }
  tried: checked
  sources: &rpm-sources
    - https://github.com/kyuz0/amd-strix-halo-toolboxes

- id: rocm-rpm-7.1.1
  summary: ROCm 7.1.1 from AMD's RPM repository, on Fedora 43
  backend: hip
  layers:
    - *fedora
    - dockerfile: rpm-repository
      args: { <<: *repository, REPOSITORY: "https://repo.radeon.com/rocm/el9/7.1.1/main" }
    - *amd-rpms
    - *on-path
  provides: *with-tools
  versionFrom: rocm
  expect: { os: fedora-43, rocm: "7.1.1" }
  tried: checked
  sources: *rpm-sources

- id: rocm-rpm-7.0
  summary: ROCm 7.0.2 from AMD's RPM repository, on Fedora 43
  backend: hip
  layers:
    - *fedora
    - dockerfile: rpm-repository
      args: { <<: *repository, REPOSITORY: "https://repo.radeon.com/rocm/el9/7.0.2/main" }
    - *amd-rpms
    - *on-path
  provides: *with-tools
  versionFrom: rocm
  expect: { os: fedora-43, rocm: "7.0" }
  tried: checked
  sources: *rpm-sources

- id: rocm-rpm-6.4.4
  summary: ROCm 6.4.4 from AMD's RPM repository, on Fedora 43
  backend: hip
  layers:
    - *fedora
    - dockerfile: rpm-repository
      args: { <<: *repository, REPOSITORY: "https://repo.radeon.com/rocm/el9/6.4.4/main" }
    - *amd-rpms
    - *on-path
  provides: *with-tools
  versionFrom: rocm
  expect: { os: fedora-43, rocm: "6.4.4" }
  tried: checked
  sources: *rpm-sources

# Often called 6.4.4, after Fedora's `rocm` package. Its HIP, which names it here, is from 6.4.2.
- id: fedora-rocm
  summary: Fedora 43's own, patched ROCm 6.4
  backend: hip
  layers:
    - *fedora
    - dockerfile: packages
      args: { PACKAGES: hipcc rocminfo rocm-hip-devel rocblas-devel hipblas-devel hipblaslt-devel rccl-devel }
      diskGb: 12
      buildMinutes: 10
  provides: *with-tools
  versionFrom: rocm
  expect: { os: fedora-43, rocm: "6.4" }
  tried: checked
  sources: [https://packages.fedoraproject.org/pkgs/rocclr/rocm-hip-devel/fedora-43.html]

- id: therock-nightly
  summary: The newest nightly ROCm from TheRock
  backend: hip
  layers:
    - dockerfile: packages
      args: { BASE: "docker.io/library/debian:13-slim", PACKAGES: ca-certificates g++ }
      diskGb: 0.4
      buildMinutes: 1
    - *debian-tools
    - dockerfile: packages
      args: { PACKAGES: python3-venv }
      diskGb: 0.1
      buildMinutes: 0.5
    - dockerfile: pip
      args:
        PACKAGES: --index-url https://nightly.repo.amd.com/rocm/whl-next/ rocm[libraries,devel,device-{gfx}]
        DATE: "{date}"
      diskGb: 6
      buildMinutes: 5
    - { dockerfile: rocm, diskGb: 10, buildMinutes: 3 }
  provides: *with-tools
  versionFrom: nightly
  expect: { os: debian-13 }
  nightly: true
  tried: checked
  sources: [https://github.com/ROCm/TheRock/blob/main/RELEASES.md]
