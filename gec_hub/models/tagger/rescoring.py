"""A second opinion on a tagger's edits, from the n-grams of clean text.

An encoder that was tuned on little text sees where an error is better than what mends it, and takes rare
words for errors. Counts of far more text know both.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from gec_hub.core import Edit, apply_to_tokens
from gec_hub.models.tagger.ngrams import ORDER, bounded, log_likelihoods
from gec_hub.text.align import distance

TAGS, LEAST = 10, 0.001
"""How many of each site's tags are weighed, and the least probability of one."""
_IN_RUN = 0.1
_NEWTON_STEPS, _PULL = 30, 1.0
FEATURES = ("tagger", "n-grams", "longer", "shorter", "run", "bias")


def _runs(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Likely changes of neighbouring tokens, as one. Half of a mended word is no likelier than the whole."""
    likely = sorted((e for e in edits if e.end == e.start + 1), key=lambda edit: edit.confidence or 0)
    best = {edit.start: edit for edit in likely if (edit.confidence or 0) >= _IN_RUN}
    for _, places in groupby(enumerate(sorted(best)), lambda place: place[1] - place[0]):
        run = [best[start] for _, start in places]
        for part in (run, run[1:], run[:-1]):
            if len(part) > 1:
                text = " ".join(edit.replacement for edit in part if edit.replacement)
                confidence = float(np.mean([edit.confidence or 0 for edit in part]))
                yield part[0]._replace(end=part[-1].end, replacement=text, confidence=confidence)


def _pooled(tokens: Sequence[str], edits: Iterable[Edit]) -> list[Edit]:
    """Edits that give the same text, as deleting either of two twins does, share their probability."""
    pools: dict[tuple[str, ...], list[Edit]] = {}
    for edit in sorted(edits, key=lambda edit: -(edit.confidence or 0)):
        pools.setdefault(tuple(apply_to_tokens(tokens, [edit])), []).append(edit)
    return [
        pool[0]._replace(confidence=sum(edit.confidence or 0 for edit in pool)) for pool in pools.values()
    ]


def evidence(
    table: np.ndarray, tokens: Sequence[str], edits: Sequence[Edit]
) -> tuple[list[Edit], np.ndarray]:
    """The edits and their runs, with a row for each of FEATURES."""
    singles, text, reach = _pooled(tokens, edits), bounded(tokens), ORDER - 1
    every = singles + _pooled(tokens, _runs(edits))
    old = [text[edit.start : edit.end + 2 * reach] for edit in every]
    new = [
        [*around[:reach], *(edit.replacement or "").split(), *around[reach + edit.end - edit.start :]]
        for edit, around in zip(every, old, strict=True)
    ]
    before, after = log_likelihoods(table, old + new).reshape(2, -1)
    growth = np.array(list(map(len, new))) - list(map(len, old))
    odds = np.clip([edit.confidence or 0 for edit in every], LEAST, 1 - LEAST)
    rows = [np.log(odds / (1 - odds)), after - before, growth > 0, -growth.clip(max=0)]
    return every, np.array([*rows, np.arange(len(every)) >= len(singles), np.ones(len(every))])


def rescore(
    table: np.ndarray, tokens: Sequence[str], edits: Sequence[Edit], weights: Mapping[str, float], near: int
) -> list[Edit]:
    """The best edit of each place, with its new confidence. Those `near` it may mend the same error."""
    if not edits:
        return []
    every, rows = evidence(table, tokens, edits)
    scores = np.array([weights[name] for name in FEATURES]) @ rows
    kept, taken = [], set[int]()
    for index in np.argsort(-scores, kind="stable").tolist():
        edit = every[index]
        if taken.isdisjoint(range(edit.start, edit.end + 1)):
            kept.append(edit._replace(confidence=float(_chance(scores[index]))))
            taken.update(range(edit.start - near, edit.end + near + 1))
    return kept


def fit_weights(
    table: np.ndarray,
    cases: Iterable[tuple[Sequence[str], Sequence[str], Sequence[Edit]]],
    start: Mapping[str, float],
) -> dict[str, float]:
    """Logistic regression over each (source, target, proposed edits), by Newton's method.

    An edit is right if all that it changes brings the source nearer to the target. A slight pull towards
    `start` keeps the weights finite when the cases are few.
    """
    columns, right = [np.zeros((len(FEATURES), 0))], []
    for source, target, edits in cases:
        every, rows = evidence(table, source, edits) if edits else ([], columns[0])
        columns.append(rows)
        for changed in (apply_to_tokens(source, [edit]) for edit in every):
            right.append(distance(source, changed) + distance(changed, target) == distance(source, target))
    rows, labels = np.concatenate(columns, axis=1), np.array(right, float)
    weights = prior = np.array([start[name] for name in FEATURES])
    for _ in range(_NEWTON_STEPS):
        chances = _chance(weights @ rows)
        slope = rows @ (chances - labels) + _PULL * (weights - prior)
        step = np.linalg.solve(rows * (chances * (1 - chances)) @ rows.T + _PULL * np.eye(len(rows)), slope)
        weights = weights - step / max(1, np.abs(step).max())
    return dict(zip(FEATURES, weights.round(3).tolist(), strict=True))


def _chance(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2
