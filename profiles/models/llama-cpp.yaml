- id: qwen3-0.6b-q8_0
  summary: Qwen3 0.6B in 8 bits
  workload: llama-cpp
  licence: Apache-2.0
  repository: Qwen/Qwen3-0.6B-GGUF
  revision: 23749fefcc72300e3a2ad315e1317431b06b590a
  files:
    - name: Qwen3-0.6B-Q8_0.gguf
      bytes: 639446688
      sha256: 9465e63a22add5354d9bb4b99e90117043c7124007664907259bd16d043bb031

- id: qwen3-8b-q4_k_m
  summary: Qwen3 8B in 4 bits
  workload: llama-cpp
  licence: Apache-2.0
  repository: Qwen/Qwen3-8B-GGUF
  revision: 7c41481f57cb95916b40956ab2f0b139b296d974
  files:
    - name: Qwen3-8B-Q4_K_M.gguf
      bytes: 5027783488
      sha256: d98cdcbd03e17ce47681435b5150e34c1417f50b5c0019dd560e4882c5745785

- id: qwen3-30b-a3b-q4_k_m
  summary: Qwen3 30B, a mixture of experts, in 4 bits
  workload: llama-cpp
  licence: Apache-2.0
  repository: Qwen/Qwen3-30B-A3B-GGUF
  revision: e4d4bafdfb96a411a163846265362aceb0b9c63a
  files:
    - name: Qwen3-30B-A3B-Q4_K_M.gguf
      bytes: 18556685824
      sha256: 0d003f6662faee786ed5da3e31b29c978de5ae5d275c8794c606a7f3c01aa8f5
