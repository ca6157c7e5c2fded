// Error checks, memory and event timing on the GPU.
#pragma once

#include "portable.hpp"
#include "protocol.hpp"

#define KG_CHECK(call) kg::check((call), #call)

namespace kg {

inline void check(hipError_t status, const char* call) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "%s failed: %s (%s)\n", call, hipGetErrorString(status), hipGetErrorName(status));
  std::exit(1);
}

// Prints which device is in use. The runner holds that against the one it meant.
inline hipDeviceProp_t announceDevice() {
  int count = 0;
  KG_CHECK(hipGetDeviceCount(&count));
  hipDeviceProp_t device;
  KG_CHECK(hipGetDeviceProperties(&device, 0));
  char address[32] = "";
  KG_CHECK(hipDeviceGetPCIBusId(address, sizeof address, 0));
  int runtime = 0;
  KG_CHECK(hipRuntimeGetVersion(&runtime));
  message("device").text("backend", KG_BACKEND).text("name", device.name).text("address", address).print();
#ifdef KG_CUDA
  const std::string version = std::to_string(runtime / 1000) + "." + std::to_string(runtime % 1000 / 10);
#else
  const std::string version = std::to_string(runtime / 10000000) + "." + std::to_string(runtime / 100000 % 100) + "." +
                              std::to_string(runtime % 100000);
#endif
  message("versions").object("versions", Json().text(KG_BACKEND ".runtime", version)).print();
  return device;
}

template <typename Element>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) { KG_CHECK(hipMalloc(&data, count * sizeof(Element))); }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { KG_CHECK(hipFree(data)); }

  Element* data = nullptr;
};

// Times `count` launches with GPU events. All are queued at once behind an untimed one, so that no sample holds the
// host's launch latency.
template <typename Launch>
std::vector<double> timeLaunches(int count, Launch launch) {
  std::vector<hipEvent_t> events(count + 1);
  for (hipEvent_t& event : events) KG_CHECK(hipEventCreate(&event));
  for (hipEvent_t event : events) {
    launch();
    KG_CHECK(hipEventRecord(event));
  }
  KG_CHECK(hipGetLastError());
  KG_CHECK(hipEventSynchronize(events.back()));
  std::vector<double> seconds;
  for (int index = 0; index < count; index++) {
    float milliseconds = 0;
    KG_CHECK(hipEventElapsedTime(&milliseconds, events[index], events[index + 1]));
    seconds.push_back(milliseconds / 1e3);
  }
  for (hipEvent_t event : events) KG_CHECK(hipEventDestroy(event));
  return seconds;
}

}  // namespace kg
