"""Minimum Bayes risk decoding over edits (Raina and Gales 2023).

Each system's output stands in for the unknown reference, and the candidate with the highest F0.5 against
them all wins.
"""

from collections import Counter
from collections.abc import Sequence

from gec_hub.combination.voting import conflict, count_votes
from gec_hub.core import Edit

_TIE = 1e-9


class Reward:
    """A candidate's total F0.5. As in the authors' program, edits match by their texts, wherever they are."""

    def __init__(self, source: Sequence[str], proposals: Sequence[Sequence[Edit]]):
        self.source = source
        self.references = [self._texts(edits) for edits in proposals]

    def _texts(self, edits: Sequence[Edit]) -> Counter[tuple[str, str | None]]:
        return Counter((" ".join(self.source[edit.start : edit.end]), edit.replacement) for edit in edits)

    def __call__(self, edits: Sequence[Edit]) -> float:
        own = self._texts(edits)
        return sum(
            1.25 * (own & other).total() / (0.25 * other.total() + len(edits)) if own or other else 1
            for other in self.references
        )


def _best(reward: Reward, candidates: Sequence[Sequence[Edit]]) -> Sequence[Edit]:
    """The earliest on a tie."""
    totals = list(map(reward, candidates))
    return next(edits for edits, total in zip(candidates, totals, strict=True) if total > max(totals) - _TIE)


def _grow(reward: Reward, proposals: Sequence[Sequence[Edit]]) -> list[Edit]:
    chosen = count_votes(proposals, len(proposals))
    total = reward(chosen)
    for edit in sorted({Edit(*edit[:3]) for edits in proposals for edit in edits}):
        if not any(conflict(edit, other) for other in chosen) and reward([*chosen, edit]) > total + _TIE:
            chosen.append(edit)
            total = reward(chosen)
    return sorted(chosen, key=lambda edit: edit[:2])


def least_risk(source: Sequence[str], proposals: Sequence[Sequence[Edit]], search: str) -> Sequence[Edit]:
    """The best of the systems' edits (`outputs`), or of those and their vote at each threshold (`votes`).

    `greedy` starts from the unanimous edits, and adds each other, left to right, if the reward then rises.
    """
    reward = Reward(source, proposals)
    if search == "greedy":
        return _grow(reward, proposals)
    thresholds = range(len(proposals), 0, -1) if search == "votes" else ()
    return _best(reward, [*proposals, *(count_votes(proposals, votes) for votes in thresholds)])
