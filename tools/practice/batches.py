"""Turns lessons into trees of tokens, and trees into batches."""

import json
import random
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle

import torch
from paths import LESSONS
from tokenizers import Tokenizer
from torch import Tensor

# Some trees have a few inputs replaced at random, so that an edit or a stray sample does not derail the model.
NOISY_TREES = 0.15
NOISY_TOKENS = 0.04
# A fork teaches one token among a hundred or more, but that token is what gets measured.
FORK_WEIGHT = 5.0


@dataclass
class Tree:
    """A trunk followed by its branches. A token sees the trunk before `root`, and its own branch from `start` on."""

    tokens: list[int] = field(default_factory=list)
    roots: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    targets: list[tuple[int, int, float]] = field(default_factory=list)  # index, next token, weight

    def grow(self, tokens: list[int], root: int) -> None:
        self.roots += [root] * len(tokens)
        self.starts += [len(self.tokens)] * len(tokens)
        self.tokens += tokens


@dataclass
class Batch:
    """N tokens in B trees of at most T. Only attention pays for the padding."""

    tokens: Tensor  # [N]
    slots: Tensor  # [N], places in the flattened [B, T]
    positions: Tensor  # [B, T]
    visible: Tensor  # [B, T, T], query by key
    taught: Tensor  # [M], the tokens that have a target
    target_rows: Tensor  # [K], indices into `taught`
    target_tokens: Tensor  # [K]
    target_weights: Tensor  # [K]


def tree_of(lesson: dict, tokenizer: Tokenizer) -> Tree:
    prompt = tokenizer.encode(lesson["prompt"]).ids
    completion = tokenizer.encode(lesson["completion"])
    ends = [end for _, end in completion.offsets]
    tree = Tree()
    tree.grow(prompt + completion.ids, root=0)
    if lesson["imitate"]:
        tree.targets += [(len(prompt) + index - 1, token, 1.0) for index, token in enumerate(completion.ids)]
    for fork in lesson["forks"]:
        endings = [tokenizer.encode(ending).ids for ending in fork["endings"]]
        shared = next(index for index, tokens in enumerate(zip(*endings, strict=False)) if len(set(tokens)) > 1)
        tree.grow(endings[0][:shared], root=len(prompt) + bisect_right(ends, fork["at"]))
        for ending, share in zip(endings, fork["shares"], strict=True):
            tree.targets.append((len(tree.tokens) - 1, ending[shared], share * FORK_WEIGHT))
    return tree


def batch_of(trees: list[Tree]) -> Batch:
    index = torch.arange(max(len(tree.tokens) for tree in trees))
    roots, starts = torch.zeros(2, len(trees), len(index), dtype=torch.long)
    tokens: list[int] = []
    slots, targets = [], []
    for row, tree in enumerate(trees):
        size = len(tree.tokens)
        roots[row, :size], starts[row, :size] = torch.tensor(tree.roots), torch.tensor(tree.starts)
        targets += [(len(tokens) + at, token, weight) for at, token, weight in tree.targets]
        tokens += tree.tokens
        slots.append(row * len(index) + index[:size])
    visible = (index < roots[..., None]) | ((index >= starts[..., None]) & (index <= index[:, None]))
    sources, next_tokens, weights = map(torch.tensor, zip(*targets, strict=True))
    taught, rows = sources.unique(return_inverse=True)
    positions = roots + index - starts
    return Batch(torch.tensor(tokens), torch.cat(slots), positions, visible, taught, rows, next_tokens, weights)


def batches(tokenizer: Tokenizer, size: int, seed: int) -> Iterator[Batch]:
    chance = random.Random(seed)
    vocabulary = tokenizer.get_vocab_size()
    lines = cycle(LESSONS.read_text().splitlines())
    while True:
        trees = [tree_of(json.loads(next(lines)), tokenizer) for _ in range(size)]
        for tree in trees:
            if chance.random() < NOISY_TREES:
                for at in chance.sample(range(len(tree.tokens)), round(NOISY_TOKENS * len(tree.tokens))):
                    tree.tokens[at] = chance.randrange(vocabulary)
        yield batch_of(trees)
