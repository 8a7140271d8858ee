"""Sentences as the network's arrays.

The model works on sites: one for each token, with the gap before it, and one for the gap at the end.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gec_hub.models.network import Arrays, padded
from gec_hub.models.predictor import Sentences
from gec_hub.models.tagger.tags import FLAG, KEEP, TagSet
from gec_hub.models.windows import MAX_WORD_PIECES, Window, WordWindows

# Starts a token that has no space before it. It is white space, so no token holds it.
ATTACHED = "\n"
ABSENT = -1
_LONGEST_ATTACHED = 100


class WrittenWindows(WordWindows):
    def _pieces(self, word: str) -> list[int]:
        spaced = super()._pieces(word.removeprefix(ATTACHED))
        if not word.startswith(ATTACHED):
            return spaced
        text = word[1:_LONGEST_ATTACHED].encode(errors="replace").decode()
        pieces = self.splitter.encode(text)
        return pieces[: min(MAX_WORD_PIECES, self.room // 2)] or spaced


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


class Reader:
    def __init__(self, tag_set: TagSet, windows: WrittenWindows):
        self.tag_set, self.windows = tag_set, windows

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
        sizes = (len(self.windows.pieces(word)) for word in written[window.start : window.end])
        lasts = [first + size - 1 for first, size in zip(firsts, sizes, strict=True)]
        if window.end == len(tokens):
            firsts.append(len(window.input_ids) - 1)
            lasts.append(firsts[-1])
        candidates = np.full((len(firsts), self.tag_set.first_word), ABSENT)
        candidates[:, KEEP] = candidates[:, FLAG] = [window.input_ids[first] for first in firsts]
        for row, index in zip(candidates, range(window.start, window.end), strict=False):
            for tag, change in self.tag_set.changes(tokens, index).items():
                row[tag] = self.first_piece(change.text, index == 0) if change.text else row[KEEP]
        return Sites(window, firsts, lasts, candidates)

    def collate(self, rows: Sequence[Sites]) -> Arrays:
        positions = padded([row.firsts for row in rows], 0)
        candidates = np.full((*positions.shape, self.tag_set.first_word), ABSENT)
        candidates[:, :, KEEP] = 0
        for target, row in zip(candidates, rows, strict=True):
            target[: len(row.candidates)] = row.candidates
        return {
            **self.windows.collate([row.window for row in rows]),
            "positions": positions,
            "last_positions": padded([row.lasts for row in rows], 0),
            "candidates": candidates,
            "opens": np.array([row.window.start == 0 for row in rows]),
        }
