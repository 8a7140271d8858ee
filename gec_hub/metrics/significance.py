"""Bootstrap intervals and paired tests over sentences (Koehn 2004)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gec_hub.core import InputError, LimitError, Score
from gec_hub.metrics.base import Metric

SEED = 12345
MAX_SAMPLES = 100_000
_CELLS = 1 << 22


def resamples(size: int, samples: int) -> Iterator[np.ndarray]:
    """Rows of sentence numbers, a few at a time. They depend only on the number of sentences."""
    if not 0 <= samples <= MAX_SAMPLES:
        raise LimitError(f"the number of bootstrap samples must be from 1 to {MAX_SAMPLES:,}")
    # RandomState's stream is frozen across NumPy versions, so stored samples pair with new ones.
    generator, batch = np.random.RandomState(SEED), max(1, _CELLS // size)
    for done in range(0, samples, batch):
        yield generator.randint(size, size=(min(batch, samples - done), size), dtype=np.int32)


def bootstrap(metric: Metric, statistics: Any, samples: int) -> tuple[float, ...]:
    """The metric's value on each resample."""
    values = [metric.resample(statistics, rows) for rows in resamples(len(metric.gold.sources), samples)]
    return tuple(np.concatenate(values).round(7).tolist())


def interval(samples: tuple[float, ...]) -> tuple[float, float]:
    """The 95% percentile interval."""
    low, high = np.percentile(samples, [2.5, 97.5]).round(7).tolist()
    return low, high


def paired_p_values(first: Any, second: Any) -> Any:
    """Two-sided p from paired samples along the last axis: twice the share in which the weaker keeps up."""
    first, second = np.asarray(first), np.asarray(second)
    rarer = np.minimum((first <= second).sum(axis=-1), (first >= second).sum(axis=-1))
    return np.minimum(1.0, 2 * (rarer + 1) / (first.shape[-1] + 1))


def paired_p(first: Score, second: Score) -> float:
    """The p-value of the difference between two comparable scores.

    Args:
        first: a score made with `bootstrap`.
        second: another system's, with the same metric, options, gold and number of resamples.
    """
    if first.signature.comparable != second.signature.comparable:
        raise InputError("these scores cannot be compared: their metric, options or gold differ")
    if not first.samples or len(first.samples) != len(second.samples):
        raise InputError("a paired test needs both scores made with the same number of bootstrap samples")
    return float(paired_p_values(first.samples, second.samples))
