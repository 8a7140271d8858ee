"""Finding the correction in what a language model wrote around it.

No phrase is known here. A reply is cut only at its joints (line breaks, tags, colons, quotation marks,
list numbers and sentence ends), and the piece that is most like the source is the correction.

Some joints are plain: no correction adds a tag or a line break. Others are loose, since a system may well
add a sentence or a pair of quotation marks, and must then be scored for it. A file is cut at loose joints
only if it has too many of them to be such corrections.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gec_hub.metrics.outputs.likeness import Likeness, atoms, letters

_ALIKE = 0.45
"""The likeness below which a piece is no version of the source."""
_SECOND_VERSION = 0.65
"""The likeness from which a piece that follows a copy of the source is its correction."""
_LOOSE_SHARE = 1 / 50
_MAX_JOINTS, _NEAREST_ENDS = 120, 4

FENCE = re.compile(r"```(?:[\w+-]*(?=[ \t]*\n)|(?:text|plaintext|txt|json)\b)?")
_TAG = re.compile(r"<(?!unk>|UNK>)[/|｜]?[^\W\d][\w▁|｜/-]{0,30}>|\[/?(?:INST|EOS|BOS|SEP|CLS|PAD|END)\]")
_BLOCK = re.compile(r"<([^\W\d]\w{1,20})>(?:(?!<\1>).)*?</\1>", re.DOTALL)
_BREAK = rf"\n|{_TAG.pattern}|{FENCE.pattern}"
_STOP = r"""[.!?…](?:\s?["”’')](?=\s|$))?(?=\s|$)|[。！？][”」』）]?"""
_NUMBER = r"\(?\d{1,7} ?[.):、．](?!\d)|\[\d{1,7}\]|[-*•>] "
_STARTS = re.compile(rf"(?P<plain>{_BREAK}|:(?!\S*[\d/])|：|[-=]>|→)|(?<![^\n])[ \t]*(?:{_NUMBER})|{_STOP}")
_ENDS = re.compile(rf"(?=(?P<plain>{_BREAK}))|{_STOP}|(?= [-=]>| ?[(（→]| [-–—#|] | //| [A-Z]\w+:)")
_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "「": "」", "『": "』", "«": "»", "„": "“", "`": "`"}
_OPENING_QUOTE = re.compile(rf"(?<![A-Za-z])[{''.join(_QUOTES)}]")
_ANY_JOINT = re.compile(r"""[\n\\<\[`*:："“「『«„(（→>#|–—]|[.!?。！？].|^\W|^\d| - |//""")
_LEADING_NUMBER = re.compile(r"\W{0,2}(\d{1,7})(?: ?[.):、．\]]\s?|\s)")


class _Piece(NamedTuple):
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
    """Undo what is written all through a reply: JSON, escaped line breaks and bold type."""
    if (bare := FENCE.sub("", reply).strip()).startswith("{") and "{" not in source:
        with suppress(ValueError, RecursionError):
            return "\n".join(_strings(json.loads(bare)))
    if "\\" not in source:
        reply = reply.replace("\\n", "\n")
    return reply if "*" in source else reply.replace("**", "")


def _may_be_prose(text: str, colon: int) -> bool:
    """Whether a correction might have this colon: it follows one word, or its sentence runs on after it."""
    before, after = text[max(colon - 30, 0) : colon], text[colon + 1 : colon + 4].lstrip()
    return len(atoms(before)) < 2 or before.endswith(" ") or after[:1].islower()


def _joints(pattern: re.Pattern[str], text: str, source: str) -> dict[int, bool]:
    """Each joint's position, and whether it is loose. The middle of a very long text has none."""
    found: dict[int, bool] = {}
    for match in pattern.finditer(text):
        plain = match["plain"]
        if not plain or plain in ":：" or plain not in source:
            loose = not plain or (plain in ":：" and _may_be_prose(text, match.start()))
            found[match.end()] = loose and found.get(match.end(), True)
    positions = list(found)
    return {at: found[at] for at in positions[: _MAX_JOINTS // 2] + positions[-_MAX_JOINTS // 2 :]}


def _nearest(ends: Sequence[int], start: int, length: int) -> Sequence[int]:
    """The ends that would make a piece about `length` long."""
    first, middle = bisect_left(ends, start + 1), bisect_left(ends, start + length)
    return ends[max(first, middle - _NEAREST_ENDS) : middle + _NEAREST_ENDS]


def _pieces(source: str, text: str) -> Iterator[_Piece]:
    likeness = Likeness.of(source)
    starts, ends = _joints(_STARTS, text, source) | {0: False}, _joints(_ENDS, text, source)
    ends |= dict.fromkeys((len(text.rstrip()), len(text)), False)
    positions = sorted(ends)
    for start, loose in starts.items():
        for end in _nearest(positions, start, len(source)):
            yield _Piece(likeness.to(atoms(text[start:end])), start, end, loose, ends[end])
    plain_starts = {at + len(text[at : at + 9]) - len(text[at : at + 9].lstrip()) for at in starts}
    for match in islice(_OPENING_QUOTE.finditer(text), _MAX_JOINTS):
        start, mark = match.end(), _QUOTES[match[0]]
        reach = text[start : start + 3 * len(source) + 20]
        for end in _nearest([start + m.start() for m in re.finditer(mark, reach)], start, len(source)):
            # Marks around the whole of a source that has none are plain.
            loose = match.start() not in plain_starts or not set(source).isdisjoint(f'{match[0]}{mark}"`')
            yield _Piece(likeness.to(atoms(text[start:end])), start, end, loose, False)


def _correction(source: str, text: str, loose_start: bool, loose_end: bool) -> _Piece:
    """The piece most like the source. If that only repeats the source, another version of it comes first."""
    allowed = (
        p
        for p in _pieces(source, text)
        if (loose_start or not p.loose_start) and (loose_end or not p.loose_end)
    )
    # Among equals the longest wins, so that nothing is cut for no gain.
    pieces = sorted(allowed, key=lambda p: (-p.likeness, p.loose_start + p.loose_end, p.start - p.end))
    if not pieces or pieces[0].likeness < _ALIKE:
        return _Piece(pieces[0].likeness if pieces else 0.0, 0, len(text))
    best, taken = pieces[0], pieces[:1]
    found = letters(text[best.start : best.end])
    if found and letters(text).startswith(2 * found):
        return _Piece(best.likeness, 0, len(text))  # A loop is the system's output, and no wrapping.
    for piece in pieces[1:] if found == letters(source) else ():
        if piece.likeness < _SECOND_VERSION:
            break
        if all(piece.end <= other.start or other.end <= piece.start for other in taken):
            if atoms(text[piece.start : piece.end]) != atoms(source):
                return piece
            taken.append(piece)
    return best


def _unwrapped(
    source: str, reply: str, loose_start: bool = True, loose_end: bool = True
) -> tuple[str, _Piece]:
    text = _without_markup(source, reply)
    # What follows a closing tag is the answer, if it is like the source: the rest was reasoning.
    closings = [
        match.end() for match in _TAG.finditer(text) if match[0].startswith("</") and match[0] not in source
    ]
    for start in (*closings[:3], 0):
        rest = text[start:]
        piece = _correction(source, rest, loose_start, loose_end)
        if piece.likeness >= _ALIKE:
            break
    else:
        rest = _TAG.sub(
            lambda tag: tag[0] * (tag[0] in source), FENCE.sub("", without_reasoning(text) or text)
        )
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
    return _unwrapped(source, reply)[0] if source.strip() else reply


def likeness_inside(source: str, reply: str) -> float:
    """How like the source the correction in a reply is."""
    return _unwrapped(source, reply)[1].likeness


def _without_numbers(sources: Sequence[str], replies: Sequence[str]) -> Sequence[str]:
    """The replies less their numbers, if every one has the next number and the sources do not."""
    first = _LEADING_NUMBER.match(replies[0])
    if not first or len(replies) < 3 or all(map(_LEADING_NUMBER.match, sources)):
        return replies
    matches = [_LEADING_NUMBER.match(reply + " ") for reply in replies]
    numbers = [match and int(match[1]) for match in matches]
    if numbers != list(range(int(first[1]), int(first[1]) + len(replies))):
        return replies
    return [reply[match.end() :] for reply, match in zip(replies, matches, strict=True) if match]


def _common_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return next((first[:at] for at, char in enumerate(first) if char != last[at]), first)


def _without_template(sources: Sequence[str], replies: Sequence[str]) -> Sequence[str]:
    """The replies less the words that every one of them, and no source, begins and ends with."""
    if len(set(sources[:50])) < 5:
        return replies
    # The first replies show at no cost that most files have no template.
    for sample in (replies[:8], replies):
        head = re.match(r".*[^\w\\]|", _common_start(sample), re.DOTALL)
        tail = re.fullmatch(
            r"\w*[\s.!?…。！？]*(.*)", _common_start([r[::-1] for r in sample])[::-1], re.DOTALL
        )
        opening, closing = head[0] if head else "", tail[1] if tail else ""
        if not (opening.strip() or closing.strip()):
            return replies
    if len(opening.split()) < 3 and opening.replace(" ", "").isalnum():
        opening = ""
    opening, closing = (
        part
        * (2 * sum("".join(part.split()) in "".join(s.split()) for s in sources[:50]) < len(sources[:50]))
        for part in (opening, closing)
    )
    bare = [reply[len(opening) :].removesuffix(closing).strip() for reply in replies]
    if opening.endswith('"') and all('"' not in reply.replace('""', "") for reply in bare):
        bare = [reply.replace('""', '"') for reply in bare]
    return bare if len(set(bare[:50])) > 1 and (opening or closing) else replies


def unwrap_all(sources: Sequence[str], replies: Sequence[str]) -> list[str]:
    """The correction in each reply of a file. What the replies have in common is evidence too."""
    lines = list(_without_template(sources, _without_numbers(sources, replies)))
    found = {
        index: _unwrapped(source, line)
        for index, (source, line) in enumerate(zip(sources, lines, strict=True))
        if (line[:8] != source[:8] or line[-8:] != source[-8:] or len(line) > 2 * len(source))
        and _ANY_JOINT.search(line)
        and source.strip()
    }
    cut = [piece for index, (text, piece) in found.items() if text != lines[index]]
    loose_start = sum(piece.start > 0 for piece in cut) > _LOOSE_SHARE * len(lines)
    loose_end = sum(piece.loose_end for piece in cut) > _LOOSE_SHARE * len(lines)
    for index, (text, piece) in found.items():
        if (piece.loose_start and not loose_start) or (piece.loose_end and not loose_end):
            text, _ = _unwrapped(sources[index], lines[index], loose_start, loose_end)
        lines[index] = text
    return lines
