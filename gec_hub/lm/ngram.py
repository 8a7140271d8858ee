"""A back-off n-gram model: estimated from text or read from an ARPA file, then memory-mapped."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from gec_hub.formats.folders import Manifest, new_folder
from gec_hub.formats.inputs import reading
from gec_hub.formats.lines import StrPath
from gec_hub.lm.arcs import VALUE
from gec_hub.lm.arpa_reader import read_arpa
from gec_hub.lm.arpa_writer import write_arpa
from gec_hub.lm.automaton import Automaton, score_lines
from gec_hub.lm.counts import count_corpus
from gec_hub.lm.encoder import Encoder
from gec_hub.lm.kneser_ney import smooth
from gec_hub.lm.protocol import Scores, frequency_log10
from gec_hub.lm.table import NgramTable
from gec_hub.lm.vocabulary import BEGIN, END, UNKNOWN

_ENOUGH_LINES = 20
"""Enough mostly unknown lines to tell text that is not split into words from a stray foreign line."""


class NgramModel(NgramTable):
    """`NgramModel(folder)` opens a model that `build` or `from_arpa` wrote.

    A line is scored after `<s>`, and its `</s>` is scored too. Compiled code passes `automaton` and
    the ids from `encoder.ids(words)` to `step`.

    Args:
        folder: the model's folder.
    """

    MANIFEST = Manifest("gec-ngram-lm", "gec-hub lm build")

    def _open(self) -> None:
        super()._open()
        states = self._map("states.npy", self._bases[-1], 2)
        begin = 1 + BEGIN if self.order > 1 else 0
        self.automaton = Automaton(self._arcs, self._bounds, states, self._bases, begin)

    @classmethod
    def build(
        cls, lines: Iterable[str], folder: StrPath, order: int = 5, encoder: Encoder | None = None
    ) -> "NgramModel":
        """Estimate a modified Kneser-Ney model from a stream of sentences."""
        encoder = encoder or Encoder()
        with new_folder(folder) as partial:
            levels = count_corpus(lines, encoder, order)
            counts = levels[0].values.copy()
            counts[BEGIN] = 0
            np.save(partial / "unigrams.npy", frequency_log10(counts))
            cls._write(partial, encoder, [len(level.words) for level in levels], smooth(levels))
        return cls(folder)

    @classmethod
    def from_arpa(cls, path: StrPath, folder: StrPath, encoder: Encoder | None = None) -> "NgramModel":
        encoder = encoder or Encoder()
        with new_folder(folder) as partial:
            orders = read_arpa(path, encoder.symbols)
            cls._write(partial, encoder, [len(level.words) for level, _ in orders], orders)
        return cls(folder)

    def to_arpa(self, path: StrPath) -> None:
        with reading(self.folder.iterdir()):
            write_arpa(path, self, self.automaton.states)

    def score(self, lines: Sequence[str]) -> Scores:
        ids = self.encoder.encode(lines)
        if len(lines) >= _ENOUGH_LINES and 2 * np.count_nonzero(ids == UNKNOWN) > len(ids) - len(lines):
            self.encoder.check_segmented(lines[:200])
        offsets = np.concatenate([[0], np.flatnonzero(ids == END) + 1])
        return Scores(ids, score_lines(self.automaton, ids, offsets), offsets)

    def tokens(self, line: str) -> list[str]:
        return self.encoder.tokens(line)

    @cached_property
    def unigram_log10(self) -> np.ndarray:
        """Frequencies in the training text. An ARPA file has none, so its unigrams stand in for them."""
        if (self.folder / "unigrams.npy").exists():
            return np.load(self.folder / "unigrams.npy")
        return self._arcs[: self.sizes[0], VALUE].copy().view(np.float32)
