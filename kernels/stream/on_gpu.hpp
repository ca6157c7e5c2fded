// stream's arrays and kernels on a GPU.
#pragma once

#include "gpu.hpp"
#include "operations.hpp"
#include "threads.hpp"

namespace kg {

// Sixteen bytes, the widest access. Streaming accesses tell the cache not to keep what will not be read again.
#ifdef KG_CUDA
using Pair = double2;
__device__ inline Pair loadStreaming(const Pair* from) { return __ldcs(from); }
__device__ inline void storeStreaming(Pair* to, Pair value) { __stcs(to, value); }
#else
using Pair = double __attribute__((ext_vector_type(2)));
__device__ inline Pair loadStreaming(const Pair* from) { return __builtin_nontemporal_load(from); }
__device__ inline void storeStreaming(Pair* to, Pair value) { __builtin_nontemporal_store(value, to); }
#endif

constexpr unsigned kMaxBlock = 1024;

__global__ void fillKernel(double* a, double* b, size_t count) {
  for (size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += size_t(gridDim.x) * blockDim.x) {
    a[index] = inputAt(index, 0);
    b[index] = inputAt(index, 1);
  }
}

// Each thread has all its loads in flight before it uses one. Arrays are whole MiB, so every tile is full.
template <Op op, int unroll, bool streaming>
__device__ inline void computeTile(const Pair* __restrict__ a, const Pair* __restrict__ b, size_t first, Pair (&values)[unroll]) {
  Pair others[unroll] = {};
#pragma unroll
  for (int step = 0; step < unroll; step++) {
    const size_t index = first + step * blockDim.x;
    values[step] = streaming ? loadStreaming(a + index) : a[index];
    if (readsBoth(op)) others[step] = streaming ? loadStreaming(b + index) : b[index];
  }
#pragma unroll
  for (int step = 0; step < unroll; step++) {
    values[step].x = compute<op>(values[step].x, others[step].x);
    values[step].y = compute<op>(values[step].y, others[step].y);
  }
}

template <Op op, int unroll, bool streaming>
__global__ __launch_bounds__(kMaxBlock) void mapKernel(const Pair* __restrict__ a, const Pair* __restrict__ b, Pair* __restrict__ out) {
  const size_t first = size_t(blockIdx.x) * blockDim.x * unroll + threadIdx.x;
  Pair values[unroll];
  computeTile<op, unroll, streaming>(a, b, first, values);
#pragma unroll
  for (int step = 0; step < unroll; step++) {
    if (streaming) storeStreaming(out + first + step * blockDim.x, values[step]);
    else out[first + step * blockDim.x] = values[step];
  }
}

// Reduces through shared memory, which is right for waves of 32 and of 64 lanes.
template <int unroll, bool streaming>
__global__ __launch_bounds__(kMaxBlock) void dotKernel(const Pair* __restrict__ a, const Pair* __restrict__ b, double* sums, size_t pairs) {
  __shared__ double partial[kMaxBlock];
  const size_t tile = size_t(blockDim.x) * unroll;
  double sum = 0;
  for (size_t first = blockIdx.x * tile + threadIdx.x; first < pairs; first += gridDim.x * tile) {
    Pair values[unroll];
    computeTile<Op::dot, unroll, streaming>(a, b, first, values);
#pragma unroll
    for (int step = 0; step < unroll; step++) sum += values[step].x + values[step].y;
  }
  partial[threadIdx.x] = sum;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

struct Variant {
  unsigned block;
  int unroll;
  bool streaming;
  // Only dot has a grid of its own choosing.
  unsigned blocksPerUnit;

  Json describe() const {
    return Json().number("block", block).number("unroll", unroll).number("streaming", streaming).number("blocksPerUnit", blocksPerUnit);
  }
};

class Arrays {
 public:
  static constexpr int kTrials = 5;

  // 2 GiB is eight times the largest last-level cache. A smaller GPU gets what fits with room to spare.
  static size_t open(const Threads&) {
    units() = announceDevice().multiProcessorCount;
    size_t free = 0, total = 0, mib = 2048;
    KG_CHECK(hipMemGetInfo(&free, &total));
    while (mib > 16 && (mib << 20) > free / 6) mib /= 2;
    return mib;
  }

  Arrays(size_t count, Threads&) : count(count), a(count), b(count), out(count) {
    fillKernel<<<units() * 8, 256>>>(a.data, b.data, count);
    KG_CHECK(hipGetLastError());
    KG_CHECK(hipDeviceSynchronize());
  }

  static std::vector<Variant> variants(Op op) {
    std::vector<Variant> all;
    for (unsigned blocksPerUnit : op == Op::dot ? std::vector<unsigned>{4, 32} : std::vector<unsigned>{0})
      for (unsigned block : {128u, 256u, 512u, kMaxBlock})
        for (int unroll : {1, 2, 4})
          for (bool streaming : {false, true}) all.push_back({block, unroll, streaming, blocksPerUnit});
    return all;
  }

  template <Op op>
  std::vector<double> time(const Variant& variant, int launches) {
    return timeLaunches(launches, [&] {
      if (variant.unroll == 1) launch<op, 1>(variant);
      else if (variant.unroll == 2) launch<op, 2>(variant);
      else launch<op, 4>(variant);
    });
  }

  // All bits set is a NaN, which no check accepts.
  void poison() { KG_CHECK(hipMemset(out.data, 0xff, count * sizeof(double))); }

  const double* read(size_t first, size_t length) {
    staging.resize(length);
    KG_CHECK(hipMemcpy(staging.data(), out.data + first, length * sizeof(double), hipMemcpyDeviceToHost));
    return staging.data();
  }

  // Dot leaves this many partial sums at the start of the output.
  size_t partialSums(const Variant& variant) const { return std::min<size_t>(units() * variant.blocksPerUnit, tiles(variant)); }

  const size_t count;

 private:
  static unsigned& units() {
    static unsigned value = 0;
    return value;
  }

  size_t tiles(const Variant& variant) const { return count / 2 / variant.block / variant.unroll; }

  template <Op op, int unroll>
  void launch(const Variant& variant) {
    if (variant.streaming) launchKernel<op, unroll, true>(variant);
    else launchKernel<op, unroll, false>(variant);
  }

  template <Op op, int unroll, bool streaming>
  void launchKernel(const Variant& variant) {
    const Pair* left = reinterpret_cast<Pair*>(a.data);
    const Pair* right = reinterpret_cast<Pair*>(b.data);
    if constexpr (op == Op::dot) {
      dotKernel<unroll, streaming><<<partialSums(variant), variant.block>>>(left, right, out.data, count / 2);
    } else {
      mapKernel<op, unroll, streaming><<<tiles(variant), variant.block>>>(left, right, reinterpret_cast<Pair*>(out.data));
    }
  }

  DeviceArray<double> a, b, out;
  std::vector<double> staging;
};

}  // namespace kg
