"""Phrases as rows of word ids, padded with zeros, and a corpus as one array in which END closes each line."""

import numpy as np

from gec_hub.lm.vocabulary import END

_MIX = np.uint64(0x9E3779B97F4A7C15)


def rows_of(ids: np.ndarray, starts: np.ndarray, lengths: np.ndarray | int, width: int) -> np.ndarray:
    """The phrases that start at `starts`, cut or padded to `width`."""
    rows = np.zeros((len(starts), width), np.int32)
    for column in range(width):
        rows[:, column] = ids.take(starts + column, mode="clip") * (column < lengths)
    return rows


def keys_of(rows: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each phrase, whatever its padding."""
    keys = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        mixed = (keys ^ keys >> np.uint64(29)) * _MIX + column.astype(np.uint64)
        keys = np.where(column > 0, mixed * _MIX, keys)
    return keys


def room(ids: np.ndarray) -> np.ndarray:
    """How many words lie from each position to the end of its line."""
    ends = np.flatnonzero(ids == END)
    return np.repeat(ends, np.diff(ends, prepend=-1)) - np.arange(len(ids))


def line_offsets(ids: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.flatnonzero(ids == END) + 1])


def lines_of(ids: np.ndarray, words: list[str]) -> list[str]:
    """The corpus as text."""
    texts = np.array(words, object)[ids]
    texts[ids == END] = "\n"
    return [line.strip() for line in " ".join(texts).split("\n")[:-1]]


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges [start, start + size), end to end."""
    return np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
