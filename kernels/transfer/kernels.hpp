// What transfer runs on a GPU.
#pragma once

#include "gpu.hpp"

namespace kg {

constexpr unsigned kBlock = 256;

// Sizes are multiples of 4096 bytes, which is one block's share.
__global__ __launch_bounds__(kBlock) void copyKernel(const Pack* __restrict__ from, Pack* __restrict__ to) {
  const size_t index = size_t(blockIdx.x) * kBlock + threadIdx.x;
  storeStreaming(to + index, loadStreaming(from + index));
}

// Leaves one sum of 32-bit words for each thread.
__global__ __launch_bounds__(kBlock) void sumKernel(const Pack* __restrict__ from, size_t packs, uint64_t* sums) {
  const size_t thread = size_t(blockIdx.x) * kBlock + threadIdx.x;
  uint64_t sum = 0;
  for (size_t index = thread; index < packs; index += size_t(gridDim.x) * kBlock) {
    const Pack pack = from[index];
    sum += uint64_t(pack.x) + pack.y + pack.z + pack.w;
  }
  sums[thread] = sum;
}

__global__ void countKernel(uint64_t* launches) { ++*launches; }

}  // namespace kg
