"""From the table of cheapest operations to every distinct list of edits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gec_hub.core import Edit, LimitError
from gec_hub.metrics.cherrant.costs import PUNCTUATION

MATCH, TRANSPOSE, SUBSTITUTE, INSERT, DELETE = 1, 2, 4, 8, 16
_RUNS = (SUBSTITUTE, INSERT, DELETE)
_TYPES = {TRANSPOSE: "W", SUBSTITUTE: "S", INSERT: "M", DELETE: "R"}
_NEVER_MOVED = PUNCTUATION + "."

MAX_STEPS = 50_000
"""Of one line's walks, which can be exponentially many. A file may take this, and a share for each line."""
_STEPS_PER_LINE = 300


class Budget:
    """The steps that a file's walks have left."""

    def __init__(self, lines: int):
        self.left = MAX_STEPS + _STEPS_PER_LINE * lines

    def spend(self, line_total: int) -> None:
        self.left -= 1
        if line_total > MAX_STEPS or self.left < 0:
            what = "this line has" if line_total > MAX_STEPS else "the lines up to this one have"
            raise LimitError(
                f"{what} too many equally cheap alignments; repair text that loops, or keep only the first "
                "alignment of each line"
            )


class Item(NamedTuple):
    """A transposition, a run of matches, or a run of other operations. Its spans are half-open."""

    operation: int
    start: int
    end: int
    target_start: int
    target_end: int


def _extended(items: tuple[Item, ...], step: Item) -> tuple[Item, ...]:
    """The items with one more operation on their left. A run of mixed operations is a substitution."""
    if not (items and step.operation in _RUNS and items[0].operation in _RUNS):
        return (step, *items)
    operation = step.operation if step.operation == items[0].operation else SUBSTITUTE
    return (Item(operation, step.start, items[0].end, step.target_start, items[0].target_end), *items[1:])


def alignments(
    operations: NDArray[np.uint8], lengths: NDArray[np.int32], budget: Budget
) -> Iterator[tuple[Item, ...]]:
    """Walk back from the last cell, depth first. Walks that give the same items are followed once."""
    last = (len(operations) - 1, operations.shape[1] - 1)
    pending: list[tuple[Item, ...]] = [()]
    seen = set()
    while pending:
        items = pending.pop()
        if items in seen:
            continue
        seen.add(items)
        budget.spend(len(seen))
        i, j = (items[0].start, items[0].target_start) if items else last
        if not i and not j:
            yield items
            continue
        cheapest, length = operations.item(i, j), lengths.item(i, j)
        # The last one added is the first one tried.
        for operation, back, target_back in (
            (DELETE, 1, 0),
            (INSERT, 0, 1),
            (SUBSTITUTE, 1, 1),
            (TRANSPOSE, length, length),
            (MATCH, length, length),
        ):
            if cheapest & operation:
                pending.append(_extended(items, Item(operation, i - back, i, j - target_back, j)))


def _is_near(one: str, other: str) -> bool:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(one, other, score_cutoff=1) <= 1


def _is_move(first: Item, middle: Item, last: Item, source: Sequence[str], target: Sequence[str]) -> bool:
    """Whether three items together only swap two phrases, or move one."""
    swaps = first.operation == last.operation == SUBSTITUTE and middle.operation == MATCH
    if not swaps and {first.operation, last.operation} != {DELETE, INSERT}:
        return False
    old = ["".join(source[item.start : item.end]) for item in (first, last)]
    new = ["".join(target[item.target_start : item.target_end]) for item in (last, first)]
    if swaps:
        return old == new or (min(map(len, old + new)) > 1 and all(map(_is_near, old, new)))
    deleted, inserted = "".join(old), "".join(new)
    if deleted in _NEVER_MOVED or inserted in _NEVER_MOVED:
        return False
    if min(len(deleted), len(inserted)) == 1:
        return deleted == inserted
    return _is_near(deleted, inserted) or (len(deleted) == len(inserted) and inserted in deleted * 2)


def to_edits(items: Sequence[Item], source: Sequence[str], target: Sequence[str]) -> tuple[Edit, ...]:
    edits, at = [], 0
    while at < len(items):
        first = last = items[at]
        operation = first.operation
        if at + 2 < len(items) and _is_move(first, items[at + 1], items[at + 2], source, target):
            at += 2
            operation, last = TRANSPOSE, items[at]
        if operation != MATCH:
            correction = " ".join(target[first.target_start : last.target_end])
            edits.append(Edit(first.start, last.end, correction, _TYPES[operation]))
        at += 1
    return tuple(edits)
