"""Words to subwords, in overlapping windows, so that a sentence of any length is read whole."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from tokenizers.models import Unigram

from gec_hub.models.network import Arrays, padded
from gec_hub.models.predictor import Sentences
from gec_hub.models.splitter import Splitter
from gec_hub.text import get_language

MAX_WORD_PIECES = 16
_MAX_WORD_CHARACTERS = 100


class Window(NamedTuple):
    """A stretch of one sentence. It answers for the words [start, end), and the rest is their context."""

    sentence: int
    start: int
    end: int
    input_ids: list[int]
    positions: list[int]
    """The index in `input_ids` of the first subword of each word in [start, end)."""


def spans(sizes: Sequence[int], room: int) -> Iterator[tuple[int, int, int, int]]:
    """Cut words of the given sizes into (left, start, end, right), with [left, right) at most `room` long.

    The [start, end) tile the sentence, and keep an eighth of the room as context on either side. No
    word may be longer than half of the room.
    """
    offsets = [0, *accumulate(sizes)]
    margin, start = room // 8, 0
    while start < len(sizes):
        left = bisect_left(offsets, min(offsets[start] - margin, offsets[-1] - room))
        right = bisect_right(offsets, offsets[left] + room) - 1
        end = right if right == len(sizes) else bisect_right(offsets, offsets[right] - margin) - 1
        end = max(end, start + 1)
        yield left, start, end, right
        start = end


class WordWindows:
    """Each word is split on its own and remembered, so any tokenizer serves, with offsets or without."""

    def __init__(self, splitter: Splitter, max_length: int, language: str):
        self.splitter, self.spaced = splitter, get_language(language).spaced
        self.prefix, self.suffix = splitter.frame()
        self.room = max_length - len(self.prefix) - len(self.suffix)
        self.pieces = lru_cache(1 << 17)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        word = word[:_MAX_WORD_CHARACTERS].encode(errors="replace").decode()
        backend = self.splitter.backend
        if not self.spaced and backend and isinstance(backend.model, Unigram):
            # SentencePiece would put a space before the word, which Japanese and Chinese do not have.
            word = backend.normalizer.normalize_str(word) if backend.normalizer else word
            ids = [token.id for token in backend.model.tokenize(word)]
        else:
            ids = self.splitter.encode(f" {word}" if self.spaced else word)
        return ids[: min(MAX_WORD_PIECES, self.room // 2)] or [self.splitter.unk_id]

    def __call__(self, sentences: Sentences) -> list[Window]:
        """The windows of all sentences, in order. An empty sentence has none."""
        windows = []
        for index, sentence in enumerate(sentences):
            pieces = list(map(self.pieces, sentence))
            sizes = list(map(len, pieces))
            for left, start, end, right in spans(sizes, self.room):
                ids = [*self.prefix, *chain.from_iterable(pieces[left:right]), *self.suffix]
                firsts = list(accumulate(sizes[left : end - 1], initial=len(self.prefix)))
                windows.append(Window(index, start, end, ids, firsts[start - left :]))
        return windows

    def collate(self, windows: Sequence[Window]) -> Arrays:
        """The arguments of `EncoderModel.word_states`."""
        return {
            "input_ids": padded([window.input_ids for window in windows], self.splitter.pad_id),
            "attention_mask": padded([[1] * len(window.input_ids) for window in windows], 0),
            "positions": padded([window.positions for window in windows], 0),
        }
