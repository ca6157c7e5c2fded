// The ways to compute a product, how one is timed, and how the fastest is found.
#pragma once

#include <functional>
#include <thread>

#include "gpu.hpp"
#include "sampling.hpp"

namespace kg {

struct Candidate {
  std::string name;
  // Such as hipblaslt. Empty for a kernel of our own.
  std::string library;
  std::function<void()> launch;
  // Whether it counts for the second metric of its offer.
  bool isBaseline = false;
};

using Candidates = std::vector<Candidate>;

constexpr double kBurstSeconds = 0.005, kRest = 3;

inline int launchesIn(double seconds, const Candidate& candidate) {
  return std::clamp(seconds / timeLaunches(1, 1, candidate.launch)[0], 1.0, 1e5);
}

// Rests keep the GPU under its power limit, where the speed is that of the kernel and not of the cooling.
inline double timeBurst(int batch, const Candidate& candidate) {
  const double seconds = timeLaunches(1, batch, candidate.launch)[0];
  std::this_thread::sleep_for(std::chrono::duration<double>(kRest * seconds * (batch + 1)));
  return seconds;
}

inline std::vector<double> sampleBursts(double maxSeconds, const Candidate& candidate) {
  const int launches = launchesIn(kBurstSeconds, candidate);
  return sampleBatches(maxSeconds / (1 + kRest) * launches / (launches + 1), launches, [&](int count, int batch) {
    std::vector<double> seconds;
    for (int index = 0; index < count; index++) seconds.push_back(timeBurst(batch, candidate));
    return seconds;
  });
}

// At its power limit a GPU's clock swings to and fro, so the samples are long, and follow a warm-up.
inline std::vector<double> sampleSustained(double maxSeconds, const Candidate& candidate) {
  const int batch = launchesIn(maxSeconds / 10, candidate);
  timeLaunches(3, batch, candidate.launch);
  return timeLaunches(10, batch, candidate.launch);
}

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds(seconds) {}

  bool hasPassed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() >= seconds; }

 private:
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  const double seconds;
};

// Tries each for a millisecond, in their order and for as long as the time lasts, and gives the fastest few.
inline Candidates shortlist(const Candidates& candidates, double seconds) {
  constexpr size_t kPlaces = 8;
  const Deadline deadline(seconds);
  std::vector<std::pair<double, size_t>> trials;
  for (size_t index = 0; index < candidates.size() && !deadline.hasPassed(); index++) {
    trials.push_back({timeBurst(launchesIn(0.001, candidates[index]), candidates[index]), index});
  }
  std::sort(trials.begin(), trials.end());
  Candidates best;
  for (size_t place = 0; place < std::min(kPlaces, trials.size()); place++) best.push_back(candidates[trials[place].second]);
  return best;
}

// Rounds are interleaved, as the clock drifts. There are three, and more if `seconds` allows. A later candidate must win
// by more than the noise of that many rounds, so that repeats choose alike.
inline const Candidate& chooseFastest(const Candidates& candidates, double seconds) {
  if (candidates.size() == 1) return candidates[0];
  const Deadline deadline(seconds);
  const int batch = launchesIn(kBurstSeconds, candidates[0]);
  std::vector<std::vector<double>> rounds(candidates.size());
  while (rounds[0].size() < 3 || !deadline.hasPassed()) {
    for (size_t index = 0; index < candidates.size(); index++) rounds[index].push_back(timeBurst(batch, candidates[index]));
  }
  const double margin = rounds[0].size() > 3 ? 0.003 : 0.03;
  size_t best = 0;
  for (size_t index = 1; index < candidates.size(); index++) {
    if (median(rounds[index]) < (1 - margin) * median(rounds[best])) best = index;
  }
  return candidates[best];
}

}  // namespace kg
