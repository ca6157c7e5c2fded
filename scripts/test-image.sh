#!/usr/bin/env bash
# Makes the Debian 13 root file system that the container tests import in place of a registry's image. It already
# holds g++ and hipcc, so that the tests build their images in seconds. Needs mmdebstrap.
#
# With --libraries it also unpacks hipBLAS and RCCL into a folder beside it, for the slow tests to link against. They
# come without the 5 GB of kernels that they depend on, so nothing that uses them can run.
set -euo pipefail

folder=${XDG_CACHE_HOME:-$HOME/.cache}/knowngood-tests
mkdir -p "$folder"

image=$folder/debian-13-hip.tar
if [ ! -s "$image" ]; then
  # Each engine hashes and unpacks the whole image, so the third of it that no compile reads is left out.
  # shellcheck disable=SC2016
  mmdebstrap --quiet --variant=apt --format=tar --include=ca-certificates,g++,hipcc,libamdhip64-dev \
    --dpkgopt=force-unsafe-io --customize-hook='
    cd "$1/usr" &&
      rm -rf share/doc/* share/locale/* share/man/*/* lib/file/* lib/*/gconv lib/*/perl/5.*.*/CORE \
        lib/llvm-*/bin/llvm-exegesis lib/llvm-*/bin/c-index-test lib/*/libclang-[0-9]*.so* \
        lib/llvm-*/lib/clang/*/lib/linux/*san* lib/*/lib*san.so* lib/gcc/*/*/lib*san.* \
        libexec/gcc/*/*/lto1 bin/*lto-dump*' trixie "$image.part"
  mv "$image.part" "$image"
fi

libraries=$folder/debian-13-libraries
if [ "${1:-}" = --libraries ] && [ ! -d "$libraries" ]; then
  rm -rf "$libraries.part"
  mkdir "$libraries.part"
  # mmdebstrap serves only to set up apt for Debian 13, and wants one package to extract.
  # shellcheck disable=SC2016
  UNPACKED=$libraries.part mmdebstrap --quiet --variant=extract --include=debian-archive-keyring --extract-hook='
    cd "$1" &&
      APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get -qq -oAPT::Sandbox::User=root download libhipblas-dev libhipblas0 librccl-dev librccl1 &&
      for package in *.deb; do dpkg-deb -x "$package" "$UNPACKED" || exit; done' trixie /dev/null
  mv "$libraries.part" "$libraries"
fi
