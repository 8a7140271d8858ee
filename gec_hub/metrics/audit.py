"""What is wrong with an M2 gold file, and the best score that its own references get."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gec_hub.core import Score
from gec_hub.formats.m2 import NOOP, Annotation, Block
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.scorer import Scorer

FAULTS = {
    "out of range": "the span is outside the sentence: M² drops it, and ERRANT misses it. Fix the offsets",
    "reversed": "the span starts after its end, so it is always missed. Swap the offsets",
    "duplicate": "this annotator has the same edit already, and one match earns both. Delete one",
    "overlap": "it overlaps another edit of this annotator, so no output can match both. Merge them",
    "unsorted": "it comes before the edit above it, and M² loses matches listed out of order. Sort the edits",
    "doubled space": "the correction has stray white space inside, so it never matches. Use single spaces",
    "noop with edits": "this annotator has both edits and a noop. Delete the noop",
    "several sources": "the block has several `S` lines, which share its edits wrongly. Add a blank line",
}
CAUTIONS = {
    "no change": "the correction equals the original, which M² counts as a miss",
    "absent annotator": "an annotator with no line is no candidate; write a noop if they saw no error",
    "no annotator": "the block has no `A` line, so it counts as correct; write a noop if that is meant",
    "empty source": "the sentence is empty",
}


class Finding(NamedTuple):
    line: int
    kind: str

    @property
    def is_fault(self) -> bool:
        return self.kind in FAULTS

    @property
    def message(self) -> str:
        return (FAULTS | CAUTIONS)[self.kind]


def _edit_findings(lines: Sequence[Annotation], tokens: Sequence[str]) -> Iterator[Finding]:
    edits = [line for line in lines if line.type != NOOP and line[:3] != (-1, -1, "NA")]
    if edits:
        yield from (Finding(line.line, "noop with edits") for line in lines if line.type == NOOP)
    valid: dict[tuple[int, int, str], Annotation] = {}
    previous = (0, 0)
    for edit in edits:
        start, end, kind, correction = edit[:4]
        if not (0 <= start <= len(tokens) and 0 <= end <= len(tokens)):
            yield Finding(edit.line, "out of range")
        elif start > end:
            yield Finding(edit.line, "reversed")
        elif valid.setdefault((start, end, correction), edit) is not edit:
            yield Finding(edit.line, "duplicate")
        else:
            if (start, end) < previous:
                yield Finding(edit.line, "unsorted")
            if any(" ".join(text.split()) != text for text in edit.corrections):
                yield Finding(edit.line, "doubled space")
            if kind != "UNK" and edit.corrections == [" ".join(tokens[start:end])]:
                yield Finding(edit.line, "no change")
            previous = (start, end)
    reach = 0
    for edit in sorted(valid.values()):
        if edit.start < reach:
            yield Finding(edit.line, "overlap")
        reach = max(reach, edit.end)


def audit(blocks: Sequence[Block]) -> list[Finding]:
    everyone = {line.annotator for block in blocks for line in block.annotations}
    findings = []
    for block in blocks:
        tokens, annotators = " ".join(block.sources).split(), block.by_annotator()
        holds = {
            "several sources": len(block.sources) > 1,
            "empty source": not tokens,
            "no annotator": not annotators,
            "absent annotator": 0 < len(annotators) < len(everyone),
        }
        findings += [Finding(block.line, kind) for kind, found in holds.items() if found]
        for lines in annotators.values():
            findings += _edit_findings(lines, tokens)
    return sorted(findings)


def ceiling(gold: Gold, metric: str) -> Score:
    """The score of the first annotator's own corrections."""
    return (
        Scorer(gold, metric, as_is=True).score([texts[0] for texts in gold.references], "the references").main
    )
