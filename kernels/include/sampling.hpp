// When to stop timing, and how to pick the fastest of several variants.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace kg {

inline double median(std::vector<double> values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

// At least 10 samples and 0.5 s, then until they deviate by under 0.5%. Never past `maxSeconds` or 1,000 samples.
inline bool isEnough(const std::vector<double>& seconds, double maxSeconds) {
  if (seconds.size() < 10) return false;
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  if (total >= maxSeconds || seconds.size() >= 1000) return true;
  const double mean = total / seconds.size();
  double squares = 0;
  for (double sample : seconds) squares += (sample - mean) * (sample - mean);
  return total >= 0.5 && std::sqrt(squares / (seconds.size() - 1)) < 0.005 * mean;
}

// `time(count)` runs the work `count` times and gives the seconds of each.
template <typename Time>
std::vector<double> sample(double maxSeconds, Time time) {
  std::vector<double> seconds;
  while (!isEnough(seconds, maxSeconds)) {
    for (double taken : time(10)) seconds.push_back(taken);
  }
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
