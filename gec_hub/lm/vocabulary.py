"""Words to ids, straight from UTF-8 bytes. Words end at ASCII white space, as they do for KenLM."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

from gec_hub.core.jit import kernel
from gec_hub.lm.intrinsics import scan_word

UNKNOWN, BEGIN, END = 0, 1, 2
SPECIALS = ("<unk>", "<s>", "</s>")
NEWLINE = 10

_MIX = np.uint64(0x9E3779B97F4A7C15)
_LONG = np.uint64(1 << 63)
_BLOCK = 1 << 12
_PADDING = b" " * 8
"""Words are read eight bytes at a time, so every buffer ends in this."""

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The hash table's (key, id) rows, the words' bytes with a newline after each, and where each starts."""


@njit(forceinline=True)
def is_space(byte: int) -> bool:
    return byte <= 32 and (byte == 32 or 9 <= byte <= 13)


@njit(forceinline=True)
def _read_key(data: np.ndarray, start: int) -> tuple[np.uint64, int]:
    """The key and the end of the word at `start`. A word of up to seven bytes is its own key."""
    key, end = np.uint64(0), start
    chunk, length = scan_word(data, end)
    while length == 8:
        key = (key ^ key >> np.uint64(32) ^ chunk) * _MIX | _LONG
        end += 8
        chunk, length = scan_word(data, end)
    marker = np.uint64(1) << np.uint64(8 * length)
    return key ^ (chunk & marker - np.uint64(1) | marker), end + length


@njit(forceinline=True)
def _home(key: np.uint64, size: int) -> Any:
    return np.int64((((key * _MIX) >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32))


@njit(forceinline=True)
def read_word(
    slots: np.ndarray, text: np.ndarray, starts: np.ndarray, data: np.ndarray, start: int
) -> tuple[int, int]:
    """The id of the word at `start`, or -1 if it has none, and its end. `data` is from `as_bytes`."""
    key, end = _read_key(data, start)
    slot = _home(key, len(slots))
    found: Any = -1
    while found < 0 and slots[slot, 0]:
        if slots[slot, 0] == key:
            found = np.int64(slots[slot, 1])
            if key >= _LONG:
                at, index = starts[found], start
                while index < end and text[at] == data[index]:
                    at, index = at + 1, index + 1
                if index < end or text[at] != NEWLINE:
                    found = -1
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return found, end


@njit(forceinline=True)
def _insert(slots: np.ndarray, text: np.ndarray, start: int, word: int) -> None:
    key, _ = _read_key(text, start)
    slot = _home(key, len(slots))
    while slots[slot, 0]:
        slot = slot + 1 if slot + 1 < len(slots) else 0
    slots[slot, 0], slots[slot, 1] = key, word


@kernel("the vocabulary index")
def _index(slots: np.ndarray, text: np.ndarray, starts: np.ndarray, size: int) -> None:
    for word in range(size):
        _insert(slots, text, starts[word], word)


@kernel("the word reader")
def _encode(
    arrays: Arrays, size: int, data: np.ndarray, grow: bool, sentences: bool
) -> tuple[np.ndarray, int]:
    slots, text, starts = arrays
    ids = np.empty(len(data), np.uint32)
    count = position = 0
    while position < len(data):
        if is_space(data[position]):
            if sentences and data[position] == NEWLINE:
                ids[count] = END
                count += 1
            position += 1
            continue
        word, end = read_word(slots, text, starts, data, position)
        if word < 0 and grow:
            word, at = size, starts[size]
            for index in range(position, end):
                text[at] = data[index]
                at += 1
            text[at], starts[size + 1] = NEWLINE, at + 1
            size += 1
            _insert(slots, text, starts[word], word)
        if not (sentences and BEGIN <= word <= END):
            ids[count] = max(word, UNKNOWN)
            count += 1
        position = end + (data[end] != NEWLINE)
    return ids[:count].copy(), size


def as_bytes(lines: Sequence[str]) -> np.ndarray:
    """The lines in UTF-8, each ended by the only newline it has."""
    data = np.frombuffer(b"\n".join([*map(str.encode, lines), _PADDING]), np.uint8)
    if np.count_nonzero(data == NEWLINE) > len(lines):
        return as_bytes([line.replace("\n", " ") for line in lines])
    return data


def split(line: str) -> list[str]:
    return [word.decode() for word in line.encode().split()]


class Vocabulary:
    """Ids count up from `<unk>`, `<s>` and `</s>`, in order of first appearance."""

    def __init__(self, text: bytes = "\n".join([*SPECIALS, ""]).encode()):
        self._text = np.frombuffer(text + _PADDING, np.uint8).copy()
        self._starts = np.concatenate([[0], np.flatnonzero(self._text == NEWLINE) + 1])
        self._size = len(self._starts) - 1
        self._rehash(3 * self._size + 1)

    def __len__(self) -> int:
        return self._size

    @property
    def arrays(self) -> Arrays:
        return self._slots, self._text, self._starts

    def _rehash(self, capacity: int) -> None:
        self._slots = np.zeros((capacity, 2), np.uint64)
        _index(*self.arrays, self._size)

    def _reserve(self, length: int) -> None:
        """Make room for `length` bytes of new words."""
        words, end = self._size + length // 2 + 2, self._starts[self._size] + length
        if end > len(self._text):
            self._text = np.resize(self._text, 2 * end)
        if words > len(self._starts):
            self._starts = np.resize(self._starts, 2 * words)
        if words + self._size > len(self._slots):
            self._rehash(2 * (words + self._size))

    def _run(self, lines: Sequence[str], grow: bool, sentences: bool) -> np.ndarray:
        blocks = [np.empty(0, np.uint32)]
        for start in range(0, len(lines), _BLOCK):
            data = as_bytes(lines[start : start + _BLOCK])
            if grow:
                self._reserve(len(data))
            ids, self._size = _encode(self.arrays, self._size, data, grow, sentences)
            blocks.append(ids)
        return np.concatenate(blocks)

    def encode(self, lines: Sequence[str], grow: bool = False) -> np.ndarray:
        """The ids of each line's words, then END. A `<s>` or `</s>` in the text is skipped."""
        return self._run(lines, grow, sentences=True)

    def ids(self, words: Sequence[str], grow: bool = False) -> np.ndarray:
        """One id for each word."""
        ids = self._run(words, grow, sentences=False)
        if len(ids) != len(words):
            raise ValueError("a word is empty or holds white space")
        return ids

    def _bytes(self) -> bytes:
        return self._text[: self._starts[self._size]].tobytes()

    def words(self) -> list[str]:
        return self._bytes().decode().split("\n")[:-1]

    def save(self, path: Path) -> None:
        path.write_bytes(self._bytes())

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls(path.read_bytes())
