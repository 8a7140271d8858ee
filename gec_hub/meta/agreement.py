"""Correlation with people's scores of systems, and accuracy on their preferences between two sentences."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gec_hub.meta.judgments import Setting
from gec_hub.metrics.significance import SEED, interval, resamples

_FEWEST_SYSTEMS = 3


class Estimate(NamedTuple):
    value: float | None
    """None where it is undefined, as a correlation with a constant is."""
    interval: tuple[float, float] | None = None
    """The 95% bootstrap interval."""


class Agreement(NamedTuple):
    """How one metric agrees with people in one setting."""

    metric: str
    setting: str
    pearson: Estimate
    spearman: Estimate
    accuracy: Estimate
    kendall: Estimate
    pairs: int
    """How many preferences `accuracy` is measured on."""
    ties: float
    """The share of them in which the metric has no preference."""
    systems: Mapping[str, tuple[float, float]]
    """Each system's score from the metric, and from people."""
    signature: str | None

    def to_dict(self) -> dict[str, Any]:
        record = self._asdict()
        record["systems"] = {
            name: {"metric": ours, "human": theirs} for name, (ours, theirs) in self.systems.items()
        }
        for name, figure in self._asdict().items():
            if isinstance(figure, Estimate):
                record |= {name: figure.value, f"{name}_interval": figure.interval}
        return record


def _estimate(value: float, samples: np.ndarray) -> Estimate:
    defined = samples[np.isfinite(samples)]
    if not np.isfinite(value):
        return Estimate(None)
    return Estimate(float(value), interval(tuple(defined.tolist())) if len(defined) else None)


def _pearson(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Along the last axis. NaN where either is constant."""
    varies = (
        (np.ptp(first, axis=-1) > 0) & (np.ptp(second, axis=-1) > 0) & (first.shape[-1] >= _FEWEST_SYSTEMS)
    )
    first, second = (values - values.mean(axis=-1, keepdims=True) for values in (first, second))
    scale = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return (first * second).sum(axis=-1) / np.where(varies, scale, np.nan)


def _spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # Wins less losses are the average rank, but for scale.
    return _pearson(
        *(np.sign(values[..., None] - values[..., None, :]).sum(axis=-1) for values in (first, second))
    )


def correlations(scores: np.ndarray, samples: np.ndarray, human: np.ndarray) -> tuple[Estimate, Estimate]:
    """Pearson's and Spearman's. `samples` come from resampled sentences; systems are resampled here."""
    drawn = np.random.RandomState(SEED).randint(len(human), size=samples.shape)
    resampled = np.take_along_axis(samples, drawn, axis=1), human[drawn]
    pearson, spearman = (
        _estimate(float(test(scores, human)), test(*resampled)) for test in (_pearson, _spearman)
    )
    return pearson, spearman


def accuracies(
    scores: Mapping[str, np.ndarray], setting: Setting, later_wins_ties: bool, samples: int
) -> tuple[Estimate, Estimate, float]:
    """Accuracy, Kendall's tau and the share of ties. The intervals resample the judged sentences."""
    pairs = setting.preferences
    leads = np.array([scores[better][at] - scores[worse][at] for at, better, worse in pairs])
    tied = [better > worse for _, better, worse in pairs] if later_wins_ties else 0.5
    right = np.where(leads == 0, tied, leads > 0).astype(np.float64)
    sentence = np.unique([pair.sentence for pair in pairs], return_inverse=True)[1]
    agreed, judged = np.bincount(sentence, right), np.bincount(sentence)
    parts = [agreed[rows].sum(axis=1) / judged[rows].sum(axis=1) for rows in resamples(len(judged), samples)]
    value, drawn = float(right.mean()), np.concatenate([[], *parts])
    return _estimate(value, drawn), _estimate(2 * value - 1, 2 * drawn - 1), float(np.mean(leads == 0))
