"""Every cheapest edit path between two sequences, as compiled code. M² and character edit F build on it."""

from typing import Any

from gec_hub.core.jit import inner

DIAGONAL, DELETE, INSERT, ON_PATH = 1, 2, 4, 8
LOW, HIGH, COST = 0, 1, 2


@inner
def mark_paths(source: Any, target: Any, substitution: int, cells: Any, rows: Any) -> None:
    """Mark the steps of all cheapest paths from (0, 0) to (n, m).

    Cell (i, j) is `cells[i * (m + 1) + j]`. Where it has the ON_PATH bit, its other bits are the
    steps by which a cheapest path enters it. Row i has such cells only from column `rows[LOW, i]` to
    `rows[HIGH, i]`. `rows[COST]` is working space.
    """
    n, m = len(source), len(target)
    width = m + 1
    for j in range(width):
        rows[COST, j] = j
        cells[j] = INSERT if j else 0
    for i in range(1, n + 1):
        corner, left, token = i - 1, i, source[i - 1]
        cells[i * width] = DELETE
        for j in range(1, width):
            above = rows[COST, j]
            diagonal = corner + (0 if token == target[j - 1] else substitution)
            cost = min(min(diagonal, above + 1), left + 1)
            steps = (cost == diagonal) * DIAGONAL + (cost == above + 1) * DELETE + (cost == left + 1) * INSERT
            cells[i * width + j] = steps
            rows[COST, j] = cost
            corner, left = above, cost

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
