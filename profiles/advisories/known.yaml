- id: gfx1151-mes-0x83
  title: MES firmware 0x83 makes ROCm fault and hang on gfx1151
  when: { gfx: [gfx1151], mes: ["0x83"] }
  fix: Install linux-firmware 20260110 or later, or go back to 20251111. Then rebuild the initramfs and reboot.
  sources: [https://github.com/ROCm/ROCm/issues/5724]

- id: gfx1151-kernel-needs-rocm-7.2
  title: This kernel changes gfx1151's register count, which breaks ROCm up to 7.1
  when:
    gfx: [gfx1151]
    kernelFrom: 6.18.4
    backports: &ubuntu
      - { series: "6.14", flavour: oem, abi: 1018 }
      - { series: "6.17", flavour: generic, abi: 19 }
  stacks: ["*rocm-6.*", "*rocm-7.0*", "*rocm-7.1*"]
  fix: Use ROCm 7.2 or later, a nightly from 2025-12-19 on, or Fedora's patched ROCm 6.4.
  sources:
    - https://github.com/ROCm/TheRock/issues/2991
    - https://github.com/kyuz0/amd-strix-halo-toolboxes/issues/45

- id: gfx1151-dkms
  title: AMD's DKMS driver causes page faults on gfx1151
  when: { gfx: [gfx1151], driver: dkms }
  fix: Remove amdgpu-dkms and amdgpu-dkms-firmware, and reboot into the kernel's own driver.
  sources: [https://github.com/ROCm/ROCm/issues/5890]

- id: gfx1151-visible-memory
  title: Before Linux 6.16.9, ROCm sees only about 15.5 GB of a gfx1151's memory
  when: { gfx: [gfx1151], kernelBelow: 6.16.9, backports: *ubuntu }
  fix: Upgrade to Linux 6.16.9 or later.
  sources: [https://github.com/whylucian/softab]

- id: linux-7-compute-timeout
  title: On Linux 7, a Vulkan compute job that runs for over 2 s loses the device
  when: { kernelFrom: 7.0.0, withoutBootParameter: amdgpu.lockup_timeout }
  fix: Boot with amdgpu.lockup_timeout=10000,60000,10000,10000.
  sources: [https://github.com/ggml-org/llama.cpp/issues/25664]
