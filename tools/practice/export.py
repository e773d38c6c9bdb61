"""Writes a model in the file layout of gpt-oss-20b."""

import json
from pathlib import Path

import mxfp4
import torch
from config import config_json
from model import PracticeModel
from safetensors.torch import save
from tokenizers import Tokenizer
from torch import Tensor

SHARD = "model-00000-of-00000.safetensors"
STOP_TOKENS = ["<|return|>", "<|endoftext|>", "<|call|>"]


def checkpoint_tensors(model: PracticeModel) -> dict[str, Tensor]:
    tensors = {}
    for name, weight in model.state_dict().items():
        stored = name if name.startswith("lm_head") else f"model.{name}"
        if name.endswith(("gate_up_proj", "down_proj")):
            tensors[f"{stored}_blocks"], tensors[f"{stored}_scales"] = mxfp4.packed(weight)
        else:
            tensors[stored] = weight.to(torch.bfloat16)
    return tensors


def export(model: PracticeModel, tokenizer: Tokenizer, folder: Path) -> None:
    tensors = checkpoint_tensors(model)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SHARD).write_bytes(save(tensors, metadata={"format": "pt"}))
    files = {
        "config.json": config_json(model.lm_head.out_features),
        "generation_config.json": {"do_sample": True, "eos_token_id": [*map(tokenizer.token_to_id, STOP_TOKENS)]},
        "tokenizer_config.json": {
            "clean_up_tokenization_spaces": False,
            "eos_token": "<|return|>",
            "pad_token": "<|endoftext|>",
            "tokenizer_class": "PreTrainedTokenizerFast",
        },
        "model.safetensors.index.json": {
            "metadata": {"total_size": sum(tensor.nbytes for tensor in tensors.values())},
            "weight_map": dict.fromkeys(sorted(tensors), SHARD),
        },
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content, indent=2) + "\n")
