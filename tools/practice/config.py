"""The practice model's shape. Everything but the sizes is as in gpt-oss-20b."""

from typing import Any

HIDDEN = 96
INTERMEDIATE = 64
LAYERS = 4
HEADS = 4
KEY_VALUE_HEADS = 2
HEAD_DIM = 32
EXPERTS = 8
EXPERTS_PER_TOKEN = 2

WINDOW = 128
NORM_EPSILON = 1e-5
SWIGLU_LIMIT = 7.0
ROPE_THETA = 150_000
YARN: dict[str, Any] = {
    "beta_fast": 32.0,
    "beta_slow": 1.0,
    "factor": 32.0,
    "original_max_position_embeddings": 4096,
    "rope_type": "yarn",
    "truncate": False,
}
LAYER_TYPES = ["full_attention" if layer % 2 else "sliding_attention" for layer in range(LAYERS)]


def config_json(vocabulary: int) -> dict:
    return {
        "architectures": ["GptOssForCausalLM"],
        "attention_bias": True,
        "head_dim": HEAD_DIM,
        "hidden_act": "silu",
        "hidden_size": HIDDEN,
        "initial_context_length": YARN["original_max_position_embeddings"],
        "intermediate_size": INTERMEDIATE,
        "layer_types": LAYER_TYPES,
        "max_position_embeddings": 131_072,
        "model_type": "gpt_oss",
        "num_attention_heads": HEADS,
        "num_experts_per_tok": EXPERTS_PER_TOKEN,
        "num_hidden_layers": LAYERS,
        "num_key_value_heads": KEY_VALUE_HEADS,
        "num_local_experts": EXPERTS,
        "quantization_config": {
            "modules_to_not_convert": [
                "model.layers.*.self_attn",
                "model.layers.*.mlp.router",
                "model.embed_tokens",
                "lm_head",
            ],
            "quant_method": "mxfp4",
        },
        "rms_norm_eps": NORM_EPSILON,
        "rope_scaling": YARN,
        "rope_theta": ROPE_THETA,
        "sliding_window": WINDOW,
        "swiglu_limit": SWIGLU_LIMIT,
        "tie_word_embeddings": False,
        "vocab_size": vocabulary,
    }
