// Usage: search SEED COUNT BEST TUNE_SECONDS
// Tunes COUNT made-up kernels, of which number BEST is 2% faster than a crowd of close ones. Prints the winner's number.
#include <iostream>

#include "timing.hpp"

int main(int, char** values) {
  using namespace kg;
  noise.seed(std::stoi(values[1]));
  const int count = std::stoi(values[2]), best = std::stoi(values[3]);
  const double tuneSeconds = std::stod(values[4]);
  Candidates candidates;
  for (int number = 0; number < count; number++) {
    const double seconds = 200e-6 * (number == best ? 0.98 : number % 4 == 0 ? 1 : 1.3);
    candidates.push_back({std::to_string(number), "", [seconds] { clockSeconds += seconds; }});
  }
  std::cout << chooseFastest(shortlist(candidates, tuneSeconds), kShareToChoose * tuneSeconds).name;
}
