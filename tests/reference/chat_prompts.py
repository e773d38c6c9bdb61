#!/usr/bin/env python3
"""The token ids that Transformers' apply_chat_template gives for the conversations in cases/conversations.json.

Usage: chat_prompts.py TOKENIZER_DIR_OR_NAME > EXPECTED.json
"""

import json
import sys
from pathlib import Path

from transformers import PreTrainedTokenizerFast

DATE = "2026-07-01"


def prompt_ids(tokenizer: PreTrainedTokenizerFast, conversation: dict) -> list[int]:
    effort = {"reasoning_effort": conversation["effort"]} if "effort" in conversation else {}
    return tokenizer.apply_chat_template(
        conversation["messages"], add_generation_prompt=True, return_dict=False, **effort
    )


if __name__ == "__main__":
    conversations = json.loads((Path(__file__).parent / "cases/conversations.json").read_text())
    # This class takes tokenizer.json as it is published. AutoTokenizer drops SmolLM2's rule for digits.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(sys.argv[1])
    tokenizer.chat_template = tokenizer.chat_template.replace('strftime_now("%Y-%m-%d")', f'"{DATE}"')
    print(json.dumps([prompt_ids(tokenizer, conversation) for conversation in conversations]))
