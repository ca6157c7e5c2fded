// RCCL, or NCCL, whose names it shares.
#pragma once

#include "portable.hpp"

#ifdef KG_CUDA
#include <nccl.h>
#define KG_CCL "NCCL"
#define KG_CCL_NAME "nccl"
#else
#include <rccl/rccl.h>
#define KG_CCL "RCCL"
#define KG_CCL_NAME "rccl"
#endif
