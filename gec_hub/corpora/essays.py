"""Essays as sentences, and raw sentences as tokens, with their edits' offsets kept right."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from gec_hub.core import Edit, Example, Reference, apply_edits
from gec_hub.corpora.corpus import Reader, Report
from gec_hub.text import diff, get_language

DECISION = (
    "Essays are cut into sentences at line breaks and sentence ends, except where an edit crosses the cut. "
    "`metadata.document` and `metadata.offset` place each sentence in its essay."
)


def _cuts(essay: Example) -> list[int]:
    """Where sentences start. An edit that spans a start, or rewrites the space before it, joins the two."""
    text = essay.source
    starts = [
        line.start() + start
        for line in re.finditer(r"[^\n]+", text)
        for start, _ in get_language(essay.language).sentences(line[0])
    ][1:]
    joined = set()
    for reference in essay.references:
        for edit in reference.edits or ():
            end = edit.end + text[edit.start : edit.end][-1:].isspace()
            joined.update(starts[bisect_right(starts, edit.start) : bisect_left(starts, end)])
    return [0, *(start for start in starts if start not in joined), len(text)]


def sentences(essay: Example) -> Iterator[Example]:
    """An essay's sentences, each with its own edits.

    Args:
        essay: An example as `read` gives it, whose offsets are code points.
    """
    cuts = _cuts(essay)
    grouped: list[list[list[Edit]]] = [[[] for _ in essay.references] for _ in cuts[1:]]
    for annotator, reference in enumerate(essay.references):
        for edit in reference.edits or ():
            grouped[min(bisect_right(cuts, edit.start), len(grouped)) - 1][annotator].append(edit)
    for number, ((start, end), groups) in enumerate(zip(pairwise(cuts), grouped, strict=True)):
        piece, edits = essay.source[start:end], [edit for group in groups for edit in group]
        if not piece.strip():
            continue
        first = min([end - len(piece.lstrip()), *(edit.start for edit in edits)])
        last = max([start + len(piece.rstrip()), *(edit.end for edit in edits)])
        source, references = essay.source[first:last], []
        for reference, group in zip(essay.references, groups, strict=True):
            moved = tuple(Edit(edit.start - first, edit.end - first, *edit[2:]) for edit in group)
            references.append(Reference(apply_edits(source, moved), moved, reference.annotator))
        metadata = {**essay.metadata, "document": essay.id, "offset": first}
        yield Example(f"{essay.id}:{number}", source, tuple(references), essay.language, "char", metadata)


def _read_sentences(read_essays: Reader, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for essay in read_essays(paths, report):
        yield from sentences(essay)


def by_sentence(read_essays: Reader) -> Reader:
    return partial(_read_sentences, read_essays)


def tokenized(example: Example) -> Example:
    """A raw example in words. Edits are aligned afresh and take the type of the gold edit that they meet.

    Flags move to the words that they touch.

    Args:
        example: An example. One that is already in words is returned as it is.
    """
    if example.unit == "word":
        return example
    language = get_language(example.language)
    tokens = language.tokenize(example.source)
    words = [token.text for token in tokens]
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]

    def in_words(reference: Reference) -> Reference:
        target = language.split(reference.text or "")
        text = None if reference.text is None else " ".join(target)
        if reference.edits is None:
            return Reference(text, None, reference.annotator)
        gold = [
            Edit(bisect_right(ends, edit.start), bisect_left(starts, edit.end), edit.replacement, edit.type)
            for edit in reference.edits
        ]
        edits = [edit for edit in gold if edit.replacement is None]
        corrections = [edit for edit in gold if edit.replacement is not None]
        for edit in [] if text is None else diff(words, target):
            met = [other for other in corrections if other.start <= edit.end and edit.start <= other.end]
            nearest = min(met, key=lambda g: abs(g.start - edit.start) + abs(g.end - edit.end), default=edit)
            edits.append(edit._replace(type=nearest.type))
        return Reference(text, tuple(sorted(edits, key=lambda edit: edit[:2])), reference.annotator)

    references = tuple(map(in_words, example.references))
    return example._replace(source=" ".join(words), references=references, unit="word")
