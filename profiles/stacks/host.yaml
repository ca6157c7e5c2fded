# What is installed on the machine itself.
- id: host-cpu
  summary: The host's C++ compiler, on the CPU
  backend: cpu
  provides: { compiler: [] }
  versionFrom: cxx
  install: Install a C++ compiler (g++ on Debian and Ubuntu, gcc-c++ on Fedora, gcc on Arch), or name one in CXX.
  tried: run

- id: host-hip
  summary: The host's ROCm
  backend: hip
  provides: { compiler: [] }
  versionFrom: hip
  install: Install ROCm's hipcc, name it in HIPCC, or run a container stack instead.
  tried: checked

- id: host-cuda
  summary: The host's CUDA toolkit, on an NVIDIA GPU
  backend: cuda
  provides: { compiler: [] }
  versionFrom: cuda
  install: Install the CUDA toolkit's nvcc, or name it in NVCC.
  tried: run
