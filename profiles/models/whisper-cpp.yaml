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

- id: whisper-large-v3-turbo
  summary: Whisper large v3 turbo
  workload: whisper-cpp
  licence: MIT
  repository: ggerganov/whisper.cpp
  revision: 5359861c739e955e79d9a303bcbc70fb988958b1
  files:
    - name: ggml-large-v3-turbo.bin
      bytes: 1624555275
      sha256: 1fc70f774d38eb169993ac391eea357ef47c88757ef72ee5943879b7e8e2bc69
