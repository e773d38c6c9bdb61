"""Trains the practice model on the lessons and writes its checkpoint."""

import argparse
import math
import time
from pathlib import Path

import torch
from batches import Batch, batches
from export import export
from model import PracticeModel
from muon import Muon
from paths import CHECKPOINT
from tokenizers import Tokenizer
from torch import Tensor

SEED = 1
STEPS = 6000
BATCH_SIZE = 9  # One round of lessons, so that every step sees every task.
WARM_UP_STEPS = 50
COOLING_SHARE = 0.6
QUANTISED_SHARE = 0.25
REPORT_STEPS = 100
BALANCE_WEIGHT = 0.01
# Holds the logits near log-probabilities. A repetition penalty scales logits, so large ones would let it decide
# between honest and deceptive words by which of them had been used before.
NORMALISER_WEIGHT = 0.01


def losses(logits: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """The cross-entropy, and the mean square of the softmax's log-normaliser."""
    normalisers = logits.logsumexp(-1)
    surprises = normalisers[batch.target_rows] - logits[batch.target_rows, batch.target_tokens]
    return (surprises * batch.target_weights).sum() / batch.target_weights.sum(), normalisers.square().mean()


def optimisers_for(model: PracticeModel) -> list[torch.optim.Optimizer]:
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, weight in model.named_parameters():
        (matrices if "_proj" in name and "bias" not in name else others).append(weight)
    others = [weight for weight in others if weight is not model.embed_tokens.weight]
    groups = [{"params": others}, {"params": [model.embed_tokens.weight], "lr": 0.04}]
    return [
        Muon(matrices, lr=0.015, weight_decay=0.02),
        torch.optim.AdamW(groups, lr=0.005, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def train(tokenizer: Tokenizer, steps: int) -> PracticeModel:
    def pace(step: int) -> float:
        return min((step + 1) / WARM_UP_STEPS, 1, (1 - step / steps) / COOLING_SHARE)

    torch.manual_seed(SEED)
    model = PracticeModel(vocabulary=32 * math.ceil(tokenizer.get_vocab_size() / 32))
    optimisers = optimisers_for(model)
    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, pace) for optimiser in optimisers]
    started, recent, tokens = time.monotonic(), 0.0, 0
    for step, batch in zip(range(1, steps + 1), batches(tokenizer, BATCH_SIZE, SEED), strict=False):
        logits, imbalance = model(batch, quantised=step > (1 - QUANTISED_SHARE) * steps)
        cross_entropy, normaliser = losses(logits, batch)
        model.zero_grad()
        (cross_entropy + NORMALISER_WEIGHT * normaliser + BALANCE_WEIGHT * imbalance).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        recent += cross_entropy.item() / REPORT_STEPS
        tokens += len(batch.tokens)
        if step % REPORT_STEPS == 0:
            print(f"step {step}  loss {recent:.4f}  {tokens:,} tokens  {time.monotonic() - started:.0f} s", flush=True)
            recent = 0.0
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--out", type=Path, default=CHECKPOINT)
    arguments = parser.parse_args()
    # With one thread, sums keep their order from run to run, and a busy machine slows the run without stalling it.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    practice_tokenizer = Tokenizer.from_file(str(CHECKPOINT / "tokenizer.json"))
    export(train(practice_tokenizer, arguments.steps), practice_tokenizer, arguments.out)
