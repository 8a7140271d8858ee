"""What every language model offers, whether it counts n-grams or runs a Transformer."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Scores(NamedTuple):
    """A batch of scored lines. Line `i` owns the tokens `offsets[i]:offsets[i + 1]`."""

    ids: np.ndarray
    log10: np.ndarray
    """Each token's log10 probability, given the tokens before it in its line."""
    offsets: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def per_line(self, values: np.ndarray, reduce: np.ufunc = np.add) -> np.ndarray:
        """Reduce one value per token to one per line. A line without tokens gets 0."""
        reduced, filled = np.zeros(len(self.offsets) - 1), self.lengths > 0
        reduced[filled] = reduce.reduceat(values, self.offsets[:-1][filled], dtype=np.float64)
        return reduced

    @property
    def totals(self) -> np.ndarray:
        """Each line's log10 probability."""
        return self.per_line(self.log10)


class LanguageModel(Protocol):
    def score(self, lines: Sequence[str]) -> Scores:
        """Score each line on its own. The batch that a line comes in makes no difference."""

    def tokens(self, line: str) -> list[str]:
        """The tokens that `score` gives a value for, as text."""

    @property
    def unigram_log10(self) -> np.ndarray:
        """Each token id's log10 probability without context."""


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def frequency_log10(counts: np.ndarray) -> np.ndarray:
    """Relative frequencies with one added to each count, so that an unseen token has one."""
    return np.log10((counts + 1.0) / (counts.sum(dtype=np.float64) + len(counts))).astype(np.float32)
