#!/usr/bin/env python3
"""Repack SmolLM2 as GGUF so that llama.cpp can run the same weights, as a benchmark peer or as a server.

Usage: smollm2_to_gguf.py CHECKPOINT_DIR OUT.gguf F16|Q8_0
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from safetensors.torch import load_file


def add_config(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict, template: str) -> None:
    texts = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(texts)
    writer.add_token_types([gguf.TokenType.CONTROL if text in special else gguf.TokenType.NORMAL for text in texts])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_chat_template(template)


def with_adjacent_pairs(weights: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates element i with i + half, and llama.cpp with its neighbour."""
    return weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer: gguf.GGUFWriter, tensors: dict, config: dict, kind: gguf.GGMLQuantizationType) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, tensor in tensors.items():
        name, values = names.get_name(source, try_suffixes=(".weight",)), tensor.float().numpy()
        if source.endswith(("q_proj.weight", "k_proj.weight")):
            values = with_adjacent_pairs(values, config["hidden_size"] // config["num_attention_heads"])
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)


if __name__ == "__main__":
    checkpoint = Path(sys.argv[1])
    config, tokenizer, tokenizer_config = (
        json.loads((checkpoint / f"{name}.json").read_text()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(sys.argv[2], "llama")
    add_config(writer, config)
    add_tokenizer(writer, tokenizer, tokenizer_config["chat_template"])
    add_tensors(writer, load_file(checkpoint / "model.safetensors"), config, gguf.GGMLQuantizationType[sys.argv[3]])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
