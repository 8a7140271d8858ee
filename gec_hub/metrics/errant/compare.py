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

Keyed = dict[Any, list[Annotation]]
"""One annotator's edits, filed under what must match."""


class Outcome(NamedTuple):
    """The gold's edits that were made, the hypothesis's that were wrong, and the gold's that were missed."""

    tp: list[Annotation]
    fp: list[Annotation]
    fn: list[Annotation]
    matched: list[Annotation]
    """The hypothesis's edits that were right."""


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
            correction = "" if correction == NONE and not edit.literal else correction.replace(" ", "")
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
                keyed.setdefault(key, []).append(edit)
        return annotators or self.read(Block((), (Annotation(-1, -1, NOOP, NONE),)))

    def pairs(
        self, hypotheses: dict[int, Keyed], references: dict[int, Keyed]
    ) -> Iterator[tuple[int, Outcome]]:
        """The reference annotator and the outcome of every pairing."""
        if self.unspaced and len(references) == 1:
            ((annotator, only),) = references.items()
            if [edits[0].type for edits in only.values()] == ["NA"]:
                yield annotator, Outcome([], [], [], [])
                return
        for hypothesis in hypotheses.values():
            for annotator, reference in references.items():
                yield annotator, _outcome(hypothesis, reference)


def _outcome(hypothesis: Keyed, reference: Keyed) -> Outcome:
    outcome = Outcome([], [], [], [])
    for key, edits in hypothesis.items():
        if edits[0].type == NOOP:
            continue
        if key in reference:
            outcome.tp.extend(reference[key])
            outcome.matched.extend(edits)
        else:
            outcome.fp.extend(edits)
    for key, edits in reference.items():
        if edits[0].type != NOOP and key not in hypothesis:
            outcome.fn.extend(edits)
    return outcome
