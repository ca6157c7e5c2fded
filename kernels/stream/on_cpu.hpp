// stream's arrays and loops on the CPU.
#pragma once

#include <cstring>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "host.hpp"
#include "operations.hpp"
#include "sampling.hpp"

namespace kg {

struct Variant {
  // A streaming store does not first read the line that it overwrites.
  bool streaming;

  Json describe() const { return Json().number("streaming", streaming); }
};

inline std::vector<Variant> variantsOf([[maybe_unused]] Op op) {
#ifdef __SSE2__
  if (op != Op::dot) return {{false}, {true}};
#endif
  return {{false}};
}

class Device {
 public:
  explicit Device(const Threads& threads) : threads(threads) { announceCpu(threads); }

  size_t arrayMib(const std::string&) const { return mibPastCaches(threads); }

  std::string lacks(const std::string& memory, size_t) const { return memory == "device" ? "" : "Only a GPU has " + memory + " memory."; }

 private:
  const Threads& threads;
};

template <typename T>
class Arrays {
 public:
  Arrays(const Device&, size_t count, const std::string&, Threads& threads)
      : count(count), passes(passesOver(count * sizeof(T), 16)), threads(threads), a(allocate()), b(allocate()), out(allocate()) {
    threads.split(count, [&](size_t, size_t begin, size_t end) {
      for (size_t index = begin; index < end; index++) {
        as<T>(a)[index] = inputAt<T>(index, 0);
        as<T>(b)[index] = inputAt<T>(index, 1);
      }
    });
    poison();
  }

  template <Op op>
  std::vector<double> time(const Variant& variant, int samples, int batch) {
    const Threads::Work work = [&](size_t thread, size_t begin, size_t end) {
      for (unsigned pass = 0; pass < passes; pass++) {
        if constexpr (op == Op::dot) as<double>(out)[thread] = dot(as<T>(a), as<T>(b), begin, end);
        else map<op>(as<T>(a), as<T>(b), as<T>(out), begin, end, variant.streaming);
        keepWork();
      }
    };
    return timeOnHost(samples, batch, [&] { threads.split(count, work); });
  }

  // All bits set is a NaN, which no check accepts.
  void poison() {
    threads.split(count, [&](size_t, size_t begin, size_t end) { std::memset(as<char>(out) + begin * sizeof(T), 0xff, (end - begin) * sizeof(T)); });
  }

  const char* read(size_t offset, size_t) { return as<char>(out) + offset; }

  // Dot leaves this many partial sums, as doubles, at the start of the output.
  size_t partialSums(const Variant&) const { return threads.cpus.size(); }

  const size_t count;
  const unsigned passes;

 private:
  static constexpr size_t kLanes = 16 / sizeof(T);

  HostMemory allocate() const { return allocateOnHost(count * sizeof(T)); }

  template <typename Element>
  static Element* as(const HostMemory& memory) {
    return static_cast<Element*>(memory.get());
  }

  template <Op op>
  static void map(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ out, size_t begin, size_t end,
                  [[maybe_unused]] bool streaming) {
#ifdef __SSE2__
    if (streaming) {
      for (size_t index = begin; index < end; index += kLanes) {
        T values[kLanes];
        for (size_t lane = 0; lane < kLanes; lane++) values[lane] = compute<op>(a[index + lane], b[index + lane]);
        _mm_stream_si128(reinterpret_cast<__m128i*>(out + index), _mm_loadu_si128(reinterpret_cast<__m128i*>(values)));
      }
      _mm_sfence();
      return;
    }
#endif
    for (size_t index = begin; index < end; index++) out[index] = compute<op>(a[index], b[index]);
  }

  // Eight sums, or the latency of one chain of additions would be measured instead of memory.
  static double dot(const T* a, const T* b, size_t begin, size_t end) {
    double sums[8] = {};
    for (size_t index = begin; index < end; index += 8) {
      for (size_t lane = 0; lane < 8; lane++) sums[lane] += compute<Op::dot>(a[index + lane], b[index + lane]);
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
  }

  Threads& threads;
  HostMemory a, b, out;
};

}  // namespace kg
