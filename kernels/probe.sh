#!/bin/sh
# Usage: sh probe.sh BACKEND TOOL
# Prints what a stack really is, as key=value lines. What cannot be found is left out.
# It needs no GPU, and prefers files to running programs, so that a stack that crashes is still named.
#
# `os`: the distribution, such as fedora-43.
# `cxx`, `cuda`, `hip`: the versions of the C++ compiler, CUDA and HIP. HIP's version is not ROCm's.
# `rocm`: the ROCm that the tool loads, which is a wheel's own where it has one. For a distribution, its HIP package.
# `rocm.origin`: wheels, amd-deb, amd-rpm, distribution or ollama. Absent for a ROCm that was unpacked or built by hand.
# `nightly`: the date of a TheRock nightly, as YYYYMMDD.
# `vulkan.driver`: what the environment selects: radv, amdvlk, several (both) or other (such as llvmpipe).
# `mesa`, `amdvlk`: that driver's version.
# `llama-cpp`: its build number.
# `whisper-cpp`, `ollama`, `python`, `torch`, `torchvision`, `transformers`, `numpy`, `pyannote`, `vllm`: their versions.
# `torch.build`: hip, cuda or cpu.
# `torch.hip`, `torch.cuda`: the version that torch was built with.
# `gfx`: the targets compiled into the program or wheel, with commas between them.
# `rocwmma`: on or off, for whether the program was built with rocWMMA's flash attention.
# `path.TOOL`: the tool's program, if the tool is complete. Keys that start with "path." are never published.
# `path.missing`: the parts that an incomplete tool lacks.
# `path.backends`: the GPU back ends that llama.cpp, whisper.cpp or Ollama has libraries for, such as hip,vulkan.

backend=$1
tool=${2:-compiler}
export LC_ALL=C
# llama.cpp's own images keep their programs in /app, which is not on their PATH.
if [ -x /app/llama-bench ]; then PATH=$PATH:/app; fi

# The first value of a key wins, so each is reported from its best source first.
reported=' '
report() {
  case $reported in *" $1 "*) return ;; esac
  if [ -z "$2" ]; then return; fi
  reported="$reported$1 "
  printf '%s=%s\n' "$1" "$2"
}

has() { command -v "$1" >/dev/null 2>&1; }

# A program that touches a wedged GPU may never return.
bounded() {
  if has timeout; then set -- timeout -s KILL "${KNOWNGOOD_PROBE_SECONDS:-30}" "$@"; fi
  "$@" </dev/null
}

# What the group of an extended regular expression holds, in the first line of the input that matches.
capture() { sed -n -E "s|$1.*|\\1|p" | head -n 1; }

# As capture, in those of the files that exist.
capture_in() {
  pattern=$1
  shift
  cat "$@" 2>/dev/null | capture "$pattern"
}

# Every match in a binary file.
search_binary() {
  if grep --version 2>&1 | grep -q 'GNU grep'; then
    bounded grep -a -o -E "$1" "$2"
  else
    # BusyBox's grep stops at a NUL. This way is ten times slower, and a HIP back end can be over a gigabyte.
    # shellcheck disable=SC2016
    bounded sh -c 'tr -s "\000" "\n" <"$2" | grep -a -o -E "$1"' sh "$1" "$2"
  fi 2>/dev/null
}

# The first of the arguments that is a program. A variable that names a missing one is not passed over.
locate() {
  if [ -n "$1" ]; then set -- "$1"; else shift; fi
  for candidate; do
    if command -v "$candidate"; then return; fi
  done
}

# The folder above the bin or lib that a file really is in.
prefix_of() { dirname "$(dirname "$(readlink -f "$1")")"; }

# The upstream version of the first of these packages that the distribution has installed.
package_version() {
  for package; do
    if has dpkg-query; then bounded dpkg-query -W -f "\${db:Status-Status} \${Version}\n" "$package"; fi
    # Debian's rpm would make a database in the home folder.
    if has rpm && ! [ -s /var/lib/dpkg/status ]; then bounded rpm -q --qf 'installed %{VERSION}\n' "$package"; fi
    if has pacman; then bounded pacman -Q "$package" | sed 's/^[^ ]*/installed/'; fi
  done 2>/dev/null | sed 's/ [0-9]*:/ /' | capture '^installed ([0-9][0-9A-Z.]*)'
}

# The kind of package that a file or folder came in. Nothing for one that was built or unpacked by hand.
package_format() {
  if has dpkg-query && bounded dpkg-query -S "$1" >/dev/null; then
    echo deb
  elif has pacman && bounded pacman -Qo "$1" >/dev/null; then
    echo pacman
  elif has rpm && ! [ -s /var/lib/dpkg/status ] && bounded rpm -qf "$1" >/dev/null; then
    echo rpm
  fi 2>/dev/null
}

# Those of the arguments that exist, a line each.
list_existing() {
  for candidate; do
    if [ -e "$candidate" ]; then printf '%s\n' "$candidate"; fi
  done
}

conda_version() { printf '%s\n' "$1/conda-meta/$2"-*.json | capture ".*/$2-([0-9][0-9.]*)-"; }

# TheRock's versions are like 7.11.0a20251219, whose date is that of the nightly.
report_therock() {
  report rocm "$(echo "$1" | capture '^([0-9]+\.[0-9.]*[0-9])')"
  report nightly "$(echo "$1" | capture '^[0-9.]+[a-z]+(20[0-9]{6})')"
}

# Names the ROCm that a file or folder belongs to, and never another that is installed beside it.
report_rocm() {
  real=$(readlink -f "$1")
  root=$real
  while [ -n "$root" ] && [ "$root" != / ]; do
    report_therock "$(capture_in '.*"rocm_package_version": *"([^"]*)' "$root/share/therock/therock_manifest.json")"
    case $root in
    */_rocm_sdk_*) report_therock "$(capture_in '^Version: (.*)' "${root%/*}"/rocm_sdk_core-*.dist-info/METADATA)" ;;
    esac
    if [ -r "$root/.info/version" ]; then
      report rocm "$(capture_in '^([0-9][0-9.]*)' "$root/.info/version")"
      report hip "$(sed -n -E 's/^HIP_VERSION_(MAJOR|MINOR|PATCH)=([0-9]+).*/\2/p' "$root/share/hip/version" 2>/dev/null |
        head -n 3 | tr '\n' . | sed 's/\.$//')"
      break
    fi
    root=${root%/*}
  done
  # Distributions keep no such file, but give their HIP package the number of the ROCm release.
  case $real in
  */_rocm_sdk_*) report rocm.origin wheels ;;
  # Ollama brings its own, wherever it is installed.
  */lib/ollama/*) report rocm.origin ollama ;;
  */site-packages/* | */dist-packages/* | /usr/local/*) ;;
  /usr/*)
    # Debian can hold several at once, such as libamdhip64-6 and libamdhip64-7.
    major=$(echo "$real" | capture '.*/libamdhip64\.so\.([0-9]+)')
    report rocm "$(package_version rocm-hip "libamdhip64-${major:-${hip_major:-*}}")"
    if [ -n "$(package_format "$real")" ]; then report rocm.origin distribution; fi
    ;;
  # Arch packages ROCm itself, in AMD's folder.
  /opt/rocm*) report rocm.origin "$(package_format "$real" | sed 's/^pacman$/distribution/; s/^deb$/amd-deb/; s/^rpm$/amd-rpm/')" ;;
  esac
  # The third number in the library's name is not HIP's patch level.
  report hip "$(echo "$real" | capture '.*/libamdhip64\.so\.([0-9]+\.[0-9]+)')"
}

probe_compiler() {
  case $backend in
  cpu)
    program=$(locate "${CXX:-}" c++ g++ clang++)
    if [ -z "$program" ]; then return; fi
    report cxx "$(bounded "$program" -dM -E -x c++ /dev/null | awk '
      { macro[$2] = $3 }
      END {
        if ("__clang__" in macro) print "clang-" macro["__clang_major__"] "." macro["__clang_minor__"] "." macro["__clang_patchlevel__"]
        else if ("__GNUC__" in macro) print "gcc-" macro["__GNUC__"] "." macro["__GNUC_MINOR__"] "." macro["__GNUC_PATCHLEVEL__"]
      }')"
    ;;
  hip)
    program=$(locate "${HIPCC:-}" hipcc "${ROCM_PATH:-/opt/rocm}/bin/hipcc" /opt/rocm/core/bin/hipcc)
    if [ -z "$program" ]; then return; fi
    banner=$(bounded "$program" --version 2>/dev/null)
    hip=$(echo "$banner" | capture '^HIP version: *([0-9.]*[0-9])')
    hip_major=${hip%%.*}
    report hip "$hip"
    # hipcc may be a wrapper that lives anywhere. The clang that it starts lives in its ROCm.
    clang=$(echo "$banner" | capture '^InstalledDir: *(.*)')
    if [ -d "$clang" ]; then report_rocm "$clang"; else report_rocm "$program"; fi
    ;;
  cuda)
    program=$(locate "${NVCC:-}" nvcc /usr/local/cuda/bin/nvcc)
    if [ -z "$program" ]; then return; fi
    report cuda "$(bounded "$program" --version | capture '.*, V([0-9.]*)')"
    ;;
  esac
}

# The ROCm or CUDA that a llama.cpp or whisper.cpp loads, and how its HIP back end was built.
probe_ggml() {
  if [ "$backend" = cuda ]; then
    runtime=$(bounded ldd "$program" "$prefix"/*/libggml-cuda.so 2>/dev/null | capture '.*libcudart\.so[^ ]* => (/.*) \(')
    report cuda "$(readlink -f "${runtime:-/}" | capture '.*/libcudart\.so\.([0-9.]+)')"
  fi
  if [ "$backend" != hip ]; then return; fi
  linked=$(bounded ldd "$program" 2>/dev/null)
  code=$(echo "$linked" | capture '.*libggml-hip\.so[^ ]* => (/.*) \(')
  # A back end may also be a plug-in, or be linked into the program.
  for file in "$(dirname "$(readlink -f "$program")")/libggml-hip.so" "$prefix"/lib*/libggml-hip.so \
    "$prefix"/lib/*/ggml/backends*/libggml-hip.so "$program"; do
    if [ -z "$code" ] && [ -f "$file" ]; then code=$file; fi
  done
  runtime=$({ echo "$linked" && bounded ldd "$code"; } 2>/dev/null | capture '.*libamdhip64\.so[^ ]* => (/.*) \(')
  if [ -n "$runtime" ]; then report_rocm "$runtime"; fi
  # A search that was cut short would give a list with targets missing.
  if bundles=$(search_binary 'hip(v4)?-amdgcn-amd-amdhsa--gfx([0-9-]+-generic|[0-9]{2,3}[0-9a-f])' "$code"); then
    report gfx "$(echo "$bundles" | sed 's/.*--//' | sort -u | tr '\n' , | sed 's/,$//')"
  fi
  case $(capture_in '^set\(GGML_HIP_ROCWMMA_FATTN "([^"]*)' "$prefix"/lib*/cmake/ggml/ggml-config.cmake | tr '[:lower:]' '[:upper:]') in
  ON | 1 | TRUE | YES) report rocwmma on ;;
  OFF | 0 | FALSE | NO) report rocwmma off ;;
  esac
}

# The GPU back ends among the libraries that the input names. Knowngood chooses the host's stacks to try by this.
report_backends() {
  report path.backends "$(sed -n -E 's/.*(libggml-hip|libamdhip64).*/hip/p; s/.*(libggml-vulkan|libvulkan).*/vulkan/p
    s/.*(libggml-cuda|libcudart).*/cuda/p' | sort -u | tr '\n' , | sed 's/,$//')"
}

report_ggml_backends() {
  {
    bounded ldd "$program"
    list_existing "$(dirname "$(readlink -f "$program")")"/libggml-* "$prefix"/lib*/libggml-* "$prefix"/lib*/ggml/libggml-* \
      "$prefix"/lib/*/ggml/backends*/libggml-*
  } 2>/dev/null | report_backends
}

probe_ollama() {
  program=$(locate "" ollama)
  if [ -z "$program" ]; then return; fi
  prefix=$(prefix_of "$program")
  needs bash
  # Nothing listens on port 0, so this is the program's own version, and the user's server is left alone.
  report ollama "$(export OLLAMA_HOST=127.0.0.1:0 && bounded "$program" --version 2>&1 | capture '.*version is ([0-9][0-9.]*)')"
  libraries=$(list_existing "$prefix"/lib*/ollama/libggml-* "$prefix"/lib*/ollama/*/libggml-*)
  echo "$libraries" | report_backends
  if [ "$backend" = cpu ]; then return; fi
  code=$(echo "$libraries" | grep "/libggml-$backend\.so" | sed -n '$p')
  if [ -z "$code" ]; then
    missing="$missing,$backend back end for Ollama"
  elif [ "$backend" = hip ]; then
    runtime=$(export LD_LIBRARY_PATH="${code%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" && bounded ldd "$code" 2>/dev/null |
      capture '.*libamdhip64\.so[^ ]* => (/.*) \(')
    if [ -n "$runtime" ]; then report_rocm "$runtime"; fi
  fi
}

probe_llama() {
  program=$(locate "" llama-bench)
  if [ -z "$program" ]; then return; fi
  prefix=$(prefix_of "$program")
  speaker=$(locate "" llama-completion llama-cli)
  needs "${speaker:-llama-completion}" llama-perplexity
  # A build made without git's history calls itself 0 or 1.
  build='([1-9][0-9]{2,})'
  llama=$(conda_version "$prefix" llama.cpp | capture "^$build\$")
  : "${llama:=$(bounded "${speaker:-false}" --version 2>&1 | sed 's/^version: .*(build /version: /' | capture "^version: $build")}"
  : "${llama:=$(capture_in "^set\\(LLAMA_BUILD_NUMBER +$build" "$prefix"/lib*/cmake/llama/llama-config.cmake)}"
  report llama-cpp "$llama"
  report_ggml_backends
  probe_ggml
}

probe_whisper() {
  program=$(locate "" whisper-cli)
  if [ -z "$program" ]; then return; fi
  prefix=$(prefix_of "$program")
  needs espeak-ng
  library=$(bounded ldd "$program" 2>/dev/null | capture '.*libwhisper\.so[^ ]* => (/.*) \(')
  report whisper-cpp "$(readlink -f "${library:-$program}" | capture '.*/libwhisper\.so\.([0-9]+\.[0-9.]+)')"
  report whisper-cpp "$(conda_version "$prefix" whisper.cpp)"
  report whisper-cpp "$(capture_in '^set\(WHISPER_VERSION +([0-9.]+)' "$prefix"/lib*/cmake/whisper/whisper-config.cmake)"
  report_ggml_backends
  probe_ggml
}

# All that files can tell is printed before torch is imported, since that may crash.
PYTHON_PROBE='
import contextlib, importlib.util, os, platform, re, runpy, sys

def show(key, value):
    print(key, value or "", flush=True)

def find(module):
    try:
        return importlib.util.find_spec(module)
    except ImportError:
        return None

show("python", platform.python_version())
for argument in sys.argv[1:]:
    if not argument.endswith("?") and not find(argument):
        show("missing", argument)

# Python has this module from 3.8 on. An older one has by now said what it lacks.
import importlib.metadata

installed = {}
for package in importlib.metadata.distributions():
    # One package with a damaged record must not hide the others.
    with contextlib.suppress(OSError, ValueError, KeyError):
        installed.setdefault(re.sub("[_.]", "-", package.metadata["Name"] or "").lower(), package.version)
for module in (argument.rstrip("?") for argument in sys.argv[1:]):
    if module != "torch" and find(module):
        show(module.split(".")[0].replace("_", "-"), installed.get(re.sub("[_.]", "-", module).lower()))
spec = find("torch")
if not spec or not spec.origin:
    sys.exit()
built = runpy.run_path(os.path.join(os.path.dirname(spec.origin), "version.py"))
show("torch", built["__version__"])
show("torch.build", "hip" if built.get("hip") else "cuda" if built.get("cuda") else "cpu")
show("torch.hip", (built.get("hip") or "").split("-")[0])
show("torch.cuda", built.get("cuda"))
if not built.get("hip"):
    sys.exit()
# The torch of TheRock names every target, and has code for those whose packages are installed.
show("gfx", ",".join(sorted(name[17:] for name in installed if re.fullmatch("amd-torch-device-gfx[0-9]{2,3}[0-9a-f]", name))))
label = re.search(r"\+rocm(?:sdk)?([0-9]+\.[0-9.]*[0-9](?:[a-z]+20[0-9]{6})?)", built["__version__"])
show("built-for", label and label.group(1) or built.get("rocm"))
import torch
show("gfx", ",".join(sorted(set(re.findall("gfx[0-9a-z-]+", torch._C._cuda_getArchFlags() or "")))))
with open("/proc/self/maps") as maps:
    show("runtime", next((line.split(None, 5)[5].strip() for line in maps if "/libamdhip64.so" in line), None))
'

# The arguments are the modules that the tool needs. One that ends in ? is only named, where it is there.
probe_python() {
  program=$(locate "" python3)
  if [ -z "$program" ]; then return; fi
  built_for='' runtime=''
  # From /, so that a torch.py in the working folder is not taken for the real one.
  answers=$(cd / && bounded "$program" -c "$PYTHON_PROBE" "$@")
  status=$?
  while read -r key value; do
    case $key in
    missing) missing="$missing,$value" ;;
    built-for) built_for=$value ;;
    runtime) runtime=$value ;;
    python | torch | torch.* | gfx) report "$key" "$value" ;;
    # Importing torch may print anything, so any other line counts only if it names one of the modules.
    *) case " $(echo "$*" | tr '.?_' '  -') " in *" $key "*) report "$key" "$value" ;; esac ;;
    esac
    if [ "$key" = torch.hip ]; then report hip "$value"; fi
    if [ "$key" = torch.cuda ] && [ "$backend" = cuda ]; then report cuda "$value"; fi
  done <<EOF
$answers
EOF
  # Most wheels carry their own ROCm, whatever is installed. AMD's lightweight ones load the installed one.
  if [ -n "$runtime" ]; then report_rocm "$runtime"; fi
  case $reported in *" rocm "*) ;; *) report_therock "$built_for" ;; esac
  # An interpreter that did not even give its version is broken, and nothing is known of its packages.
  case $reported in *" python "*) ;; *) exit $((status == 0 ? 1 : status)) ;; esac
}

# The drivers that the Vulkan loader would load, each with the library that its manifest names.
list_vulkan_drivers() {
  folders=${XDG_CONFIG_DIRS:-/etc/xdg}:/etc:${XDG_DATA_HOME:-${HOME:-}/.local/share}:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
  chosen=${VK_DRIVER_FILES:-${VK_ICD_FILENAMES:-$(echo "$folders:" | sed 's|:|/vulkan/icd.d:|g')}}
  echo "$chosen" | tr : '\n' | while IFS= read -r entry; do
    if [ -z "$entry" ]; then continue; fi
    cat "$entry" "$entry"/*.json 2>/dev/null | sed -n -E 's/.*"library_path" *: *"([^"]*)".*/\1/p'
  done
}

probe_vulkan() {
  drivers=$(list_vulkan_drivers)
  case $drivers in
  *libvulkan_radeon*amdvlk* | *amdvlk*libvulkan_radeon*) driver=several ;;
  *libvulkan_radeon*) driver=radv ;;
  *amdvlk*) driver=amdvlk ;;
  '') return ;;
  *) driver=other ;;
  esac
  report vulkan.driver "$driver"
  case $drivers in *amdvlk*) report amdvlk "$(package_version amdvlk)" ;; esac
  # The library itself is asked first, as it may not be the distribution's.
  mesa=$(echo "$drivers" | grep libvulkan_radeon | while IFS= read -r library; do
    for file in "$library" /usr/lib/*-linux-*/"$library" /usr/lib64/"$library" /usr/lib/"$library"; do
      if search_binary 'Mesa [0-9]+\.[0-9]+\.[0-9]+' "$file"; then break; fi
    done
  done | capture '^Mesa (.*)')
  case $drivers in *libvulkan_radeon*) report mesa "${mesa:-$(package_version mesa-vulkan-drivers)}" ;; esac
}

needs() {
  for needed; do
    if ! has "$needed"; then missing="$missing,$needed"; fi
  done
}

# A Python tool needs no code here. The workload that defines it lists its `modules`, and any `programs`.
probe_declared_tool() {
  declaration=$(grep -l -E "^ +name: *$tool *(#.*)?\$" "$(dirname "$0")"/*/*.workload.yaml | head -n 1)
  modules=$(capture_in '^ +modules: *([^#]*)' "$declaration" | tr -d "\"'")
  programs=$(capture_in '^ +programs: *([^#]*)' "$declaration" | tr -d "\"'")
  if [ -z "$modules" ]; then return; fi
  # The lists are split into words, and the ? of an optional module must not match file names.
  set -f
  # shellcheck disable=SC2086
  needs $programs
  # shellcheck disable=SC2086
  set -- $modules
  set +f
  probe_python "$@"
}

if [ -r /etc/os-release ]; then
  # shellcheck disable=SC1091
  report os "$(. /etc/os-release && printf '%s' "${ID}${VERSION_ID:+-$VERSION_ID}")"
fi
if [ "$backend" = vulkan ]; then probe_vulkan; fi

program='' missing='' hip_major=''
case $tool in
compiler) probe_compiler ;;
llama-cpp) probe_llama ;;
ollama) probe_ollama ;;
whisper-cpp) probe_whisper ;;
*) probe_declared_tool ;;
esac

# With no program to say which ROCm it uses, as for a user's own command, it is the one in the usual place.
# Of several there, it is the one that a program built now would be linked to.
if [ "$backend" = hip ] && [ -z "$program" ]; then
  for library in "${ROCM_PATH:-/opt/rocm}"/lib*/libamdhip64.so.* /opt/rocm/core*/lib/libamdhip64.so.* \
    /usr/lib64/libamdhip64.so* /usr/lib/*/libamdhip64.so*; do
    if [ -f "$library" ]; then
      report_rocm "$library"
      break
    fi
  done
fi

if [ -n "$missing" ]; then report path.missing "${missing#,}"; else report "path.$tool" "$program"; fi
exit 0
