"""Reading ARPA files, as KenLM and SRILM write them, pruned or not."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numba import njit

from gec_hub.core import InputError
from gec_hub.core.jit import kernel
from gec_hub.formats.lines import StrPath, iter_lines, open_binary
from gec_hub.lm.arcs import Numbering
from gec_hub.lm.counting import Level, check_order, unigram_level
from gec_hub.lm.vocabulary import (
    BEGIN,
    END,
    NEWLINE,
    Arrays,
    Vocabulary,
    as_bytes,
    is_space,
    read_word,
    split,
)

_BLOCK = 1 << 16
_ABSENT = -100.0
"""KenLM's log10 probability for unknown words, in a model that has no `<unk>`."""
_MINUS, _PLUS, _POINT, _ZERO, _E, _I = b"-+.0ei"


@njit(forceinline=True)
def _skip(data: np.ndarray, at: int) -> int:
    while data[at] != NEWLINE and is_space(data[at]):
        at += 1
    return at


@njit(forceinline=True)
def _digits(data: np.ndarray, at: int, value: float) -> tuple[float, int]:
    while _ZERO <= data[at] <= _ZERO + 9:
        value, at = value * 10 + (data[at] - _ZERO), at + 1
    return value, at


@njit(forceinline=True)
def _number(data: np.ndarray, at: int) -> tuple[float, int]:
    """The number at `at`, or NaN, and where the next field starts."""
    sign = -1.0 if data[at] == _MINUS else 1.0
    start = at + (data[at] == _MINUS or data[at] == _PLUS)
    value, at = _digits(data, start, 0.0)
    exponent, valid = 0, at > start
    if data[at] == _POINT:
        value, end = _digits(data, at + 1, value)
        exponent, valid, at = at + 1 - end, valid or end > at + 1, end
    if data[at] | 32 == _E:
        power, end = _digits(data, at + 1 + (data[at + 1] == _MINUS or data[at + 1] == _PLUS), 0.0)
        exponent, at = exponent + int(min(power, 99)) * (-1 if data[at + 1] == _MINUS else 1), end
    if at == start and data[at] | 32 == _I and sign < 0:
        value, valid = -_ABSENT, True
        while not is_space(data[at]):
            at += 1
    return (sign * value * 10.0**exponent if valid and is_space(data[at]) else np.nan), _skip(data, at)


@kernel("the ARPA reader")
def _parse(
    vocabulary: Arrays, data: np.ndarray, ngrams: np.ndarray, log10: np.ndarray, backoffs: np.ndarray
) -> int:
    """Fill the arrays from lines of one order, and return how many lines precede the first faulty one."""
    slots, text, starts = vocabulary
    at = 0
    for line in range(len(ngrams)):
        log10[line], at = _number(data, _skip(data, at))
        for column in range(ngrams.shape[1]):
            word, end = read_word(slots, text, starts, data, at)
            if word < 0:
                return line
            ngrams[line, column], at = word, _skip(data, end)
        backoffs[line], at = (0.0, at) if data[at] == NEWLINE else _number(data, at)
        if data[at] != NEWLINE or not (np.isfinite(log10[line] + backoffs[line]) and log10[line] < 1e-3):
            return line
        at += 1
    return len(ngrams)


class _Order:
    """The n-grams of one order so far. Pruning can leave out an n-gram's prefix or suffix: they are added."""

    def __init__(self, below: "_Order | None", expected: int):
        self.below, self.numbering = below, Numbering(min(expected, 1 << 22))
        self.links = [np.empty((3, 0), np.uint32)]
        self.listed: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    def number(self, ngrams: np.ndarray) -> np.ndarray:
        words = np.ascontiguousarray(ngrams[:, -1])
        if self.below is None:
            return words
        prefixes, known = self.below.number(ngrams[:, :-1]), len(self.numbering)
        numbers = self.numbering.add(prefixes, words, np.zeros(len(words), bool))
        if len(self.numbering) > known:
            new = np.empty(len(self.numbering) - known, np.intp)
            new[numbers[numbers >= known] - known] = np.flatnonzero(numbers >= known)
            self.links.append(np.stack([prefixes[new], words[new], self.below.number(ngrams[new, 1:])]))
        return numbers

    def values(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities, NaN where the file has none, and back-off weights."""
        log10, backoffs = np.full(size, np.nan, np.float32), np.zeros(size, np.float32)
        for numbers, listed, weights in self.listed:
            log10[numbers], backoffs[numbers] = listed, weights
        return log10, backoffs


class _Reader:
    def __init__(self, path: StrPath):
        self.path, self.lines, self.line = path, iter_lines(path), 0

    def fault(self, message: str) -> InputError:
        return InputError(message, self.path, self.line)

    def heading(self) -> str:
        for text in self.lines:
            self.line += 1
            if text.strip():
                return text.strip()
        return ""

    def sizes(self) -> list[int]:
        """Read up to and including the heading of the unigrams."""
        while (text := self.heading()) != "\\data\\":
            if not text or self.line > 1000:
                raise InputError("not an ARPA file: it has no \\data\\ line", self.path)
        sizes: list[int] = []
        while match := re.fullmatch(rf"ngram\s+{len(sizes) + 1}\s*=\s*(\d+)", text := self.heading()):
            sizes.append(int(match[1]))
        if not sizes or text != "\\1-grams:":
            raise self.fault(f"expected `ngram {len(sizes) + 1}=COUNT` or \\1-grams:")
        check_order(len(sizes))
        return sizes

    def entries(
        self, order: int, size: int, vocabulary: Vocabulary
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        for start in range(0, size, _BLOCK):
            wanted = min(_BLOCK, size - start)
            lines = list(islice(self.lines, wanted))
            if order == 1:
                vocabulary.ids([word for line in lines for word in split(line)[1:2]], grow=True)
            ngrams = np.empty((len(lines), order), np.uint32)
            log10, backoffs = np.empty((2, len(lines)), np.float32)
            done = _parse(vocabulary.arrays, as_bytes(lines), ngrams, log10, backoffs)
            self.line += done + (done < wanted)
            if done < wanted:
                raise self.fault(
                    f"expected {order}-gram {start + done + 1:,} of {size:,}: a log10 probability, {order} "
                    "of the model's words and perhaps a back-off weight; the file is cut short or damaged"
                )
            yield ngrams, log10, backoffs


def _refuse_binary(path: StrPath) -> None:
    if str(path).endswith((".bin", ".binary", ".klm")):
        with open_binary(path) as stream:
            if stream.read(8) == b"mmap lm ":
                raise InputError("this is KenLM's binary format; give the ARPA file it was built from", path)


def read_arpa(path: StrPath, vocabulary: Vocabulary) -> list[tuple[Level, np.ndarray]]:
    """Each order's log10 probabilities with the back-off weights of the order below. Adds to `vocabulary`."""
    _refuse_binary(path)
    reader = _Reader(path)
    sizes = reader.sizes()
    orders: list[_Order] = []
    for length, size in enumerate(sizes, 1):
        orders.append(order := _Order(orders[-1] if orders else None, size))
        for ngrams, log10, backoffs in reader.entries(length, size, vocabulary):
            order.listed.append((order.number(ngrams), log10, backoffs))
        expected = f"\\{length + 1}-grams:" if length < len(sizes) else "\\end\\"
        if reader.heading() != expected:
            raise reader.fault(f"expected {expected} after {size:,} {length}-grams; the file is damaged")

    log10, backoffs = orders[0].values(len(vocabulary))
    if np.isnan(log10[[BEGIN, END]]).any():
        raise InputError("the model lacks <s> or </s>; estimate it with sentence markers", path)
    levels = [(unigram_level(np.nan_to_num(log10, nan=_ABSENT)), np.zeros(1, np.float32))]
    for order in orders[1:]:
        prefixes, words, suffixes = np.concatenate(order.links, axis=1)
        log10, weights = order.values(len(words))
        added = np.isnan(log10)
        log10[added] = backoffs[prefixes[added]] + levels[-1][0].values[suffixes[added]]
        levels.append((Level(prefixes, words, suffixes, log10), backoffs))
        backoffs = weights
    return levels
