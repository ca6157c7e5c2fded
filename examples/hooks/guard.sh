#!/bin/sh
# Stops a package transaction whose kernel or firmware is known to break this machine.
# It takes packages with their versions, as arguments or one a line on stdin, and ignores all other packages.
set -u

# KNOWNGOOD_USER, KNOWNGOOD_HUB and KNOWNGOOD_COMMAND, all optional.
config=${KNOWNGOOD_GUARD_CONFIG:-/etc/knowngood-guard.conf}
set -a
# shellcheck source=/dev/null
[ -r "$config" ] && . "$config"
set +a

packages=$(if [ $# -gt 0 ]; then printf '%s\n' "$@"; else cat; fi | sed 's|.*/||')
[ "${KNOWNGOOD_GUARD:-on}" = off ] && exit 0

kernel_names='kernel-core|linux-image(-unsigned)?|proxmox-kernel|linux(-lts|-zen|-hardened|-cachyos(-lts)?)?'
firmware_names='amd-gpu-firmware|firmware-amd-graphics|linux-firmware(-amdgpu|-amd-graphics)?'
kernels=$(printf '%s\n' "$packages" | grep -E "^($kernel_names)-[3-9]\.[0-9]+[.a-z]")
firmware=$(printf '%s\n' "$packages" | grep -E "^($firmware_names)[-_]([0-9]+(:|%3a))?20[0-9]{6}" | sort | head -n 1)
[ -z "$kernels$firmware" ] && exit 0

ask() {
  set -- "${KNOWNGOOD_COMMAND:-knowngood}" check "$@" ${firmware:+--firmware "$firmware"}
  # Package managers run as root, and the runs that say which stacks matter are the user's.
  [ -n "${KNOWNGOOD_USER:-}" ] && set -- runuser -u "$KNOWNGOOD_USER" -- "$@"
  # dnf reads standard output as instructions.
  "$@" >&2 </dev/null
  # Any other trouble, such as a missing Node, must never stand in the way of an upgrade.
  [ $? -eq 3 ] || return 0
  echo "Stopped by Knowngood. To go ahead all the same: sudo KNOWNGOOD_GUARD=off COMMAND" >&2
  exit 1
}

[ -z "$kernels" ] && ask
for kernel in $kernels; do ask --kernel "$kernel"; done
exit 0
