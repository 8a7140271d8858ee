"""How many character edits two corrections of one source have in common, as compiled code."""

from typing import Any

import numpy as np

from gec_hub.core.jit import inner, kernel
from gec_hub.metrics.paths import DELETE, DIAGONAL, HIGH, INSERT, LOW, ON_PATH, mark_paths


@inner
def _most_shared(source: Any, first: Any, second: Any, cells: Any, rows: Any, best: Any, budget: int) -> int:
    """Walk a cheapest path to each target in step along the source, making as many edits alike as possible.

    The state is (source position, position in `first`, position in `second`). Returns -1 if there
    are more than `budget` states.
    """
    for side in range(2):
        mark_paths(source, second if side else first, np.int64(1), cells[side], rows[side])
    above_j = above_k = above_width = shared = 0
    for i in range(len(source) + 1):
        here, above = best[i & 1], best[1 - (i & 1)]
        low_j, low_k = rows[0, LOW, i], rows[1, LOW, i]
        width = rows[1, HIGH, i] + 1 - low_k
        budget -= width * (rows[0, HIGH, i] + 1 - low_j)
        if budget < 0:
            return -1
        for j in range(low_j, rows[0, HIGH, i] + 1):
            one = cells[0, i * (len(first) + 1) + j]
            for k in range(low_k, low_k + width):
                two = cells[1, i * (len(second) + 1) + k]
                if not one & two & ON_PATH:
                    continue
                at, up = (j - low_j) * width + k - low_k, (j - above_j) * above_width + k - above_k
                alike = j > 0 and k > 0 and first[j - 1] == second[k - 1]
                shared = 0
                if one & INSERT:
                    shared = max(shared, here[at - width])
                if two & INSERT:
                    shared = max(shared, here[at - 1])
                if one & two & INSERT:
                    shared = max(shared, here[at - width - 1] + alike)
                if one & two & DELETE:
                    shared = max(shared, above[up] + 1)
                if one & two & DIAGONAL:
                    shared = max(
                        shared, above[up - above_width - 1] + (alike and first[j - 1] != source[i - 1])
                    )
                if one & DIAGONAL and two & DELETE:
                    shared = max(shared, above[up - above_width])
                if one & DELETE and two & DIAGONAL:
                    shared = max(shared, above[up - 1])
                here[at] = shared
        above_j, above_k, above_width = low_j, low_k, width
    return shared


@kernel("character edit F")
def count_shared(text: Any, bounds: Any, cells: Any, rows: Any, best: Any, budget: int, shared: Any) -> None:
    """`text` holds triples of source, hypothesis and reference. The count stops at the first -1."""
    for number in range(len(shared)):
        a, b, c, d = (
            bounds[3 * number],
            bounds[3 * number + 1],
            bounds[3 * number + 2],
            bounds[3 * number + 3],
        )
        room, head, tail = min(min(b - a, c - b), d - c), 0, 0
        while head < room and text[a + head] == text[b + head] == text[c + head]:
            head += 1
        while head + tail < room and text[b - 1 - tail] == text[c - 1 - tail] == text[d - 1 - tail]:
            tail += 1
        source, first, second = (
            text[a + head : b - tail],
            text[b + head : c - tail],
            text[c + head : d - tail],
        )
        shared[number] = _most_shared(source, first, second, cells, rows, best, budget)
        if shared[number] < 0:
            break
