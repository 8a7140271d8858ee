"""Systems made from other systems: correctors in turn, and a corrector as a detector."""

from collections.abc import Iterator, Sequence

from gec_hub.core import Corrector, Edit, GecError, apply_to_tokens


def _joint(parts: Sequence[Edit], start: int, end: int, words: Sequence[str]) -> Edit:
    """One edit for several: it has the type that they share, and is as sure as the least sure."""
    types = {part.type for part in parts} - {None}
    kind = types.pop() if len(types) == 1 else "OTHER" if types else None
    confidence = min((part.confidence for part in parts if part.confidence is not None), default=None)
    return Edit(start, end, " ".join(words), kind, (), confidence)


def _apply_within(tokens: Sequence[str], edits: Sequence[Edit], start: int, end: int) -> list[str]:
    shifted = [Edit(edit.start - start, edit.end - start, edit.replacement) for edit in edits]
    return apply_to_tokens(tokens[start:end], shifted)


def merge(tokens: Sequence[str], edits: Sequence[Edit]) -> Edit:
    """Sorted edits as one, which spans them all."""
    start, end = edits[0].start, edits[-1].end
    return _joint(edits, start, end, _apply_within(tokens, edits, start, end))


def _clusters(
    first: Sequence[Edit], second: Sequence[Edit]
) -> Iterator[tuple[int, int, list[Edit], list[Edit]]]:
    """Edits of the two rounds that overlap in the text between the rounds, with their span in it."""
    spans, shift = [(edit.start, edit.end, 1, edit) for edit in second], 0
    for edit in first:
        length = len((edit.replacement or "").split())
        spans.append((edit.start + shift, edit.start + shift + length, 0, edit))
        shift += length - (edit.end - edit.start)
    start = end = -1
    rounds: tuple[list[Edit], list[Edit]] = ([], [])
    for i, j, number, edit in sorted(spans, key=lambda span: span[:3]):
        refills = i == j == start == end and number == 1 and bool(rounds[0])
        if i >= end and not refills:
            if start >= 0:
                yield start, end, *rounds
            start, rounds = i, ([], [])
        end = max(end, j)
        rounds[number].append(edit)
    if start >= 0:
        yield start, end, *rounds


def compose(tokens: Sequence[str], first: Sequence[Edit], second: Sequence[Edit]) -> list[Edit]:
    """The edits on `tokens` that do what `first` does and then what `second` does to its result."""
    first, second = ([edit for edit in edits if edit.replacement is not None] for edits in (first, second))
    if not first or not second:
        return [*first, *second]
    between = apply_to_tokens(tokens, first)
    composed, shift = [], 0
    for start, end, earlier, later in _clusters(first, second):
        source_start = start - shift
        shift += sum(len((edit.replacement or "").split()) - (edit.end - edit.start) for edit in earlier)
        words = _apply_within(between, later, start, end)
        if words != list(tokens[source_start : end - shift]):
            composed.append(_joint([*earlier, *later], source_start, end - shift, words))
    return composed


class Stages:
    """Correctors that run in turn, each on what the one before it wrote."""

    def __init__(self, *correctors: Corrector):
        if len({(corrector.language, corrector.unit) for corrector in correctors}) != 1:
            raise GecError("correctors that run in turn must share one language and unit")
        self.correctors = correctors
        self.language, self.unit = correctors[0].language, correctors[0].unit

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        edits: list[list[Edit]] = [[] for _ in sentences]
        for corrector in self.correctors:
            later = corrector.correct(list(map(apply_to_tokens, sentences, edits)))
            edits = list(map(compose, sentences, edits, later))
        return edits


def spans_of(length: int, edits: Sequence[Edit]) -> list[Edit]:
    """Edits as flagged spans. An omission marks the next token, or the last at the end."""
    spans: list[Edit] = []
    for edit in edits if length else ():
        start = min(edit.start, length - 1)
        span = Edit(start, max(edit.end, start + 1), None, edit.type, (), edit.confidence)
        if spans and start < spans[-1].end:
            last = spans.pop()
            surer = max(last, span, key=lambda one: one.confidence or 0)
            span = surer._replace(start=last.start, end=max(last.end, span.end))
        spans.append(span)
    return spans
