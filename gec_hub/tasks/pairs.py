"""Examples and edits in a system's own tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from gec_hub.core import Edit, Example, Reference, Unit, apply_to_tokens
from gec_hub.text import Token, diff, get_language
from gec_hub.text.tokens import split_on_spaces


def tokens(text: str, example: Example, unit: Unit) -> list[Token]:
    """The tokens of the example's source or of one of its references. A corpus's own words are kept."""
    if example.unit == unit == "word":
        return split_on_spaces(text)
    return get_language(example.language).tokenize(text, unit)


def is_wrong(example: Example, reference: Reference) -> bool:
    if reference.edits is not None:
        return bool(reference.edits)
    return example.corrected(reference).split() != example.source.split()


def correction(example: Example) -> str | None:
    """The text of the first reference, unless that is blank or leaves a flagged error in."""
    reference = example.references[0]
    if any(edit.replacement is None for edit in reference.edits or ()):
        return None
    text = example.corrected(reference)
    return text if text.strip() else None


def as_correct(example: Example, text: str) -> Example:
    """An example's correction, as a sentence that is annotated as correct."""
    return example._replace(id=f"{example.id}+", source=text, references=(Reference(text, ()),))


def in_characters(edits: Iterable[Edit], source: Sequence[Token]) -> list[Edit]:
    """Edits on tokens as edits on code points."""
    starts = [*(token.start for token in source), source[-1].end if source else 0]
    moved = []
    for edit in edits:
        if 0 <= edit.start <= edit.end <= len(source):
            end = source[edit.end - 1].end if edit.end > edit.start else starts[edit.start]
            moved.append(edit._replace(start=starts[edit.start], end=end))
    return moved


def on_tokens(edits: Iterable[Edit], source: Sequence[Token]) -> list[Edit]:
    """Edits on code points as flags on the tokens that they touch."""
    starts, ends = [token.start for token in source], [token.end for token in source]
    spans = ((bisect_right(ends, edit.start), bisect_left(starts, edit.end)) for edit in edits)
    return [Edit(start, max(start, end), None) for start, end in spans]


def aligned(
    example: Example, reference: Reference, unit: Unit
) -> tuple[list[str], list[str], Sequence[Edit]]:
    """The source's tokens, the reference's, and the edits between them.

    Gold edits are kept where they are on these tokens. Otherwise the two sides are aligned.
    """
    if reference.edits is not None and example.unit == unit == "word":
        words = example.source.split()
        return words, apply_to_tokens(words, reference.edits), reference.edits
    source = tokens(example.source, example, unit)
    words = [token.text for token in source]
    target = [token.text for token in tokens(example.corrected(reference), example, unit)]
    flags = [edit for edit in reference.edits or () if edit.replacement is None]
    if example.unit == "word":
        flags = in_characters(flags, split_on_spaces(example.source))
    return words, target, sorted([*diff(words, target), *on_tokens(flags, source)], key=lambda e: e[:2])
