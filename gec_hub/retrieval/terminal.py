"""An answer as lines for a terminal."""

import re
from collections.abc import Iterator, Sequence

from gec_hub.retrieval.results import Answer, Group, Marked, Pair, Place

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


def _place(place: Place, colour: bool) -> Iterator[str]:
    yield f'\n"{_text(place.text)}" {place.verdict}'
    if place.fixed:
        yield _heading(place.groups[0]) + (f". {place.reason}" if place.reason else "")
        yield from _pairs(place.groups[0].pairs, colour)
    elif place.kind == "error" and place.groups:
        yield "  No sure fix is known. Choose the word with --word to see what others had there."
    else:
        for number, group in enumerate(place.groups):
            yield _heading(group)
            yield from _pairs(group.pairs if number < _OPENED else (), colour)
        yield from _pairs(place.pairs, colour)
        if not place.groups and not place.pairs:
            yield "  No example corrects this."


def lines(answer: Answer, colour: bool) -> Iterator[str]:
    """Hints are left out: without a fold to hide them in, they would read as advice."""
    errors = sorted(
        (place.start, place.end) for place in answer.places if place.kind == "error" or place.fixed
    )
    yield _marked(Marked(answer.query, errors), _RED, colour)
    if answer.note:
        yield answer.note
    places = [place for place in answer.places if place.kind != "hint"]
    for place in places:
        yield from _place(place, colour)
    if answer.usages:
        yield "\nCorrect sentences like yours"
        yield from (f"  {_marked(usage.sentence, _BOLD, colour)}" for usage in answer.usages)
    elif not places and answer.checked != "no":
        yield "No example has these words."
