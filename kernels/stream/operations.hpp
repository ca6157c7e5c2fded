// What stream computes, and on what data.
#pragma once

#include <cstdint>

#include "portable.hpp"

namespace kg {

enum class Op { copy, scale, add, triad, dot };

constexpr double kScalar = 0.4;

KG_ANYWHERE constexpr bool readsBoth(Op op) { return op != Op::copy && op != Op::scale; }

template <Op op>
KG_ANYWHERE double compute(double a, double b) {
  return op == Op::copy ? a : op == Op::scale ? kScalar * a : op == Op::add ? a + b : op == Op::triad ? a + kScalar * b : a * b;
}

// A random number in [1, 2) for each index, so that the host knows any element without reading the device's inputs.
// Constant data would let memory compression and lower power draw flatter the result.
KG_ANYWHERE double inputAt(uint64_t index, uint64_t array) {
  uint64_t bits = (2 * index + array + 1) * 0x9e3779b97f4a7c15ull;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93ull;
  bits ^= bits >> 29;
  return 1 + static_cast<int64_t>(bits >> 12) * 0x1p-52;
}

}  // namespace kg
