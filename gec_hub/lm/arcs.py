"""Hash tables of n-grams. An arc is a row of four uint32: context, word, value and target.

A context is the number of the n-gram's first n - 1 words, plus at least 1, so keys are exact and a
zero marks an empty row. Tables are probed a cache line at a time, and loops over them prefetch.
"""

from typing import Any

import numpy as np
from numba import njit

from gec_hub.core.jit import kernel
from gec_hub.lm.intrinsics import BUCKET, prefetch, scan_bucket

CONTEXT, WORD, VALUE, TARGET = range(4)
NONE = 0xFFFFFFFF
_AHEAD = 16


@njit(forceinline=True)
def home(context: int, word: int, start: int, stop: int) -> Any:
    """The row in [start, stop) where the search for an arc begins."""
    key = (np.uint64(context) << np.uint64(32) | np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return start + (np.int64((key >> np.uint64(32)) * np.uint64(stop - start) >> np.uint64(32)) & -BUCKET)


@njit(forceinline=True)
def probe(arcs: np.ndarray, context: int, word: int, row: int, start: int, stop: int) -> int:
    """From the bucket at `row` on, the row that holds the arc, or else the empty one where it would go."""
    key = np.uint64(word) << np.uint64(32) | np.uint64(context)
    passed = scan_bucket(arcs, row, key)
    while passed == BUCKET:
        row = row + BUCKET if row + BUCKET < stop else start
        passed = scan_bucket(arcs, row, key)
    return row + passed


def capacity(size: int) -> int:
    """The rows of a table for `size` arcs."""
    return (size * 3 // 2 // BUCKET + 1) * BUCKET


@njit(forceinline=True)
def find(arcs: np.ndarray, context: int, word: int, start: int, stop: int) -> int:
    return probe(arcs, context, word, home(context, word, start, stop), start, stop)


@kernel("the n-gram table builder")
def place(
    arcs: np.ndarray, contexts: np.ndarray, words: np.ndarray, values: np.ndarray, targets: np.ndarray
) -> None:
    """Put distinct arcs into a table that has room for them."""
    for index in range(len(words)):
        if index + _AHEAD < len(words):
            prefetch(arcs, home(contexts[index + _AHEAD], words[index + _AHEAD], 0, len(arcs)))
        row = find(arcs, contexts[index], words[index], 0, len(arcs))
        arcs[row, CONTEXT], arcs[row, WORD] = contexts[index], words[index]
        arcs[row, VALUE], arcs[row, TARGET] = values[index], targets[index]


@kernel("the n-gram numbering")
def _number(
    arcs: np.ndarray,
    tally: np.ndarray,
    prefixes: np.ndarray,
    words: np.ndarray,
    unique: np.ndarray,
    numbers: np.ndarray,
) -> int:
    """Number pairs until the table is two thirds full, and return how many were done."""
    size, held = tally
    done = 0
    while done < len(words) and 3 * held < 2 * len(arcs):
        ahead = done + _AHEAD
        if ahead < len(words) and not unique[ahead]:
            prefetch(arcs, home(prefixes[ahead] + 1, words[ahead], 0, len(arcs)))
        if prefixes[done] == NONE:
            numbers[done] = NONE
        elif unique[done]:
            numbers[done] = size
            size += 1
        else:
            row = find(arcs, prefixes[done] + 1, words[done], 0, len(arcs))
            if not arcs[row, CONTEXT]:
                arcs[row, CONTEXT], arcs[row, WORD], arcs[row, TARGET] = prefixes[done] + 1, words[done], size
                size, held = size + 1, held + 1
            numbers[done] = arcs[row, TARGET]
        done += 1
    tally[0], tally[1] = size, held
    return done


class Numbering:
    """Numbers the distinct (prefix, word) pairs of one order, in order of first appearance."""

    def __init__(self, expected: int):
        self._arcs = np.zeros((capacity(expected + 8), 4), np.uint32)
        self._tally = np.zeros(2, np.int64)

    def __len__(self) -> int:
        return int(self._tally[0])

    def add(self, prefixes: np.ndarray, words: np.ndarray, unique: np.ndarray) -> np.ndarray:
        """Each pair's number, or NONE for a prefix of NONE. A pair known to be `unique` is not stored."""
        numbers, done = np.empty(len(words), np.uint32), 0
        while True:
            done += _number(
                self._arcs, self._tally, prefixes[done:], words[done:], unique[done:], numbers[done:]
            )
            if done == len(words):
                return numbers
            columns = np.ascontiguousarray(self._arcs[self._arcs[:, CONTEXT] > 0].T)
            self._arcs = np.zeros((2 * len(self._arcs), 4), np.uint32)
            place(self._arcs, *columns)
