# Makes one installed Vulkan driver the only one that programs see, so that none falls back to another.
ARG BASE=docker.io/library/debian:13-slim
FROM ${BASE}
# The driver's manifest.
ARG ICD
RUN test -f "${ICD}" || { echo "There is no Vulkan driver manifest at '${ICD}'." >&2; exit 1; }
# The second name is for loaders before 1.3.207.
ENV VK_DRIVER_FILES=${ICD} VK_ICD_FILENAMES=${ICD}
