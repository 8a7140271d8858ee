"""An n-gram model small enough to travel with a tagger's weights.

It is one sorted array. Each entry has 28 bits of an n-gram's hash, and its count on a scale of 4 bits.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

ORDER = 5
_LEVELS = 15
_COUNTS = np.array([0, 1, 2, 3, *np.geomspace(5, 200_000, _LEVELS - 3)])
_MIX = np.uint64(0x9E3779B97F4A7C15)
# A context that was seen n times leaves the weight of _SPARE * n ** _GROWTH counts to the shorter one.
_SPARE, _GROWTH = 1.0, 0.6
_RAREST = 0.2


@lru_cache(1 << 16)
def _code(token: str) -> int:
    return zlib.crc32(token.encode(errors="replace")) + 1


def _hashes(texts: Sequence[Sequence[str]]) -> Iterator[np.ndarray]:
    """For each order, the hash of the n-gram that ends at each token of the texts, end to end."""
    codes = np.fromiter(map(_code, chain.from_iterable(texts)), np.uint64)
    mixed = np.zeros_like(codes)
    for _ in range(ORDER):
        mixed = (np.roll(mixed, 1) ^ codes) * _MIX
        mixed = (mixed ^ mixed >> np.uint64(29)) * _MIX
        yield mixed


def _keys(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(32)).astype(np.uint32).view(np.int32) & ~_LEVELS


def bounded(tokens: Sequence[str]) -> list[str]:
    """A sentence between the marks that stand for its two ends."""
    return [*[""] * (ORDER - 1), *tokens, ""]


def count_table(sentences: Sequence[Sequence[str]], size: int) -> np.ndarray:
    """The `size` most useful n-grams: one more token halves the worth of a count."""
    keys, counts, worths = [], [], []
    for order, hashes in enumerate(_hashes(list(map(bounded, sentences)))):
        distinct, times = np.unique(hashes, return_counts=True)
        keys.append(_keys(distinct))
        counts.append(times)
        worths.append(times / 2**order)
    kept = np.argsort(-np.concatenate(worths), kind="stable")[:size]
    levels = np.sqrt(_COUNTS[1:-1] * _COUNTS[2:]).searchsorted(np.concatenate(counts)[kept]) + 1
    return np.sort(np.concatenate(keys)[kept] | levels.astype(np.int32))


def _counts(table: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """Where two n-grams share a key, the commoner answers."""
    keys, places = np.unique(_keys(hashes), return_inverse=True)
    found = table[table.searchsorted(keys | _LEVELS, "right") - 1]
    return np.where(found & ~_LEVELS == keys, _COUNTS[found & _LEVELS], 0)[places]


def log_likelihoods(table: np.ndarray, texts: Sequence[Sequence[str]]) -> np.ndarray:
    """Of each text after its first ORDER - 1 tokens, which are only context, up to a constant a token."""
    shorter, *longer = (_counts(table, hashes) for hashes in _hashes(texts))
    probabilities = (shorter + _RAREST) / len(table)
    for counts in longer:
        contexts = np.roll(shorter, 1)
        spare = _SPARE * np.maximum(contexts, 1) ** _GROWTH
        shorter = np.minimum(counts, contexts)
        probabilities = (shorter + spare * probabilities) / (contexts + spare)
    sums, ends = np.append(0, np.log(probabilities).cumsum()), np.cumsum([0, *map(len, texts)])
    return sums[ends[1:]] - sums[ends[:-1] + ORDER - 1]
