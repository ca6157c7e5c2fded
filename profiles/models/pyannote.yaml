- id: pyannote-community-1
  summary: pyannote's open diarization pipeline
  workload: pyannote
  licence: CC-BY-4.0
  repository: pyannote/speaker-diarization-community-1
  revision: 3533c8cf8e369892e6b79ff1bf80f7b0286a54ee
  gated: true
  files:
    - name: config.yaml
      bytes: 444
      sha256: 5ce2bfa9a938dc132cec1172592d65173cbb8f444ea1e4133f10f9391de155be
    - name: embedding/pytorch_model.bin
      bytes: 26646242
      sha256: 6f10ff60898a1d185fa22e1d11e0bfa8a92efec811f11bca48cb8cafebefd929
    - name: plda/plda.npz
      bytes: 133852
      sha256: 9b77bcd840692710dd3496f62ecfeed8d8e5f002fd991b785079b244eab7d255
    - name: plda/xvec_transform.npz
      bytes: 134376
      sha256: 325f1ce8e48f7e55e9c8aa47e05d2766b7c48c4b25b8de8dd751e7a4cc5fbe8f
    - name: segmentation/pytorch_model.bin
      bytes: 5906507
      sha256: 7ad24338d844fb95985486eb1a464e32d229f6d7a03c9abe60f978bacf3f816e
