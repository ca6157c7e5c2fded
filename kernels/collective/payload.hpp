// What each rank sends, and so what each must receive.
#pragma once

#include "formats.hpp"
#include "gpu.hpp"
#include "random.hpp"

namespace kg {

// All ranks repeat one table of random whole numbers, each from a place of its own. The numbers are so small that
// their sum is exact in any order, and the table's length is prime, so that no misplaced chunk can pass.
class Payload {
 public:
  // Stands for the sum over all ranks where a rank is asked for.
  static constexpr int kSum = -1;

  Payload(const Format& format, int ranks) : elementBytes(format.bytes), table(kPeriod * format.bytes), sums(table.size()) {
    const double exactUpTo = format.fractionBits == 0 ? std::ldexp(1, format.bytes * 8 - 1) - 1 : std::ldexp(1, format.fractionBits + 1);
    const double limit = std::max(1.0, std::floor(exactUpTo / ranks));
    std::vector<double> values(kPeriod), totals(kPeriod);
    for (size_t index = 0; index < kPeriod; index++) values[index] = std::round(randomUnit(index, 0) * limit);
    for (int rank = 0; rank < ranks; rank++) {
      for (size_t index = 0, from = startOf(rank); index < kPeriod; index++) totals[index] += values[(from + index) % kPeriod];
    }
    for (size_t index = 0; index < kPeriod; index++) {
      format.encode(values[index], &table[index * elementBytes]);
      format.encode(totals[index], &sums[index * elementBytes]);
    }
  }

  void fill(const Buffer& buffer, int rank) const {
    walk(rank, 0, buffer.bytes / elementBytes, [&](size_t offset, const char* piece, size_t bytes) { buffer.write(offset, piece, bytes); });
  }

  // Holds `count` elements of the buffer, from `at`, against those of a rank from `first`.
  size_t countMisses(Buffer& buffer, size_t at, size_t count, int rank, size_t first) const {
    size_t misses = 0;
    walk(rank, first, count, [&](size_t offset, const char* piece, size_t bytes) {
      const char* found = buffer.read(at * elementBytes + offset, bytes);
      if (std::memcmp(found, piece, bytes) == 0) return;
      for (size_t index = 0; index < bytes; index += elementBytes) misses += std::memcmp(found + index, piece + index, elementBytes) != 0;
    });
    return misses;
  }

 private:
  static constexpr size_t kPeriod = 1048573;

  static size_t startOf(int rank) { return rank == kSum ? 0 : size_t(rank) * 648047 % kPeriod; }

  template <typename Each>
  void walk(int rank, size_t first, size_t count, Each each) const {
    for (size_t done = 0, length = 0; done < count; done += length) {
      const size_t from = (startOf(rank) + first + done) % kPeriod;
      length = std::min(count - done, kPeriod - from);
      each(done * elementBytes, (rank == kSum ? sums : table).data() + from * elementBytes, length * elementBytes);
    }
  }

  const size_t elementBytes;
  std::vector<char> table, sums;
};

}  // namespace kg
