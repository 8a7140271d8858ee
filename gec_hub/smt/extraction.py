"""Phrase pairs and operation sequences from aligned sentences.

An alignment cuts a sentence pair into minimal units that follow each other on both sides: a block of
links, or the unlinked words between two blocks. A unit is one operation, and a phrase pair is a run
of units, so each pair agrees with the alignment and has its operations.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.lm import NgramModel
from gec_hub.lm.vocabulary import END, SPECIALS, Vocabulary
from gec_hub.smt.alignment import align
from gec_hub.smt.decoder import COPY, OSM
from gec_hub.smt.phrases import keys_of, lines_of, room, rows_of
from gec_hub.smt.table import PhraseTable

_OSM_ORDER = 5


class _Side(NamedTuple):
    ids: np.ndarray
    cuts: np.ndarray
    """Unit u is `ids[cuts[u]:cuts[u + 1]]`."""

    def rows(self, first: np.ndarray, stop: np.ndarray, width: int) -> np.ndarray:
        return rows_of(self.ids, self.cuts[first], self.cuts[stop] - self.cuts[first], width)

    def number(self, first: np.ndarray, stop: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
        """The distinct phrases of some runs of units, and each run's."""
        rows = self.rows(first, stop, width)
        _, at, numbers = np.unique(keys_of(rows), return_index=True, return_inverse=True)
        return rows[at], numbers


def units(links: np.ndarray) -> np.ndarray:
    """Where the units meet, as rows of a source and a target position."""
    sources, targets = links.T
    reached, ahead = np.maximum.accumulate(targets), np.minimum.accumulate(targets[::-1])[::-1]
    last = np.append((sources[:-1] < sources[1:]) & (reached[:-1] < ahead[1:]), True)
    first = np.roll(last, 1)
    blocks = np.stack([sources[first], ahead[first], sources[last] + 1, reached[last] + 1], axis=1)
    cuts = np.concatenate([[[0, 0]], blocks.reshape(-1, 2)])
    return cuts[np.append(True, np.diff(cuts, axis=0).any(axis=1))]


def _operations(source: _Side, target: _Side, width: int) -> tuple[np.ndarray, list[str]]:
    """Each unit's operation, and the operations' names. Copies seen only once share one operation."""
    first = np.arange(len(source.cuts) - 1)
    left, right = (side.rows(first, first + 1, width) for side in (source, target))
    keys = keys_of(left) * np.uint64(3) + keys_of(right)
    _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    names = [*SPECIALS, COPY]
    operations = np.where(
        (counts[numbers] == 1) & (left == right).all(axis=1), len(SPECIALS), numbers + len(names)
    )
    operations[left[:, 0] == END] = END
    return operations, [*names, *map(str, range(len(counts)))]


def _lexical(given: np.ndarray, made: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Running sums of the log of each made word's mean probability given its links (Koehn et al. 2003)."""
    alone = np.flatnonzero(np.bincount(links[:, 1], minlength=len(made)) == 0)
    places = np.concatenate([links[:, 1], alone])
    words = np.concatenate([given[links[:, 0]], np.zeros(len(alone), np.int64)])
    _, numbers, counts = np.unique(words << 32 | made[places], return_inverse=True, return_counts=True)
    means = np.bincount(places, counts[numbers] / np.bincount(words)[words]) / np.bincount(places)
    return np.concatenate([[0], np.log(means).cumsum()])


def _runs(source: _Side, target: _Side, operations: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Every run of up to `width` units that has 1 to `width` words on each side."""
    left, firsts, stops = room(operations), [], []
    for size in range(1, width + 1):
        first = np.flatnonzero(left >= size)
        for cuts in (source.cuts, target.cuts):
            lengths = cuts[first + size] - cuts[first]
            first = first[(lengths > 0) & (lengths <= width)]
        firsts.append(first)
        stops.append(first + size)
    return np.concatenate(firsts), np.concatenate(stops)


def extract(
    words: list[str], corpora: tuple[np.ndarray, np.ndarray], links: np.ndarray, width: int, folder: Path
) -> PhraseTable:
    """The table by relative frequency. The operation sequence model is written to `folder`."""
    source, target = map(_Side, corpora, units(links).T)
    operations, names = _operations(source, target, width)
    model = NgramModel.build(lines_of(operations, names), folder, _OSM_ORDER)
    first, stop = _runs(source, target, operations, width)
    (sources, source_of), (targets, target_of) = (
        side.number(first, stop, width) for side in (source, target)
    )
    source_counts, target_counts = np.bincount(source_of), np.bincount(target_of)
    lexical = [
        sums[side.cuts[stop]] - sums[side.cuts[first]]
        for side, sums in (
            (target, _lexical(source.ids, target.ids, links)),
            (source, _lexical(target.ids, source.ids, links[:, ::-1])),
        )
    ]
    # A pair that was aligned in several ways keeps the way with the best lexical weights.
    keys = source_of << 32 | target_of
    order = np.lexsort((-lexical[0] - lexical[1], keys))
    _, at, counts = np.unique(keys[order], return_index=True, return_counts=True)
    at = order[at]
    # A long phrase that was seen once, and copied, says nothing that its words do not.
    copied = (sources[source_of[at]] == targets[target_of[at]]).all(axis=1)
    kept = ~copied | (source_counts[source_of[at]] > 1) | (stop[at] - first[at] == 1)
    at, counts = at[kept], counts[kept]
    if not len(at):
        raise InputError("the sentence pairs have no phrase in common; are their lines in step?")
    source_of, target_of = source_of[at], target_of[at]
    shares = [np.log(counts / source_counts[source_of]), np.log(counts / target_counts[target_of])]
    scores = np.stack([*shares, lexical[0][at], lexical[1][at]], axis=1)
    symbols = model.encoder.ids(names).astype(np.int32)
    symbols[0] = -1
    sequences = symbols[rows_of(operations, first[at], stop[at] - first[at], width)]
    return PhraseTable.assemble(words, (sources, targets), (source_of, target_of), scores, sequences)


def train_table(sources: Sequence[str], targets: Sequence[str], width: int, folder: Path) -> None:
    """Align parallel lines of pieces, and save their phrase table and operation sequence model."""
    if not sources:
        raise InputError("no sentence pair is within the length limit; give more, or change `length`")
    vocabulary = Vocabulary()
    corpora = vocabulary.encode(sources, grow=True), vocabulary.encode(targets, grow=True)
    extract(vocabulary.words(), corpora, align(*corpora), width, folder / OSM).save(folder)
