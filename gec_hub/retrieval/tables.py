"""Counts and short lists under hashed keys, in sorted arrays that are read straight from disk."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

_VALUE = np.uint64((1 << 20) - 1)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def key(kind: int, *columns: ArrayLike) -> Array:
    """A 44-bit hash of each row, in the high bits."""
    mixed = np.full(np.broadcast(*columns).shape or 1, kind + 1, np.uint64) * _MULTIPLIER
    for column in columns:
        mixed += np.asarray(column).astype(np.uint64)
        mixed *= _MULTIPLIER
        mixed ^= mixed >> np.uint64(29)
    mixed *= _MULTIPLIER
    return mixed & ~_VALUE


def count_table(groups: Iterable[Array]) -> Array:
    """Each distinct key, with how often it occurs in its low bits."""
    tables = []
    for keys in groups:
        distinct, counts = np.unique(keys, return_counts=True)
        tables.append(distinct | np.minimum(counts.astype(np.uint64), _VALUE))
    table = np.concatenate(tables)
    table.sort()
    return table


def counts(table: Array, keys: Array) -> Array:
    if not len(table):
        return np.zeros(keys.shape)
    found = table.take(table.searchsorted(keys), mode="clip")
    return np.where(found & ~_VALUE == keys, found & _VALUE, 0).astype(float)


def list_table(groups: Iterable[tuple[Array, Array, int]]) -> Array:
    """From (keys, values, limit): a row of sorted keys, and a row of each key's commonest values."""
    tables = []
    for keys, values, limit in groups:
        _, first, times = np.unique(key(0, keys, values), return_index=True, return_counts=True)
        first = first[np.lexsort((first, -times, keys[first]))]
        ranks = np.arange(len(first)) - keys[first].searchsorted(keys[first])
        tables.append(np.stack([keys, values.astype(np.uint64)])[:, first[ranks < limit]])
    table = np.concatenate(tables, axis=1)
    return np.ascontiguousarray(table[:, table[0].argsort(kind="stable")])


def lists(table: Array, keys: Array) -> tuple[Array, Array]:
    """Every value under the keys, with the number of the key that it is under."""
    starts, ends = table[0].searchsorted(keys), table[0].searchsorted(keys, "right")
    return np.repeat(np.arange(len(keys)), ends - starts), table[1][ranges(starts, ends)].astype(np.int64)


def ranges(starts: Array, ends: Array) -> Array:
    """The concatenation of `arange(start, end)` for each pair."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)
