// How fast memory is filled. Knowngood's headers are on the include path; plain printf of the same lines would do too.
#include <algorithm>
#include <chrono>
#include <cstring>

#include "portable.hpp"
#include "protocol.hpp"
#ifdef KG_GPU
#include "gpu.hpp"
#endif

int main(int count, char** values) {
  const size_t bytes = size_t(kg::Arguments(count, values).number("mib", 64)) << 20;
  std::vector<unsigned char> found(bytes);
  std::vector<double> rates;
#ifdef KG_GPU
  kg::announceDevice();
  kg::DeviceArray<unsigned char> array(bytes);
  for (double seconds : kg::timeLaunches(10, [&] { KG_CHECK(hipMemset(array.data, 0x5a, bytes)); })) {
    rates.push_back(bytes / seconds / 1e9);
  }
  KG_CHECK(hipMemcpy(found.data(), array.data, bytes, hipMemcpyDeviceToHost));
#else
  for (int value = 0x51; value <= 0x5a; value++) {
    const auto start = std::chrono::steady_clock::now();
    std::memset(found.data(), value, bytes);
    // Keeps the compiler from dropping a fill that the next one overwrites.
    asm volatile("" : : "r"(found.data()) : "memory");
    rates.push_back(bytes / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / 1e9);
  }
#endif
  const size_t wrong = bytes - std::count(found.begin(), found.end(), 0x5a);
  kg::report(kg::Json().text("op", "fill"), kg::countWrong("fill", wrong, bytes), kg::Json().numbers("bandwidth_gbps", rates));
  return kg::finish();
}
