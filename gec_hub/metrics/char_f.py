"""Character edit F (Kanemoto and Aso): minimal character edits, matched by position and content.

A pair of strings often has several minimal edit scripts: either を of をを may be the one deleted.
The hypothesis's and the reference's scripts are chosen together, to share as many edits as they can.
So a fix that both make stands at one position in both, whatever else either of them changed.
"""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from gec_hub.core import LimitError
from gec_hub.metrics.base import refuse_long
from gec_hub.metrics.counts import Beta, CountMetric, Counts
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked

_MAX_STATES = 200_000_000


def _lengths(lines: Sequence[str]) -> Any:
    return np.fromiter(map(len, lines), np.int64)


def _distances(first: Sequence[str], second: Sequence[str]) -> Any:
    from rapidfuzz.distance import Levenshtein

    return np.fromiter(map(Levenshtein.distance, first, second), np.int64)


def _shared(texts: Sequence[str]) -> Any:
    """The shared edits of each triple of source, hypothesis and reference."""
    from gec_hub.metrics.shared_edits import count_shared

    lengths = _lengths(texts)
    size, shared = int(lengths.max()) + 1, np.zeros(len(texts) // 3, np.int64)
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    space = (
        np.empty((2, size**2), np.uint8),
        np.empty((2, 3, size), np.int64),
        np.empty((2, size**2), np.int16),
    )
    count_shared(codes, np.concatenate(([0], lengths.cumsum())), *space, _MAX_STATES, shared)
    return shared


class CharF(CountMetric):
    name = "char_f"
    title = "Character edit"

    def __init__(self, gold: Gold, *, beta: Beta = 1.0):
        super().__init__(gold, beta)
        self.options |= gold.describe_text()
        # In segmented Chinese and Japanese the spaces are the segmenter's, not the writer's.
        self._keeps_spaces = gold.spaced or gold.tokenizer is not None
        choices = np.fromiter(map(len, gold.references), np.int64)
        self._first = np.concatenate(([0], choices.cumsum()))
        self._sentence = np.repeat(np.arange(len(choices)), choices)
        self._sources = self._normalise([gold.sources[index] for index in self._sentence.tolist()])
        self._references = self._normalise([text for texts in gold.references for text in texts])
        longest = np.maximum(_lengths(self._sources), _lengths(self._references))
        refuse_long(longest, self._sentence, "characters")
        self._wanted = _distances(self._sources, self._references)

    def _normalise(self, lines: Sequence[str]) -> list[str]:
        lines = [unicodedata.normalize("NFKC", line).strip() for line in lines]
        return lines if self._keeps_spaces else ["".join(line.split()) for line in lines]

    def statistics(self, checked: Checked) -> Counts:
        sources, references = self._sources, self._references
        hypotheses = self._normalise([checked.hypotheses[index] for index in self._sentence.tolist()])
        refuse_long(_lengths(hypotheses), self._sentence, "characters")
        made = _distances(sources, hypotheses)
        exact = np.fromiter(map(str.__eq__, hypotheses, references), np.bool_)
        shared = made * exact
        partial = np.flatnonzero(~exact & (made > 0) & (self._wanted > 0)).tolist()
        if partial:
            shared[partial] = _shared(
                [t for i in partial for t in (sources[i], hypotheses[i], references[i])]
            )
        if shared.min() < 0:
            message = "this line and its reference have too many minimal edit scripts; repair text that loops"
            raise LimitError(message, line=int(self._sentence[shared.argmin()]) + 1)
        annotators = (np.arange(len(made)) - self._first[self._sentence]).tolist()
        return Counts(
            np.stack([shared, made - shared, self._wanted - shared], axis=1), self._first, annotators
        )

    def breakdown(self, counts: Counts, chosen: Any) -> dict[str, dict[str, float]]:
        """By the gold's categories, or else by what the reference does to the sentence."""
        if self.gold.categories:
            return super().breakdown(counts, chosen)
        edits, growth = self._wanted[chosen], (_lengths(self._references) - _lengths(self._sources))[chosen]
        kinds = {
            "correct": edits == 0,
            "missing": growth == edits,
            "extra": growth == -edits,
            "replaced": growth == 0,
        }
        return self.by_category(
            counts.table[chosen], np.select([*kinds.values()], [*kinds], "mixed").tolist()
        )
