# Makes the image's ROCm usable with no login shell: in /opt/rocm, on PATH, and known to the loader.
ARG BASE=docker.io/rocm/dev-ubuntu-24.04:7.2-complete
FROM ${BASE}
# TheRock's wheels hold their compiler and headers in an archive, which is unpacked inside site-packages.
RUN if command -v rocm-sdk >/dev/null; then \
      rocm-sdk init && root="$(rocm-sdk path --root)" && ln -sT "${root}" /opt/rocm; \
    fi \
    && ls /opt/rocm/bin/hipcc \
    && echo /opt/rocm/lib >/etc/ld.so.conf.d/opt-rocm.conf \
    && ldconfig
ENV PATH=/opt/rocm/bin:${PATH}
