// Memory bandwidth by copy, scale, add, triad and dot. Arguments: arrayMib=N|auto maxSeconds=N.
#include "portable.hpp"
#include "protocol.hpp"
#include "sampling.hpp"
#ifdef KG_GPU
#include "on_gpu.hpp"
#else
#include "on_cpu.hpp"
#endif

namespace kg {

// Checks every element on the host, which does not share the device's faults. Gives what is wrong, or nothing.
template <Op op>
std::string checkElements(Arrays& arrays, Threads& threads) {
  const size_t chunk = size_t(1) << 23;
  std::vector<size_t> wrong(threads.cpus.size());
  for (size_t first = 0; first < arrays.count; first += chunk) {
    const size_t length = std::min(chunk, arrays.count - first);
    const double* found = arrays.read(first, length);
    threads.split(length, [&](size_t thread, size_t begin, size_t end) {
      size_t misses = 0;
      for (size_t index = begin; index < end; index++) {
        const double expected = compute<op>(inputAt(first + index, 0), inputAt(first + index, 1));
        // Only triad may differ, by the rounding that a fused multiply-add saves.
        misses += !(std::fabs(found[index] - expected) <= (op == Op::triad ? 0x1p-51 : 0));
      }
      wrong[thread] += misses;
    });
  }
  const size_t total = std::accumulate(wrong.begin(), wrong.end(), size_t(0));
  return total == 0 ? "" : std::to_string(total) + " of " + std::to_string(arrays.count) + " elements are wrong";
}

std::string checkDot(Arrays& arrays, Threads& threads, size_t partialSums) {
  std::vector<long double> sums(threads.cpus.size());
  threads.split(arrays.count, [&](size_t thread, size_t begin, size_t end) {
    long double sum = 0;
    for (size_t index = begin; index < end; index++) sum += inputAt(index, 0) * inputAt(index, 1);
    sums[thread] = sum;
  });
  const long double expected = std::accumulate(sums.begin(), sums.end(), 0.0L);
  const double* partial = arrays.read(0, partialSums);
  const long double found = std::accumulate(partial, partial + partialSums, 0.0L);
  // Every product is at least 1, so one that is dropped or doubled shows, while rounding stays far below this.
  return std::fabs(found - expected) < 0.5 ? "" : "the sum is " + std::to_string(found) + ", not " + std::to_string(expected);
}

template <Op op>
bool measure(const char* name, Arrays& arrays, Threads& threads, double maxSeconds) {
  const Variant variant = fastest(Arrays::variants(op), [&](const Variant& trial) { return arrays.time<op>(trial, Arrays::kTrials); });
  // What is checked must be the work of the timed variant, and not left over from another.
  arrays.poison();
  const std::vector<double> seconds = sample(maxSeconds, [&](int count) { return arrays.time<op>(variant, count); });
  const std::string fault = op == Op::dot ? checkDot(arrays, threads, arrays.partialSums(variant)) : checkElements<op>(arrays, threads);

  const size_t arrayBytes = arrays.count * sizeof(double);
  const double bytes = double(arrayBytes) * (op == Op::add || op == Op::triad ? 3 : 2);
  std::vector<double> rates;
  for (double taken : seconds) rates.push_back(bytes / taken / 1e9);
  message("result")
      .object("params", Json().text("op", name).text("dtype", "fp64").number("arrayMib", arrayBytes >> 20))
      .text("check", fault.empty() ? "pass" : "fail")
      .text("message", fault.empty() ? "" : name + (": " + fault))
      .object("counters", variant.describe().number("bytes", bytes))
      .object("samples", Json().numbers("bandwidth_gbps", rates))
      .print();
  return fault.empty();
}

}  // namespace kg

int main(int count, char** values) {
  using namespace kg;
  const Arguments arguments(count, values);
  const double maxSeconds = arguments.number("maxSeconds", 1);
  Threads threads;
  const size_t mib = std::ceil(arguments.number("arrayMib", Arrays::open(threads)));
  Arrays arrays((mib << 20) / sizeof(double), threads);
  bool right = measure<Op::copy>("copy", arrays, threads, maxSeconds);
  right &= measure<Op::scale>("scale", arrays, threads, maxSeconds);
  right &= measure<Op::add>("add", arrays, threads, maxSeconds);
  right &= measure<Op::triad>("triad", arrays, threads, maxSeconds);
  right &= measure<Op::dot>("dot", arrays, threads, maxSeconds);
  message("done").print();
  return right ? 0 : 1;
}
