// Copies between host and GPUs, and launch latency; on a CPU, memory latency. docs/benchmarks.md lists the arguments.
#include "portable.hpp"
#include "protocol.hpp"
#ifdef KG_GPU
#include "on_gpu.hpp"
#else
#include "on_cpu.hpp"
#endif

int main(int count, char** values) {
  const kg::Arguments arguments(count, values);
  kg::Threads threads;
  std::vector<size_t> sizes{kg::usualBytes(threads)};
  if (arguments.text("bytes", "auto") != "auto") sizes = arguments.sizes("bytes", "");
  for (size_t bytes : sizes) {
    if (bytes % 4096 != 0) kg::refuse("bytes", "a multiple of 4096", std::to_string(bytes));
  }
  kg::measureTransfers(sizes, arguments.number("maxSeconds", 0.5), threads);
  return kg::finish();
}
