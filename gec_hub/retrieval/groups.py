"""A query's corrections, ranked, each with the pairs that had it in the most alike context."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gec_hub.core import Edit
from gec_hub.retrieval.changes import Proposals
from gec_hub.retrieval.index import PAD, Index
from gec_hub.retrieval.results import Group, Pair
from gec_hub.retrieval.tables import Array
from gec_hub.text import Token, get_language

WEIGHTS = {
    "rate": 0.7,
    "count": 0.3,
    "left": 0.6,
    "right": 0.55,
    "both": 0.2,
    "two left": 0.4,
    "two right": 0.2,
    "fit in twos": 0.4,
    "fit in threes": 0.5,
    "other case": -3.4,
    "insertion": -1.1,
    "detector": 0.55,
    "bias": -0.45,
}
"""What each kind of evidence adds to the log odds that a proposal is the right correction."""
_SUGGESTED = 0.5
"""The least score of the correction that the corrector itself made."""
_SHORTLIST = 200


def features(proposals: Proposals, chances: Array) -> Array:
    """A row for each of WEIGHTS. A proposal is as likely wrong as the words that a detector would flag."""
    start = np.minimum(proposals.start, len(chances) - 1)
    end, sums = np.maximum(proposals.end, start + 1), np.append(0, np.log(chances).cumsum())
    return np.vstack([proposals.evidence, (sums[end] - sums[start]) / (end - start), np.ones(len(start))])


def show(index: Index, pair: int, edits: Sequence[Sequence[int]]) -> Pair:
    source = index.sources.marked(pair, [edit[:2] for edit in edits])
    return Pair(pair, source, index.targets.marked(pair, [edit[2:4] for edit in edits]))


@dataclass
class Ranking:
    index: Index
    tokens: Sequence[Token]
    padded: Sequence[int]
    proposals: Proposals
    cosines: Callable[[Array], Array]
    scores: Array

    @staticmethod
    def score(proposals: Proposals, chances: Array) -> Array:
        return 1 / (1 + np.exp(-np.fromiter(WEIGHTS.values(), float) @ features(proposals, chances)))

    def favour(self, corrections: Sequence[Edit]) -> None:
        """Put a corrector's own corrections, in words, ahead of others."""
        for edit in (edit for edit in corrections if edit.replacement is not None):
            for number in np.flatnonzero(
                (self.proposals.start == edit.start) & (self.proposals.end == edit.end)
            ):
                if "".join(self._words(int(number))[1]) == "".join((edit.replacement or "").split()):
                    self.scores[number] = _SUGGESTED + (1 - _SUGGESTED) * self.scores[number]

    def doubts(self) -> Array:
        """For each word, the summed scores of the proposals that start there."""
        return np.bincount(
            np.minimum(self.proposals.start, len(self.tokens) - 1), self.scores, len(self.tokens)
        )

    def groups(self, start: int, end: int, limit: int, examples: int) -> Iterator[Group]:
        """The best changes of the words [start, end), or insertions beside them."""
        first, last = self.proposals.start, self.proposals.end
        near = np.flatnonzero(
            np.where(first == last, (start <= first) & (first <= end), (first < end) & (start < last))
        )
        seen = set()
        for number in near[np.argsort(-self.scores[near], kind="stable")].tolist():
            original, correction = self._words(number)
            written = [token.text for token in self.tokens[first[number] : last[number]]]
            if correction != written and self.proposals.change[number] not in seen:
                seen.add(self.proposals.change[number])
                yield self._group(number, original, correction, examples)
                if len(seen) == limit:
                    return

    def _instances(self, number: int) -> Array:
        starts, change = self.index.arrays["instance_starts"], self.proposals.change[number]
        return self.index.arrays["instances"][:, starts[change] : starts[change + 1]]

    def _words(self, number: int) -> tuple[list[str], list[str]]:
        pair, edit = self._instances(number)[:2, 0]
        i, i_end, j, j_end, _ = self.index.arrays["edits"][edit]
        return self.index.sources.words(pair)[i:i_end], self.index.targets.words(pair)[j:j_end]

    def _group(self, number: int, original: list[str], correction: list[str], examples: int) -> Group:
        start, end = int(self.proposals.start[number]), int(self.proposals.end[number])
        instances = self._instances(number)
        around = [*self.padded[start : start + PAD], *self.padded[end + PAD : end + 2 * PAD]]
        far_left, left, right, far_right = instances[2:] == np.array(around, np.int32)[:, None]
        likeness = 2 * (left.view(np.int8) + right) + (left & far_left) + (right & far_right)
        join = get_language(self.index.language).join
        first = self.tokens[start].start if start < len(self.tokens) else self.tokens[-1].end
        return Group(
            original=join(original),
            correction=join(correction),
            start=first,
            end=self.tokens[end - 1].end if start < end else first,
            count=instances.shape[1],
            count_in_context=int(np.count_nonzero(likeness)),
            score=round(float(self.scores[number]), 4),
            pairs=self._pairs(instances, likeness, examples),
        )

    def _pairs(self, instances: Array, likeness: Array, limit: int) -> list[Pair]:
        """By shared neighbours and then cosine, a little against pairs that are long or have other errors."""
        chosen, level = np.zeros(0, np.int64), int(likeness.max())
        while len(chosen) < 2 * limit and level >= 0:
            chosen, level = np.append(chosen, np.flatnonzero(likeness == level)[:_SHORTLIST]), level - 1
        pairs, edit_starts = instances[0, chosen], self.index.arrays["edit_starts"]
        clutter = 0.02 * (edit_starts[pairs + 1] - edit_starts[pairs]) + 0.003 * self.index.sources.lengths(
            pairs
        )
        merit = 3.0 * likeness[chosen] + self.cosines(pairs) - clutter
        shown: dict[str, Pair] = {}
        for pair, edit in instances[:2, chosen[np.argsort(-merit, kind="stable")][: 4 * limit]].T.tolist():
            found = show(self.index, pair, [self.index.arrays["edits"][edit].tolist()])
            shown.setdefault(found.source.text, found)
            if len(shown) == limit:
                break
        return list(shown.values())
