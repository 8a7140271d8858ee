"""The pairs that show a correction best: short and clean ones, in a context like the query's."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from gec_hub.retrieval import kinds
from gec_hub.retrieval.changes import Changes
from gec_hub.retrieval.index import Index
from gec_hub.retrieval.pairs import fold
from gec_hub.retrieval.results import Pair
from gec_hub.retrieval.tables import Array, ranges

_SHORTLIST = 100
_CLASSIFIED = 10_000
"""How many of the commonest one-word changes are sorted into kinds."""
_PER_CHANGE = 30
_SHORT = 12
_LIKENESS, _OTHER_EDIT, _EXTRA_WORD = 0.6, 0.4, 0.08
"""What a pair gains for its neighbours, and loses for each other mistake and each word past _SHORT."""


def show(index: Index, pair: int, edits: Sequence[Sequence[int]]) -> Pair:
    source = index.sources.marked(pair, [edit[:2] for edit in edits])
    return Pair(pair, source, index.targets.marked(pair, [edit[2:4] for edit in edits]))


def likeness(instances: Array, around: Sequence[int]) -> Array:
    """From 0 to 6: each shared neighbour counts two, and the word beyond it one more."""
    far_left, left, right, far_right = instances[2:] == np.array(around, np.int32)[:, None]
    return 2 * (left.view(np.int8) + right) + (left & far_left) + (right & far_right)


class Examples:
    """An instance is a column of the index's `instances`: one place where a change was made."""

    def __init__(self, index: Index):
        self.index, self.arrays = index, index.arrays
        self.changes, self.starts = Changes(*index.arrays["changes"]), index.arrays["instance_starts"]

    def instances(self, change: int) -> Array:
        return self.arrays["instances"][:, self.starts[change] : self.starts[change + 1]]

    def words(self, change: int) -> tuple[list[str], list[str]]:
        """A change's original and correction."""
        pair, edit = self.instances(change)[:2, 0]
        i, i_end, j, j_end, _ = self.arrays["edits"][edit]
        return self.index.sources.words(pair)[i:i_end], self.index.targets.words(pair)[j:j_end]

    @cached_property
    def _original_lengths(self) -> Array:
        edits = self.arrays["edits"][self.arrays["instances"][1, self.starts[:-1]]]
        return edits[:, 1] - edits[:, 0]

    def same_changes(self, original: Sequence[str], correction: Sequence[str]) -> list[int]:
        """The changes of these words into those. Case counts only where nothing else changes."""
        found = np.flatnonzero(
            (self._original_lengths == len(original)) & (self.changes.length == len(correction))
        )
        if correction:
            found = found[self.changes.first[found] == self.index.numbers(correction[:1])[0]]
        if original:
            found = found[
                self.arrays["folded"][self.changes.written[found]] == self.index.numbers(original)[0]
            ]
        form = str if list(map(fold, original)) == list(map(fold, correction)) else fold
        wanted = [list(map(form, side)) for side in (original, correction)]
        return [
            change
            for change in found.tolist()
            if [list(map(form, side)) for side in self.words(change)] == wanted
        ]

    @cached_property
    def _by_kind(self) -> dict[kinds.Kind, list[tuple[int, bool]]]:
        """Each kind's changes, and whether each could be another part of speech."""
        single = np.flatnonzero((self._original_lengths == 1) & (self.changes.length == 1))
        table = defaultdict(list)
        for change in single[np.argsort(-np.diff(self.starts)[single], kind="stable")][:_CLASSIFIED].tolist():
            (old,), (new,) = self.words(change)
            found = kinds.kinds(old, new, self.index.language)
            for kind in found:
                table[kind].append((change, len({other[0] for other in found}) > 1))
        return table

    @cached_property
    def _spellings(self) -> dict[int, str]:
        return dict(zip(self.arrays["folded"].tolist(), map(fold, self.index.words), strict=True))

    def alike(self, old: str, new: str, error_type: str | None, around: Sequence[int]) -> tuple[Array, Array]:
        """Instances of the same kind of mistake in other words, and their likeness. All numbers are alike."""
        chosen = [np.zeros(0, np.int64)]
        for kind in sorted(kinds.fitting(kinds.kinds(old, new, self.index.language), error_type)):
            if entries := self._by_kind.get(kind):
                changes, ambiguous = np.array(entries).T
                starts = self.starts[changes]
                ends = np.minimum(self.starts[changes + 1], starts + _PER_CHANGE)
                columns = ranges(starts, ends)
                shown = [kinds.follows(kind, word) for word in self._before(columns)]
                chosen.append(columns[np.repeat(ambiguous == 0, ends - starts) | shown])
        columns = np.unique(np.concatenate(chosen))
        instances = self.arrays["instances"][:, columns]
        alike = likeness(instances, around)
        if kinds.is_number(self._spellings[around[1]]):
            alike = np.maximum(
                alike, 2 * np.array(list(map(kinds.is_number, self._before(columns))), np.int8)
            )
        return instances, alike

    def _before(self, columns: Array) -> list[str]:
        return [self._spellings[word] for word in self.arrays["instances"][3, columns].tolist()]

    def best(
        self, instances: Array, alike: Array, cosines: Callable[[Array], Array], limit: int
    ) -> list[Pair]:
        """Distinct sentences, with the change marked."""
        levels = (np.flatnonzero(alike >= least)[:_SHORTLIST] for least in (4, 2, 0))
        chosen = np.unique(np.concatenate(list(levels)))
        pairs, edit_starts = instances[0, chosen], self.arrays["edit_starts"]
        merit = _LIKENESS * np.minimum(alike[chosen], 4) + cosines(pairs)
        merit -= _OTHER_EDIT * (edit_starts[pairs + 1] - edit_starts[pairs])
        merit -= _EXTRA_WORD * np.maximum(self.index.sources.lengths(pairs) - _SHORT, 0)
        shown: dict[str, Pair] = {}
        for pair, edit in instances[:2, chosen[np.argsort(-merit, kind="stable")][: 4 * limit]].T.tolist():
            found = show(self.index, pair, [self.arrays["edits"][edit].tolist()])
            shown.setdefault(found.source.text, found)
            if len(shown) == limit:
                break
        return list(shown.values())
