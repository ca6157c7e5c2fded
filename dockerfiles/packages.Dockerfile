# Adds a distribution's own packages to a Debian, Ubuntu or Fedora image.
ARG BASE=docker.io/library/debian:13-slim
FROM ${BASE}
ARG PACKAGES
# PACKAGES is a list, so it is left unquoted. The distribution's release pins the versions.
# hadolint ignore=DL3008,DL3040,DL3041,SC2086
RUN if command -v apt-get >/dev/null; then \
      apt-get update --error-on=any \
      && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${PACKAGES} \
      && rm -rf /var/lib/apt/lists/*; \
    else \
      dnf install -y --setopt=install_weak_deps=False ${PACKAGES} && dnf clean all; \
    fi
