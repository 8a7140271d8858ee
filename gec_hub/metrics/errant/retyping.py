"""One set of error types for both sides of a comparison.

A gold file may have its corpus's own types, such as NUCLE's `ArtOrDet`, where the hypothesis has ERRANT's
or neutral ones. A table by type would then put one error's hits and false alarms in different rows.
"""

import re
from collections.abc import Iterable, Sequence

from gec_hub.formats.m2 import NOOP, Annotation, Block
from gec_hub.metrics.errant import english
from gec_hub.metrics.errant.compare import Outcome
from gec_hub.metrics.extraction import neutral_type

_UNTYPED = frozenset({NOOP, "UNK", "NA"})
_ERRANT_TYPE = re.compile(r"[MRU]:[A-Z:]+")

Retyped = dict[tuple[int, Annotation], str]
"""The new type of each edit, by the index of its sentence."""


def has_errant_types(blocks: Iterable[Block]) -> bool:
    kinds = {edit.type for block in blocks for edit in block.annotations}
    return all(map(_ERRANT_TYPE.fullmatch, kinds - _UNTYPED))


def as_neutral(source: str, edit: Annotation) -> str:
    if edit.type in _UNTYPED:
        return edit.type
    return neutral_type(source.split()[edit.start : edit.end], edit.corrections[0].split())


def _corrected(
    tokens: Sequence[str], edits: Iterable[Annotation]
) -> tuple[str, dict[Annotation, english.Span]]:
    """An annotator's sentence, and where each edit lies on both sides. Impossible ones are left out."""
    target: list[str] = []
    spans, position = {}, 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if edit.type not in _UNTYPED and position <= edit.start <= edit.end <= len(tokens):
            target += tokens[position : edit.start]
            words, position = edit.corrections[0].split(), edit.end
            spans[edit] = (edit.start, edit.end, len(target), len(target) + len(words))
            target += words
    return " ".join([*target, *tokens[position:]]), spans


def as_errant(blocks: Sequence[Block], outcomes: Sequence[Outcome]) -> Retyped:
    """ERRANT's types for the edits of each sentence's chosen annotator."""
    retyped: Retyped = {}
    places, jobs = [], []
    chosen = [(index, edit.annotator) for index, own in enumerate(outcomes) for edit in (own.tp + own.fn)[:1]]
    for index, annotator in chosen:
        tokens, edits = blocks[index].sources[0].split(), blocks[index].by_annotator()[annotator]
        retyped |= {(index, edit): "UNK" for edit in edits}
        target, spans = _corrected(tokens, edits)
        places += [(index, edit) for edit in spans]
        jobs.append((" ".join(tokens), target, tuple(spans.values())))
    kinds = (kind for own in english.classify(jobs) for kind in own)
    return retyped | dict(zip(places, kinds, strict=True))
