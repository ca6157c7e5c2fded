// The ways to compute a product, how one is timed, and how the fastest is found.
#pragma once

#include <functional>
#include <numeric>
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

// How the time for tuning is shared out among its steps.
constexpr double kShareToList = 0.1, kShareToScreen = 0.45, kShareToNarrow = 0.2, kShareToChoose = 0.25;

// Each candidate's times, in rounds that are interleaved as the clock drifts. There are more than `leastRounds` if
// `seconds` allows.
inline std::vector<std::vector<double>> takeTurns(const Candidates& candidates, int batch, size_t leastRounds, double seconds) {
  const Deadline deadline(seconds);
  std::vector<std::vector<double>> times(candidates.size());
  while (times[0].size() < leastRounds || !deadline.hasPassed()) {
    for (size_t index = 0; index < candidates.size(); index++) times[index].push_back(timeBurst(batch, candidates[index]));
  }
  return times;
}

// `seconds` has the times of the first candidates. Those after them are left out.
inline Candidates keepFastest(const Candidates& candidates, const std::vector<double>& seconds, size_t places) {
  std::vector<size_t> order(seconds.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t left, size_t right) { return seconds[left] < seconds[right]; });
  Candidates fastest;
  for (size_t place = 0; place < std::min(places, order.size()); place++) fastest.push_back(candidates[order[place]]);
  return fastest;
}

// The fastest few of hundreds. One short trial each drops the slow ones, in their order and for as long as the time lasts.
// That trial is too noisy to tell the fast ones apart, so they then take turns.
inline Candidates shortlist(const Candidates& candidates, double tuneSeconds) {
  constexpr size_t kScreenedPlaces = 40, kPlaces = 8;
  constexpr double kTrialSeconds = 0.0003, kTurnSeconds = 0.002;
  if (candidates.empty()) return {};
  const int batch = launchesIn(kTrialSeconds, candidates[0]);
  const Deadline deadline(kShareToScreen * tuneSeconds);
  std::vector<double> trials;
  do trials.push_back(timeBurst(batch, candidates[trials.size()]));
  while (trials.size() < candidates.size() && !deadline.hasPassed());

  const Candidates screened = keepFastest(candidates, trials, kScreenedPlaces);
  std::vector<double> medians;
  for (const auto& times : takeTurns(screened, launchesIn(kTurnSeconds, screened[0]), 1, kShareToNarrow * tuneSeconds)) medians.push_back(median(times));
  return keepFastest(screened, medians, kPlaces);
}

// There are three rounds, and more if `seconds` allows. A later candidate must win by more than the noise of that many
// rounds, so that repeats choose alike.
inline const Candidate& chooseFastest(const Candidates& candidates, double seconds) {
  if (candidates.size() == 1) return candidates[0];
  const auto times = takeTurns(candidates, launchesIn(kBurstSeconds, candidates[0]), 3, seconds);
  const double margin = times[0].size() > 3 ? 0.003 : 0.03;
  size_t best = 0;
  for (size_t index = 1; index < candidates.size(); index++) {
    if (median(times[index]) < (1 - margin) * median(times[best])) best = index;
  }
  return candidates[best];
}

}  // namespace kg
