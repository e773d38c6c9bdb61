#!/usr/bin/env python3
"""Writes what Transformers computes in float32 on SmolLM2-135M-Instruct's real weights.

cases/smollm2.json has the prompts and 64 greedy tokens. cases/smollm2.logits.f32 has every logit after each prompt,
as little-endian floats of [prompt, vocabulary]. The prompts are this project's own examples.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
LENGTHS = [5, 400, 2000]
GREEDY_TOKENS = 64
HERE = Path(__file__).parent

if __name__ == "__main__":
    tokenizer = AutoTokenizer.from_pretrained(REPO, revision=REVISION)
    model = AutoModelForCausalLM.from_pretrained(
        REPO, revision=REVISION, dtype=torch.float32, attn_implementation="eager"
    ).eval()

    def chat(content: str) -> list[int]:
        messages = [{"role": "user", "content": content}]
        return tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)

    tokens = chat("\n".join(path.read_text() for path in sorted((HERE / "../../public/examples").glob("*.json"))))
    prefix = chat("Explain step by step how to find the shortest way out of a maze.")
    with torch.no_grad():
        rows = [model(torch.tensor([tokens[:length]]), logits_to_keep=1).logits[0, -1] for length in LENGTHS]
        greedy = model.generate(torch.tensor([prefix]), do_sample=False, max_new_tokens=GREEDY_TOKENS)
    case = {
        "repo": REPO,
        "revision": REVISION,
        "tokens": tokens[: max(LENGTHS)],
        "lengths": LENGTHS,
        "prefix": prefix,
        "greedy": greedy[0, len(prefix) :].tolist(),
    }
    (HERE / "cases/smollm2.json").write_text(json.dumps(case) + "\n")
    (HERE / "cases/smollm2.logits.f32").write_bytes(torch.stack(rows).numpy().astype("<f4").tobytes())
