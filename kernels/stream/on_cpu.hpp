// stream's arrays and loops on the CPU.
#pragma once

#include <chrono>
#include <cstring>
#include <fstream>
#include <memory>
#include <set>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "operations.hpp"
#include "protocol.hpp"
#include "threads.hpp"

namespace kg {

struct Variant {
  // A streaming store does not first read the line that it overwrites.
  bool streaming;

  Json describe() const { return Json().number("streaming", streaming); }
};

class Arrays {
 public:
  static constexpr int kTrials = 3;

  // Each array is at least twice the last-level caches, so that the least an operation touches is four times them.
  static size_t open(const Threads& threads) {
    message("device").text("backend", KG_BACKEND).text("name", std::to_string(threads.cpus.size()) + " threads").print();
    const size_t cacheKib = lastLevelCacheKib(threads), availableKib = availableMemoryKib();
    size_t mib = 128;
    while (mib < 2048 && mib * 1024 < 2 * cacheKib) mib *= 2;
    while (mib > 16 && availableKib > 0 && mib * 1024 > availableKib / 6) mib /= 2;
    return mib;
  }

  Arrays(size_t count, Threads& threads) : count(count), threads(threads), a(allocate()), b(allocate()), out(allocate()) {
    threads.split(count, [&](size_t, size_t begin, size_t end) {
      for (size_t index = begin; index < end; index++) {
        a[index] = inputAt(index, 0);
        b[index] = inputAt(index, 1);
      }
    });
    poison();
  }

  static std::vector<Variant> variants([[maybe_unused]] Op op) {
#ifdef __SSE2__
    if (op != Op::dot) return {{false}, {true}};
#endif
    return {{false}};
  }

  template <Op op>
  std::vector<double> time(const Variant& variant, int passes) {
    std::vector<double> seconds;
    for (int pass = 0; pass < passes; pass++) {
      const auto start = std::chrono::steady_clock::now();
      threads.split(count, [&](size_t thread, size_t begin, size_t end) {
        if constexpr (op == Op::dot) out[thread] = dot(a.get(), b.get(), begin, end);
        else map<op>(a.get(), b.get(), out.get(), begin, end, variant.streaming);
      });
      seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return seconds;
  }

  // All bits set is a NaN, which no check accepts.
  void poison() {
    threads.split(count, [&](size_t, size_t begin, size_t end) { std::memset(out.get() + begin, 0xff, (end - begin) * sizeof(double)); });
  }

  const double* read(size_t first, size_t) { return out.get() + first; }

  // Dot leaves this many partial sums at the start of the output.
  size_t partialSums(const Variant&) const { return threads.cpus.size(); }

  const size_t count;

 private:
  using Buffer = std::unique_ptr<double[], void (*)(void*)>;

  Buffer allocate() const {
    void* memory = std::aligned_alloc(4096, count * sizeof(double));
    if (memory) return Buffer(static_cast<double*>(memory), std::free);
    std::fprintf(stderr, "aligned_alloc failed: out of memory\n");
    std::exit(1);
  }

  template <Op op>
  static void map(const double* __restrict__ a, const double* __restrict__ b, double* __restrict__ out, size_t begin, size_t end,
                  [[maybe_unused]] bool streaming) {
#ifdef __SSE2__
    if (streaming) {
      for (size_t index = begin; index < end; index += 2) {
        _mm_stream_pd(out + index, _mm_set_pd(compute<op>(a[index + 1], b[index + 1]), compute<op>(a[index], b[index])));
      }
      _mm_sfence();
      return;
    }
#endif
    for (size_t index = begin; index < end; index++) out[index] = compute<op>(a[index], b[index]);
  }

  // Eight sums, or the latency of one chain of additions would be measured instead of memory.
  static double dot(const double* a, const double* b, size_t begin, size_t end) {
    double sums[8] = {};
    for (size_t index = begin; index < end; index += 8) {
      for (size_t lane = 0; lane < 8; lane++) sums[lane] += compute<Op::dot>(a[index + lane], b[index + lane]);
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
  }

  static size_t lastLevelCacheKib(const Threads& threads) {
    std::set<std::string> seen;
    size_t total = 0;
    for (int cpu : threads.cpus) {
      const std::string folder = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/cache/index3/";
      std::string sharers;
      size_t kib = 0;
      std::ifstream(folder + "shared_cpu_list") >> sharers;
      std::ifstream(folder + "size") >> kib;
      if (seen.insert(sharers).second) total += kib;
    }
    return total;
  }

  static size_t availableMemoryKib() {
    std::ifstream memory("/proc/meminfo");
    std::string word;
    while (memory >> word && word != "MemAvailable:") continue;
    size_t kib = 0;
    memory >> kib;
    return kib;
  }

  Threads& threads;
  Buffer a, b, out;
};

}  // namespace kg
