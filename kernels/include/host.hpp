// The CPU as a device, and its memory.
#pragma once

#include <fstream>
#include <memory>
#include <set>

#include "protocol.hpp"
#include "threads.hpp"

namespace kg {

inline void announceCpu(const Threads& threads) {
  message("device").text("backend", "cpu").text("name", std::to_string(threads.cpus.size()) + " threads").print();
}

using HostMemory = std::unique_ptr<void, void (*)(void*)>;

inline HostMemory allocateOnHost(size_t bytes) {
  void* memory = std::aligned_alloc(4096, (bytes + 4095) / 4096 * 4096);
  if (memory) return HostMemory(memory, std::free);
  std::fprintf(stderr, "aligned_alloc failed: out of memory\n");
  std::exit(1);
}

// Stops the compiler from folding repeated work into one.
inline void keepWork() { asm volatile("" ::: "memory"); }

inline size_t lastLevelCacheKib(const Threads& threads) {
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

inline size_t availableMemoryKib() {
  std::ifstream memory("/proc/meminfo");
  std::string word;
  while (memory >> word && word != "MemAvailable:") continue;
  size_t kib = 0;
  memory >> kib;
  return kib;
}

// An array of at least twice the last-level caches, as far as memory allows.
inline size_t mibPastCaches(const Threads& threads) {
  const size_t cacheKib = lastLevelCacheKib(threads), availableKib = availableMemoryKib();
  size_t mib = 128;
  while (mib < 2048 && mib * 1024 < 2 * cacheKib) mib *= 2;
  while (mib > 16 && availableKib > 0 && mib * 1024 > availableKib / 6) mib /= 2;
  return mib;
}

}  // namespace kg
