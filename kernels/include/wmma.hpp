// rocWMMA, or the CUDA interface that it follows.
#pragma once

#include "portable.hpp"

#ifdef KG_CUDA
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#error The matrix-core kernel needs compute capability 8.0.
#endif
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>
namespace kg {
namespace wmma = nvcuda::wmma;
using WmmaFp16 = __half;
using WmmaBf16 = __nv_bfloat16;
}  // namespace kg

#else
#include <rocwmma/rocwmma.hpp>
// Older versions take a GPU that they do not know for the host, and build kernels that compute nothing.
#if defined(__HIP_DEVICE_COMPILE__) && ROCWMMA_ARCH_HOST
#error This rocWMMA does not support the target.
#endif
namespace kg {
namespace wmma = rocwmma;
using WmmaFp16 = rocwmma::float16_t;
using WmmaBf16 = rocwmma::bfloat16_t;
}  // namespace kg
#endif
