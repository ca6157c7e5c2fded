# Adds Python packages to the image's python3, in a virtual environment unless it is one already.
ARG BASE=docker.io/library/python:3.12-slim-bookworm
FROM ${BASE}
RUN python3 -c 'import sys; sys.exit(sys.prefix == sys.base_prefix)' || python3 -m venv --system-site-packages /opt/venv
ENV PATH=/opt/venv/bin:${PATH}
# Requirements and pip's options, with spaces between them.
ARG PACKAGES
# A nightly takes the newest packages there are. A new date keeps the engine from reusing yesterday's.
ARG DATE
# A torch that is there is held, or a package that wants another would swap it for PyPI's CUDA build.
# hadolint ignore=DL3013,SC2086
RUN set -f \
    && python3 -m pip list --format=freeze >/tmp/installed \
    && sed -n -E '/^torch(vision|audio)?==/p' /tmp/installed >/tmp/held \
    && python3 -m pip install --no-cache-dir --progress-bar off --constraint /tmp/held ${PACKAGES} \
    && rm /tmp/installed /tmp/held
