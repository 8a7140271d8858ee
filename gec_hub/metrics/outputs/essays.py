"""Cutting running text into the sentences of the sources, wherever the system split or joined them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median

from rapidfuzz.distance import Indel

from gec_hub.metrics.outputs.likeness import ATOM, UNSPACED, atoms, letters

_WINDOW = 3000
"""The atoms that are aligned at once. Half as many may be added or lost at one place."""
_SOLID = 4
"""How many atoms in a row must match for the match to be no accident."""
_STOPS = frozenset(".!?…。！？")
_CLOSERS = frozenset("\"')”」』）")


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of matching atoms, found window by window so that the time is linear."""
    i = j = 0
    while i < len(old) and j < len(new):
        blocks = Indel.editops(old[i : i + _WINDOW], new[j : j + _WINDOW]).as_matching_blocks()
        if i + _WINDOW < len(old) or j + _WINDOW < len(new):
            # Towards a window's end, matches are forced. They are found again in the next one.
            solid = [n for n, b in enumerate(blocks) if b.size >= _SOLID and min(b.a, b.b) < _WINDOW // 2]
            blocks = blocks[: solid[-1] + 1] if solid else blocks
        for block in blocks:
            yield from ((i + block.a + step, j + block.b + step) for step in range(block.size))
        i, j = i + blocks[-1].a + blocks[-1].size, j + blocks[-1].b + blocks[-1].size


class _Text:
    def __init__(self, text: str):
        self.text, self.atoms = text, atoms(text)
        self.starts = [*(match.start() for match in ATOM.finditer(text)), len(text)]

    def strength(self, cut: int) -> int:
        """How plainly a sentence ends before this atom."""
        if cut in (0, len(self.atoms)):
            return 5
        before = self.text[self.starts[cut - 1] : self.starts[cut]]
        if "\n" in before:
            return 5
        last, following = self.atoms[cut - 1], self.atoms[cut]
        apart = before[-1].isspace() or UNSPACED.match(before) or UNSPACED.match(following)
        ends = last in _STOPS or (last in _CLOSERS and self.atoms[cut - 2] in _STOPS)
        if not apart or following in _STOPS or following in ",;:)»，、；":
            return 0
        return 3 if ends else 2 if last in ",;:，；" else 1

    def cut(self, low: int, high: int, tail: int, head: int) -> int:
        """Where one sentence ends among the unmatched atoms [low, high).

        Its source has `tail` unmatched atoms at its end, and the next has `head` at its start.
        """
        expected = low + (high - low) * tail / (tail + head) if tail + head else low

        def merit(cut: int) -> tuple[int, float]:
            strength = self.strength(cut)
            return (strength if tail or strength != 2 else 1), -abs(cut - expected)

        return max(range(low, high + 1), key=merit)


def cut_into_sentences(sources: Sequence[str], text: str) -> list[str]:
    """The piece of `text` that answers each source. It is empty where the text has nothing for one."""
    own, new = [atoms(source) for source in sources], _Text(text)
    old = [atom for sentence in own for atom in sentence]
    pairs = [(-1, -1), *_matches(old, new.atoms), (len(old), len(new.atoms))]
    cuts = [0]
    for boundary in accumulate(map(len, own[:-1])):
        after = bisect_left(pairs, (boundary, -1))
        (i, j), (next_i, next_j) = pairs[after - 1], pairs[after]
        cuts.append(new.cut(max(j + 1, cuts[-1]), next_j, boundary - i - 1, next_i - boundary))
    return [text[new.starts[start] : new.starts[end]] for start, end in pairwise([*cuts, len(new.atoms)])]


def in_source_order(sources: Sequence[str], essays: Sequence[str]) -> list[str]:
    """Essays sorted by where their words stand among the sources."""
    everything = letters("".join(sources))

    def position(essay: str) -> float:
        own = letters(essay)
        size = 24 if own[:100].isascii() else 10
        probes = (own[start : start + size] for start in range(0, len(own), len(own) // 12 + 1))
        return median([at for probe in probes if (at := everything.find(probe)) >= 0] or [0])

    return sorted(essays, key=position)
