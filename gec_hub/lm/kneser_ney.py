"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with the conventions of `lmplz`."""

import logging
from collections.abc import Iterator

import numpy as np

from gec_hub.core.jit import kernel
from gec_hub.lm.counting import Level, histogram
from gec_hub.lm.vocabulary import BEGIN

_FALLBACK = (0.0, 0.5, 1.0, 1.5)
_log = logging.getLogger(__name__)


def _adjusted_counts(level: Level, above: Level | None) -> np.ndarray:
    """How many different words precede each n-gram. Where none can, its plain count."""
    if above is None:
        return level.values
    preceded = histogram(above.suffixes, len(level.values))
    return np.where(preceded > 0, preceded, level.values)


def _discounts(counts: np.ndarray, order: int) -> np.ndarray:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    n = histogram(np.minimum(counts, 5), 6).astype(np.float64)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = np.array([0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))])
        if (discounts[1:] > 0).all():
            return discounts
    _log.info("Too few rare %d-grams to estimate discounts from; using 0.5, 1 and 1.5.", order)
    return np.array(_FALLBACK)


@kernel("Kneser-Ney smoothing")
def _interpolate(level: Level, discounts: np.ndarray, lower: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each n-gram's probability, and each context's weight for the order below."""
    counts = level.values
    totals, freed = np.zeros(len(lower), np.uint32), np.zeros(len(lower), np.float64)
    for index, prefix in enumerate(level.prefixes):
        totals[prefix] += counts[index]
        freed[prefix] += discounts[min(counts[index], 3)]
    probabilities, weights = np.empty(len(counts), np.float32), np.ones(len(lower), np.float32)
    for index, prefix in enumerate(level.prefixes):
        kept = counts[index] - discounts[min(counts[index], 3)]
        probabilities[index] = (kept + freed[prefix] * lower[level.suffixes[index]]) / totals[prefix]
        weights[prefix] = freed[prefix] / totals[prefix]
    return probabilities, weights


def smooth(levels: list[Level]) -> Iterator[tuple[Level, np.ndarray]]:
    """Each order's log10 probabilities, with the log10 back-off weights of the order below.

    `levels` is emptied on the way, so that an order's memory is freed once it has been written.
    """
    lower = np.array([1 / (len(levels[0].words) - 1)], np.float32)
    for order in range(1, len(levels) + 1):
        level = levels.pop(0)
        level = level._replace(values=_adjusted_counts(level, levels[0] if levels else None))
        if order == 1:
            level.values[BEGIN] = 0
        lower, weights = _interpolate(level, _discounts(level.values, order), lower)
        level = level._replace(values=np.minimum(np.log10(lower), 0))
        if order == 1:
            level.values[BEGIN] = -99
        yield level, np.log10(weights, out=weights)
