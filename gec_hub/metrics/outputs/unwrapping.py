"""Finding the correction in what a language model wrote around it.

No phrase is known here. A reply is cut only at its joints (line breaks, tags, colons, quotation marks,
list numbers and sentence ends), and the piece that is most like the source is the correction.

Some joints are plain: no correction adds a tag or a line break. Others are loose, since a system may well
add a sentence or a pair of quotation marks, and must then be scored for it.
"""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gec_hub.metrics.outputs.likeness import ATOM, Likeness, atoms, letters

_ALIKE = 0.45
"""The likeness below which a piece is no version of the source."""
_SECOND_VERSION = 0.65
"""The likeness from which a piece that follows a copy of the source is its correction."""
_MAX_JOINTS, _NEAREST_ENDS = 60, 4

FENCE = re.compile(r"```(?:[\w+-]*(?=[ \t]*\n)|(?:text|plaintext|txt|json)\b)?")
_TAG = re.compile(r"<(?!unk>|UNK>)[/|｜]?[^\W\d][\w▁|｜/-]{0,30}>|\[/?(?:INST|EOS|BOS|SEP|CLS|PAD|END)\]")
_CLOSING = re.compile(r"</\w{5,20}>")
"""Shorter names are more likely HTML's than those of a block of reasoning."""
_BLOCK = re.compile(r"<(\w{5,20})>(?:(?!<\1>).)*?</\1>", re.DOTALL)
_BREAK = rf"\n|{_TAG.pattern}|{FENCE.pattern}"
_STOP = r"""[.!?…](?:\s?["”’')](?=\s|$))?(?=\s|$)|[。！？][”」』）]?"""
_NUMBER = r"\(?\d{1,7} ?[.):、．](?!\d)|\[\d{1,7}\]|[-*•>] "
_STARTS = re.compile(
    rf"(?P<plain>{_BREAK}|:(?!\S*[\d/])|：|[-=]>|→)|(?<![^\n])[ \t]*(?:{_NUMBER})| [-–—] |{_STOP}"
)
_ENDS = re.compile(rf"(?=(?P<plain>{_BREAK}))|{_STOP}|(?= [-=]>| ?[(（→]| [-–—#|] | //| [A-Z]\w+:)")
_RUNS_ON = re.compile(r" ?[a-zß-ÿа-я.,;!?]")
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "「": "」", "『": "』", "«": "»", "„": "“", "`": "`"}
_OPENING_QUOTE = re.compile(rf"(?<![A-Za-z])[{''.join(_QUOTES)}]")


class Piece(NamedTuple):
    likeness: float
    start: int
    end: int
    loose_start: bool = False
    loose_end: bool = False


def without_reasoning(text: str) -> str:
    """The text less its blocks such as `<think>…</think>`."""
    return _BLOCK.sub("\n", text)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _without_markup(source: str, reply: str) -> str:
    """Undo what is all through a reply: JSON, a terminal's colours, escaped line breaks and bold type."""
    if (bare := FENCE.sub("", reply).strip()).startswith("{") and "{" not in source:
        with suppress(ValueError, RecursionError):
            return "\n".join(_strings(json.loads(bare)))
    reply = _COLOUR.sub("", reply)
    if "\\" not in source:
        reply = reply.replace("\\n", "\n")
    return reply if "*" in source else reply.replace("**", "")


def _may_be_prose(text: str, colon: int) -> bool:
    """Whether a correction might have this colon: it follows one word, or its sentence runs on after it."""
    before, after = text[max(colon - 30, 0) : colon], text[colon + 1 : colon + 4].lstrip()
    return len(atoms(before)) < 2 or before.endswith(" ") or after[:1].islower()


def _is_own(joint: str, start: int, text: str, source: str) -> bool:
    """Whether a joint belongs to the sentence: the source has it, or it is a tag inside the sentence."""
    if joint in source:
        return True
    before, after = text[max(start - 60, 0) : start], text[start : start + 90]
    return joint[0] == "<" and bool(
        re.search(r"\w ?$", _TAG.sub("", before)) and _RUNS_ON.match(_TAG.sub("", after))
    )


def _joints(pattern: re.Pattern[str], text: str, source: str) -> dict[int, bool]:
    """Each joint's position, and whether it is loose. The middle of a very long text has none."""
    found: dict[int, bool] = {}
    for match in pattern.finditer(text):
        plain = match["plain"]
        if not plain or plain in ":：" or not _is_own(plain, match.start(), text, source):
            loose = not plain or (plain in ":：" and _may_be_prose(text, match.start()))
            found[match.end()] = loose and found.get(match.end(), True)
    positions = list(found)
    return {at: found[at] for at in positions[: _MAX_JOINTS // 2] + positions[-_MAX_JOINTS // 2 :]}


def _nearest(ends: Sequence[int], start: int, length: int) -> Sequence[int]:
    """The ends that would make a piece about `length` long."""
    first, middle, last = (
        bisect_left(ends, start + size) for size in (length // 5 + 1, length, 3 * length + 40)
    )
    return ends[max(first, middle - _NEAREST_ENDS) : min(last, middle + _NEAREST_ENDS)]


def _pieces(source: str, text: str) -> Iterator[Piece]:
    likeness, words, offsets = Likeness.of(source), atoms(text), [m.start() for m in ATOM.finditer(text)]

    def piece(start: int, end: int, loose_start: bool, loose_end: bool) -> Piece:
        inside = words[bisect_left(offsets, start) : bisect_left(offsets, end)]
        return Piece(likeness.to(inside), start, end, loose_start, loose_end)

    yield piece(0, len(text), False, False)
    starts, ends = _joints(_STARTS, text, source) | {0: False}, _joints(_ENDS, text, source)
    ends |= dict.fromkeys((len(text.rstrip()), len(text)), False)
    positions = sorted(ends)
    for start, loose in starts.items():
        for end in _nearest(positions, start, len(source)):
            yield piece(start, end, loose, ends[end])
    plain_starts = {at + len(text[at : at + 9]) - len(text[at : at + 9].lstrip()) for at in starts}
    for match in islice(_OPENING_QUOTE.finditer(text), _MAX_JOINTS):
        start, mark = match.end(), _QUOTES[match[0]]
        reach = text[start : start + 3 * len(source) + 20]
        for end in _nearest([start + m.start() for m in re.finditer(mark, reach)], start, len(source)):
            # Marks around the whole of a source that has none are plain, unless they are tokens of their own.
            loose = match.start() not in plain_starts or not set(source).isdisjoint(f'{match[0]}{mark}"`')
            yield piece(start, end, loose or text[start] == " ", False)


def _correction(source: str, text: str, loose_start: bool, loose_end: bool) -> Piece:
    """The piece most like the source. If that only repeats the source, another version of it comes first."""
    allowed = (
        p
        for p in _pieces(source, text)
        if (loose_start or not p.loose_start) and (loose_end or not p.loose_end)
    )
    # Among equals the longest wins, so that nothing is cut for no gain.
    pieces = sorted(allowed, key=lambda p: (-p.likeness, p.loose_start + p.loose_end, p.start - p.end))
    if pieces[0].likeness < _ALIKE:
        return Piece(pieces[0].likeness, 0, len(text))
    best, taken = pieces[0], pieces[:1]
    found = letters(text[best.start : best.end])
    wanted = Counter(filter(str.isalnum, atoms(source)))
    left_out = wanted - Counter(atoms(text[best.start : best.end]))
    if (left_out & Counter(atoms(text[: best.start]))).total() >= max(3, wanted.total() / 10):
        # The opening has words that the source has and the piece lacks, so they may only have been moved.
        if not loose_start:
            return Piece(best.likeness, 0, len(text))
        best = best._replace(loose_start=True)
    if found and letters(text).startswith(2 * found):
        return Piece(best.likeness, 0, len(text))  # A loop is the system's output, and no wrapping.
    for piece in pieces[1:] if found == letters(source) else ():
        if piece.likeness < _SECOND_VERSION:
            break
        if all(piece.end <= other.start or other.end <= piece.start for other in taken):
            if atoms(text[piece.start : piece.end]) != atoms(source):
                return piece
            taken.append(piece)
    return best


def _without_tags(source: str, text: str) -> str:
    return _TAG.sub(lambda tag: tag[0] * _is_own(tag[0], tag.start(), text, source), text)


def find_correction(
    source: str, reply: str, loose_start: bool = True, loose_end: bool = True
) -> tuple[str, Piece]:
    """The correction, and where it was cut out. Loose joints may be ruled out at either end."""
    text = _without_markup(source, reply)
    # What follows a closing tag is the answer, if it is like the source: the rest was reasoning.
    closings = [m.end() for m in _CLOSING.finditer(text) if not _is_own(m[0], m.start(), text, source)]
    for start in (*closings[:3], 0):
        rest = text[start:]
        piece = _correction(source, rest, loose_start, loose_end)
        if piece.likeness >= _ALIKE:
            break
    else:
        rest = _without_tags(source, FENCE.sub("", without_reasoning(text).strip() or text))
        piece = piece._replace(start=0, end=len(rest))
    found = rest[piece.start : piece.end]
    if found.strip() == reply.strip():
        return reply, piece
    if rest[piece.start - 1 : piece.start] == '"' and '"' not in found.replace('""', ""):
        found = found.replace('""', '"')  # as a spreadsheet writes them
    return re.sub(r"\s*\n\s*", " ", found.strip()), piece


def unwrap(source: str, reply: str) -> str:
    """The correction of `source` in a model's `reply`, without what surrounds it.

    That may be an opening phrase, a list number, quotation marks, a code fence, a reasoning block, an end
    token, a copy of the source or an explanation. A reply with nothing of the kind comes back as it is.
    """
    return find_correction(source, reply)[0] if source.strip() else reply


def likeness_inside(source: str, reply: str) -> float:
    """How like the source the correction in a reply is."""
    return find_correction(source, reply)[1].likeness
