"""Sentences as the network's arrays.

The model works on sites: one for each token, with the gap before it, and one for the gap at the end.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.models.network import Arrays, padded
from gec_hub.models.predictor import Sentences
from gec_hub.models.splitter import Splitter
from gec_hub.models.tagger.spec import SAME, UNLIKE, TaggerSpec
from gec_hub.models.tagger.tags import FLAG, KEEP, TagSet
from gec_hub.models.windows import MAX_WORD_PIECES, Window, WordWindows, spans

# Starts a token that has no space before it. It is white space, so no token holds it.
ATTACHED = "\n"
ABSENT = -1
PLACES = 4
"""How many places from either end of a subword are told apart."""
_LONGEST_ATTACHED = 100


class WrittenWindows(WordWindows):
    def _pieces(self, word: str) -> list[int]:
        spaced = super()._pieces(word.removeprefix(ATTACHED))
        if not word.startswith(ATTACHED):
            return spaced
        text = word[1:_LONGEST_ATTACHED].encode(errors="replace").decode()
        pieces = self.splitter.encode(text)
        return pieces[: min(MAX_WORD_PIECES, self.room // 2)] or spaced


class RunningWindows(WordWindows):
    """Characters as the running text that the encoder learnt from. One subword may hold several."""

    def __call__(self, sentences: Sentences) -> list[Window]:
        windows = []
        for index, sentence in enumerate(sentences):
            for left, start, end, right in spans([1] * len(sentence), self.room - 1):
                ids, holders = self._split("".join(map(_one_character, sentence[left:right])))
                windows.append(Window(index, start, end, ids, holders[start - left : end - left]))
        return windows

    def _split(self, text: str) -> tuple[list[int], list[int]]:
        """The ids, and the position of the subword that holds each character."""
        encoding = self.splitter.backend.encode(text, add_special_tokens=False)
        ids = encoding.ids[: self.room]
        holders = np.full(len(text), len(self.prefix))
        for position, (start, _) in enumerate(encoding.offsets[: self.room], len(self.prefix)):
            holders[start:] = position
        return [*self.prefix, *ids, *self.suffix], holders.tolist()


def _one_character(token: str) -> str:
    return token[0] if token[0].isprintable() else "\ufffd"


class Stretch(NamedTuple):
    """A window, with its whole sentence: as tokens, and as the encoder is to read them."""

    window: Window
    tokens: Sequence[str]
    written: Sequence[str]


class Sites(NamedTuple):
    """One window's sites."""

    window: Window
    firsts: list[int]
    lasts: list[int]
    """Where each site's first and last subword stand in the window."""
    candidates: np.ndarray
    """[sites, tags below the first word]: the first subword of what each tag writes, or ABSENT."""
    tokens: Sequence[str]
    """The token before the first site, and then each site's. Beyond the sentence it is empty."""


class Reader:
    def __init__(self, tag_set: TagSet, splitter: Splitter, config: TaggerSpec):
        if config.running_text and splitter.backend is None:
            raise InputError(
                "this encoder's tokenizer gives no offsets; choose another, or leave out `alike`"
            )
        kind = RunningWindows if config.running_text else WrittenWindows
        self.tag_set, self.config = tag_set, config
        self.windows = kind(splitter, config.max_length, config.language)
        self._ranks = {word: rank for rank, word in enumerate(config.replacements)}
        self._relations = lru_cache(1 << 13)(self._relate)

    def first_piece(self, text: str, opens: bool) -> int:
        word = text.partition(" ")[0]
        attached = self.windows.spaced and (opens or not word[0].isalnum())
        return self.windows.pieces(ATTACHED + word if attached else word)[0]

    def cut(self, sentences: Sentences) -> list[Stretch]:
        """The windows of all sentences, in order."""
        written = [self.tag_set.grammar.as_written(tokens) for tokens in sentences]
        return [Stretch(one, sentences[one.sentence], written[one.sentence]) for one in self.windows(written)]

    def __call__(self, sentences: Sentences) -> list[Sites]:
        return list(map(self.sites, self.cut(sentences)))

    def sites(self, stretch: Stretch) -> Sites:
        window, tokens, written = stretch
        firsts = list(window.positions)
        if self.config.running_text:
            lasts = [first + 1 for first in firsts]
        else:
            sizes = (len(self.windows.pieces(word)) for word in written[window.start : window.end])
            lasts = [first + size - 1 for first, size in zip(firsts, sizes, strict=True)]
        if window.end == len(tokens):
            firsts.append(len(window.input_ids) - 1)
            lasts.append(firsts[-1])
        candidates = np.full((len(firsts), self.tag_set.first_word), ABSENT)
        candidates[:, KEEP] = candidates[:, FLAG] = [window.input_ids[first] for first in firsts]
        for row, index in zip(candidates, range(window.start, window.end), strict=False):
            for tag, change in self.tag_set.changes(tokens, index).items():
                text = change.word or change.text
                row[tag] = self.first_piece(text, index == 0) if text else row[KEEP]
        around = range(window.start - 1, window.start + len(firsts))
        return Sites(
            window, firsts, lasts, candidates, [tokens[i] if 0 <= i < len(tokens) else "" for i in around]
        )

    def _relate(self, token: str) -> np.ndarray:
        """For each replacement, the place in `config.relations` of the way in which it is like the token."""
        ways = {way: number for number, way in enumerate(self.config.relations)}
        row = np.full(len(self._ranks), ways[UNLIKE], np.uint8)
        for other, way in {**self.tag_set.grammar.alike(token), token: SAME}.items():
            if other in self._ranks:
                row[self._ranks[other]] = ways[way]
        return row

    def _letters(self, row: Sites) -> np.ndarray:
        """What a subword's state does not say of a site: its character, the one before, and its place."""
        known = self.config.own_weights or len(self._ranks)
        ranks = np.array([min(self._ranks.get(token, known), known) for token in row.tokens])
        sites, firsts = np.arange(len(row.firsts)), np.array(row.firsts)
        before = np.minimum(sites - firsts.searchsorted(firsts), PLACES - 1)
        after = np.minimum(firsts.searchsorted(firsts, "right") - 1 - sites, PLACES - 1)
        return np.stack(
            [PLACES**2 + 2 * ranks[1:], PLACES**2 + 2 * ranks[:-1] + 1, PLACES * before + after], 1
        )

    def collate(self, rows: Sequence[Sites]) -> Arrays:
        candidates = _stacked([row.candidates for row in rows], ABSENT)
        candidates[:, :, KEEP] = candidates[:, :, KEEP].clip(min=0)
        arrays = {
            **self.windows.collate([row.window for row in rows]),
            "positions": padded([row.firsts for row in rows], 0),
            "last_positions": padded([row.lasts for row in rows], 0),
            "candidates": candidates,
            "opens": np.array([row.window.start == 0 for row in rows]),
        }
        if self.config.relations:
            relations = [np.array([*map(self._relations, row.tokens[1:])]) for row in rows]
            arrays["relations"] = _stacked(relations, 0)
        if self.config.running_text:
            arrays["letters"] = _stacked([*map(self._letters, rows)], 0)
        return arrays


def _stacked(tables: Sequence[np.ndarray], value: int) -> np.ndarray:
    """Tables of equal width, padded to one length."""
    array = np.full((len(tables), max(map(len, tables)), tables[0].shape[1]), value, tables[0].dtype)
    for target, table in zip(array, tables, strict=True):
        target[: len(table)] = table
    return array
