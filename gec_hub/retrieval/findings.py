"""What a detector or corrector makes of a query."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import Corrector, Edit
from gec_hub.documents import Proofreader
from gec_hub.documents.stages import spans_of
from gec_hub.retrieval.tables import Array
from gec_hub.text import Token

_UNFLAGGED, _FLAGGED = 0.08, 0.7
"""The chance that a word is wrong, where the system does not give one."""


class Findings(NamedTuple):
    """Both in code points: the system's errors or corrections, and each word's chance of being wrong."""

    errors: Sequence[Edit] = ()
    chances: Sequence[Edit] = ()


class _EveryWord:
    """Flags every word with the probability that a detector gives it."""

    def __init__(self, system: Any):
        self.system, self.language, self.unit = system, system.language, system.unit

    def detect(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        rows = self.system.probabilities(sentences)
        return [[Edit(i, i + 1, None, confidence=chance) for i, chance in enumerate(row)] for row in rows]


def examine(proofreader: Proofreader, queries: Sequence[str], tokenized: bool = False) -> list[Findings]:
    run = proofreader.correct if isinstance(proofreader.system, Corrector) else proofreader.detect
    errors = [found.edits for found in run(queries, tokenized=tokenized)]
    if not hasattr(proofreader.system, "probabilities"):
        return [Findings(edits) for edits in errors]
    chances = Proofreader(_EveryWord(proofreader.system)).detect(queries, tokenized=tokenized)
    return [Findings(edits, found.edits) for edits, found in zip(errors, chances, strict=True)]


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
    return np.nan_to_num(found, nan=_UNFLAGGED).clip(0.002, 0.998)
