"""The M2 format, read without loss.

Scorers disagree about what a correction field means, and count duplicates and impossible spans, so
a `Block` keeps every `A` line as written. `to_example` is the reading that everything else uses.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from sys import intern
from typing import NamedTuple

from gec_hub.core import Edit, Example, InputError, Reference
from gec_hub.formats.lines import StrPath, iter_lines

NONE = "-NONE-"
NOOP = "noop"
_FLAG_ONLY = frozenset({"UNK", "NA"})


class Annotation(NamedTuple):
    """One `A` line."""

    start: int
    end: int
    type: str
    correction: str
    annotator: int = 0
    line: int = 0
    required: str = "REQUIRED"
    comment: str = NONE
    literal: bool = False
    """Whether the correction is text that holds `||` or is `-NONE-`, which a file cannot say."""

    @property
    def corrections(self) -> list[str]:
        """The alternatives in the correction field, with `-NONE-` as the empty string."""
        if self.literal:
            return [self.correction]
        if "||" not in self.correction:
            return ["" if self.correction == NONE else self.correction.strip()]
        return ["" if text == NONE else text.strip() for text in self.correction.split("||")]


class Block(NamedTuple):
    """The `S` line, or rarely several, and the `A` lines between two blank lines."""

    sources: tuple[str, ...]
    annotations: tuple[Annotation, ...] = ()
    line: int = 0
    targets: tuple[str, ...] = ()
    """ChERRANT's `T0-A0 …` lines, which spell out each annotator's sentence."""

    def by_annotator(self) -> dict[int, list[Annotation]]:
        """Annotators in order of first appearance, each with their lines in file order."""
        grouped: dict[int, list[Annotation]] = {}
        for annotation in self.annotations:
            grouped.setdefault(annotation.annotator, []).append(annotation)
        return grouped


def repeated_edits(block: Block) -> list[int]:
    """The line of each edit whose annotator already has that span with one of the same corrections."""
    lines = block.annotations
    if len(lines) < 2 or len({(line.annotator, line.start, line.end) for line in lines}) == len(lines):
        return []
    seen: set[tuple[int, int, int, str]] = set()
    repeats = []
    for line in lines:
        keys = {(line.annotator, line.start, line.end, text) for text in line.corrections}
        if line.type != NOOP and not seen.isdisjoint(keys):
            repeats.append(line.line)
        seen |= keys
    return repeats


def _annotation(text: str, name: StrPath | None, line: int) -> Annotation:
    try:
        # Cutting from both ends lets a correction hold bars of its own.
        span, kind, rest = text[2:].split("|||", 2)
        correction, required, comment, annotator = rest.rsplit("|||", 3)
        start, end = span.split()
        kind, required, comment = intern(kind), intern(required), intern(comment)  # A few values, repeated.
        return Annotation(int(start), int(end), kind, correction, int(annotator), line, required, comment)
    except ValueError:
        shape = "A START END|||TYPE|||CORRECTION|||REQUIRED|||-NONE-|||ANNOTATOR"
        raise InputError(f"malformed edit; write it as `{shape}`, with whole numbers", name, line) from None


def parse_m2(lines: Iterable[str], name: StrPath | None = None) -> Iterator[Block]:
    sources: list[str] = []
    annotations: list[Annotation] = []
    targets: list[str] = []
    first = 0
    for number, text in enumerate(lines, 1):
        tag = text[:2]
        if tag == "A " and sources:
            annotations.append(_annotation(text, name, number))
        elif tag in ("S ", "S"):
            first = first if sources else number
            sources.append(text[2:].strip())
        elif not text.strip():
            if sources:
                yield Block(tuple(sources), tuple(annotations), first, tuple(targets))
                sources, annotations, targets = [], [], []
        elif not sources:
            raise InputError("an M2 block must start with `S ` and the source; is this M2?", name, number)
        elif tag[0] == "T" and tag[1:].isdigit():
            targets.append(text)
        elif tag != "I ":
            raise InputError("expected an `A ` line or a blank line; join or remove this one", name, number)
    if sources:
        yield Block(tuple(sources), tuple(annotations), first, tuple(targets))


def read_m2(path: StrPath) -> Iterator[Block]:
    return parse_m2(iter_lines(path), path)


def format_block(block: Block) -> str:
    """The block's lines and the blank line after them."""
    lines = [*(f"S {source}" for source in block.sources), *block.targets]
    lines += [
        f"A {a.start} {a.end}|||{a.type}|||{a.correction}|||{a.required}|||{a.comment}|||{a.annotator}"
        for a in block.annotations
    ]
    return "\n".join(lines) + "\n\n"


def to_annotations(tokens: Sequence[str], edits: Iterable[Edit], annotator: int = 0) -> list[Annotation]:
    """One annotator's token edits as `A` lines. No edits give a noop."""
    annotations = []
    for edit in edits:
        if edit.replacement is None:
            kind = edit.type or "UNK"
            correction = "" if kind == "Um" else " ".join(tokens[edit.start : edit.end])
        elif edit.alternatives:
            choices = (edit.replacement, *edit.alternatives)
            kind, correction = edit.type or "OTHER", "||".join(choice or NONE for choice in choices)
        else:
            kind, correction = edit.type or "OTHER", edit.replacement
        literal = not edit.alternatives and ("||" in correction or correction == NONE)
        annotations.append(Annotation(edit.start, edit.end, kind, correction, annotator, literal=literal))
    return annotations or [Annotation(-1, -1, NOOP, NONE, annotator)]


def to_block(
    tokens: Sequence[str], edit_lists: Iterable[Iterable[Edit]], annotators: Iterable[int] = ()
) -> Block:
    """A block from tokens and each annotator's edits on them. Annotators are numbered from 0 by default."""
    numbered = zip(annotators or count(), edit_lists, strict=False)
    lines = [line for annotator, edits in numbered for line in to_annotations(tokens, edits, annotator)]
    return Block((" ".join(tokens),), tuple(lines))


def to_edit(annotation: Annotation) -> Edit:
    """`UNK`, `NA` and uncorrected `Um` (unclear meaning) edits flag their span; they never delete it."""
    start, end, kind = annotation[:3]
    replacement, *alternatives = annotation.corrections
    if kind in _FLAG_ONLY or (kind == "Um" and not replacement):
        return Edit(start, end, None, kind)
    return Edit(start, end, replacement, kind, tuple(alternatives))


def to_example(block: Block, id: str, language: str = "en") -> Example:
    """The block's edits in file order, unrepaired. A block with no `A` line is annotated as correct."""
    references = tuple(
        Reference(None, tuple(to_edit(line) for line in lines if line.type != NOOP), annotator)
        for annotator, lines in block.by_annotator().items()
    )
    return Example(id, " ".join(block.sources), references or (Reference(None, ()),), language)
