// Stands in for kernels/include/gpu.hpp: a launch adds its made-up time to a clock, which is read with noise.
#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

namespace kg {

inline double clockSeconds = 0;
inline std::mt19937 noise;

// Up to 4% either way for one launch, and less for more.
template <typename Launch>
std::vector<double> timeLaunches(int count, int batch, Launch launch) {
  std::vector<double> samples;
  for (int sample = 0; sample < count; sample++) {
    clockSeconds = 0;
    for (int run = 0; run < batch; run++) launch();
    samples.push_back(clockSeconds / batch * (1 + std::uniform_real_distribution(-0.04, 0.04)(noise) / std::sqrt(batch)));
  }
  return samples;
}

}  // namespace kg
