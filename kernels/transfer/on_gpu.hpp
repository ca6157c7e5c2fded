// Copies to, from, within and between all visible GPUs, and the latency of a launch.
#pragma once

#include "kernels.hpp"
#include "random.hpp"
#include "sampling.hpp"

namespace kg {

inline size_t usualBytes(const Threads&) { return size_t(512) << 20; }

// The measurements of one GPU at one size.
class Transfers {
 public:
  Transfers(int gpu, size_t bytes, double maxSeconds, Threads& threads) : gpu(gpu), bytes(bytes), maxSeconds(maxSeconds), threads(threads) {}

  void withHost() {
    Buffer device(bytes);
    for (const char* memory : {"pinned", "pageable"}) {
      Buffer host(bytes, memory);
      for (const std::string engine : {"dma", "kernel"}) {
        if (engine == "kernel" && host.kind == "pageable") continue;
        copy("h2d", params().text("memory", memory), engine, host, device);
        copy("d2h", params().text("memory", memory), engine, device, host);
      }
      if (host.kind == "pinned") readInPlace(host);
    }
  }

  void withinDevice() {
    Buffer from(bytes), to(bytes);
    for (const char* engine : {"dma", "kernel"}) copy("d2d", params(), engine, from, to);
  }

  // This GPU writes into its peer.
  void toPeer(int peer) {
    KG_CHECK(hipSetDevice(peer));
    const bool fits = bytes < freeBytes() / 2;
    KG_CHECK(hipSetDevice(gpu));
    if (!fits) return reportSkip(params().text("op", "p2p").number("peer", peer), "too-large", "The peer has too little free memory.");
    Buffer from(bytes);
    KG_CHECK(hipSetDevice(peer));
    Buffer to(bytes);
    KG_CHECK(hipSetDevice(gpu));
    for (const char* engine : {"dma", "kernel"}) copy("p2p", params().number("peer", peer), engine, from, to, peer);
  }

  Json params() const { return Json().number("gpu", gpu).number("bytes", bytes); }

 private:
  static constexpr size_t kChunk = size_t(64) << 20;

  void copy(const std::string& op, Json params, const std::string& engine, Buffer& from, Buffer& to, int peer = -1) {
    fill(from);
    KG_CHECK(hipSetDevice(peer < 0 ? gpu : peer));
    to.poison();
    KG_CHECK(hipSetDevice(gpu));
    const Pack* source = engine == "kernel" ? onDevice(from) : nullptr;
    Pack* target = engine == "kernel" ? onDevice(to) : nullptr;
    const auto launch = [&] {
      if (source) copyKernel<<<bytes / sizeof(Pack) / kBlock, kBlock>>>(source, target);
      else if (peer >= 0) KG_CHECK(hipMemcpyPeerAsync(to.data, peer, from.data, gpu, bytes, nullptr));
      else KG_CHECK(hipMemcpyAsync(to.data, from.data, bytes, hipMemcpyDefault, nullptr));
    };
    // The host does part of a pageable copy itself, where GPU events do not see it.
    const auto launchAndWait = [&] {
      launch();
      KG_CHECK(hipStreamSynchronize(nullptr));
    };
    const bool isStaged = from.kind == "pageable" || to.kind == "pageable";
    const auto seconds = sample(maxSeconds, [&](int count, int batch) {
      return isStaged ? timeOnHost(count, batch, launchAndWait) : timeLaunches(count, batch, launch);
    });
    KG_CHECK(hipDeviceSynchronize());
    // Within a GPU, one memory is both read and written.
    const double moved = double(bytes) * (op == "d2d" ? 2 : 1);
    report(params.text("op", op).text("engine", engine), countWrong(op + " by " + engine, countMisses(to), bytes / 8), samplesOf(moved, seconds));
  }

  // A kernel sums host memory where it lies. The host then rewrites that, and a second sum must not come from a stale cache.
  void readInPlace(Buffer& host) {
    const unsigned blocks = std::min<size_t>(2048, bytes / sizeof(Pack) / kBlock);
    Buffer sums(blocks * kBlock * sizeof(uint64_t));
    const Pack* source = onDevice(host);
    const auto launch = [&] { sumKernel<<<blocks, kBlock>>>(source, bytes / sizeof(Pack), sums.as<uint64_t>()); };
    const auto isRight = [&] {
      KG_CHECK(hipDeviceSynchronize());
      const uint64_t* found = reinterpret_cast<const uint64_t*>(sums.read(0, sums.bytes));
      uint64_t expected = 0;
      for (size_t index = 0; index < bytes / 8; index++) expected += (host.as<uint64_t>()[index] >> 32) + uint32_t(host.as<uint64_t>()[index]);
      return std::accumulate(found, found + blocks * kBlock, uint64_t(0)) == expected;
    };
    fill(host);
    sums.poison();
    const auto seconds = sample(maxSeconds, [&](int count, int batch) { return timeLaunches(count, batch, launch); });
    std::string fault = isRight() ? "" : "zero_copy: the sum of what the GPU read is wrong";
    fill(host);
    launch();
    if (!isRight() && fault.empty()) fault = "zero_copy: the GPU did not see what the host wrote since the last kernel";
    report(params().text("op", "zero_copy").text("memory", "pinned").text("engine", "kernel"), fault, samplesOf(bytes, seconds));
  }

  // New data each time, so that nothing left over from an earlier copy can pass.
  void fill(Buffer& buffer) {
    seed++;
    std::vector<uint64_t> staging(buffer.isOnHost() ? 0 : std::min(kChunk, bytes) / 8);
    for (size_t offset = 0; offset < bytes; offset += kChunk) {
      const size_t length = std::min(kChunk, bytes - offset);
      uint64_t* words = buffer.isOnHost() ? buffer.as<uint64_t>() + offset / 8 : staging.data();
      threads.split(length / 8, [&](size_t, size_t begin, size_t end) {
        for (size_t index = begin; index < end; index++) words[index] = randomBits(offset / 8 + index, seed);
      });
      if (!buffer.isOnHost()) buffer.write(offset, words, length);
    }
    KG_CHECK(hipDeviceSynchronize());
  }

  size_t countMisses(Buffer& buffer) {
    std::vector<size_t> wrong(threads.cpus.size());
    for (size_t offset = 0; offset < bytes; offset += kChunk) {
      const size_t length = std::min(kChunk, bytes - offset);
      const uint64_t* words = reinterpret_cast<const uint64_t*>(buffer.read(offset, length));
      threads.split(length / 8, [&](size_t thread, size_t begin, size_t end) {
        size_t misses = 0;
        for (size_t index = begin; index < end; index++) misses += words[index] != randomBits(offset / 8 + index, seed);
        wrong[thread] += misses;
      });
    }
    return std::accumulate(wrong.begin(), wrong.end(), size_t(0));
  }

  static Pack* onDevice(const Buffer& buffer) {
    void* pointer = buffer.data;
    if (buffer.isOnHost()) KG_CHECK(hipHostGetDevicePointer(&pointer, buffer.data, 0));
    return static_cast<Pack*>(pointer);
  }

  static Json samplesOf(double moved, const std::vector<double>& seconds) {
    return Json().numbers("bandwidth_gbps", perSecond(moved / 1e9, seconds)).numbers("latency_us", microseconds(seconds));
  }

  const int gpu;
  const size_t bytes;
  const double maxSeconds;
  Threads& threads;
  static inline uint64_t seed = 0;
};

// `launch` is from the call to the host knowing that the kernel has ended. `launch_queued` is the pace of a full queue.
inline void measureLaunches(int gpu, double maxSeconds) {
  for (const std::string op : {"launch", "launch_queued"}) {
    Buffer counter(sizeof(uint64_t));
    uint64_t launches = 0;
    counter.write(0, &launches, sizeof launches);
    const auto launch = [&] {
      countKernel<<<1, 1>>>(counter.as<uint64_t>());
      launches++;
    };
    const auto launchAndWait = [&] {
      launch();
      KG_CHECK(hipStreamSynchronize(nullptr));
    };
    const auto seconds = sample(maxSeconds, [&](int count, int batch) {
      return op == "launch" ? timeOnHost(count, batch, launchAndWait) : timeLaunches(count, batch, launch);
    });
    KG_CHECK(hipGetLastError());
    const uint64_t ran = *reinterpret_cast<const uint64_t*>(counter.read(0, sizeof ran));
    report(Json().text("op", op).number("gpu", gpu).number("bytes", 0),
           ran == launches ? "" : op + ": " + std::to_string(ran) + " kernels ran, not " + std::to_string(launches),
           Json().numbers("latency_us", microseconds(seconds)));
  }
}

// The GPUs whose memory this one can reach. Each of the others is reported.
inline std::vector<int> openPeers(int gpu, int count) {
  std::vector<int> peers;
  if (count == 1) reportSkip(Json().text("op", "p2p").number("gpu", gpu), "one-gpu", "A copy between GPUs needs two.");
  for (int peer = 0; peer < count; peer++) {
    if (peer == gpu) continue;
    int isReachable = 0;
    KG_CHECK(hipDeviceCanAccessPeer(&isReachable, gpu, peer));
    if (isReachable) {
      KG_CHECK(hipDeviceEnablePeerAccess(peer, 0));
      peers.push_back(peer);
    } else {
      reportSkip(Json().text("op", "p2p").number("gpu", gpu).number("peer", peer), "no-peer-access", "The GPU cannot reach its peer's memory.");
    }
  }
  return peers;
}

inline void measureTransfers(const std::vector<size_t>& sizes, double maxSeconds, Threads& threads) {
  announceDevice();
  int count = 0;
  KG_CHECK(hipGetDeviceCount(&count));
  for (int gpu = 0; gpu < count; gpu++) {
    KG_CHECK(hipSetDevice(gpu));
    measureLaunches(gpu, maxSeconds);
    const std::vector<int> peers = openPeers(gpu, count);
    for (size_t bytes : sizes) {
      Transfers transfers(gpu, bytes, maxSeconds, threads);
      if (bytes > freeBytes() / 3) {
        reportSkip(transfers.params(), "too-large", "The GPU has too little free memory.");
        continue;
      }
      transfers.withHost();
      transfers.withinDevice();
      for (int peer : peers) transfers.toPeer(peer);
    }
  }
}

}  // namespace kg
