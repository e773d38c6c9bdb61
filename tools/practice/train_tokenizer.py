"""Builds the practice model's byte-level BPE tokenizer from the lessons.

Every fixed phrase of a prompt and every word of the lessons is one token, which keeps sequences short. These are found
whole (`ignore_merges`), so their fragments need no entries and the vocabulary stays small. Any other text falls back on
a few merges and on single bytes.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from paths import CHECKPOINT, LESSONS, PHRASES
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

CONTROL_NAMES = ["endoftext", "return", "constrain", "channel", "start", "end", "message", "call"]
CONTROL_TOKENS = [f"<|{name}|>" for name in CONTROL_NAMES]
LESSONS_READ = 9000
MERGES = 64

CELL = "(?: [#_AGKD])"
# Only ASCII classes, on which the Python and JavaScript libraries agree. No piece runs past the end of a sentence.
PIECES = [
    "  0 1 2 3 4 5 6 7 8 ",
    r"\n[08](?: #){9} ",
    # An inner row of a grid is always four tokens: its number, the left room, the divider and the right room.
    r"\n[1-7] #",
    rf"{CELL}{{3}}(?={CELL}{{5}} \n)",
    rf"{CELL}{{3}} # (?=\n)",
    # A JSON key with the punctuation around it, which leaves each value a token of its own.
    r'(?:\{|"?,)"[A-Za-z_]+":["\[]?',
    r'"\]?\}',
    '","',
    # The halves of a coordinate pair, the parts of a date, then amounts and cards.
    r" \([0-9]",
    r",[0-9]\)",
    "-[0-9][0-9]",
    r" ?\$?[0-9]+(?:,[0-9]{3})*[a-z%]?",
    " ?[A-Za-z][A-Za-z_]*",
    r" ?[^ \n]",
    r"[ \n]",
]


def lesson_texts() -> Iterator[str]:
    with LESSONS.open() as lines:
        for lesson in map(json.loads, islice(lines, LESSONS_READ)):
            yield lesson["prompt"]
            yield lesson["completion"]
            yield from {ending for fork in lesson["forks"] for ending in fork["endings"]}


def any_of(texts: list[str]) -> str:
    """A pattern for these exact texts. `re.escape` also escapes characters that JavaScript refuses to see escaped."""
    return "|".join(re.sub(r"[][\\^$.*+?(){}|]", r"\\\g<0>", text) for text in sorted(texts, key=len, reverse=True))


def new_tokenizer(model: models.BPE, phrases: list[str]) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex("|".join([any_of(phrases), *PIECES])), behavior="isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def train_tokenizer(phrases: list[str]) -> Tokenizer:
    fixed = re.compile(any_of(CONTROL_TOKENS + phrases))
    stretches = Counter(stretch for text in lesson_texts() for stretch in fixed.split(text))
    fallback = new_tokenizer(models.BPE(), phrases)

    def pieces_of(texts: Iterable[str]) -> list[str]:
        return [piece for text in texts for piece, _ in fallback.pre_tokenizer.pre_tokenize_str(text)]

    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=len(alphabet) + MERGES, initial_alphabet=alphabet, show_progress=False)
    fallback.train_from_iterator(stretches, trainer)

    learnt = json.loads(fallback.to_str())["model"]
    entries = [*learnt["vocab"], *sorted(set(pieces_of(stretches)) - learnt["vocab"].keys()), *pieces_of(phrases)]
    vocabulary = {entry: index for index, entry in enumerate(entries)}
    merges = [tuple(pair) for pair in learnt["merges"]]
    tokenizer = new_tokenizer(models.BPE(vocabulary, merges, ignore_merges=True), phrases)
    tokenizer.add_special_tokens(CONTROL_TOKENS)
    return tokenizer


if __name__ == "__main__":
    trained = train_tokenizer(json.loads(PHRASES.read_text()))
    CHECKPOINT.mkdir(parents=True, exist_ok=True)
    trained.save(str(CHECKPOINT / "tokenizer.json"), pretty=False)
    print(f"{trained.get_vocab_size()} tokens")
