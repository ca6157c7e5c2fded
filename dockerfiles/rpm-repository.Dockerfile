# Adds an RPM repository whose packages win over the distribution's own of the same name.
ARG BASE=registry.fedoraproject.org/fedora:43
FROM ${BASE}
ARG REPOSITORY
ARG KEY
RUN printf '%s\n' '[vendor]' 'name=vendor' "baseurl=${REPOSITORY:?}" 'priority=50' 'gpgcheck=1' "gpgkey=${KEY:?}" \
    >/etc/yum.repos.d/vendor.repo
