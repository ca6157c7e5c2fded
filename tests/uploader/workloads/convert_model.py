"""Usage: convert_model.py llama|whisper FOLDER OUTPUT

Turns a Hugging Face folder into the file that llama.cpp or whisper.cpp reads. It knows only the two models of the
tests, SmolLM2 and Whisper tiny, and needs only numpy and gguf, where the upstream converters need PyTorch.
"""

import json
import re
import struct
import sys
from pathlib import Path

import gguf
import numpy as np

WHISPER_NAMES = {
    r"^model\.": "",
    r"\.layers\.": ".blocks.",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    r"encoder\.layer_norm": "encoder.ln_post",
    r"decoder\.layer_norm": "decoder.ln",
    r"embed_positions\.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def read_tensors(folder: Path) -> dict[str, np.ndarray]:
    data = (folder / "model.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    tensors = {}
    for name, entry in json.loads(data[8:start]).items():
        if name != "__metadata__":
            raw = data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]]
            bits = np.frombuffer(raw, "<u2").astype("<u4") << 16 if entry["dtype"] == "BF16" else raw
            tensors[name] = np.frombuffer(bits, "<f4").reshape(entry["shape"])
    return tensors


def convert_llama(folder: Path, output: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [gguf.TokenType.CONTROL if it in special else gguf.TokenType.NORMAL for it in range(len(vocabulary))]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, values in read_tensors(folder).items():
        if count := heads.get(name.split(".")[-2]):
            # ggml rotates neighbouring rows of a head, where transformers rotates its two halves.
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert_whisper(folder: Path, output: Path) -> None:
    def integers(*values: int) -> bytes:
        return struct.pack(f"<{len(values)}i", *values)

    config = json.loads((folder / "config.json").read_text())
    filters = np.array(json.loads((folder / "preprocessor_config.json").read_text())["mel_filters"], "<f4")
    vocabulary = json.loads((folder / "vocab.json").read_text())
    sizes = """vocab_size max_source_positions d_model encoder_attention_heads encoder_layers
        max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins"""
    parts = [b"lmgg", integers(*(config[key] for key in sizes.split()), 1, *filters.shape), filters.tobytes()]

    # The vocabulary spells a byte that is not printable with a letter from 256 up.
    hidden = [*range(33), *range(127, 161), 173]
    parts.append(integers(len(vocabulary)))
    for token in sorted(vocabulary, key=vocabulary.get):
        parts += [integers(len(token)), bytes(ord(it) if ord(it) < 256 else hidden[ord(it) - 256] for it in token)]

    for name, values in read_tensors(folder).items():
        for pattern, replacement in WHISPER_NAMES.items():
            name = re.sub(pattern, replacement, name)
        is_half = values.ndim > 1 and "positional" not in name
        shape = (*values.shape, 1) if re.search(r"conv\d\.bias", name) else values.shape
        parts += [integers(len(shape), len(name), is_half, *reversed(shape)), name.encode()]
        parts.append(values.astype("<f2" if is_half else "<f4").tobytes())
    output.write_bytes(b"".join(parts))


if __name__ == "__main__":
    {"llama": convert_llama, "whisper": convert_whisper}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
