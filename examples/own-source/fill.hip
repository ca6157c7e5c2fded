// How fast memory is filled. portable.hpp is on the include path: it lets HIP build with nvcc too, and defines KG_GPU
// where there is a GPU.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "portable.hpp"

int main(int, char** arguments) {
  // Parameters arrive as NAME=VALUE.
  const size_t bytes = std::strtoull(std::strchr(arguments[1], '=') + 1, nullptr, 10) << 20;
  std::vector<unsigned char> found(bytes);
#ifdef KG_GPU
  const auto check = [](hipError_t status) {
    if (status == hipSuccess) return;
    std::fprintf(stderr, "%s\n", hipGetErrorString(status));
    std::exit(1);
  };
  void* memory = nullptr;
  check(hipMalloc(&memory, bytes));
#endif

  std::string rates;
  for (int value = 1; value <= 10; value++) {
    const auto start = std::chrono::steady_clock::now();
#ifdef KG_GPU
    check(hipMemset(memory, value, bytes));
    check(hipDeviceSynchronize());
#else
    std::memset(found.data(), value, bytes);
    // Keeps the compiler from dropping a fill that the next one overwrites.
    asm volatile("" : : "r"(found.data()) : "memory");
#endif
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    rates += (rates.empty() ? "" : ",") + std::to_string(bytes / taken.count() / 1e9);
  }

#ifdef KG_GPU
  check(hipMemcpy(found.data(), memory, bytes, hipMemcpyDeviceToHost));
#endif
  const bool isRight = size_t(std::count(found.begin(), found.end(), 10)) == bytes;
  std::printf(R"({"knowngood":"result","params":{"op":"fill"},"check":"%s","samples":{"bandwidth_gbps":[%s]}})" "\n",
              isRight ? "pass" : "fail", rates.c_str());
  std::puts(R"({"knowngood":"done"})");
}
