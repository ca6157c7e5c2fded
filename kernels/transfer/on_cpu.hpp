// The latency of the CPU's memory, beside its bandwidth.
#pragma once

#include "host.hpp"
#include "random.hpp"
#include "sampling.hpp"

namespace kg {

inline size_t usualBytes(const Threads& threads) { return 2 * mibPastCaches(threads) << 20; }

// One thread follows a random cycle through all lines, so that no load can start before the last has ended.
inline void measureLatency(size_t bytes, double maxSeconds, Threads& threads) {
  // Two cache lines, as CPUs fetch them in pairs.
  struct alignas(128) Line {
    const Line* next;
  };
  const size_t count = bytes / sizeof(Line), hopsPerRun = 1 << 14;
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (size_t index = count - 1; index > 0; index--) std::swap(order[index], order[randomBits(index, 0) % (index + 1)]);

  const HostMemory memory = allocateOnHost(bytes);
  Line* lines = static_cast<Line*>(memory.get());
  std::vector<double> seconds;
  size_t runs = 0, strays = 0;
  // On a pinned thread, which is also the first to touch the memory and so has it on its own node.
  threads.split(1, [&](size_t thread, size_t, size_t) {
    if (thread != 0) return;
    for (size_t index = 0; index < count; index++) lines[order[index]].next = lines + order[(index + 1) % count];
    const Line* at = lines + order[0];
    const auto run = [&] {
      for (size_t hop = 0; hop < hopsPerRun; hop++) at = at->next;
      // One hop more, or a run over few lines would end where it began whatever it did.
      at = at->next;
      strays += at != lines + order[++runs * (hopsPerRun + 1) % count];
    };
    seconds = sample(maxSeconds, [&](int samples, int batch) { return timeOnHost(samples, batch, run); });
  });
  for (double& taken : seconds) taken /= hopsPerRun + 1;
  report(Json().text("op", "host_latency").number("bytes", bytes), strays == 0 ? "" : "host_latency: the walk ended at a wrong address",
         Json().numbers("latency_us", microseconds(seconds)));
}

inline void measureRead(size_t bytes, double maxSeconds, Threads& threads) {
  const size_t count = bytes / 8;
  // Waking the threads takes longer than reading a small array once.
  const size_t passes = std::max<size_t>(1, (threads.cpus.size() << 23) / bytes);
  const HostMemory memory = allocateOnHost(bytes);
  uint64_t* words = static_cast<uint64_t*>(memory.get());
  std::vector<uint64_t> expected(threads.cpus.size());
  std::vector<size_t> wrong(threads.cpus.size());
  threads.split(count, [&](size_t thread, size_t begin, size_t end) {
    uint64_t sum = 0;
    for (size_t index = begin; index < end; index++) sum += words[index] = randomBits(index, 1);
    expected[thread] = sum;
  });
  const Threads::Work read = [&](size_t thread, size_t begin, size_t end) {
    for (size_t pass = 0; pass < passes; pass++) {
      uint64_t sums[8] = {};
      for (size_t index = begin; index < end; index += 8) {
        for (size_t lane = 0; lane < 8; lane++) sums[lane] += words[index + lane];
      }
      if (std::accumulate(sums, sums + 8, uint64_t(0)) != expected[thread]) wrong[thread]++;
      keepWork();
    }
  };
  const auto seconds = sample(maxSeconds, [&](int samples, int batch) { return timeOnHost(samples, batch, [&] { threads.split(count, read); }); });
  const bool isRight = std::accumulate(wrong.begin(), wrong.end(), size_t(0)) == 0;
  report(Json().text("op", "host_read").number("bytes", bytes), isRight ? "" : "host_read: the sum of what was read is wrong",
         Json().numbers("bandwidth_gbps", perSecond(double(bytes) * passes / 1e9, seconds)));
}

inline void measureTransfers(const std::vector<size_t>& sizes, double maxSeconds, Threads& threads) {
  announceCpu(threads);
  for (size_t bytes : sizes) {
    measureLatency(bytes, maxSeconds, threads);
    measureRead(bytes, maxSeconds, threads);
  }
}

}  // namespace kg
