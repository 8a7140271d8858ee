"""A decoder between its preprocessing stages, as a Corrector of words."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gec_hub.core import Edit, Unit, apply_to_tokens
from gec_hub.smt.decoder import Decoder
from gec_hub.smt.preprocessing import Preprocessor, join
from gec_hub.text import diff, get_language


class PhraseCorrector:
    unit: Unit = "word"

    def __init__(self, language: str, stages: Preprocessor, decoder: Decoder, weights: Mapping[str, float]):
        self.language, self.stages, self.decoder, self.weights = language, stages, decoder, weights

    def _words(self, source: Sequence[str], cased: list[str], pieces: list[str]) -> list[str]:
        """Pieces can join into what is no word, and an edit that writes one is undone."""
        words, known = join(pieces), self.stages.known
        if unseen := set(words).difference(known, cased):
            edits = [
                edit for edit in diff(cased, words) if unseen.isdisjoint((edit.replacement or "").split())
            ]
            words = apply_to_tokens(cased, edits)
        return self.stages.truecaser.restore(source, words)

    def nbest(
        self, sentences: Sequence[Sequence[str]], size: int
    ) -> Iterator[list[tuple[list[str], np.ndarray]]]:
        """Each sentence's best corrections, best first, with the values of `decoder.features`."""
        lists = self.decoder.nbest(list(map(self.stages.encode, sentences)), self.weights, size)
        for source, found in zip(sentences, lists, strict=True):
            cased = self.stages.truecaser.apply(source)
            yield [(self._words(source, cased, pieces), features) for pieces, features in found]

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        best = (found[0][0] for found in self.nbest(sentences, 1))
        pairs = zip(map(list, sentences), best, strict=True)
        if get_language(self.language).spaced:
            return [diff(source, words) for source, words in pairs]
        # Text that is only segmented anew has not changed.
        return [
            [
                e
                for e in diff(source, words)
                if (e.replacement or "").replace(" ", "") != "".join(source[e.start : e.end])
            ]
            for source, words in pairs
        ]
