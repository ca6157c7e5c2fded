// hipBLASLt, or cuBLASLt under its names.
#pragma once

#include "blas.hpp"

#ifdef KG_CUDA
#include <cublasLt.h>
#define KG_LT(name) cublasLt##name
#define KG_LT_CONSTANT(name) CUBLASLT_##name
#else
#include <hipblaslt/hipblaslt.h>
#define KG_LT(name) hipblasLt##name
#define KG_LT_CONSTANT(name) HIPBLASLT_##name
#endif
