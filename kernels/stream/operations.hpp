// What stream computes, and on what data.
#pragma once

#include <cstddef>

#include "random.hpp"
#ifdef KG_CUDA
#include <cuda_fp16.h>
#endif

namespace kg {

enum class Op { copy, scale, add, triad, dot };

KG_ANYWHERE constexpr bool readsBoth(Op op) { return op != Op::copy && op != Op::scale; }

template <Op op, typename Number>
KG_ANYWHERE Number compute(Number a, Number b) {
  const Number scalar = Number(0.4);
  return op == Op::copy ? a : op == Op::scale ? scalar * a : op == Op::add ? a + b : op == Op::triad ? a + scalar * b : a * b;
}

template <typename To, typename From>
KG_ANYWHERE To bitCast(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

struct Fp16 {
  uint16_t bits;
};

struct Bf16 {
  uint16_t bits;
};

// How an element is stored. Those of 16 bits are computed as floats. All of stream's numbers are positive and normal,
// and the conversions by hand are right for such numbers only.
template <typename T>
struct Stored {
  static constexpr int kFractionBits = sizeof(T) == 8 ? 52 : 23;
  static KG_ANYWHERE T widen(T value) { return value; }
  static KG_ANYWHERE T narrow(T value) { return value; }
};

template <int dropped>
KG_ANYWHERE uint16_t roundToEven(uint32_t bits) {
  return (bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

template <>
struct Stored<Bf16> {
  static constexpr int kFractionBits = 7;
  static KG_ANYWHERE float widen(Bf16 value) { return bitCast<float>(uint32_t(value.bits) << 16); }
  static KG_ANYWHERE Bf16 narrow(float value) { return {roundToEven<16>(bitCast<uint32_t>(value))}; }
};

template <>
struct Stored<Fp16> {
  static constexpr int kFractionBits = 10;
#if defined(__CUDA_ARCH__) && defined(KG_CUDA)
  static KG_ANYWHERE float widen(Fp16 value) { return __half2float(__ushort_as_half(value.bits)); }
  static KG_ANYWHERE Fp16 narrow(float value) { return {__half_as_ushort(__float2half_rn(value))}; }
#elif defined(__HIP_DEVICE_COMPILE__)
  static KG_ANYWHERE float widen(Fp16 value) { return bitCast<_Float16>(value); }
  static KG_ANYWHERE Fp16 narrow(float value) { return bitCast<Fp16>(_Float16(value)); }
#else
  static constexpr uint32_t kRebias = (127 - 15) << 23;
  static KG_ANYWHERE float widen(Fp16 value) { return bitCast<float>((uint32_t(value.bits) << 13) + kRebias); }
  static KG_ANYWHERE Fp16 narrow(float value) { return {roundToEven<13>(bitCast<uint32_t>(value) - kRebias)}; }
#endif
};

// A random number in [1, 2) that the type holds exactly.
template <typename T>
KG_ANYWHERE T inputAt(uint64_t index, uint64_t array) {
  constexpr int bits = Stored<T>::kFractionBits;
  return Stored<T>::narrow(1 + static_cast<int64_t>(randomBits(index, array) >> (64 - bits)) * (1.0 / (1ull << bits)));
}

// Small arrays are gone over several times in one launch, or its cost would hide the caches' speed.
inline unsigned passesOver(size_t arrayBytes, size_t leastMib) { return arrayBytes < leastMib << 20 ? (leastMib << 20) / arrayBytes : 1; }

}  // namespace kg
