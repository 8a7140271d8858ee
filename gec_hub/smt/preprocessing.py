"""From words to the pieces that the decoder reads, and back: truecasing, then byte-pair encoding."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from gec_hub.formats.lines import read_lines
from gec_hub.lm.vocabulary import SPECIALS
from gec_hub.text.truecase import Truecaser

JOINER = "@@"
"""Ends a piece that is not the last of its word."""
_LONGEST = 40


def _cut(word: str, tokenizer: Tokenizer) -> tuple[str, ...]:
    spans = tokenizer.encode(word).offsets if len(word) <= _LONGEST else [(0, len(word))]
    *inner, last = [word[start:end] for start, end in spans]
    if last.endswith(JOINER) or last in SPECIALS:
        inner, last = [*inner, last[:-1]], last[-1]
    return (*(piece + JOINER for piece in inner), last)


def join(pieces: Iterable[str]) -> list[str]:
    return (" ".join(pieces) + " ").replace(JOINER + " ", "").split()


class Preprocessor:
    def __init__(self, truecaser: Truecaser, tokenizer: Tokenizer):
        self.truecaser, self.tokenizer, self.known = truecaser, tokenizer, frozenset(truecaser.words)
        self._pieces = lru_cache(1 << 18)(lambda word: _cut(word, tokenizer))

    @classmethod
    def train(cls, lines: Sequence[str], merges: int) -> "Preprocessor":
        truecaser = Truecaser.fit(map(str.split, lines))
        tokenizer = Tokenizer(models.BPE(unk_token=SPECIALS[0]))
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        size = 1 + len(set("".join(truecaser.words))) + merges
        trainer = trainers.BpeTrainer(
            vocab_size=size, min_frequency=2, special_tokens=[SPECIALS[0]], show_progress=False
        )
        tokenizer.train_from_iterator((" ".join(truecaser.apply(line.split())) for line in lines), trainer)
        return cls(truecaser, tokenizer)

    def encode(self, words: Sequence[str]) -> list[str]:
        return [piece for word in self.truecaser.apply(words) for piece in self._pieces(word)]

    def save(self, folder: Path) -> None:
        (folder / "words.txt").write_text("".join(f"{word}\n" for word in self.truecaser.words), "utf-8")
        self.tokenizer.save(str(folder / "bpe.json"), pretty=False)

    @classmethod
    def load(cls, folder: Path) -> "Preprocessor":
        text = (folder / "bpe.json").read_text("utf-8")
        try:
            tokenizer = Tokenizer.from_str(text)
        except Exception as error:  # tokenizers raises nothing narrower.
            raise ValueError(f"bpe.json: {error}") from error
        return cls(Truecaser(read_lines(folder / "words.txt")), tokenizer)
