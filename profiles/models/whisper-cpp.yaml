- id: whisper-base.en
  summary: Whisper base, for English
  workload: whisper-cpp
  licence: MIT
  repository: ggerganov/whisper.cpp
  revision: 5359861c739e955e79d9a303bcbc70fb988958b1
  files:
    - name: ggml-base.en.bin
      bytes: 147964211
      sha256: a03779c86df3323075f5e796cb2ce5029f00ec8869eee3fdfb897afe36c6d002
