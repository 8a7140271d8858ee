"""The M² edit lattice of one sentence, as compiled code.

A node (i, j) has consumed i source and j hypothesis tokens. Steps join neighbouring nodes, and
merged arcs join runs of steps. The official scorer keeps a list of all arcs, in which one arc can
have several entries, and its results depend on that list's length and order. The list grows with
the square of the nodes, so it is never stored here: `extend` produces one tail's arcs on demand, and
`survey` counts what the list would hold.
"""

from typing import Any

import numpy as np

from gec_hub.core.jit import inner
from gec_hub.metrics.paths import HIGH, LOW, ON_PATH, mark_paths

NODE = np.dtype(
    [
        # The lattice. Steps into a node are indexed 0 diagonal, 1 delete, 2 insert.
        ("row", "i8"),
        ("column", "i8"),
        ("before", "i4", 3),  # where each step comes from, or -1
        ("listed", "i1", 3),  # how many of the two cost tables hold it
        ("keeps", "i1"),  # whether the diagonal step keeps its token
        ("furthest", "i4"),  # the last node that a step from here reaches
        # The arc from the tail last given to `extend`. Length 0 means that there is none.
        ("length", "i4"),
        ("kept", "i4"),
        ("entries", "i1"),
        ("ways", "i1"),  # a bit for each step by which it was entered in the list
        ("opens_inserting", "i1"),
        # The list's merged entries whose last step leaves this node.
        ("follows_removed", "i1"),
        ("bucket", "i4"),
        ("idle_run", "i4"),
        # Where the states of this tail's no-change arcs and point arcs are stored.
        ("idle_at", "i4"),
        ("point_at", "i4"),
        # The search for one annotator's path.
        ("shortest", "f8"),
        ("distance", "f8"),
        ("pending", "i1"),
        ("edited", "i1"),
        ("tail", "i4"),
        ("start", "i4"),
        ("sweep", "i4"),
        ("via", "i4"),
    ],
    align=True,
)


@inner
def build(source: Any, hypothesis: Any, cells: Any, rows: Any, nodes: Any) -> int:
    """Fill `nodes`, in order, with the union of the cheapest paths under substitution costs 1 and 2.

    Returns their number, or 0 if they do not fit.
    """
    width = len(hypothesis) + 1
    for table in range(2):
        mark_paths(source, hypothesis, table + 1, cells[table], rows[table])
    count = 0
    for i in range(len(source) + 1):
        numbers, above = rows[i & 1, 2], rows[1 - (i & 1), 2]
        for j in range(min(rows[0, LOW, i], rows[1, LOW, i]), max(rows[0, HIGH, i], rows[1, HIGH, i]) + 1):
            first = cells[0, i * width + j] if rows[0, LOW, i] <= j <= rows[0, HIGH, i] else 0
            second = cells[1, i * width + j] if rows[1, LOW, i] <= j <= rows[1, HIGH, i] else 0
            if not (first | second) & ON_PATH:
                continue
            if count == len(nodes):
                return 0
            node = nodes[count]
            node.row, node.column, node.furthest, node.bucket, node.idle_run = i, j, count, 0, 0
            node.keeps = i > 0 and j > 0 and source[i - 1] == hypothesis[j - 1]
            for way in range(3):
                step = ON_PATH | 1 << way
                listed = (first & step == step) + (second & step == step)
                before = -1 if listed == 0 else count - 1 if way == 2 else above[j - 1 + way]
                node.listed[way], node.before[way] = listed, before
                if listed:
                    nodes[before].furthest = count
            numbers[j] = count
            count += 1
    return count


@inner
def extend(nodes: Any, tail: int, max_kept: int, merge: bool) -> int:
    """Label the nodes after `tail` with the arc that reaches each, and return the end of that range.

    An arc keeps the first of its shortest routes, trying diagonal, delete, insert. Each improvement
    is one more entry in the list. Without `merge`, only the steps are sure to be labelled.
    """
    head, last = tail + 1, nodes[tail].furthest
    while head <= last:
        node = nodes[head]
        length = kept = entries = ways = opens_inserting = 0
        for way in range(3):
            before = node.before[way]
            keep = node.keeps if way == 0 else 0
            if before == tail:
                length, kept, entries, ways, opens_inserting = 1, keep, node.listed[way], 0, int(way == 2)
                break
            if before > tail:
                route = nodes[before]
                if route.length and route.kept + keep <= max_kept and not 0 < length <= route.length + 1:
                    length, kept, opens_inserting = route.length + 1, route.kept + keep, route.opens_inserting
                    entries += 1
                    ways |= 1 << way
        node.length, node.kept, node.entries, node.ways = length, kept, entries, ways
        node.opens_inserting = opens_inserting
        if length and merge:
            last = max(last, node.furthest)
        head += 1
    return head


@inner
def span_start(tail: Any, head: Any, release_32: bool) -> int:
    """Release 3.2 gives insertions before the first source token the hypothesis's offsets."""
    return tail.column if release_32 and tail.row == 0 and head.opens_inserting else tail.row


@inner
def span_end(head: Any, release_32: bool) -> int:
    return head.column - 1 if release_32 and head.row == 0 else head.row


@inner
def survey(nodes: Any, max_kept: int, budget: int, removed: Any) -> tuple[int, int]:
    """Count the list's entries, stopping past `budget`, and how many of them are then removed.

    Merged entries are listed by the node that their last step leaves, then by tail and head. Of each
    run of merged no-change entries, the official scorer removes only the 1st, 3rd, 5th and so on.
    `removed[tail.idle_at + length - 2]` says whether such an arc went.
    """
    total = idle = 0
    for tail in range(len(nodes)):
        nodes[tail].idle_at = idle
        for head in range(tail + 1, extend(nodes, tail, max_kept, np.True_)):
            node = nodes[head]
            total += node.entries
            for way in range(3):
                if node.ways >> way & 1:
                    via = nodes[node.before[way]]
                    if node.kept == node.length:
                        # A run that opens its bucket may continue one from the bucket before.
                        removed[idle] = node.before[way] * 4 + (via.idle_run == via.bucket) * 2
                        via.idle_run += 1
                        removed[idle] += via.idle_run & 1
                        idle += 1
                    else:
                        via.idle_run = 0
                    via.bucket += 1
        if total > budget:
            return total, 0

    last_removed = 0
    for index in range(len(nodes)):
        via = nodes[index]
        via.follows_removed = last_removed
        if via.bucket:
            last_removed = (via.idle_run & 1) ^ (last_removed if via.idle_run == via.bucket else 0)
    count = 0
    for index in range(idle):
        code = removed[index]
        removed[index] = (code & 1) ^ (nodes[code >> 2].follows_removed if code & 2 else 0)
        count += removed[index]
    return total, count
