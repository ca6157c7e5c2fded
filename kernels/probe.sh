#!/bin/sh
# Prints what a stack really is, as key=value lines. It needs no GPU, so a stack that crashes is still named.
# Arguments are the tools that a workload needs; what is not installed is left out.

report() {
  if [ -n "$2" ]; then printf '%s=%s\n' "$1" "$2"; fi
}

# The first of the arguments that is a program. A variable that names a missing one is not passed over.
locate() {
  chosen=$1
  shift
  if [ -n "$chosen" ]; then
    command -v "$chosen"
    return
  fi
  for candidate; do
    if command -v "$candidate"; then return; fi
  done
}

backend=$1
shift
rocm_path=${ROCM_PATH:-/opt/rocm}

if [ -r /etc/os-release ]; then
  # shellcheck disable=SC1091
  report os "$(. /etc/os-release && printf '%s' "${ID}${VERSION_ID:+-$VERSION_ID}")"
fi

case $backend in
cpu)
  compiler=$(locate "${CXX:-}" c++ g++ clang++)
  if [ -n "$compiler" ]; then
    report cxx "$("$compiler" -dM -E -x c++ /dev/null | awk '
      { macro[$2] = $3 }
      END {
        if ("__clang__" in macro) print "clang-" macro["__clang_major__"] "." macro["__clang_minor__"] "." macro["__clang_patchlevel__"]
        else if ("__GNUC__" in macro) print "gcc-" macro["__GNUC__"] "." macro["__GNUC_MINOR__"] "." macro["__GNUC_PATCHLEVEL__"]
      }')"
  fi
  ;;
hip)
  compiler=$(locate "${HIPCC:-}" hipcc "$rocm_path/bin/hipcc")
  if [ -n "$compiler" ]; then
    report hip "$("$compiler" --version 2>/dev/null | sed -n 's/^HIP version: *\([0-9.]*\).*/\1/p')"
    # Only the release that this compiler belongs to: another may be installed beside it.
    release=$(dirname "$(readlink -f "$compiler")")/../.info/version
    if [ -r "$release" ]; then report rocm "$(sed -n '1s/-.*//;1p' "$release")"; fi
  fi
  ;;
cuda)
  compiler=$(locate "${NVCC:-}" nvcc /usr/local/cuda/bin/nvcc)
  if [ -n "$compiler" ]; then
    report cuda "$("$compiler" --version | sed -n 's/.*, V\([0-9.]*\).*/\1/p')"
  fi
  ;;
esac
report path.compiler "${compiler:-}"
