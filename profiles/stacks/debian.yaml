- id: debian-cpu
  summary: Debian 13 with g++, on the CPU
  backend: cpu
  layers:
    - &debian
      dockerfile: packages
      args: { BASE: "docker.io/library/debian:13-slim", PACKAGES: ca-certificates g++ }
      diskGb: 0.4
      buildMinutes: 1
  provides: { compiler: [] }
  versionFrom: cxx
  expect: { os: debian-13 }
  tried: run

- id: debian-rocm
  summary: Debian 13's own ROCm packages
  backend: hip
  layers:
    - *debian
    - dockerfile: packages
      args: { PACKAGES: hipcc libamdhip64-dev }
      diskGb: 2.5
      buildMinutes: 3
  provides: { compiler: [] }
  versionFrom: hip
  expect: { os: debian-13, hip: "5.7" }
  tried: run
