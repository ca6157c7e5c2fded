# The values of an imported result's parameters that may appear in a bundle. Any other becomes `custom`.

words:
  [
    unknown, best, wall, event, pinned, pageable, registered,
    # Tools, and BabelStream's portable models
    hipblaslt-bench, nccl-tests, softab, superbench, teamredbench, kokkos, raja, sycl, openmp, openacc, thrust, std,
    # Operations
    prompt, generation, prompt-generation, embedding, bench, copy, scale, add, triad, dot, nstream, h2d, d2h, d2d, launch,
    all_reduce, all_gather, reduce_scatter, broadcast, alltoall, sendrecv, reduce, gather, scatter, hypercube,
    prod, min, max, avg, relu, gelu, swish,
    # Data types
    fp64, fp32, tf32, fp16, bf16, fp8, float8_e5m2, fp4, int4, int8, uint8, int32, uint32, int64, uint64, complex64, complex128,
  ]

# As llama.cpp names them.
architectures:
  [
    arcee, baichuan, bailingmoe, bailingmoe2, bert, bitnet, bloom, chatglm, cohere2, command-r, dbrx, deci, deepseek, deepseek2,
    dots1, ernie4_5, ernie4_5-moe, exaone, exaone4, falcon, falcon-h1, gemma, gemma2, gemma3, gemma3n, gemma4, glm4, glm4moe,
    gpt-oss, gpt2, gptneox, granite, granitehybrid, granitemoe, grok, hunyuan-dense, hunyuan-moe, internlm2, jamba, lfm2, lfm2moe,
    llama, llama4, mamba, mamba2, minicpm, minicpm3, minimax-m2, mistral3, mpt, nemotron, nemotron_h, nemotron_h_moe, nomic-bert,
    olmo, olmo2, olmoe, phi2, phi3, phimoe, qwen, qwen2, qwen2moe, qwen2vl, qwen3, qwen35, qwen35moe, qwen3moe, qwen3next,
    qwen3vl, qwen3vlmoe, rwkv6, rwkv7, seed_oss, smollm3, stablelm, starcoder, starcoder2,
  ]
