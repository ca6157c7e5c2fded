# Lines that successful runs print. No signature matches a line that has one of these.
- harmless:
    - not a conformant Vulkan implementation
    - "amdgpu.ids: No such file"
    - Missing iommu=pt
    - NUMA auto balancing enabled
    - "{NCCL|RCCL} INFO"
    - NET/Plugin
    - MIOpen*Unable to read system database
    # ggml goes on with ordinary memory.
    - failed to allocate*pinned memory
    # dnf goes on to the next mirror.
    - "[MIRROR]"
    # An engine repeats each instruction of a Dockerfile, with any messages that it holds.
    - "STEP */*: RUN "
    - "#* [*/*] RUN "
