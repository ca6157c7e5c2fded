// The kernels that hipBLASLt proposes for a product.
#pragma once

#include <fcntl.h>

#include <array>
#include <set>

#include "blas_types.hpp"
#include "blaslt.hpp"
#include "child.hpp"

namespace kg {

class Lt {
 public:
  // On a GPU that it has no kernels for, hipBLASLt may end the process. So a child asks first, and launches nothing.
  static bool isUsable() {
    return 0 == askChild([] {
             dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
             alarm(120);
             for (const BlasType& type : plainTypes()) {
               if (type.dtype.name == "fp16" && !Lt().propose(Problem(type, {256, 256, 256, "tn"}), kProposals).empty()) return 0;
             }
             return 1;
           });
  }

  // tf32 and fp8, where this GPU has them.
  static std::vector<BlasType> extraTypes([[maybe_unused]] const hipDeviceProp_t& device) {
    std::vector<BlasType> types;
    const auto real = KG_TYPE(R_32F);
    const auto addTf32 = [&] { types.push_back({{"tf32", kFp32, kFp32, 0x1p-9}, real, real, real, KG_COMPUTE(32F_FAST_TF32, R_32F), true}); };
    [[maybe_unused]] const auto addFp8 = [&](Format format, auto input) {
      types.push_back({{"fp8", format, kBf16, 0x1p-5}, input, KG_TYPE(R_16BF), real, KG_COMPUTE(32F, R_32F), true});
    };
#ifdef KG_CUDA
    if (device.major >= 8) addTf32();
    if (device.major * 10 + device.minor >= 89) addFp8(kFp8, CUDA_R_8F_E4M3);
#else
    const auto is = [&](const char* prefix) { return std::string(device.gcnArchName).rfind(prefix, 0) == 0; };
    if (is("gfx94") || is("gfx95")) addTf32();
    if (is("gfx94")) addFp8(kFp8Fnuz, HIP_R_8F_E4M3_FNUZ);
#if HIP_VERSION >= 60300000
    if (is("gfx95") || is("gfx12")) addFp8(kFp8, HIP_R_8F_E4M3);
#endif
#endif
    return types;
  }

  Lt() { KG_CHECK_BLAS(KG_LT(Create)(&handle)); }

  void addTo(Offer& offer, const BlasType& type, Product& product, double tuneSeconds) const {
    const bool isTuned = tuneSeconds > 0;
    const auto problem = std::make_shared<Problem>(type, product.shape);
    Algorithms algorithms = propose(*problem, isTuned ? kProposalsToSearch : kProposals);
    const size_t usual = std::min(algorithms.size(), kProposals);
    if (isTuned && usual > 0) addFromNearbyShapes(algorithms, *problem, type, product.shape, kShareToList * tuneSeconds);
    for (size_t index = 0; index < algorithms.size(); index++) {
      const auto launch = [this, problem, algorithm = algorithms[index], &product, one = type.scalar(1), zero = type.scalar(0)] {
        KG_CHECK_BLAS(KG_LT(Matmul)(handle, problem->operation, &one, product.a.data, problem->a, product.b.data, problem->b, &zero,
                                    product.c.data, problem->c, product.c.data, problem->c, &algorithm, workspace.data, workspace.bytes, nullptr));
      };
      const std::string name = KG_BLAS_TITLE "Lt (algorithm " + std::to_string(index + 1) + " of " + std::to_string(algorithms.size()) + ")";
      (index < usual ? offer.candidates : offer.toSearch).push_back({name, KG_BLAS_NAME "lt", launch});
    }
  }

 private:
  using Algorithm = KG_LT(MatmulAlgo_t);
  using Algorithms = std::vector<Algorithm>;

  static constexpr size_t kProposals = 4, kProposalsToSearch = 256, kProposalsNearby = 8, kNearbyShapes = 2000;

  // A product as the library describes it. It has no operation if the library lacks the dtype.
  struct Problem {
    KG_LT(MatmulDesc_t) operation = nullptr;
    KG_LT(MatrixLayout_t) a, b, c;

    Problem(const BlasType& type, const Shape& shape) {
      KG_LT(MatmulDesc_t) made;
      if (KG_LT(MatmulDescCreate)(&made, type.compute, type.scale) != KG_BLAS(STATUS_SUCCESS)) return;
      operation = made;
      const int32_t onA = operationOn(shape, 0), onB = operationOn(shape, 1);
      KG_CHECK_BLAS(KG_LT(MatmulDescSetAttribute)(operation, KG_LT_CONSTANT(MATMUL_DESC_TRANSA), &onA, sizeof onA));
      KG_CHECK_BLAS(KG_LT(MatmulDescSetAttribute)(operation, KG_LT_CONSTANT(MATMUL_DESC_TRANSB), &onB, sizeof onB));
      const size_t rowsOfA = shape.strideOfA(), rowsOfB = shape.strideOfB();
      KG_CHECK_BLAS(KG_LT(MatrixLayoutCreate)(&a, type.input, rowsOfA, shape.m * shape.k / rowsOfA, rowsOfA));
      KG_CHECK_BLAS(KG_LT(MatrixLayoutCreate)(&b, type.input, rowsOfB, shape.n * shape.k / rowsOfB, rowsOfB));
      KG_CHECK_BLAS(KG_LT(MatrixLayoutCreate)(&c, type.output, shape.m, shape.n, shape.m));
    }
    Problem(const Problem&) = delete;

    ~Problem() {
      if (!operation) return;
      for (auto layout : {a, b, c}) KG_CHECK_BLAS(KG_LT(MatrixLayoutDestroy)(layout));
      KG_CHECK_BLAS(KG_LT(MatmulDescDestroy)(operation));
    }
  };

  // Up to `count` algorithms, with those first that the library expects to be fastest.
  Algorithms propose(const Problem& problem, size_t count) const {
    if (!problem.operation) return {};
    KG_LT(MatmulPreference_t) preference;
    const uint64_t room = workspace.bytes;
    KG_CHECK_BLAS(KG_LT(MatmulPreferenceCreate)(&preference));
    KG_CHECK_BLAS(KG_LT(MatmulPreferenceSetAttribute)(preference, KG_LT_CONSTANT(MATMUL_PREF_MAX_WORKSPACE_BYTES), &room, sizeof room));
    std::vector<KG_LT(MatmulHeuristicResult_t)> results(count);
    int found = 0;
    const auto status = KG_LT(MatmulAlgoGetHeuristic)(handle, problem.operation, problem.a, problem.b, problem.c, problem.c, preference, count,
                                                      results.data(), &found);
    KG_CHECK_BLAS(KG_LT(MatmulPreferenceDestroy)(preference));
    // Versions differ in the status that they give for a product that they have no kernel for.
    if (status != KG_BLAS(STATUS_SUCCESS)) return {};
    Algorithms algorithms;
    for (int index = 0; index < found; index++) algorithms.push_back(results[index].algo);
    return algorithms;
  }

  // However many are asked for, a library may propose only a handful, and miss the best tile. Its proposals for
  // matrices of other sizes bring other tiles.
  void addFromNearbyShapes(Algorithms& algorithms, const Problem& problem, const BlasType& type, const Shape& shape, double seconds) const {
    std::set<std::string> seen;
    const auto isNew = [&](const Algorithm& it) { return seen.emplace(reinterpret_cast<const char*>(it.data), sizeof it.data).second; };
    for (const Algorithm& algorithm : algorithms) isNew(algorithm);
    const Deadline deadline(seconds);
    for (size_t draw = 0; draw < kNearbyShapes && !deadline.hasPassed(); draw++) {
      for (Algorithm& algorithm : propose(Problem(type, drawNearby(shape, draw)), kProposalsNearby)) {
        if (isNew(algorithm) && canRun(algorithm, problem, type)) algorithms.push_back(algorithm);
      }
    }
  }

  // The same shapes in every run. The draws take turns at sides within a factor of 1.4, 2, 4 and 8, so that a search that
  // is cut short has seen both near and far ones. Only every other turn changes k, and never to more: a long k brings
  // kernels that sum it in many parts, which can round more than the check allows.
  static Shape drawNearby(const Shape& shape, size_t draw) {
    const double reach = std::array{0.5, 1.0, 2.0, 3.0}[draw % 4];
    const auto power = [&](uint64_t side) { return reach * randomUnit(draw, side); };
    // Libraries keep their fastest kernels for sides in multiples of 16.
    const auto scale = [](size_t side, double exponent) { return size_t(std::ceil(side * std::exp2(exponent) / 16)) * 16; };
    const size_t k = draw / 4 % 2 ? scale(shape.k, -std::abs(power(3))) : shape.k;
    return {scale(shape.m, power(1)), scale(shape.n, power(2)), k, shape.layout};
  }

  bool canRun(Algorithm& algorithm, const Problem& problem, const BlasType& type) const {
    const auto one = type.scalar(1), zero = type.scalar(0);
    size_t bytes = 0;
    const auto status = askLtSupport(handle, problem.operation, &one, problem.a, problem.b, &zero, problem.c, algorithm, bytes);
    return status == KG_BLAS(STATUS_SUCCESS) && bytes <= workspace.bytes;
  }

  KG_LT(Handle_t) handle;
  const Buffer workspace{size_t(128) << 20};
};

}  // namespace kg
