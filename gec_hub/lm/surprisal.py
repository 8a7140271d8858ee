"""Surprisal, in bits, and the measures of a sentence's fluency that follow from it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gec_hub.core import InputError, batched
from gec_hub.lm.ngram import NgramModel
from gec_hub.lm.protocol import LanguageModel, Scores

BITS = math.log2(10)

DIRECTIONS = {"surprisal": -1, "per_token": -1, "slor": 1, "shortfall": -1}
"""Each measure, with 1 where a higher value is more fluent and -1 where a lower one is."""


class Measures(NamedTuple):
    """One value for each line. A line without tokens has NaN for each mean."""

    tokens: np.ndarray
    surprisal: np.ndarray
    """The sum over tokens of -log2 P(token | context): the measure of Tamura et al."""
    per_token: np.ndarray
    slor: np.ndarray
    """The mean over tokens of log2 P(token | context) - log2 P(token), so rare words cost nothing."""
    shortfall: np.ndarray
    """The mean of only what falls below zero there, negated: predictable words cannot hide an error."""

    def fluency(self, measure: str) -> np.ndarray:
        """A measure, signed so that higher is more fluent."""
        return DIRECTIONS[measure] * getattr(self, measure) + 0.0


def choose_measure(model: LanguageModel, measure: str | None = None) -> str:
    """By default, the measure that agrees best with human ratings for this kind of model."""
    if measure is not None and measure not in DIRECTIONS:
        raise InputError(f"unknown measure {measure!r}; choose from {', '.join(DIRECTIONS)}")
    return measure or ("slor" if isinstance(model, NgramModel) else "shortfall")


def context_gains(model: LanguageModel, scores: Scores) -> np.ndarray:
    """How many bits more probable its context makes each token."""
    return (scores.log10 - model.unigram_log10[scores.ids]) * BITS


def measures_of(model: LanguageModel, scores: Scores) -> Measures:
    gains, surprisal = context_gains(model, scores), scores.totals * -BITS + 0.0
    divisor = np.where(scores.lengths > 0, scores.lengths, np.nan)
    sums = surprisal, scores.per_line(gains), scores.per_line(np.maximum(-gains, 0))
    return Measures(scores.lengths, surprisal, *(total / divisor for total in sums))


def token_surprisals(
    model: LanguageModel, lines: Sequence[str], scores: Scores
) -> Iterator[list[tuple[str, float]]]:
    """Each line's tokens, with their surprisal."""
    bits = (scores.log10 * -BITS).tolist()
    for line, start, end in zip(lines, scores.offsets, scores.offsets[1:], strict=False):
        yield list(zip(model.tokens(line), bits[start:end], strict=True))


def measure_lines(model: LanguageModel, lines: Sequence[str]) -> Measures:
    parts = [measures_of(model, model.score(batch)) for batch in [*batched(lines, 4096)] or [[]]]
    return Measures(*map(np.concatenate, zip(*parts, strict=True)))
