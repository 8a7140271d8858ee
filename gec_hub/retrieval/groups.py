"""What the index knows about each place of a query: its corrections there, ranked, with their pairs."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gec_hub.retrieval.changes import Proposals, Proposer
from gec_hub.retrieval.examples import Examples, likeness
from gec_hub.retrieval.index import BOUNDARY, PAD, UNKNOWN
from gec_hub.retrieval.results import Group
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
UNFLAGGED = 0.08
"""The chance that a word is wrong, where no model gives one."""
_PHRASE = 4
"""A query of fewer words, with no closing mark, may come from the middle of a sentence."""


def features(proposals: Proposals, chances: Array) -> Array:
    """A row for each of WEIGHTS. A proposal is as likely wrong as the words that a detector would flag."""
    start = np.minimum(proposals.start, len(chances) - 1)
    end, sums = np.maximum(proposals.end, start + 1), np.append(0, np.log(chances).cumsum())
    return np.vstack([proposals.evidence, (sums[end] - sums[start]) / (end - start), np.ones(len(start))])


def _log_odds(proposals: Proposals, chances: Array) -> Array:
    return np.fromiter(WEIGHTS.values(), float) @ features(proposals, chances)


class Ranking:
    """`chances` are those that each word is wrong, and `cosines` compares pairs with the query."""

    def __init__(
        self,
        proposer: Proposer,
        examples: Examples,
        tokens: Sequence[Token],
        chances: Array,
        cosines: Callable[[Array], Array],
    ):
        self.proposer, self.examples, self.tokens, self.cosines = proposer, examples, tokens, cosines
        self.index, self.words = examples.index, [token.text for token in tokens]
        self.language = get_language(self.index.language)
        whole = len(tokens) >= _PHRASE or (len(tokens) > 1 and not self.words[-1][0].isalnum())
        padding = [BOUNDARY if whole else UNKNOWN] * PAD
        self.padded = [*padding, *self.index.numbers(self.words), *padding]
        self.proposals = proposer.propose(self.padded, self.words)
        self.scores = 1 / (1 + np.exp(-_log_odds(self.proposals, chances)))
        self._own_log_odds = _log_odds(self.proposals, np.full(len(tokens), UNFLAGGED))

    def doubts(self) -> Array:
        """For each word, the summed scores of the proposals that start there."""
        return np.bincount(
            np.minimum(self.proposals.start, len(self.tokens) - 1), self.scores, len(self.tokens)
        )

    def evidence(self, start: int, end: int, changes: Sequence[int]) -> tuple[float, float]:
        """By the index alone: the log odds of these changes at a place, and their rate anywhere."""
        there = (self.proposals.start == start) & (self.proposals.end == end)
        there &= np.isin(self.proposals.change, changes)
        log_rate = self.proposals.evidence[0, there].max(initial=-np.inf)
        return float(self._own_log_odds[there].max(initial=-np.inf)), float(np.exp(log_rate))

    def in_correct_text(self, start: int, end: int, neighbours: int) -> float:
        """How often corrected sentences have the words of a place, with so many neighbours on each side."""
        span = np.array([start + PAD - neighbours]), np.array([end + PAD + neighbours])
        return float(self.proposer.kept(np.array(self.padded), *span)[0])

    def around(self, start: int, end: int) -> list[int]:
        return [*self.padded[start : start + PAD], *self.padded[end + PAD : end + 2 * PAD]]

    def instances(self, start: int, end: int, changes: Sequence[int]) -> tuple[Array, Array]:
        """Where the changes were made, and how like this place each was."""
        parts = [self.examples.instances(change) for change in changes] or [np.zeros((6, 0), np.int32)]
        instances = parts[0] if len(parts) == 1 else np.hstack(parts)
        return instances, likeness(instances, self.around(start, end))

    def _changes(self, numbers: Array) -> Iterator[tuple[int, int, int, list[str]]]:
        """Proposals that change something, each with its span and words."""
        for number in numbers.tolist():
            start, end = int(self.proposals.start[number]), int(self.proposals.end[number])
            words = self.examples.words(self.proposals.change[number])[1]
            if words != self.words[start:end]:
                yield number, start, end, words

    def likeliest(self, limit: int) -> Iterator[tuple[int, int, list[str]]]:
        """The best changes of the whole query, by the index alone."""
        return (found[1:] for found in self._changes(np.argsort(-self._own_log_odds, kind="stable")[:limit]))

    def groups(self, start: int, end: int, examples: int) -> Iterator[Group]:
        """The changes of the words [start, end), or insertions beside them, the best first."""
        first, last = self.proposals.start, self.proposals.end
        near = np.flatnonzero(
            np.where(first == last, (start <= first) & (first <= end), (first < end) & (start < last))
        )
        seen = set()
        for number, i, j, words in self._changes(near[np.argsort(-self.scores[near], kind="stable")]):
            if (change := int(self.proposals.change[number])) not in seen:
                seen.add(change)
                instances = self.instances(i, j, [change])
                yield self.group(i, j, words, float(self.scores[number]), instances, examples)

    def group(
        self, start: int, end: int, words: list[str], score: float, found: tuple[Array, Array], examples: int
    ) -> Group:
        first = self.tokens[start].start if start < len(self.tokens) else self.tokens[-1].end
        return Group(
            original=self.language.join(self.words[start:end]),
            correction=self.language.join(words),
            start=first,
            end=self.tokens[end - 1].end if start < end else first,
            count=found[0].shape[1],
            count_in_context=int(np.count_nonzero(found[1])),
            score=round(score, 4),
            pairs=self.examples.best(*found, self.cosines, examples),
        )
