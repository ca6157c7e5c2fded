# Each has one driver only, so a program cannot fall back from one to the other.
- id: vulkan-radv
  summary: Fedora 43's RADV
  backend: vulkan
  layers:
    - &fedora
      dockerfile: packages
      args: { BASE: "registry.fedoraproject.org/fedora:43", PACKAGES: cmake espeak-ng gcc-c++ git-core make }
      diskGb: 0.7
      buildMinutes: 2
    - &headers
      dockerfile: packages
      args: { PACKAGES: glslc spirv-headers-devel vulkan-headers vulkan-loader-devel }
      diskGb: 0.1
      buildMinutes: 1
    - dockerfile: packages
      args: { PACKAGES: mesa-vulkan-drivers }
      diskGb: 0.4
      buildMinutes: 1
    - dockerfile: vulkan
      args: { ICD: /usr/share/vulkan/icd.d/radeon_icd.x86_64.json }
  provides: &tools
    llama-cpp:
      - dockerfile: ggml
        args:
          REPOSITORY: https://github.com/ggml-org/llama.cpp
          TAG: b9222
          BACKEND: vulkan
          OPTIONS: >-
            -DLLAMA_BUILD_NUMBER=9222 -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_SERVER=OFF
            -DLLAMA_OPENSSL=OFF
        diskGb: 0.2
        buildMinutes: 6
    whisper-cpp:
      - dockerfile: ggml
        args:
          REPOSITORY: https://github.com/ggml-org/whisper.cpp
          TAG: v1.8.3
          BACKEND: vulkan
          OPTIONS: -DWHISPER_BUILD_TESTS=OFF
        diskGb: 0.1
        buildMinutes: 4
  versionFrom: mesa
  expect: { os: fedora-43, vulkan.driver: radv }
  tried: checked
  sources: [https://packages.fedoraproject.org/pkgs/mesa/mesa-vulkan-drivers/]

- id: vulkan-amdvlk
  summary: AMDVLK 2025.Q2.1, on Fedora 43
  backend: vulkan
  layers:
    - *fedora
    - *headers
    - dockerfile: packages
      args:
        PACKAGES: https://github.com/GPUOpen-Drivers/AMDVLK/releases/download/v-2025.Q2.1/amdvlk-2025.Q2.1.x86_64.rpm
      diskGb: 0.2
      buildMinutes: 1
    - dockerfile: vulkan
      args: { ICD: /etc/vulkan/icd.d/amd_icd64.json }
  provides: *tools
  versionFrom: amdvlk
  expect: { os: fedora-43, vulkan.driver: amdvlk, amdvlk: 2025.Q2.1 }
  tried: checked
  sources: [https://github.com/GPUOpen-Drivers/AMDVLK/releases/tag/v-2025.Q2.1]
