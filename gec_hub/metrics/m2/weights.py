"""Which arcs of the M² lattice one annotator's edits reward, as compiled code."""

from typing import Any

import numpy as np

from gec_hub.core.jit import inner
from gec_hub.metrics.m2.lattice import extend, span_end, span_start

REWARDED = 64
"""A point arc's state is this bit, plus the number of penalties since."""


@inner
def _same(first: Any, start: int, end: int, second: Any, second_start: int, second_end: int) -> bool:
    if end - start != second_end - second_start:
        return False
    offset = 0
    while start + offset < end and first[start + offset] == second[second_start + offset]:
        offset += 1
    return start + offset == end


@inner
def fits(edit: Any, text: Any, start: int, end: int, i: int, i_end: int, j: int, j_end: int) -> bool:
    """Whether an arc has the gold edit's span, its original text and one of its corrections."""
    if edit.start != start or edit.end != end:
        return False
    tokens, bounds, source, hypothesis = text
    if _same(tokens, edit.original, edit.original_end, source, i, i_end):
        for index in range(edit.correction, edit.correction_end):
            if _same(tokens, bounds[index], bounds[index + 1], hypothesis, j, j_end):
                return True
    return False


@inner
def _walk(nodes: Any, edits: Any, text: Any, point: int, group: Any, states: Any) -> None:
    """Reward a group of entries with the span (point, point) so that no gold insertion counts twice.

    The walk closes in from both ends, changing sides after each miss. After a hit it penalises its
    way to an entry that continues the rewarded arc, even past the other marker.
    """
    low, high, first_edit, last_edit, step = 0, len(group) - 1, 0, len(edits) - 1, 1
    while low <= high:
        if low == high:
            step = 1
        at = low if step == 1 else high
        tail, head, slot = group[at, 0], group[at, 1], group[at, 2]
        origin, node = nodes[tail], nodes[head]
        index = first_edit if step == 1 else last_edit
        while first_edit <= index <= last_edit and not fits(
            edits[index], text, point, point, origin.row, node.row, origin.column, node.column
        ):
            index += step
        found = first_edit <= index <= last_edit
        states[slot] = REWARDED if found else states[slot] + 1
        at += step
        while (
            found and 0 <= at < len(group) and (group[at, 0] != head if step == 1 else group[at, 1] != tail)
        ):
            states[group[at, 2]] += 1
            at += step
        if step == 1:
            low, first_edit = at, index + 1 if found else first_edit
        else:
            high, last_edit = at, index - 1 if found else last_edit
        if not found:
            step = -step


@inner
def weigh_insertions(
    nodes: Any, edits: Any, text: Any, max_kept: int, release_32: bool, group: Any, states: Any
) -> None:
    """Settle the arcs whose empty span is that of a gold insertion.

    A tail's such arcs have consecutive `states` from its `point_at`, which is -1 if it has none.
    """
    for tail in range(len(nodes)):
        nodes[tail].point_at = -1
    slot = 0
    for index in range(len(edits)):
        point = edits[index].start
        if edits[index].end != point:
            continue
        size = 0
        for tail in range(len(nodes)):
            origin = nodes[tail]
            if origin.point_at >= 0 or point != (origin.row or (origin.column if release_32 else 0)):
                continue
            origin.point_at = slot
            for head in range(tail + 1, extend(nodes, tail, max_kept, np.True_)):
                node = nodes[head]
                if node.length and span_start(origin, node, release_32) == point == span_end(
                    node, release_32
                ):
                    for _ in range(node.entries):
                        group[size, 0], group[size, 1], group[size, 2] = tail, head, slot
                        size += 1
                    states[slot] = 0
                    slot += 1
        _walk(nodes, edits, text, point, group[:size], states)
