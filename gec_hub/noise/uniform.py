"""Noise that knows no grammar, as for a denoising auto-encoder (Katsumata 2020, after Lample et al.)."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from gec_hub.noise.slip import Slip

MASK = "<mask>"
SHUFFLE_WINDOW = 5


def _shuffled(tokens: Sequence[str], random: Random) -> str:
    return " ".join(random.sample(tokens, len(tokens)))


class UniformRules:
    """Any token may be dropped, masked or replaced, or shuffled with up to four after it."""

    categories: tuple[str, ...] = ("DROP", "MASK", "SWAP", "REPLACE")

    def __init__(self, vocabulary: Sequence[str]):
        self.vocabulary = vocabulary

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        for i in range(len(tokens)):
            yield Slip(1, i, i + 1, [""], "DROP")
            yield Slip(1, i, i + 1, [MASK], "MASK")
            yield Slip(1, i, i + 1, self.vocabulary, "REPLACE")
            for end in range(i + 2, min(i + SHUFFLE_WINDOW, len(tokens)) + 1):
                yield Slip(1 / (SHUFFLE_WINDOW - 1), i, end, partial(_shuffled, tokens[i:end]), "SWAP")
