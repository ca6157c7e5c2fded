# Adds packages from conda-forge to a Debian image, in /opt/conda and first on PATH.
ARG BASE=docker.io/library/debian:13-slim
FROM ${BASE}
# Debian has no conda client. py-rattler is the conda project's own, and comes from PyPI.
# hadolint ignore=DL3008
RUN apt-get update --error-on=any \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && /usr/bin/python3 -m venv /opt/rattler \
    && /opt/rattler/bin/pip install --no-cache-dir py-rattler==0.28.0
# Match specs with commas between them, such as "llama.cpp ==9222 cpu*,python 3.12.*".
ARG PACKAGES
RUN RATTLER_CACHE_DIR=/tmp/rattler /opt/rattler/bin/python -c 'import asyncio, os, rattler; \
machine = rattler.VirtualPackage.detect(); \
records = asyncio.run(rattler.solve(["conda-forge"], os.environ["PACKAGES"].split(","), virtual_packages=machine)); \
asyncio.run(rattler.install(records, "/opt/conda", show_progress=False))' \
    && rm -rf /tmp/rattler /root/.cache
ENV PATH=/opt/conda/bin:${PATH}
