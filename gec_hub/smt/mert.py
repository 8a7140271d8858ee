"""Minimum error rate training (Och 2003): exact line searches over a pool of hypotheses."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gec_hub.core.jit import kernel

_REACH = 0.1
"""The longest step, for weights whose sizes add up to 1. A pool says little about weights far away."""
_NARROWEST = 1e-4
"""A narrower peak than this is an accident of the tuning set."""
_SWEEPS, _RESTARTS, _GAIN = 4, 3, 1e-4

Value = Callable[[np.ndarray], np.ndarray]


class Pool(NamedTuple):
    """Sentence s has the hypotheses from `offsets[s]` up to `offsets[s + 1]`."""

    offsets: np.ndarray
    features: np.ndarray
    """A row for each feature."""
    statistics: np.ndarray
    """A row for each hypothesis."""


@kernel("the line search")
def _envelopes(offsets: np.ndarray, scores: np.ndarray, slopes: np.ndarray, out: tuple) -> int:
    """Each sentence's best hypothesis at -_REACH, and each step after that at which it changes."""
    winners, steps, befores, afters = out
    count = 0
    for sentence in range(len(winners)):
        first, stop = offsets[sentence], offsets[sentence + 1]
        best = first
        for index in range(first, stop):
            if scores[index] - _REACH * slopes[index] > scores[best] - _REACH * slopes[best]:
                best = index
        winners[sentence], passed = best, -_REACH
        while True:
            step, after = _REACH, -1
            for index in range(first, stop):
                lead, gain = scores[best] - scores[index], slopes[index] - slopes[best]
                if gain > 1e-9 and lead < step * gain:
                    step, after = lead / gain, index
            if after < 0:
                break
            passed = max(passed, step)
            steps[count], befores[count], afters[count], best = passed, best, after, after
            count += 1
    return count


def line_search(pool: Pool, value: Value, scores: np.ndarray, slopes: np.ndarray) -> tuple[float, float]:
    """The middle of the best stretch of steps, and the value there. Ties go to the shortest step."""
    winners, steps = np.empty(len(pool.offsets) - 1, np.int64), np.empty(len(scores))
    befores, afters = np.empty((2, len(scores)), np.int64)
    order = steps[: _envelopes(pool.offsets, scores, slopes, (winners, steps, befores, afters))].argsort()
    changes = pool.statistics[afters[order]] - pool.statistics[befores[order]]
    values = value(
        np.concatenate([pool.statistics[winners].sum(axis=0, keepdims=True), changes]).cumsum(axis=0)
    )
    edges = np.concatenate([[-_REACH], steps[order], [_REACH]])
    middles, widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
    values = np.where(widths >= min(_NARROWEST, widths.max()), values, -np.inf)
    best = np.argmax(values - 1e-9 * abs(middles))
    return float(middles[best]), float(values[best])


def normalised(weights: np.ndarray) -> np.ndarray:
    return weights / abs(weights).sum()


def _climb(
    pool: Pool, value: Value, weights: np.ndarray, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """Along each feature and along as many random directions, until nothing helps."""
    weights, size = normalised(weights), len(weights)
    reached = line_search(pool, value, weights @ pool.features, np.zeros(pool.features.shape[1]))[1]
    for _ in range(_SWEEPS):
        before, scores = reached, weights @ pool.features
        mixtures = map(normalised, rng.normal(size=(size, size)) * (abs(weights) + 1 / size / size))
        for direction in (*rng.permutation(np.eye(size)), *mixtures):
            slopes = pool.features[direction.argmax()] if direction.max() == 1 else direction @ pool.features
            step, found = line_search(pool, value, scores, slopes)
            if found > reached + _GAIN:
                weights, scores, reached = weights + step * direction, scores + step * slopes, found
        weights = normalised(weights)
        if reached == before:
            break
    return reached, weights


def optimise(pool: Pool, value: Value, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The best of the climbs from `weights` and from some random points around them."""
    weights = normalised(weights)
    nearby = weights + rng.normal(size=(_RESTARTS, len(weights))) * (abs(weights) + 0.02) / 3
    return max((_climb(pool, value, start, rng) for start in (weights, *nearby)), key=lambda top: top[0])[1]
