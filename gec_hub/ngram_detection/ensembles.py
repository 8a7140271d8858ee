"""At-least-i-of-n ensembles, and the search for the best of them from their members' votes."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

_NEWTON_STEPS = 20


class Ensemble(NamedTuple):
    """A sentence is flagged when at least `votes` of the variants in `members` flag it."""

    members: tuple[int, ...]
    votes: int

    def flags(self, cached: Mapping[int, np.ndarray]) -> np.ndarray:
        return np.sum([cached[member] for member in self.members], axis=0) >= self.votes

    def __str__(self) -> str:
        members = ",".join(map(str, self.members))
        return f"{self.votes} of variants {members}" if len(self.members) > 1 else f"variant {members}"


class Candidate(NamedTuple):
    ensemble: Ensemble
    accuracy: float
    f1: float


def search(cached: Mapping[int, np.ndarray], wrong: np.ndarray) -> list[Candidate]:
    """Every single variant, then every ensemble of two or more, smallest first.

    Sentences with the same votes are counted together, so the search does not grow with their number.
    """
    numbers = sorted(cached)
    bits = {number: 1 << place for place, number in enumerate(numbers)}
    patterns = np.sum([cached[number] * bits[number] for number in numbers], axis=0)
    possible = np.arange(1 << len(numbers))
    errors, others = (np.bincount(patterns[side], minlength=len(possible)) for side in (wrong, ~wrong))
    ensembles = [
        Ensemble(members, votes)
        for size in range(1, len(numbers) + 1)
        for members in combinations(numbers, size)
        for votes in range(1, size + 1)
    ]
    masks, needed = np.array([(sum(map(bits.__getitem__, members)), votes) for members, votes in ensembles]).T
    flagged = np.bitwise_count(masks[:, None] & possible) >= needed[:, None]
    tp, fp = flagged @ errors, flagged @ others
    accuracy, f1 = (tp + others.sum() - fp) / len(wrong), 2 * tp / np.maximum(tp + fp + errors.sum(), 1)
    return list(map(Candidate, ensembles, accuracy.tolist(), f1.tolist()))


def choose(cached: Mapping[int, np.ndarray], wrong: np.ndarray) -> dict[str, Candidate]:
    """The most accurate variant, and the best ensembles by accuracy and by F1. Ties go to the smaller."""
    candidates = search(cached, wrong)
    singles = candidates[: len(cached)]
    ensembles = candidates[len(cached) :] or singles
    return {
        "single": max(singles, key=lambda candidate: candidate.accuracy),
        "accuracy": max(ensembles, key=lambda candidate: candidate.accuracy),
        "f1": max(ensembles, key=lambda candidate: candidate.f1),
    }


def best_threshold(values: np.ndarray, wrong: np.ndarray) -> float:
    """The most accurate threshold above which to flag, halfway between two of the values."""
    distinct, ranks = np.unique(values, return_inverse=True)
    gains = np.cumsum(np.bincount(ranks, weights=np.where(wrong, -1, 1)))
    best = int(gains.argmax())
    return float(distinct[best : best + 2].mean())


def logistic_weights(features: np.ndarray, wrong: np.ndarray) -> list[float]:
    """Logistic regression by Newton's method. A unit ridge keeps the weights finite on a small set."""
    weights, ridge = np.zeros(features.shape[1]), np.eye(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chances * (1 - chances)) @ features + ridge
        weights -= np.linalg.solve(curvature, features.T @ (chances - wrong) + weights)
    return weights.tolist()
