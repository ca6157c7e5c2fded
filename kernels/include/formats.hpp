// Number formats in software, so that the host makes inputs and reads outputs with no help from the stack under test.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace kg {

struct Format {
  int bytes;
  // Zero for a signed integer.
  int fractionBits;
  int bias;

  // Rounds towards zero, and flushes subnormal numbers. The value must be in the format's range.
  void encode(double value, char* to) const {
    uint64_t bits = static_cast<int64_t>(value);
    if (fractionBits > 0) {
      std::memcpy(&bits, &value, 8);
      const int exponent = int(bits >> 52 & 0x7ff) - 1023 + bias;
      const uint64_t fraction = (bits << 12) >> (64 - fractionBits);
      bits = exponent <= 0 ? 0 : (bits >> 63) << (bytes * 8 - 1) | uint64_t(exponent) << fractionBits | fraction;
    }
    std::memcpy(to, &bits, bytes);
  }

  // A NaN or an infinity comes out as one, or as a number larger than any that the format holds.
  double decode(const char* from) const {
    const uint64_t top = load(from) << (64 - bytes * 8);
    if (fractionBits == 0) return static_cast<int64_t>(top) >> (64 - bytes * 8);
    // Laid into a double's fields, the number is off by a power of two alone. That holds for subnormal ones too.
    const int exponentBits = bytes * 8 - 1 - fractionBits;
    const uint64_t bits = (top & 1ull << 63) | (top << 1) >> (12 - exponentBits);
    const uint64_t scaleBits = uint64_t(2046 - bias) << 52;
    double value, scale;
    std::memcpy(&value, &bits, 8);
    std::memcpy(&scale, &scaleBits, 8);
    return value * scale;
  }

 private:
  uint64_t load(const char* from) const { return bytes == 1 ? as<uint8_t>(from) : bytes == 2 ? as<uint16_t>(from) : bytes == 4 ? as<uint32_t>(from) : as<uint64_t>(from); }

  template <typename Word>
  static uint64_t as(const char* from) {
    Word word;
    std::memcpy(&word, from, sizeof word);
    return word;
  }
};

constexpr Format kFp64{8, 52, 1023}, kFp32{4, 23, 127}, kFp16{2, 10, 15}, kBf16{2, 7, 127};
// E4M3 as the Open Compute Project defines it, and as gfx942 does.
constexpr Format kFp8{1, 3, 7}, kFp8Fnuz{1, 3, 8};
constexpr Format kInt8{1, 0, 0}, kInt32{4, 0, 0};

}  // namespace kg
