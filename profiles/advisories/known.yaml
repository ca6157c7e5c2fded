# Known breakages, each from its sources. None of the commands has been run on
# an AMD machine. A word in capitals is for the user to fill in. Every change but a setting or a stack needs a reboot.
- id: gfx1151-mes-0x83
  title: MES firmware 0x83 makes ROCm fault and hang on gfx1151
  severity: breaks
  when: { gfx: [gfx1151], mes: ["0x83"], firmwareDates: ["20251125"] }
  affects: { backend: hip }
  fix: Install linux-firmware 20260110 or later, or go back to 20251111. Then rebuild the initramfs and reboot.
  remedies:
    - kind: firmware
      summary: Upgrade the firmware to 20260110 or later. On Ubuntu, 0x83 may come from amdgpu-dkms-firmware instead.
      commands:
        fedora:
          apply: [sudo dnf upgrade --refresh amd-gpu-firmware, sudo dracut --force]
          undo: [sudo dnf downgrade amd-gpu-firmware, sudo dracut --force]
        ubuntu:
          apply: [sudo apt update, sudo apt install --only-upgrade linux-firmware, sudo update-initramfs -u]
          undo:
            [
              apt list --all-versions linux-firmware,
              sudo apt install linux-firmware=OLD_VERSION,
              sudo update-initramfs -u,
            ]
        arch:
          apply: [sudo pacman -Syu linux-firmware-amdgpu, sudo mkinitcpio -P]
          undo:
            [sudo pacman -U /var/cache/pacman/pkg/linux-firmware-amdgpu-OLD_VERSION-any.pkg.tar.zst, sudo mkinitcpio -P]
  sources: [https://github.com/ROCm/ROCm/issues/5724, https://github.com/ROCm/ROCm/issues/6165]

- id: gfx1151-kernel-needs-rocm-7.2
  title: This kernel changes gfx1151's register count, which breaks ROCm up to 7.1
  severity: breaks
  when:
    gfx: [gfx1151]
    kernelFrom: 6.18.4
    backports: &ubuntu
      - { series: "6.14", flavour: oem, abi: 1018 }
      - { series: "6.17", flavour: generic, abi: 19 }
  affects: &old-rocm { backend: hip, rocmBelow: "7.2", nightlyBefore: "20251219", except: [fedora-rocm] }
  stacks:
    ["*rocm*-6.*", "*rocm*-7.0*", "*rocm*-7.1*", "*rocm6.*", "*rocm7.0*", "*rocm7.1*", debian-rocm, pytorch-community-*]
  fix: Use ROCm 7.2 or later, a nightly from 2025-12-19 on, or Fedora's patched ROCm 6.4.
  remedies:
    - &rocm-7-2
      kind: stack
      summary: Use ROCm 7.2, which a container gives you without changing the host.
      commands:
        fedora: &pull-rocm
          apply: ["podman pull docker.io/rocm/dev-ubuntu-24.04:7.2-complete"]
          undo: ["podman rmi docker.io/rocm/dev-ubuntu-24.04:7.2-complete"]
        ubuntu: *pull-rocm
        arch: *pull-rocm
  sources:
    - https://github.com/ROCm/TheRock/issues/2991
    - https://github.com/kyuz0/amd-strix-halo-toolboxes/issues/45

- id: gfx1151-register-count
  title: ROCm up to 7.1 has the wrong register count for gfx1151
  severity: note
  when: { gfx: [gfx1151], kernelBelow: 6.18.4, backports: *ubuntu }
  affects: *old-rocm
  fix: If programs hang or fault, move to Linux 6.18.4 and ROCm 7.2 or later together. Each holds half of the fix.
  remedies:
    - *rocm-7-2
    - &newer-kernel
      kind: kernel
      summary: Install the distribution's newest kernel, or on Ubuntu 24.04 its OEM kernel.
      commands:
        fedora:
          apply: [sudo dnf upgrade --refresh kernel]
          undo: [sudo grubby --set-default /boot/vmlinuz-OLD_RELEASE]
        ubuntu:
          apply: [sudo apt update, sudo apt install linux-oem-24.04c]
          undo: [sudo apt remove linux-oem-24.04c linux-image-NEW_RELEASE]
        arch:
          apply: [sudo pacman -Syu linux]
          undo: [sudo pacman -U /var/cache/pacman/pkg/linux-OLD_VERSION-x86_64.pkg.tar.zst]
  sources: [https://github.com/ROCm/TheRock/issues/2991]

- id: gfx1151-dkms
  title: AMD's DKMS driver causes page faults on gfx1151
  severity: breaks
  when: { gfx: [gfx1151], driver: dkms }
  affects: { backend: hip }
  fix: Remove amdgpu-dkms and amdgpu-dkms-firmware, and reboot into the kernel's own driver.
  remedies:
    - kind: driver
      summary: Use the kernel's own amdgpu driver.
      commands:
        fedora:
          apply: [sudo dnf remove amdgpu-dkms amdgpu-dkms-firmware, sudo dracut --force]
          undo: [sudo dnf install amdgpu-dkms, sudo dracut --force]
        ubuntu:
          apply: [sudo apt purge amdgpu-dkms amdgpu-dkms-firmware, sudo update-initramfs -u]
          undo: [sudo apt install amdgpu-dkms, sudo update-initramfs -u]
        arch:
          apply: [dkms status amdgpu, sudo dkms remove amdgpu/VERSION --all, sudo mkinitcpio -P]
          undo: [sudo dkms install amdgpu/VERSION, sudo mkinitcpio -P]
  sources: [https://github.com/ROCm/ROCm/issues/5890]

- id: gfx1151-visible-memory
  title: Before Linux 6.16.9, ROCm sees only about 15.5 GB of a gfx1151's memory
  severity: limits
  when: { gfx: [gfx1151], kernelBelow: 6.16.9, backports: *ubuntu }
  affects: { backend: hip }
  fix: Upgrade to Linux 6.16.9 or later.
  remedies: [*newer-kernel]
  sources: [https://github.com/whylucian/softab]

- id: linux-7-compute-timeout
  title: On Linux 7, a Vulkan compute job that runs for over 2 s loses the device
  severity: limits
  when: { kernelFrom: 7.0.0, withoutBootParameter: amdgpu.lockup_timeout }
  affects: { backend: vulkan }
  fix: Boot with amdgpu.lockup_timeout=10000,60000,10000,10000.
  remedies:
    - kind: boot
      summary: Give compute jobs 60 s. Arch's commands are for GRUB.
      commands:
        fedora:
          apply: ["sudo grubby --update-kernel=ALL --args=amdgpu.lockup_timeout=10000,60000,10000,10000"]
          undo: [sudo grubby --update-kernel=ALL --remove-args=amdgpu.lockup_timeout]
        ubuntu:
          apply:
            - echo 'GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX amdgpu.lockup_timeout=10000,60000,10000,10000"' | sudo tee /etc/default/grub.d/90-lockup.cfg
            - sudo update-grub
          undo: [sudo rm /etc/default/grub.d/90-lockup.cfg, sudo update-grub]
        arch:
          apply:
            - echo 'GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX amdgpu.lockup_timeout=10000,60000,10000,10000"' | sudo tee -a /etc/default/grub
            - sudo grub-mkconfig -o /boot/grub/grub.cfg
          undo:
            - sudo sed -i '/^GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX amdgpu.lockup_timeout=/d' /etc/default/grub
            - sudo grub-mkconfig -o /boot/grub/grub.cfg
  sources: [https://github.com/ggml-org/llama.cpp/issues/25664]

- id: gfx1151-mes-hangs
  title: On gfx1151, hangs that name MES in the kernel log may stop with wave save and restore turned off
  severity: note
  when: { gfx: [gfx1151], withoutBootParameter: amdgpu.cwsr_enable }
  affects: { backend: hip }
  fix: If you see such hangs, boot with amdgpu.cwsr_enable=0.
  remedies:
    - kind: boot
      summary: Turn off compute wave save and restore. Arch's commands are for GRUB.
      commands:
        fedora:
          apply: ["sudo grubby --update-kernel=ALL --args=amdgpu.cwsr_enable=0"]
          undo: [sudo grubby --update-kernel=ALL --remove-args=amdgpu.cwsr_enable]
        ubuntu:
          apply:
            - echo 'GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX amdgpu.cwsr_enable=0"' | sudo tee /etc/default/grub.d/90-cwsr.cfg
            - sudo update-grub
          undo: [sudo rm /etc/default/grub.d/90-cwsr.cfg, sudo update-grub]
        arch:
          apply:
            - echo 'GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX amdgpu.cwsr_enable=0"' | sudo tee -a /etc/default/grub
            - sudo grub-mkconfig -o /boot/grub/grub.cfg
          undo:
            - sudo sed -i '/^GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX amdgpu.cwsr_enable=/d' /etc/default/grub
            - sudo grub-mkconfig -o /boot/grub/grub.cfg
  sources: [https://github.com/ROCm/ROCm/issues/5671]

- id: apu-gtt-limit
  title: An APU's GPU can use only ttm.pages_limit x 4096 bytes of the system's memory
  severity: note
  when: { gfx: [gfx1103, gfx1150, gfx1151, gfx1152, gfx1153], withoutBootParameter: ttm.pages_limit }
  fix: If a model does not fit, boot with a larger ttm.pages_limit. A GiB is 262144 pages.
  remedies:
    - kind: boot
      summary: Raise the limit. For PAGES put the GiB that you want times 262144, and leave some for the system. Arch's commands are for GRUB.
      commands:
        fedora:
          apply: ["sudo grubby --update-kernel=ALL --args=ttm.pages_limit=PAGES"]
          undo: [sudo grubby --update-kernel=ALL --remove-args=ttm.pages_limit]
        ubuntu:
          apply:
            - echo 'GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX ttm.pages_limit=PAGES"' | sudo tee /etc/default/grub.d/90-gtt.cfg
            - sudo update-grub
          undo: [sudo rm /etc/default/grub.d/90-gtt.cfg, sudo update-grub]
        arch:
          apply:
            - echo 'GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX ttm.pages_limit=PAGES"' | sudo tee -a /etc/default/grub
            - sudo grub-mkconfig -o /boot/grub/grub.cfg
          undo:
            - sudo sed -i '/^GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX ttm.pages_limit=/d' /etc/default/grub
            - sudo grub-mkconfig -o /boot/grub/grub.cfg
  sources: [https://github.com/noamsto/nix-amd-ai/issues/42]

- id: vulkan-allocation-limit
  title: One Vulkan allocation is capped at 2 GiB on AMDVLK and at 4 GiB on RADV
  severity: note
  when: {}
  affects: { backend: vulkan }
  fix: If a large model fails to allocate on AMDVLK, use RADV. Past 4 GiB, use ROCm.
  remedies:
    - kind: stack
      summary: Select RADV for this shell.
      commands:
        fedora: &radv
          apply: ['export VK_DRIVER_FILES="$(ls /usr/share/vulkan/icd.d/radeon_icd*.json | paste -sd:)"']
          undo: [unset VK_DRIVER_FILES]
        ubuntu: *radv
        arch: *radv
  sources: [https://github.com/GPUOpen-Drivers/AMDVLK/issues/413]

- id: glibc-executable-stack
  title: From glibc 2.41, the libraries of older ROCm wheels that want an executable stack do not load
  severity: note
  when: {}
  affects: { backend: hip }
  fix: If importing torch fails with "cannot enable executable stack", use newer wheels or clear that flag.
  remedies:
    - kind: stack
      summary: Clear the flag on the library that the error names. This needs patchelf 0.18.
      commands:
        fedora: &execstack
          apply: [patchelf --clear-execstack LIBRARY]
          undo: [patchelf --set-execstack LIBRARY]
        ubuntu: *execstack
        arch: *execstack
  sources: [https://github.com/easydiffusion/easydiffusion/issues/1921]

- id: hipcc-default-target
  title: With no target and no GPU in sight, hipcc builds for gfx906, and the program's results can be wrong
  severity: note
  when: {}
  affects: { backend: hip }
  fix: Name the target in every build that runs without the GPU, as a container build does.
  remedies:
    - kind: setting
      summary: Give hipcc your GPU's target, such as gfx1151, in place of GFX.
      commands:
        fedora: &target
          apply: [export HIPCC_COMPILE_FLAGS_APPEND=--offload-arch=GFX]
          undo: [unset HIPCC_COMPILE_FLAGS_APPEND]
        ubuntu: *target
        arch: *target
  sources: [https://github.com/microsoft/superbenchmark/pull/812]
