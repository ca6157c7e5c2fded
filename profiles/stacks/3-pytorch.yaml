# PyTorch for ROCm. The plain Python images are Debian 12's: from glibc 2.41 on, older ROCm wheels do not load.
- id: pytorch-rocm7.2-py3.12
  summary: PyTorch 2.11.0's official wheels for ROCm 7.2, on Python 3.12
  backend: hip
  layers:
    - &python-312
      dockerfile: packages
      # MIOpen compiles kernels as it runs, and needs the C++ headers for that.
      args: { BASE: "docker.io/library/python:3.12-slim-bookworm", PACKAGES: g++ libatomic1 }
      diskGb: 0.4
      buildMinutes: 1
    - &official-7-2
      dockerfile: pip
      args:
        PACKAGES: --index-url https://download.pytorch.org/whl/rocm7.2 torch==2.11.0 torchvision==0.26.0 torchaudio==2.11.0
      diskGb: 16
      buildMinutes: 10
    - &transformers
      dockerfile: pip
      args: { PACKAGES: transformers==5.17.0 numpy }
      diskGb: 0.2
      buildMinutes: 1
  provides: &tools
    torch: []
    pyannote:
      - dockerfile: pip
        args: { PACKAGES: pyannote.audio==4.0.7 }
        diskGb: 0.6
        buildMinutes: 2
      - dockerfile: packages
        args: { PACKAGES: espeak-ng }
        diskGb: 0.15
        buildMinutes: 0.5
  versionFrom: torch
  expect: { python: "3.12", torch: 2.11.0, torch.build: hip, rocm: "7.2" }
  tried: checked
  sources: &official-sources [https://pytorch.org/get-started/previous-versions]

- id: pytorch-rocm7.1-py3.12
  summary: PyTorch 2.10.0's official wheels for ROCm 7.1, on Python 3.12
  backend: hip
  layers:
    - *python-312
    - &official-7-1
      dockerfile: pip
      args:
        PACKAGES: --index-url https://download.pytorch.org/whl/rocm7.1 torch==2.10.0 torchvision==0.25.0 torchaudio==2.10.0
      diskGb: 16
      buildMinutes: 10
    - *transformers
  provides: *tools
  versionFrom: torch
  expect: { python: "3.12", torch: 2.10.0, torch.build: hip, rocm: "7.1" }
  tried: checked
  sources: *official-sources

- id: pytorch-rocm6.4-py3.12
  summary: PyTorch 2.9.1's official wheels for ROCm 6.4, on Python 3.12
  backend: hip
  layers:
    - *python-312
    - &official-6-4
      dockerfile: pip
      args:
        PACKAGES: --index-url https://download.pytorch.org/whl/rocm6.4 torch==2.9.1 torchvision==0.24.1 torchaudio==2.9.1
      diskGb: 16
      buildMinutes: 10
    - *transformers
  provides: *tools
  versionFrom: torch
  expect: { python: "3.12", torch: 2.9.1, torch.build: hip, rocm: "6.4" }
  tried: checked
  sources: *official-sources

- id: pytorch-rocm7.2-py3.11
  summary: PyTorch 2.11.0's official wheels for ROCm 7.2, on Python 3.11
  backend: hip
  layers:
    - &python-311
      <<: *python-312
      args: { BASE: "docker.io/library/python:3.11-slim-bookworm", PACKAGES: g++ libatomic1 }
    - *official-7-2
    - *transformers
  provides: *tools
  versionFrom: torch
  expect: { python: "3.11", torch: 2.11.0, torch.build: hip, rocm: "7.2" }
  tried: checked
  sources: *official-sources

- id: pytorch-rocm7.1-py3.11
  summary: PyTorch 2.10.0's official wheels for ROCm 7.1, on Python 3.11
  backend: hip
  layers:
    - *python-311
    - *official-7-1
    - *transformers
  provides: *tools
  versionFrom: torch
  expect: { python: "3.11", torch: 2.10.0, torch.build: hip, rocm: "7.1" }
  tried: checked
  sources: *official-sources

- id: pytorch-rocm6.4-py3.11
  summary: PyTorch 2.9.1's official wheels for ROCm 6.4, on Python 3.11
  backend: hip
  layers:
    - *python-311
    - *official-6-4
    - *transformers
  provides: *tools
  versionFrom: torch
  expect: { python: "3.11", torch: 2.9.1, torch.build: hip, rocm: "6.4" }
  tried: checked
  sources: *official-sources

# These wheels carry no ROCm, and load the image's.
- id: pytorch-amd-7.2-py3.12
  summary: AMD's PyTorch 2.9.1 wheels on its ROCm 7.2 image, on Python 3.12
  backend: hip
  layers:
    - &amd-image
      dockerfile: rocm
      args: { BASE: "docker.io/rocm/dev-ubuntu-24.04:7.2-complete" }
      diskGb: 28
      buildMinutes: 15
    - dockerfile: packages
      args: { PACKAGES: python3-venv }
      diskGb: 0.1
      buildMinutes: 0.5
    - dockerfile: pip
      args:
        PACKAGES: >-
          https://repo.radeon.com/rocm/manylinux/rocm-rel-7.2/torch-2.9.1%2Brocm7.2.0.lw.git7e1940d4-cp312-cp312-linux_x86_64.whl
          https://repo.radeon.com/rocm/manylinux/rocm-rel-7.2/torchvision-0.24.0%2Brocm7.2.0.gitb919bd0c-cp312-cp312-linux_x86_64.whl
          https://repo.radeon.com/rocm/manylinux/rocm-rel-7.2/torchaudio-2.9.0%2Brocm7.2.0.gite3c6ee2b-cp312-cp312-linux_x86_64.whl
          https://repo.radeon.com/rocm/manylinux/rocm-rel-7.2/triton-3.5.1%2Brocm7.2.0.gita272dfa8-cp312-cp312-linux_x86_64.whl
      diskGb: 5
      buildMinutes: 5
    - *transformers
  provides: *tools
  versionFrom: torch
  expect: { python: "3.12", torch: 2.9.1, torch.build: hip, rocm: "7.2" }
  tried: checked
  sources: ["https://repo.radeon.com/rocm/manylinux/rocm-rel-7.2/"]

- id: pytorch-therock-py3.12
  summary: TheRock's newest nightly PyTorch, on Python 3.12
  backend: hip
  layers:
    - *python-312
    - &nightly
      dockerfile: pip
      args:
        PACKAGES: >-
          --index-url https://nightly.repo.amd.com/rocm/whl-next/ torch[device-{gfx}] torchvision[device-{gfx}] torchaudio
        DATE: "{date}"
      diskGb: 6
      buildMinutes: 5
    - *transformers
  provides: *tools
  versionFrom: nightly
  expect: { python: "3.12", torch.build: hip }
  nightly: true
  tried: checked
  sources: &therock-sources [https://github.com/ROCm/TheRock/blob/main/RELEASES.md]

- id: pytorch-therock-py3.11
  summary: TheRock's newest nightly PyTorch, on Python 3.11
  backend: hip
  layers: [*python-311, *nightly, *transformers]
  provides: *tools
  versionFrom: nightly
  expect: { python: "3.11", torch.build: hip }
  nightly: true
  tried: checked
  sources: *therock-sources

# The wheel is used over an installed ROCm 6.4. It is too old for pyannote.audio 4, and has no torchvision for Linux.
- id: pytorch-community-py3.11
  summary: scottt's PyTorch 2.7 wheel for gfx1151 on AMD's ROCm 6.4.4 image, on Python 3.11
  backend: hip
  layers:
    - <<: *amd-image
      args: { BASE: "docker.io/rocm/dev-ubuntu-24.04:6.4.4-complete" }
    - dockerfile: conda
      args: { PACKAGES: "python 3.11.*,pip" }
      diskGb: 0.4
      buildMinutes: 1
    - dockerfile: pip
      args:
        PACKAGES: >-
          https://github.com/scottt/rocm-TheRock/releases/download/v6.5.0rc-pytorch/torch-2.7.0a0+gitbfd8155-cp311-cp311-linux_x86_64.whl
          numpy==1.26.4 pillow setuptools==80.9.0 wheel transformers==5.17.0
      diskGb: 3
      buildMinutes: 3
    - dockerfile: pip
      args:
        PACKAGES: --no-build-isolation --no-deps https://github.com/pytorch/vision/archive/refs/tags/v0.22.0.tar.gz
      diskGb: 0.1
      buildMinutes: 8
  provides: { torch: [] }
  versionFrom: torch
  expect: { python: "3.11", torch: 2.7.0a0, torch.build: hip }
  gfx: [gfx1151]
  tried: checked
  sources: [https://github.com/scottt/rocm-TheRock/releases/tag/v6.5.0rc-pytorch, https://github.com/whylucian/softab]

- id: vllm-rocm-7.2
  summary: vLLM 0.28's own image, with ROCm 7.2.3
  backend: hip
  layers:
    - dockerfile: rocm
      args: { BASE: "docker.io/vllm/vllm-openai-rocm:v0.28.0" }
      diskGb: 35
      buildMinutes: 20
  provides: { vllm: [] }
  versionFrom: vllm
  expect: { vllm: "0.28", torch.build: hip, rocm: "7.2" }
  gfx: [gfx90a, gfx942, gfx950, gfx1100, gfx1101, gfx1150, gfx1151, gfx1200, gfx1201]
  tried: checked
  sources: [https://github.com/vllm-project/vllm/blob/main/docs/getting_started/installation/gpu.rocm.inc.md]
