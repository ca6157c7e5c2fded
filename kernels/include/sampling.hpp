// When to stop timing, and how to pick the fastest of several variants.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <vector>

namespace kg {

inline double median(std::vector<double> values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

// At least 10 samples and 0.5 s, then until they deviate by under 0.5%. Never past `maxSeconds` or 1,000 samples.
inline bool isEnough(const std::vector<double>& seconds, int batch, double maxSeconds) {
  if (seconds.size() < 10) return false;
  const double mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / seconds.size();
  const double total = mean * seconds.size() * batch;
  if (total >= maxSeconds || seconds.size() >= 1000) return true;
  double squares = 0;
  for (double sample : seconds) squares += (sample - mean) * (sample - mean);
  return total >= 0.5 && std::sqrt(squares / (seconds.size() - 1)) < 0.005 * mean;
}

// `time(count, batch)` gives `count` samples, each the mean seconds of `batch` runs.
template <typename Time>
std::vector<double> sampleBatches(double maxSeconds, int batch, Time time) {
  std::vector<double> seconds;
  while (!isEnough(seconds, batch, maxSeconds)) {
    for (double taken : time(10, batch)) seconds.push_back(taken);
  }
  return seconds;
}

// Short work is batched, so that the timer's own cost stays small and 1,000 samples can fill `maxSeconds`.
template <typename Time>
std::vector<double> sample(double maxSeconds, Time time) {
  const double wanted = std::min(maxSeconds / 1000, 0.01);
  int batch = 1;
  while (batch < 4096 && median(time(3, batch)) * batch < wanted) batch *= 2;
  return sampleBatches(maxSeconds, batch, time);
}

// Such samples by the host's clock, for work that has ended when it returns.
template <typename Work>
std::vector<double> timeOnHost(int count, int batch, Work work) {
  std::vector<double> seconds;
  for (int index = 0; index < count; index++) {
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < batch; run++) work();
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / batch);
  }
  return seconds;
}

inline std::vector<double> perSecond(double amount, std::vector<double> seconds) {
  for (double& value : seconds) value = amount / value;
  return seconds;
}

inline std::vector<double> microseconds(std::vector<double> seconds) {
  for (double& value : seconds) value *= 1e6;
  return seconds;
}

// The timings that choose a variant are not reported: the best of many noisy medians would flatter it.
template <typename Variant, typename Time>
Variant fastest(const std::vector<Variant>& variants, Time time) {
  std::vector<double> medians;
  for (const Variant& variant : variants) medians.push_back(median(time(variant)));
  return variants[std::min_element(medians.begin(), medians.end()) - medians.begin()];
}

}  // namespace kg
