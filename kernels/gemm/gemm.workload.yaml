id: gemm
order: 40
version: 1
title: GEMM
summary: Matrix products by hipBLAS and hipBLASLt, with every element checked
tool: compiler
backends: [hip, cuda]
program: { source: gemm/gemm.hip, libraries: [hipblas], optionalLibraries: [hipblaslt] }
keepsOtherResults: true
params:
  m: &side { type: integer, max: 65536 }
  n: *side
  k: *side
  layout: { type: one-of, values: [nn, nt, tn, tt] }
  # `burst` is the kernel's own speed, and `sustained` is what the GPU's power and cooling limits leave of it.
  load: { type: one-of, values: [burst, sustained] }
  dtype: { type: some-of, values: [fp64, fp32, tf32, fp16, bf16, fp8, int8, complex64, complex128] }
  maxSeconds: { type: seconds }
  # The time for a search among hipBLASLt's algorithms. With it, results also have `default_tflops`.
  tuneSeconds: { type: seconds }
metrics: [tflops, default_tflops]
usualMeasures: [{ dtype: fp16 }, { dtype: bf16 }, { dtype: fp32 }]
publicWords:
  - auto
  - &common "fp32,fp16,bf16"
  - &usual "fp64,fp32,tf32,fp16,bf16,fp8,int8"
  # The values of `library`, which results have when one of the libraries is wrong.
  - hipblas
  - hipblaslt
  - cublas
  - cublaslt
publicVersions: [hipblas, hipblaslt, cublas]
defaults: { m: 8192, n: 8192, k: 8192, layout: tn, dtype: *common, load: sustained, maxSeconds: 1 }
phases:
  check:
    # No two sides are equal, so that a stack that mixes them up is caught.
    - { params: { m: 1536, n: 1024, k: 2048, maxSeconds: 0.1 }, expectedSeconds: 20 }
  performance:
    - { params: { dtype: *usual, load: burst, maxSeconds: 4 }, expectedSeconds: 70 }
    - { params: { dtype: "fp16,bf16", maxSeconds: 8 }, expectedSeconds: 30 }
  extended:
    - { params: { m: 4096, n: 4096, k: 4096, dtype: all, maxSeconds: 2 }, expectedSeconds: 60 }
    # Squares, a language model's feed-forward layer on a prompt and while it generates, and a long inner product.
    - { params: { m: 1024, n: 1024, k: 1024 }, expectedSeconds: 20 }
    - { params: { m: 2048, n: 2048, k: 2048 }, expectedSeconds: 20 }
    - { params: { m: 4096, n: 4096, k: 4096 }, expectedSeconds: 20 }
    - { params: { m: 16384, n: 16384, k: 16384 }, expectedSeconds: 20 }
    - { params: { m: 14336, n: 4096, k: 4096 }, expectedSeconds: 20 }
    - { params: { m: 14336, n: 64, k: 4096 }, expectedSeconds: 20 }
    - { params: { m: 1024, n: 1024, k: 32768 }, expectedSeconds: 20 }
    - { params: { layout: nn }, expectedSeconds: 20 }
    - { params: { layout: nt }, expectedSeconds: 20 }
    - { params: { layout: tt }, expectedSeconds: 20 }
    # Layers of language models at batches of n tokens. docs/benchmarks.md gives the source of the sizes.
    # Llama 3.1 8B: gate and up
    - { params: { m: 28672, n: 16, k: 4096, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Llama 3.3 70B: down
    - { params: { m: 8192, n: 64, k: 28672, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Llama 3.3 70B: query, key and value
    - { params: { m: 10240, n: 128, k: 8192, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Qwen2.5 32B: query, key and value
    - { params: { m: 7168, n: 256, k: 5120, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Llama 3.1 8B: down
    - { params: { m: 4096, n: 512, k: 14336, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Qwen2.5 7B: gate and up
    - { params: { m: 37888, n: 1024, k: 3584, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Qwen2.5 32B: attention output
    - { params: { m: 5120, n: 2048, k: 5120, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
    # Llama 3.1 8B: query, key and value
    - { params: { m: 6144, n: 8192, k: 4096, dtype: bf16, load: burst, tuneSeconds: 8 }, expectedSeconds: 20 }
