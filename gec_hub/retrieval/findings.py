"""What a detector or corrector makes of a query."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import Corrector, Edit
from gec_hub.documents import Proofreader
from gec_hub.documents.stages import spans_of
from gec_hub.retrieval.groups import UNFLAGGED
from gec_hub.retrieval.tables import Array
from gec_hub.text import Token

_READING = {"syntax": "markdown", "quotations": True}
Sentences = Sequence[Sequence[str]]
_FLAGGED = 0.7
"""The chance that a flagged word is wrong, where the system does not give one."""


class Findings(NamedTuple):
    """Both in code points: the system's errors or corrections, and each word's chance of being wrong."""

    errors: Sequence[Edit] = ()
    chances: Sequence[Edit] = ()


def examine(proofreader: Proofreader, queries: Sequence[str]) -> list[Findings]:
    """A neural model has `weigh`, which gives each word's probability along with the edits."""
    system = proofreader.system
    action = "correct" if isinstance(system, Corrector) else "detect"
    if not hasattr(system, "weigh"):
        return [Findings(found.edits) for found in getattr(proofreader, action)(queries, **_READING)]
    rows: dict[tuple[str, ...], list[float]] = {}

    def errors(sentences: Sentences) -> list[list[Edit]]:
        edits, probabilities = system.weigh(sentences)
        rows.update(zip(map(tuple, sentences), probabilities, strict=True))
        return edits

    def every_word(sentences: Sentences) -> list[list[Edit]]:
        return [
            [Edit(i, i + 1, None, confidence=chance) for i, chance in enumerate(rows[tuple(words)])]
            for words in sentences
        ]

    def in_characters(action: str, predict: Callable[[Sentences], list[list[Edit]]]) -> list[list[Edit]]:
        stand_in: Any = SimpleNamespace(language=system.language, unit=system.unit, **{action: predict})
        return [found.edits for found in getattr(Proofreader(stand_in), action)(queries, **_READING)]

    return list(map(Findings, in_characters(action, errors), in_characters("detect", every_word)))


def in_words(tokens: Sequence[Token], edits: Sequence[Edit]) -> list[Edit]:
    """Character edits on the words that they touch. An insertion between two words stays empty."""
    starts, ends = np.array([token.start for token in tokens]), np.array([token.end for token in tokens])
    return [
        edit._replace(
            start=int(ends.searchsorted(edit.start, "right")), end=int(starts.searchsorted(edit.end))
        )
        for edit in edits
    ]


def flagged(tokens: Sequence[Token], findings: Findings) -> list[Edit]:
    return spans_of(len(tokens), in_words(tokens, findings.errors))


def chances(tokens: Sequence[Token], findings: Findings) -> Array:
    """For each word, the chance that it is wrong or that something is missing before it."""
    found = np.full(len(tokens), np.nan)
    for span in in_words(tokens, findings.chances) or flagged(tokens, findings):
        chance = _FLAGGED if span.confidence is None else span.confidence
        found[span.start : span.end] = np.fmax(found[span.start : span.end], chance)
    return np.nan_to_num(found, nan=UNFLAGGED).clip(0.002, 0.998)
