# Lines that successful runs print. No signature matches a line that has one of these.
- harmless:
    - not a conformant Vulkan implementation
    - "amdgpu.ids: No such file"
    - Missing iommu=pt
    - NUMA auto balancing enabled
    - NCCL INFO
    - "NET/Plugin"
    # An engine repeats each instruction of a Dockerfile, with any messages that it holds.
    - "STEP */*: RUN "
    - "Step */* : RUN "
