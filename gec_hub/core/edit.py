"""An edit, and what follows from a list of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gec_hub.core.errors import InputError


class Edit(NamedTuple):
    """Replace a half-open span, in tokens or in code points.

    Args:
        start: Where the span starts.
        end: Where it ends. An empty span is an insertion.
        replacement: The new text. An empty one deletes the span. `None` flags it without correcting it, as
            detectors and `UNK` edits do.
        type: The kind of error, such as `R:VERB:SVA`.
        alternatives: Other replacements that are just as right.
        confidence: The system's probability for the edit, if it gives one.
    """

    start: int
    end: int
    replacement: str | None
    type: str | None = None
    alternatives: tuple[str, ...] = ()
    confidence: float | None = None


def _corrections(edits: Iterable[Edit], length: int, lenient: bool = False) -> Iterator[tuple[int, int, str]]:
    """The edits that change text, left to right. Insertions at one point keep their order."""
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.replacement is None:
            continue
        if not position <= edit.start <= edit.end <= length:
            if lenient:
                continue
            raise InputError(
                f"the edit at [{edit.start}, {edit.end}) overlaps another or lies outside a source "
                f"of length {length}"
            )
        position = edit.end
        yield edit.start, edit.end, edit.replacement


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Apply edits whose offsets are code points. Everything outside them is kept.

    Args:
        source: The text that the edits index.
        edits: In any order. They must not overlap, and those with no replacement are passed over.
    """
    pieces, position = [], 0
    for start, end, replacement in _corrections(edits, len(source)):
        pieces += [source[position:start], replacement]
        position = end
    return "".join(pieces) + source[position:]


def apply_to_tokens(source: Sequence[str], edits: Iterable[Edit], *, lenient: bool = False) -> list[str]:
    """Apply edits whose offsets are tokens. A replacement's tokens are separated by spaces.

    With `lenient`, an edit that overlaps an earlier one or lies outside the source is passed over.
    """
    tokens: list[str] = []
    position = 0
    for start, end, replacement in _corrections(edits, len(source), lenient):
        tokens += source[position:start]
        tokens += replacement.split()
        position = end
    return [*tokens, *source[position:]]


def token_labels(length: int, edits: Iterable[Edit]) -> list[bool]:
    """Which of `length` tokens are wrong. An omission marks the next token, or the last at the end."""
    labels = [False] * length
    for edit in edits:
        if 0 <= edit.start <= length and length:
            start = min(edit.start, length - 1)
            end = min(max(edit.end, start + 1), length)
            labels[start:end] = [True] * (end - start)
    return labels
