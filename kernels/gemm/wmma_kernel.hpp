// A matrix-core kernel: tiles of A and B pass through shared memory, and each wave keeps its part of C in registers.
#pragma once

#include "gpu.hpp"
#include "wmma.hpp"

namespace kg {

// With two stages a tile comes through registers, on any GPU. More stages use CUDA's asynchronous copies.
template <int rows_, int columns_, int depth_, int wavesDown_, int wavesAcross_, int stages_, int waveSize_>
struct Tiling {
  static constexpr int rows = rows_, columns = columns_, depth = depth_, wavesAcross = wavesAcross_, stages = stages_, waveSize = waveSize_;
  static constexpr int threads = wavesDown_ * wavesAcross * waveSize;
  // Fragments of 16 x 16 for each wave.
  static constexpr int down = rows / wavesDown_ / 16, across = columns / wavesAcross / 16;
  // One pack more than a line needs puts successive lines on different banks.
  static constexpr int packsPerLine = depth / 8, paddedPacks = packsPerLine + 1;
  static constexpr int linesAtOnce = threads / packsPerLine, loads = (rows + columns) / linesAtOnce;
  static constexpr int stagePacks = (rows + columns) * paddedPacks;
  static constexpr size_t sharedBytes = stages * stagePacks * sizeof(Pack);
  static_assert(rows % linesAtOnce == 0 && columns % linesAtOnce == 0, "every thread must load as many packs");
};

// out[row][column] is the dot product of left[row] and right[column], which both lie along k.
template <typename Element, typename T>
__global__ __launch_bounds__(T::threads) void wmmaKernel(const Pack* __restrict__ left, const Pack* __restrict__ right, float* __restrict__ out,
                                                         unsigned rows, unsigned columns, unsigned k) {
  extern __shared__ __align__(128) char sharedBytes[];
  Pack* const shared = reinterpret_cast<Pack*>(sharedBytes);

  // Blocks walk down bands of eight tile rows, so that those that run together share their inputs in the cache.
  const unsigned tilesAcross = columns / T::columns, band = blockIdx.x / (8 * tilesAcross), inBand = blockIdx.x % (8 * tilesAcross);
  const unsigned rowsLeft = rows / T::rows - band * 8, height = rowsLeft < 8 ? rowsLeft : 8;
  const size_t firstRow = (band * 8 + inBand % height) * T::rows, firstColumn = inBand / height * T::columns;
  const unsigned wave = threadIdx.x / T::waveSize;
  const unsigned waveRow = wave / T::wavesAcross * T::down * 16, waveColumn = wave % T::wavesAcross * T::across * 16;

  const unsigned line = threadIdx.x / T::packsPerLine, pack = threadIdx.x % T::packsPerLine, packsInK = k / 8;
  left += (firstRow + line) * packsInK + pack;
  right += (firstColumn + line) * packsInK + pack;
  const auto source = [&](int load, int step) {
    const int at = load * T::linesAtOnce;
    return (at < T::rows ? left + at * packsInK : right + (at - T::rows) * packsInK) + step * T::packsPerLine;
  };
  const auto target = [&](int load, int stage) { return shared + stage * T::stagePacks + (line + load * T::linesAtOnce) * T::paddedPacks + pack; };

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[T::down][T::across];
#pragma unroll
  for (int index = 0; index < T::down * T::across; index++) wmma::fill_fragment(sums[index / T::across][index % T::across], 0.0f);

  const auto multiply = [&](int stage, int slice) {
    constexpr unsigned stride = T::paddedPacks * 8;
    const Element* tile = reinterpret_cast<const Element*>(shared + stage * T::stagePacks) + slice * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, Element, wmma::row_major> a[T::down];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, Element, wmma::col_major> b[T::across];
#pragma unroll
    for (int row = 0; row < T::down; row++) wmma::load_matrix_sync(a[row], tile + (waveRow + row * 16) * stride, stride);
#pragma unroll
    for (int column = 0; column < T::across; column++) wmma::load_matrix_sync(b[column], tile + (T::rows + waveColumn + column * 16) * stride, stride);
#pragma unroll
    for (int row = 0; row < T::down; row++) {
#pragma unroll
      for (int column = 0; column < T::across; column++) wmma::mma_sync(sums[row][column], a[row], b[column], sums[row][column]);
    }
  };

  const int steps = k / T::depth;
  if constexpr (T::stages == 2) {
    Pack next[T::loads];
#pragma unroll
    for (int load = 0; load < T::loads; load++) next[load] = *source(load, 0);
    for (int step = 0; step < steps; step++) {
#pragma unroll
      for (int load = 0; load < T::loads; load++) *target(load, step % 2) = next[load];
      __syncthreads();
#pragma unroll
      for (int load = 0; load < T::loads; load++) next[load] = *source(load, step + 1 < steps ? step + 1 : step);
#pragma unroll
      for (int slice = 0; slice < T::depth / 16; slice++) multiply(step % 2, slice);
    }
  } else {
#ifdef KG_CUDA
    const auto fetch = [&](int step) {
      if (step < steps) {
#pragma unroll
        for (int load = 0; load < T::loads; load++) __pipeline_memcpy_async(target(load, step % T::stages), source(load, step), sizeof(Pack));
      }
      __pipeline_commit();
    };
    for (int step = 0; step < T::stages - 1; step++) fetch(step);
    for (int step = 0; step < steps; step++) {
      __pipeline_wait_prior(T::stages - 2);
      __syncthreads();
      multiply(step % T::stages, 0);
      fetch(step + T::stages - 1);
#pragma unroll
      for (int slice = 1; slice < T::depth / 16; slice++) multiply(step % T::stages, slice);
    }
#endif
  }

#pragma unroll
  for (int index = 0; index < T::down * T::across; index++) {
    const int row = index / T::across, column = index % T::across;
    float* corner = out + (firstRow + waveRow + row * 16) * columns + firstColumn + waveColumn + column * 16;
    wmma::store_matrix_sync(corner, sums[row][column], columns, wmma::mem_row_major);
  }
}

}  // namespace kg
