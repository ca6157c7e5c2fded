failure-threshold: style
trustedRegistries: [docker.io, registry.fedoraproject.org]
