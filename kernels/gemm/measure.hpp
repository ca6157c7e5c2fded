// Checks the ways that a back end has to compute a product, and times the fastest.
#pragma once

#include <functional>
#include <map>

#include "product.hpp"
#include "timing.hpp"

namespace kg {

// With no candidate, `lack` says why.
struct Offer {
  Candidates candidates;
  std::string lack;
  std::string reason = "unsupported-dtype";
  // If there is one, the fastest of the baseline candidates is also timed, and reported under this name.
  std::string baselineMetric;
  // Too many to check or to time well. Tuning adds the fastest of them to the candidates.
  Candidates toSearch;
};

class Gemm {
 public:
  explicit Gemm(const Arguments& arguments)
      : shape{side(arguments, "m"), side(arguments, "n"), side(arguments, "k"), arguments.choice("layout", "tn", {"nn", "nt", "tn", "tt"})},
        tuneSeconds(arguments.number("tuneSeconds", 0)),
        maxSeconds(arguments.number("maxSeconds", 1)),
        load(arguments.choice("load", "sustained", {"burst", "sustained"})) {}

  void skip(const std::string& dtype, const std::string& reason, const std::string& why) const { reportSkip(params(dtype), reason, why); }

  void measure(const Dtype& dtype, const std::function<Offer(Product&)>& offerFor) {
    if (Product::bytesNeeded(dtype, shape) > freeBytes() * 0.8) return skip(dtype.name, "too-large", "The GPU has too little free memory.");
    Product product(dtype, shape, threads);
    const Offer offer = offerFor(product);
    if (offer.candidates.empty()) return skip(dtype.name, offer.reason, offer.lack);
    Candidates candidates = offer.candidates;
    for (const Candidate& found : shortlist(offer.toSearch, tuneSeconds)) candidates.push_back(found);
    // All are checked, or the verdict would hang on which happened to be fastest.
    Faults faults = checkEach(candidates, product);
    if (hasAny(faults)) return reportByLibrary(dtype.name, faults);

    const auto measureRates = [&](const Candidate& candidate) {
      product.c.poison();
      const auto seconds = load == "burst" ? sampleBursts(maxSeconds, candidate) : sampleSustained(maxSeconds, candidate);
      if (faults[candidate.library].empty()) faults[candidate.library] = findFault(candidate, product);
      return perSecond(product.operations() / 1e12, seconds);
    };
    const Candidate& chosen = chooseFastest(candidates, kShareToChoose * tuneSeconds);
    const std::vector<double> rates = measureRates(chosen);
    Json samples = Json().numbers("tflops", rates);
    if (!offer.baselineMetric.empty()) {
      samples.numbers(offer.baselineMetric, chosen.isBaseline ? rates : measureRates(chooseFastest(baselinesOf(candidates), 0)));
    }
    if (hasAny(faults)) return reportByLibrary(dtype.name, faults);
    report(params(dtype.name), "", samples, Json().text("kernel", chosen.name).number("operations", product.operations()));
  }

  const Shape shape;
  // Zero for no tuning.
  const double tuneSeconds;

 private:
  // For each library, what was wrong with its first wrong candidate, or an empty text.
  using Faults = std::map<std::string, std::string>;

  static bool hasAny(const Faults& faults) {
    return std::any_of(faults.begin(), faults.end(), [](const auto& entry) { return !entry.second.empty(); });
  }

  // Checks the output that the candidate has left.
  static std::string findFault(const Candidate& candidate, Product& product) {
    return countWrong(product.dtype.name + " by " + candidate.name, product.countMisses(), product.shape.m * product.shape.n);
  }

  static Faults checkEach(const Candidates& candidates, Product& product) {
    Faults faults;
    for (const Candidate& candidate : candidates) {
      if (!faults[candidate.library].empty()) continue;
      product.c.poison();
      candidate.launch();
      KG_CHECK(hipGetLastError());
      KG_CHECK(hipDeviceSynchronize());
      faults[candidate.library] = findFault(candidate, product);
    }
    return faults;
  }

  // A result for each library, so that a wrong one does not hide that the other works.
  void reportByLibrary(const std::string& dtype, const Faults& faults) const {
    for (const auto& [library, fault] : faults) {
      if (library.empty()) report(params(dtype), fault, Json());
      else if (fault.empty()) report(params(dtype).text("library", library), "", Json());
      else reportFinding(params(dtype).text("library", library), library + "-wrong", fault);
    }
  }

  static size_t side(const Arguments& arguments, const std::string& name) {
    const double value = arguments.number(name, 4096);
    if (value > 65536 || value != std::floor(value)) refuse(name, "a whole number up to 65536", arguments.text(name, ""));
    return value;
  }

  static Candidates baselinesOf(const Candidates& candidates) {
    Candidates baselines;
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(baselines), [](const Candidate& it) { return it.isBaseline; });
    return baselines;
  }

  Json params(const std::string& dtype) const {
    return Json().text("dtype", dtype).number("m", shape.m).number("n", shape.n).number("k", shape.k).text("layout", shape.layout);
  }

  const double maxSeconds;
  const std::string load;
  Threads threads;
};

inline const Arguments::Names kDtypes{"fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8", "complex64", "complex128"};

}  // namespace kg
