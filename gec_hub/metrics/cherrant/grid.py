"""The table of cheapest operations. Importing this imports Numba.

Rounding decides many of ChERRANT's ties, so costs are doubles, added in the official order and compared
exactly. For the same reason a common prefix may not be trimmed first.
"""

import numpy as np
from numpy.typing import NDArray

from gec_hub.core.jit import inner, kernel
from gec_hub.metrics.cherrant.operations import DELETE, INSERT, MATCH, SUBSTITUTE, TRANSPOSE

Numbers = NDArray[np.int32]


@inner
def _substitution(
    a: int, b: int, classes: Numbers, marks: NDArray[np.int8], alike: NDArray[np.uint8]
) -> float:
    differing = 2
    if classes[a, 0] and classes[b, 0]:
        differing = (
            (classes[a, 0] != classes[b, 0])
            + (classes[a, 1] != classes[b, 1])
            + (classes[a, 2] != classes[b, 2])
        )
    confusable = max(a, b) < len(alike) and (alike[a, b >> 3] >> (b & 7) | alike[b, a >> 3] >> (a & 7)) & 1
    punctuation = 0.499 if marks[a] != marks[b] else 0.0 if marks[a] else 0.25
    return (2 * differing / 6.0 + (0.0 if confusable else 0.5)) + punctuation


@inner
def _hash(token: int) -> np.uint64:
    """Two stretches hold the same tokens, in any order, if their hashes have the same sum."""
    value = np.uint64(token + 1) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return value ^ value >> np.uint64(31)


@inner
def _transposed(source: Numbers, target: Numbers, costs: NDArray[np.float64], i: int, j: int) -> int:
    """How many tokens a transposition that ends at this cell reorders, or 0."""
    balance = _hash(source[i - 1]) - _hash(target[j - 1])
    for k in range(1, min(i, j)):
        if costs[i - k, j - k] == costs[i - k - 1, j - k - 1]:
            break
        balance += _hash(source[i - k - 1]) - _hash(target[j - k - 1])
        if not balance:
            return k + 1
    return 0


@kernel("ChERRANT's alignment")
def fill(
    source: Numbers,
    target: Numbers,
    classes: Numbers,
    marks: NDArray[np.int8],
    alike: NDArray[np.uint8],
    costs: NDArray[np.float64],
    operations: NDArray[np.uint8],
    lengths: Numbers,
) -> None:
    """Each cell gets a bit for every cheapest operation, and the length of its transposition or matches."""
    for i in range(len(source) + 1):
        costs[i, 0], operations[i, 0] = i, DELETE
    for j in range(len(target) + 1):
        costs[0, j], operations[0, j] = j, INSERT
    for i in range(1, len(source) + 1):
        for j in range(1, len(target) + 1):
            if source[i - 1] == target[j - 1]:
                costs[i, j], operations[i, j] = costs[i - 1, j - 1], MATCH
                lengths[i, j] = 1 + (lengths[i - 1, j - 1] if operations[i - 1, j - 1] == MATCH else 0)
                continue
            length = _transposed(source, target, costs, i, j)
            transpose = costs[i - length, j - length] + (length - 1) if length else np.inf
            substitute = costs[i - 1, j - 1] + _substitution(
                source[i - 1], target[j - 1], classes, marks, alike
            )
            insert, delete = costs[i, j - 1] + 1, costs[i - 1, j] + 1
            least = min(transpose, substitute, insert, delete)
            costs[i, j], lengths[i, j] = least, length
            operations[i, j] = (
                TRANSPOSE * (transpose == least)
                + SUBSTITUTE * (substitute == least)
                + INSERT * (insert == least)
                + DELETE * (delete == least)
            )
