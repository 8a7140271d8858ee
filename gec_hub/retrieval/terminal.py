"""An answer as lines for a terminal."""

import re
from collections.abc import Iterator, Sequence

from gec_hub.retrieval.results import Answer, Group, Marked, Pair

_RED, _GREEN, _BOLD = "1;31", "1;32", "1"
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
_OPENED = 3
"""Pairs are printed for this many of a place's corrections."""


def _text(text: str) -> str:
    """A corpus's text must not steer the terminal."""
    return _CONTROL.sub(" ", text)


def _marked(marked: Marked, style: str, colour: bool) -> str:
    on, off = (f"\x1b[{style}m", "\x1b[0m") if colour else ("[", "]")
    return "".join(f"{on}{_text(text)}{off}" if bold else _text(text) for text, bold in marked.pieces())


def _pairs(pairs: Sequence[Pair], colour: bool) -> Iterator[str]:
    for pair in pairs:
        yield f"    ✗ {_marked(pair.source, _RED, colour)}"
        yield f"    ✓ {_marked(pair.correction, _GREEN, colour)}"


def _heading(group: Group) -> str:
    change = f"{group.original or '∅'} → {group.correction or '∅'}"
    return f"  {_text(change)}, {group.times}"


def lines(answer: Answer, colour: bool) -> Iterator[str]:
    errors = [(place.start, place.end) for place in answer.places if place.kind == "error"]
    yield _marked(Marked(answer.query, errors), _RED, colour)
    for place in sorted(answer.places, key=lambda place: place.kind == "hint"):
        if place.kind == "hint":
            changes = "; ".join(_heading(group).strip() for group in place.groups[:_OPENED])
            yield f'\n"{_text(place.text)}" {place.verdict}: {changes}'
            continue
        yield f'\n"{_text(place.text)}" {place.verdict}'
        for number, group in enumerate(place.groups):
            yield _heading(group)
            yield from _pairs(group.pairs if number < _OPENED else (), colour)
        yield from _pairs(place.pairs, colour)
        if not place.groups and not place.pairs:
            yield "  No example corrects this."
    if answer.usages:
        yield "\nCorrect sentences like yours"
        yield from (f"  {_marked(usage.sentence, _BOLD, colour)}" for usage in answer.usages)
    elif not answer.places:
        yield "No example has these words."
