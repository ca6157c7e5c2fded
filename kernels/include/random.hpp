// Random data that the host can know without reading the device's copy.
#pragma once

#include <cstdint>

#include "portable.hpp"

namespace kg {

// Constant data would let memory compression and lower power draw flatter a result.
KG_ANYWHERE uint64_t randomBits(uint64_t index, uint64_t seed) {
  uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15ull + seed * 0xc2b2ae3d27d4eb4full;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93ull;
  return bits ^ (bits >> 29);
}

// Uniform in [-1, 1).
inline double randomUnit(uint64_t index, uint64_t seed) { return static_cast<int64_t>(randomBits(index, seed)) * 0x1p-63; }

}  // namespace kg
