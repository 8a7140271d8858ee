"""Counting the n-grams of an encoded corpus, one order after another."""

from typing import NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.core.jit import kernel
from gec_hub.lm.arcs import NONE, Numbering
from gec_hub.lm.vocabulary import BEGIN, END

MAX_ORDER = 16


class Level(NamedTuple):
    """The n-grams of one order. Each is named by its index here; a unigram's is its word's id."""

    prefixes: np.ndarray
    """The n-gram without its last word, as an index into the level below."""
    words: np.ndarray
    suffixes: np.ndarray
    """The n-gram without its first word, likewise."""
    values: np.ndarray
    """Counts as uint32, or log10 probabilities as float32."""


def unigram_level(values: np.ndarray) -> Level:
    empty = np.zeros(len(values), np.uint32)
    return Level(empty, np.arange(len(values), dtype=np.uint32), empty, values)


@kernel("the histogram")
def histogram(numbers: np.ndarray, size: int) -> np.ndarray:
    """`np.bincount` without its 64-bit copy of the input."""
    counts = np.zeros(size, np.uint32)
    for number in numbers:
        counts[number] += 1
    return counts


@kernel("the n-gram extender")
def _extend(
    ids: np.ndarray, numbers: np.ndarray, counts: np.ndarray, opening: int, prefixes: np.ndarray
) -> np.ndarray:
    """Fill in the prefix of the next longer n-gram at each token, and say which must occur only once."""
    unique = np.empty(len(ids), np.bool_)
    prefix, prefix_once = np.int64(opening), False
    for index in range(len(ids)):
        once = numbers[index] == NONE or counts[numbers[index]] == 1
        prefixes[index], unique[index] = prefix, once or prefix_once or prefix == NONE
        prefix, prefix_once = (
            (np.int64(opening), False) if ids[index] == END else (np.int64(numbers[index]), once)
        )
    return unique


@kernel("the n-gram counter")
def _collect(
    numbers: np.ndarray, prefixes: np.ndarray, ids: np.ndarray, suffixes: np.ndarray, level: Level
) -> None:
    size = 0
    for index, number in enumerate(numbers):
        if number == size:
            level.prefixes[size], level.words[size] = prefixes[index], ids[index]
            level.suffixes[size] = suffixes[index]
            size += 1
        if number != NONE:
            level.values[number] += 1


def count_ngrams(ids: np.ndarray, vocabulary_size: int, order: int) -> list[Level]:
    """Every n-gram up to `order` in lines that each end in END, and start with an implied BEGIN."""
    counts = histogram(ids, vocabulary_size)
    counts[BEGIN] = counts[END]
    levels, numbers, prefixes = [unigram_level(counts)], ids, np.empty_like(ids)
    for length in range(2, order + 1):
        unique = _extend(ids, numbers, levels[-1].values, BEGIN if length == 2 else NONE, prefixes)
        numbering = Numbering(min(len(ids) - int(np.count_nonzero(unique)), 1 << 22))
        suffixes, numbers = numbers, numbering.add(prefixes, ids, unique)
        levels.append(Level(*(np.zeros(len(numbering), np.uint32) for _ in Level._fields)))
        _collect(numbers, prefixes, ids, suffixes, levels[-1])
    return levels


def check_order(order: int) -> None:
    if not 1 <= order <= MAX_ORDER:
        raise InputError(f"the order must be from 1 to {MAX_ORDER}, not {order}")
