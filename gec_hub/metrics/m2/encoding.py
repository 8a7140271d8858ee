"""Gold edits as the M² scorer reads them, in arrays of token numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from gec_hub.formats.m2 import NOOP, Annotation, Block

_FIELDS = ("start", "end", "original", "original_end", "correction", "correction_end")
_EDIT = np.dtype([(name, "i8") for name in _FIELDS])


def split(line: str) -> list[str]:
    """Python 2's white space includes U+180E."""
    return line.replace("\u180e", " ").split()


def _slot_order(ids: Iterable[int]) -> list[int]:
    """The order in which a Python 2 dictionary holds these integers, added one by one."""

    def place(table: list[int | None], key: int) -> None:
        slot, perturbation = key % len(table), key % 2**64
        while table[slot] is not None:
            slot, perturbation = (5 * slot + perturbation + 1) % len(table), perturbation // 32
        table[slot] = key

    table: list[int | None] = [None] * 8
    for size, key in enumerate(ids, 1):
        place(table, key)
        if 3 * size >= 2 * len(table):
            held, table = table, [None] * (1 << (4 * size).bit_length())
            for old in held:
                if old is not None:
                    place(table, old)
    return [key for key in table if key is not None]


def annotator_order(ids: Sequence[int]) -> list[int]:
    """The order that settles a complete tie between annotators."""
    return sorted(ids) if min(ids) >= 0 and max(ids) < 8 else _slot_order(_slot_order(ids))


class EncodedGold:
    """Sentences own candidates (annotators), candidates own edits, and edits own corrections."""

    def __init__(self, blocks: Iterable[Block]):
        self.vocabulary: dict[str, int] = defaultdict(count().__next__)
        self.annotators: list[int] = []
        self.type_numbers: dict[str, int] = defaultdict(count().__next__)
        self._types: list[int] = []
        self._corrections: list[str] = []
        self._bounds = [0]
        self._edits: list[int] = []
        tokens: list[str] = []
        spans, first_candidate, first_edit = [], [0], [0]
        for block in blocks:
            annotators = block.by_annotator() or {0: []}
            base, order = len(tokens), annotator_order(list(annotators))
            # Each of a block's sentences gets every edit that ends by its own end, unshifted.
            for source in block.sources:
                begin = len(tokens)
                tokens += split(source)
                spans.append((begin, len(tokens)))
                for annotator in order:
                    self._add_edits(annotators[annotator], base, len(tokens) - base)
                    self.annotators.append(annotator)
                    first_edit.append(len(self._types))
                first_candidate.append(len(self.annotators))

        self.spans = np.array(spans, np.int64).reshape(-1, 2)
        self.first_candidate = np.array(first_candidate, np.int64)
        self.first_edit = np.array(first_edit, np.int64)
        self.types = np.array(self._types, np.int64)
        self.arrays = (
            np.fromiter(map(self.vocabulary.__getitem__, tokens + self._corrections), np.int32),
            np.array(self._bounds, np.int64) + len(tokens),
            self.spans,
            self.first_candidate,
            self.first_edit,
            np.array(self._edits, np.int64).view(_EDIT),
        )
        del self._types, self._corrections, self._bounds, self._edits

    def _add_edits(self, annotations: Iterable[Annotation], base: int, length: int) -> None:
        for annotation in annotations:
            start, end, kind = annotation[:3]
            if kind == NOOP or not (0 <= start <= length and 0 <= end <= length):
                continue
            first = len(self._bounds) - 1
            for correction in annotation.corrections:
                # A doubled space leaves an empty token, which no hypothesis can match.
                self._corrections += correction.split(" ") if correction else ()
                self._bounds.append(len(self._corrections))
            self._edits += (start, end, base + start, base + max(start, end), first, len(self._bounds) - 1)
            self._types.append(self.type_numbers[kind])
