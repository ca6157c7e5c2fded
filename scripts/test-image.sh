#!/usr/bin/env bash
# Makes the Debian 13 root file system that the container tests import in place of a registry's image. It already
# holds g++ and hipcc, so that the tests build their images in seconds. Needs mmdebstrap.
set -euo pipefail

folder=${XDG_CACHE_HOME:-$HOME/.cache}/knowngood-tests
target=$folder/debian-13-hip.tar
if [ -s "$target" ]; then exit 0; fi
mkdir -p "$folder"
mmdebstrap --quiet --variant=apt --format=tar --include=ca-certificates,g++,hipcc,libamdhip64-dev trixie "$target.part"
mv "$target.part" "$target"
