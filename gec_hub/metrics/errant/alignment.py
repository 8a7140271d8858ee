"""ERRANT's alignment (Felice et al. 2016), with the same costs and ties as the `errant` package's.

It is several times faster because it reads each token once, compares sums where the package sorts, and
fills in no cell that the pair's common start or end decides.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel
from spacy.symbols import ADJ, ADV, NOUN, VERB
from spacy.tokens import Doc

_OPEN_CLASSES = frozenset({ADJ, ADV, NOUN, VERB})

Step = tuple[str, int, int, int, int]
"""M, S, I, D, or T and a length; then the span in the source, and that in the correction."""


class Word(NamedTuple):
    text: str
    lower: str
    lemma: int
    pos: int


def words_of(doc: Doc, text: str) -> list[Word]:
    """`text` is the sentence that was parsed, which is quicker to read than spaCy's tokens."""
    words = text.split()
    return list(map(Word, words, map(str.lower, words), *doc.to_array(["LEMMA", "POS"]).T.tolist()))


def _substitution(old: Word, new: Word) -> float:
    if old.lower == new.lower:
        return 0
    lemma = 0 if old.lemma == new.lemma else 0.499
    pos = 0 if old.pos == new.pos else 0.25 if old.pos in _OPEN_CLASSES and new.pos in _OPEN_CLASSES else 0.5
    return lemma + pos + Indel.normalized_distance(old.text, new.text)


class _Table:
    """`costs[i][j]` is the cost of turning the first i words of `old` into the first j of `new`."""

    def __init__(self, old: Sequence[Word], new: Sequence[Word]):
        self.old, self.new = old, new
        self.sums = [[0, *accumulate(hash(word.lower) for word in side)] for side in (old, new)]
        shared = next(
            (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a.text != b.text),
            min(len(old), len(new)),
        )
        # Where either side is a part of the common start, only the difference in length is paid for.
        distances = [abs(offset) for offset in range(-len(old), len(new) + 1)]
        self.costs: list[list[float]] = [
            [*distances[len(old) - i :][: len(new) + 1]] for i in range(len(old) + 1)
        ]
        for i in range(shared + 1, len(old) + 1):
            row, above, text = self.costs[i], self.costs[i - 1], old[i - 1].text
            for j in range(shared + 1, len(new) + 1):
                row[j] = above[j - 1] if text == new[j - 1].text else self.cheapest(i, j)[0]

    def _transposed(self, i: int, j: int) -> int:
        """The length of the shortest transposition that ends at this cell, or 0."""
        costs, (old_sums, new_sums) = self.costs, self.sums
        difference, length = old_sums[i] - new_sums[j], 2
        while (
            length <= i
            and length <= j
            and costs[i - length + 1][j - length + 1] != costs[i - length][j - length]
        ):
            if old_sums[i - length] - new_sums[j - length] == difference:
                before, after = self.old[i - length : i], self.new[j - length : j]
                if sorted(word.lower for word in before) == sorted(word.lower for word in after):
                    return length
            length += 1
        return 0

    def cheapest(self, i: int, j: int) -> tuple[float, int, int]:
        """The cost of a cell whose two words differ, and how many words of each side its last step takes.

        Ties go to a transposition, then a substitution, an insertion and a deletion.
        """
        row, above = self.costs[i], self.costs[i - 1]
        best = (row[j - 1] + 1, 0, 1) if row[j - 1] + 1 <= above[j] + 1 else (above[j] + 1, 1, 0)
        if above[j - 1] <= best[0]:
            cost = above[j - 1] + _substitution(self.old[i - 1], self.new[j - 1])
            if cost <= best[0]:
                best = (cost, 1, 1)
        if length := self._transposed(i, j):
            cost = self.costs[i - length][j - length] + (length - 1)
            if cost <= best[0]:
                best = (cost, length, length)
        return best


def align(old: Sequence[Word], new: Sequence[Word]) -> list[Step]:
    """The steps from `old` to `new`, less the matches at their common end."""
    i, j = len(old), len(new)
    while i and j and old[i - 1].text == new[j - 1].text:
        i, j = i - 1, j - 1
    table, steps = _Table(old[:i], new[:j]), []
    while i or j:
        if not (i and j):
            kind, down, across = ("D", 1, 0) if i else ("I", 0, 1)
        elif old[i - 1].text == new[j - 1].text:
            kind, down, across = "M", 1, 1
        else:
            _, down, across = table.cheapest(i, j)
            kind = f"T{down}" if down > 1 else "I" if not down else "S" if across else "D"
        steps.append((kind, i - down, i, j - across, j))
        i, j = i - down, j - across
    return steps[::-1]
