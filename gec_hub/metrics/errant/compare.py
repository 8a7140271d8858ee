"""Comparing two M2 blocks as `errant_compare` and ChERRANT do."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gec_hub.core import LimitError
from gec_hub.formats.m2 import NONE, NOOP, Annotation, Block
from gec_hub.metrics.base import MAX_TOKENS

MODES = {
    "cs": "Span-Based Correction",
    "cse": "Span-Based Correction + Classification",
    "ds": "Span-Based Detection",
    "dt": "Token-Based Detection",
}

Keyed = dict[Any, list[str]]
"""One annotator's edits: the types filed under each key."""


class Outcome(NamedTuple):
    """The types of the edits that were right, wrong and missed."""

    tp: list[str]
    fp: list[str]
    fn: list[str]


class Comparer(NamedTuple):
    mode: str = "cs"
    size: str | None = None
    """`single` keeps the edits with at most one token on each side, and `multi` the others."""
    exclude: frozenset[str] = frozenset()
    unspaced: bool = False
    """ChERRANT's reading: spaces in a correction mean nothing, and unannotatable sentences are skipped."""

    def _keys(self, edit: Annotation) -> Iterable[Any]:
        start, end, kind, correction = edit[:4]
        if self.unspaced:
            correction = "" if correction == NONE else correction.replace(" ", "")
        if kind in self.exclude or (kind == "UNK" and self.mode in ("cs", "cse")):
            return ()
        if self.size and (end - start > 1 or len(correction.split()) > 1) != (self.size == "multi"):
            return ()
        if self.mode == "dt":
            if start == -1 or start == end:
                return (start,)
            if end - start > MAX_TOKENS:
                raise LimitError(
                    f"the span {start} {end} is longer than {MAX_TOKENS:,} tokens; fix its offsets"
                )
            return range(start, end)
        return ((start, end, self.mode == "cse" and kind, self.mode != "ds" and correction),)

    def read(self, block: Block) -> dict[int, Keyed]:
        """Each annotator's edits. One whose edits are all filtered out remains a candidate."""
        annotators: dict[int, Keyed] = {}
        for edit in block.annotations:
            keyed = annotators.setdefault(edit.annotator, {})
            for key in self._keys(edit):
                keyed.setdefault(key, []).append(edit.type)
        return annotators or self.read(Block((), (Annotation(-1, -1, NOOP, NONE),)))

    def pairs(
        self, hypotheses: dict[int, Keyed], references: dict[int, Keyed]
    ) -> Iterator[tuple[int, Outcome]]:
        """The reference annotator and the outcome of every pairing."""
        if self.unspaced and len(references) == 1:
            ((annotator, only),) = references.items()
            if [types[0] for types in only.values()] == ["NA"]:
                yield annotator, Outcome([], [], [])
                return
        for hypothesis in hypotheses.values():
            for annotator, reference in references.items():
                yield annotator, _outcome(hypothesis, reference)


def _outcome(hypothesis: Keyed, reference: Keyed) -> Outcome:
    outcome = Outcome([], [], [])
    for key, types in hypothesis.items():
        if types[0] == NOOP:
            continue
        if key in reference:
            outcome.tp.extend(reference[key])
        else:
            outcome.fp.extend(types)
    for key, types in reference.items():
        if types[0] != NOOP and key not in hypothesis:
            outcome.fn.extend(types)
    return outcome
