// Matrix products by hipBLAS, and by hipBLASLt where it is present. docs/benchmarks.md lists the arguments.
#include <optional>

#include "blas_types.hpp"
#ifdef KG_WITH_BLASLT
#include "lt.hpp"
#endif

namespace kg {

// No candidate if the library says that it lacks the dtype. Any other error is a failure.
Candidates plainCandidates(hipblasHandle_t handle, const BlasType& type, Product& product) {
  const auto multiply = [handle, type, &product, one = type.scalar(1), zero = type.scalar(0)] {
    const Shape& shape = product.shape;
    return hipblasGemmEx(handle, operationOn(shape, 0), operationOn(shape, 1), shape.m, shape.n, shape.k, &one, product.a.data, type.input,
                         shape.strideOfA(), product.b.data, type.input, shape.strideOfB(), &zero, product.c.data, type.output, shape.m,
                         type.compute, KG_BLAS(GEMM_DEFAULT));
  };
  const hipblasStatus_t status = multiply();
  // Every GPU has fp32, so a refusal of that is a broken library.
  if (isUnsupported(status) && type.dtype.name != "fp32") return {};
  checkBlas(status, KG_BLAS_NAME "GemmEx");
  return {{KG_BLAS_TITLE, KG_BLAS_NAME, [multiply] { checkBlas(multiply(), KG_BLAS_NAME "GemmEx"); }}};
}

void announceLibraries([[maybe_unused]] bool hasLt) {
  const auto dotted = [](int major, int minor, int patch) { return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch); };
  Json versions;
#ifdef KG_CUDA
  versions.text("cublas", dotted(CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH));
#else
  versions.text("hipblas", dotted(hipblasVersionMajor, hipblasVersionMinor, hipblasVersionPatch));
#ifdef KG_WITH_BLASLT
  if (hasLt) versions.text("hipblaslt", dotted(HIPBLASLT_VERSION_MAJOR, HIPBLASLT_VERSION_MINOR, HIPBLASLT_VERSION_PATCH));
#endif
#endif
  message("versions").object("versions", versions).print();
}

}  // namespace kg

int main(int count, char** values) {
  using namespace kg;
  const Arguments arguments(count, values);
  const auto dtypes = arguments.choices("dtype", "all", kDtypes);
#ifdef KG_WITH_BLASLT
  const bool hasLt = Lt::isUsable();
#else
  const bool hasLt = false;
#endif
  Gemm gemm(arguments);
  [[maybe_unused]] const hipDeviceProp_t device = announceDevice();
  announceLibraries(hasLt);
  hipblasHandle_t handle;
  KG_CHECK_BLAS(hipblasCreate(&handle));
  std::vector<BlasType> types = plainTypes();
#ifdef KG_WITH_BLASLT
  std::optional<Lt> lt;
  if (hasLt) {
    lt.emplace();
    for (const BlasType& type : Lt::extraTypes(device)) types.push_back(type);
  }
#endif

  for (const std::string& name : dtypes) {
    const auto type = std::find_if(types.begin(), types.end(), [&](const BlasType& it) { return it.dtype.name == name; });
    if (type == types.end()) {
      gemm.skip(name, "unsupported-dtype", hasLt ? "This GPU has no " + name + "." : name + " needs a " KG_BLAS_NAME "lt that works on this GPU.");
    } else if (type->dtype.input.bytes == 1 && (gemm.shape.layout != "tn" || gemm.shape.m % 16 || gemm.shape.k % 16)) {
      gemm.skip(name, "unsupported-shape", name + " needs the layout tn, and m and k in multiples of 16.");
    } else {
      gemm.measure(type->dtype, [&](Product& product) {
        Offer offer{{}, "The library has no " + name + " kernel for this GPU and shape."};
        if (!type->needsLt) offer.candidates = plainCandidates(handle, *type, product);
#ifdef KG_WITH_BLASLT
        if (lt && type->dtype.parts == 1) lt->addTo(offer, *type, product, gemm.tuneSeconds);
#endif
        // A program that does not tune calls hipBLAS, or for a dtype that it lacks takes hipBLASLt's first proposal.
        if (gemm.tuneSeconds > 0 && !offer.candidates.empty()) {
          offer.candidates[0].isBaseline = true;
          offer.baselineMetric = "default_tflops";
        }
        return offer;
      });
    }
  }
  return finish();
}
