# Builds llama.cpp or whisper.cpp into /usr/local. The image has git, CMake, make, g++ and the back end's headers.
ARG BASE=docker.io/library/debian:13-slim
FROM ${BASE}
ARG REPOSITORY
ARG TAG
# hip or vulkan.
ARG BACKEND
# Needed for hip: with no target and no GPU, the compiler would pick one by itself.
ARG GFX
# The project's own CMake options, and more for a variant, with spaces between them.
ARG OPTIONS
ARG VARIANT
# GGML_NATIVE is off so that the image runs on other machines than the one that built it.
# Each compiler takes up to 2 GB, and much of a Strix Halo's memory may be set aside for its GPU.
# hadolint ignore=SC2086
RUN set -e; \
    case "${BACKEND}" in \
      hip) \
        set -- -DGGML_HIP=ON "-DGPU_TARGETS=${GFX:?}" "-DCMAKE_HIP_ARCHITECTURES=${GFX}"; \
        HIPCXX="$(hipconfig -l)/clang"; \
        HIP_PATH="$(hipconfig -R)"; \
        export HIPCXX HIP_PATH; \
        if [ -d "${HIP_PATH}/lib/llvm/amdgcn/bitcode" ]; then \
          export HIP_DEVICE_LIB_PATH="${HIP_PATH}/lib/llvm/amdgcn/bitcode"; \
        fi ;; \
      vulkan) set -- -DGGML_VULKAN=ON ;; \
      *) echo "BACKEND is hip or vulkan, not '${BACKEND}'." >&2; exit 1 ;; \
    esac; \
    git clone --depth 1 --branch "${TAG:?}" "${REPOSITORY:?}" /tmp/source; \
    cmake -S /tmp/source -B /tmp/build -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=OFF \
      -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_RPATH=/usr/local/lib "$@" ${OPTIONS} ${VARIANT}; \
    jobs="$(awk -v cores="$(nproc)" '/^MemAvailable/ { fit = int($2 / 2000000) + 1; print (fit < cores ? fit : cores) }' /proc/meminfo)"; \
    cmake --build /tmp/build --parallel "${jobs}"; \
    cmake --install /tmp/build; \
    rm -rf /tmp/source /tmp/build
