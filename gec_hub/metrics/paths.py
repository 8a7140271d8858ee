"""Every cheapest edit path between two sequences, as compiled code. M² and character edit F build on it."""

from typing import Any

import numpy as np

from gec_hub.core.jit import inner

DIAGONAL, DELETE, INSERT, ON_PATH = 1, 2, 4, 8
LOW, HIGH, COST = 0, 1, 2


@inner
def _fill(source: Any, target: Any, substitution: int, margin: int, cells: Any, costs: Any) -> int:
    """Record the cheapest steps into each cell within `margin` of the diagonals that a path must cross."""
    n, m = len(source), len(target)
    left_reach, right_reach, far = max(n - m, 0) + margin, max(m - n, 0) + margin, 2 * (n + m) + 1
    for j in range(m + 1):
        costs[j] = j if j <= right_reach else far
        cells[j] = INSERT if j else 0
    for i in range(1, n + 1):
        first, token, row = max(1, i - left_reach), source[i - 1], i * (m + 1)
        corner, left = costs[first - 1], i if i <= left_reach else far
        costs[0], cells[row] = i, DELETE
        for j in range(first, min(m, i + right_reach) + 1):
            at = np.uint64(j)  # Unsigned indexes need no check for counting from the end.
            above = costs[at]
            diagonal = corner + (0 if token == target[np.uint64(j - 1)] else substitution)
            cost = min(min(diagonal, above + 1), left + 1)
            steps = (cost == diagonal) * DIAGONAL + (cost == above + 1) * DELETE + (cost == left + 1) * INSERT
            cells[np.uint64(row + j)], costs[at] = steps, cost
            corner, left = above, cost
    return costs[m]


@inner
def mark_paths(source: Any, target: Any, substitution: int, cells: Any, rows: Any) -> None:
    """Mark the steps of all cheapest paths from (0, 0) to (n, m).

    Row i has its cells on such paths from column `rows[LOW, i]` to `rows[HIGH, i]`, and the rest of
    it is undefined. Cell (i, j) is `cells[i * (m + 1) + j]`. Where it has the ON_PATH bit, its other
    bits are the steps by which a cheapest path enters it. `rows[COST]` is working space.
    """
    n, m = len(source), len(target)
    width, margin, needed = m + 1, np.int64(-1), np.int64(2)
    # A path that leaves the band pays 2 for each diagonal beyond it (Ukkonen 1985), so the cost found
    # in a narrow band says how wide a band holds every cheapest path.
    while margin < needed:
        margin = needed
        needed = (_fill(source, target, substitution, margin, cells, rows[COST]) - abs(n - m)) // 2

    cells[n * width + m] |= ON_PATH
    low = high = m
    for i in range(n, -1, -1):
        rows[HIGH, i] = j = high
        next_low, next_high = m, 0
        while j >= low:
            at = i * width + j
            steps = cells[at]
            if steps & ON_PATH:
                if steps & INSERT:
                    cells[at - 1] |= ON_PATH
                    low = min(low, j - 1)
                if steps & DELETE:
                    cells[at - width] |= ON_PATH
                    next_low, next_high = min(next_low, j), max(next_high, j)
                if steps & DIAGONAL:
                    cells[at - width - 1] |= ON_PATH
                    next_low, next_high = j - 1, max(next_high, j - 1)
            j -= 1
        rows[LOW, i] = low
        low, high = next_low, next_high
