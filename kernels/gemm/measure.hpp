// Checks the ways that a back end has to compute a product, and times the fastest.
#pragma once

#include <functional>

#include "product.hpp"
#include "sampling.hpp"

namespace kg {

struct Candidate {
  std::string name;
  std::function<void()> launch;
};

// With no candidate, `lack` says why.
struct Offer {
  std::vector<Candidate> candidates;
  std::string lack;
  std::string reason = "unsupported-dtype";
};

class Gemm {
 public:
  explicit Gemm(const Arguments& arguments)
      : shape{side(arguments, "m"), side(arguments, "n"), side(arguments, "k"), arguments.text("layout", "tn")},
        maxSeconds(arguments.number("maxSeconds", 1)) {
    if (arguments.choices("layout", "tn", {"nn", "nt", "tn", "tt"}).size() != 1) refuse("layout", "one layout", shape.layout);
  }

  void skip(const std::string& dtype, const std::string& reason, const std::string& why) const { reportSkip(params(dtype), reason, why); }

  void measure(const Dtype& dtype, const std::function<Offer(Product&)>& offerFor) {
    if (Product::bytesNeeded(dtype, shape) > freeBytes() * 0.8) return skip(dtype.name, "too-large", "The GPU has too little free memory.");
    Product product(dtype, shape, threads);
    const Offer offer = offerFor(product);
    if (offer.candidates.empty()) return skip(dtype.name, offer.reason, offer.lack);
    const auto check = [&](const Candidate& candidate) {
      return countWrong(dtype.name + " by " + candidate.name, product.countMisses(), shape.m * shape.n);
    };
    // All are checked, or the verdict would hang on which happened to be fastest.
    for (const Candidate& candidate : offer.candidates) {
      product.c.poison();
      candidate.launch();
      KG_CHECK(hipGetLastError());
      KG_CHECK(hipDeviceSynchronize());
      const std::string fault = check(candidate);
      if (!fault.empty()) return report(params(dtype.name), fault, Json());
    }

    const Candidate& chosen = choose(offer.candidates);
    product.c.poison();
    // A GPU begins at its boost clock and falls to what its power limit allows. It is the latter that is measured.
    runFor(maxSeconds / 2, chosen);
    const auto seconds = sample(maxSeconds, [&](int count, int batch) { return timeLaunches(count, batch, chosen.launch); });
    report(params(dtype.name), check(chosen), Json().numbers("tflops", perSecond(product.operations() / 1e12, seconds)),
           Json().text("kernel", chosen.name).number("operations", product.operations()));
  }

  const Shape shape;

 private:
  static size_t side(const Arguments& arguments, const std::string& name) {
    const double value = arguments.number(name, 4096);
    if (value > 65536 || value != std::floor(value)) refuse(name, "a whole number up to 65536", arguments.text(name, ""));
    return value;
  }

  // Gives the mean seconds of a launch.
  static double runFor(double seconds, const Candidate& candidate) {
    const double once = timeLaunches(1, 1, candidate.launch)[0];
    return timeLaunches(1, std::clamp(seconds / once, 1.0, 1e5), candidate.launch)[0];
  }

  // Rounds are interleaved, as the clock drifts. A later candidate must win clearly, so that repeats choose alike.
  const Candidate& choose(const std::vector<Candidate>& candidates) const {
    std::vector<std::vector<double>> seconds(candidates.size());
    for (int round = 0; round < 3 && candidates.size() > 1; round++) {
      for (size_t index = 0; index < candidates.size(); index++) seconds[index].push_back(runFor(maxSeconds / 50, candidates[index]));
    }
    size_t best = 0;
    for (size_t index = 1; index < candidates.size(); index++) {
      if (median(seconds[index]) < 0.97 * median(seconds[best])) best = index;
    }
    return candidates[best];
  }

  Json params(const std::string& dtype) const {
    return Json().text("dtype", dtype).number("m", shape.m).number("n", shape.n).number("k", shape.k).text("layout", shape.layout);
  }

  const double maxSeconds;
  Threads threads;
};

inline const Arguments::Names kDtypes{"fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8", "complex64", "complex128"};

}  // namespace kg
