"""Gold edits made safe to apply, for training. Tasks score against the files as distributed instead."""

from collections.abc import Iterable

from gec_hub.core import Edit, Example, LimitError, Reference, apply_edits, apply_to_tokens
from gec_hub.corpora.corpus import Report

MAX_ANNOTATORS = 500
DECISION = (
    "Edits are repaired for training, and each repair is counted: impossible spans and duplicates are "
    "dropped, and of two overlapping corrections the later one only flags its span. An edit that marks an "
    "error without correcting it has a null replacement and never deletes text. Tasks score against the "
    "files as distributed."
)


def _inserts_quote(edit: Edit) -> bool:
    return edit.start == edit.end and edit.replacement == '"'


def _in_order(edits: Iterable[Edit], length: int) -> bool:
    position, previous = 0, None
    for edit in edits:
        if not position <= edit.start <= edit.end <= length or edit == previous:
            return False
        position, previous = edit.end, edit
    return True


def repair_edits(edits: tuple[Edit, ...], length: int, report: Report) -> tuple[Edit, ...]:
    """Sorted edits within a source of `length`, no two of whose corrections overlap."""
    if _in_order(edits, length):
        return edits
    possible = [edit for edit in edits if 0 <= edit.start <= edit.end <= length]
    # Two equal marks inserted at one point are real: one closes a quotation and one opens the next.
    distinct = {
        (edit, index if _inserts_quote(edit) else 0): edit for index, edit in enumerate(possible)
    }.values()
    report["edits dropped: impossible span"] += len(edits) - len(possible)
    report["edits dropped: duplicate"] += len(possible) - len(distinct)
    repaired, position = [], 0
    # At one point, insertions come first and the widest span wins.
    for edit in sorted(distinct, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.replacement is not None and edit.start < position:
            report["edits kept as flags: overlap another"] += 1
            edit = Edit(edit.start, edit.end, None, edit.type)
        if edit.replacement is not None:
            position = edit.end
        repaired.append(edit)
    return tuple(sorted(repaired, key=lambda edit: (edit.start, edit.end)))


def repair(example: Example, report: Report) -> Example:
    """The example with each annotator's edits repaired, and the text that they give."""
    id, source, annotated, language, unit, metadata = example
    if len(annotated) > MAX_ANNOTATORS:
        raise LimitError(
            f"row {id} has {len(annotated):,} annotators, and {MAX_ANNOTATORS} are the most; check it"
        )
    references = []
    for _, edits, annotator in annotated:
        if not edits:
            references.append(Reference(source, (), annotator))
        elif unit == "word":
            tokens = source.split()
            edits = repair_edits(edits, len(tokens), report)
            references.append(Reference(" ".join(apply_to_tokens(tokens, edits)), edits, annotator))
        else:
            edits = repair_edits(edits, len(source), report)
            references.append(Reference(apply_edits(source, edits), edits, annotator))
    return Example(id, source, tuple(references), language, unit, metadata)
