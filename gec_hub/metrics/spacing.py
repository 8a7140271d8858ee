"""Which lines of a file are not spaced like their sources, and what is done about them.

Officially tokenised output has a stray `can't` or `etc.` here and there, and must keep its official
counts. So nothing is respaced until such lines are too many to be strays. From then on, each line is
judged by itself.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress, filterfalse, permutations
from typing import NamedTuple

from gec_hub.metrics.retokenize import CJK_SEAM, SEAM, Guides, is_raw, is_tokenized
from gec_hub.text import Language

_PLAIN_STRAYS, _POSSIBLE_STRAYS = 1 / 250, 1 / 100
"""The shares of lines that may be plainly, or possibly, untokenised. The first costs under 0.3 F0.5."""

_MARKS = r"""-.,;:!?()\[\]"'/%$“”‘’«»„…"""
_TOUCHING_MARK = re.compile(rf"[{_MARKS}](?:(?<=\w.)|(?=\w))")
_INNER_MARK = re.compile(r"[-/.,'](?<=\w.)(?=\w)")
_GLUED = re.compile(r"""(.*\w.*?)([.,;:!?)\]"”»…]|n['’]t|['’](?:s|m|d|re|ve|ll))|(["“«„(\[])(\w.*)""")
_ABBREVIATION = re.compile(r"(?:[^\W\d]\.|\d\d?\.)+|(?:etc|Mrs?|Ms|Dr|vs|usw|bzw|vgl|ca|Nr)\.|&\w+;")


class Respaced(NamedTuple):
    lines: list[str]
    changed: Sequence[int] = ()
    """The indexes of the lines that were respaced."""
    joined: bool = False
    """Whether the sources are ordinary text, so that tokens were joined."""
    suspects: Sequence[int] = ()
    """The lines left as they are, though a mark may have been joined to a word or parted from it."""


def _glued(text: str) -> dict[str, str]:
    """The tokens that a tokeniser would cut a mark from, each with that cut made."""
    marked = filterfalse(str.isalnum, text.split())
    found = ((token, _GLUED.fullmatch(token[-100:])) for token in marked if len(token) > 1)
    return {
        token: " ".join(filter(None, match.groups()))
        for token, match in found
        if match and not _ABBREVIATION.fullmatch(token)
    }


def _untokenised(source: str, line: str) -> bool | None:
    """True if a line is plainly untokenised, and False if it possibly is. None if nothing says so."""
    glued, own = _glued(line), _glued(source)
    if len(glued) <= len(own):
        return None
    new = glued.keys() - own.keys()
    return line.split()[-1] in new or any(glued[token] in source for token in new)


def _marks_in_context(marks: re.Pattern[str], texts: Sequence[str]) -> list[tuple[int, str]]:
    """Each match with its neighbours, after the index of its text."""
    return [
        (row, texts[row][max(match.start() - 2, 0) : match.end() + 2])
        for row in compress(range(len(texts)), map(marks.search, texts))
        for match in marks.finditer(texts[row])
    ]


@lru_cache(maxsize=1)
def _inner_marks(sources: tuple[str, ...]) -> list[tuple[int, str]]:
    """Kept for the next system on the same sources."""
    return _marks_in_context(_INNER_MARK, sources)


def _rows_without(marks: Sequence[tuple[int, str]], texts: Sequence[str]) -> list[int]:
    return list(dict.fromkeys(row for row, context in marks if context not in texts[row]))


def _resegmented(source: str, line: str) -> bool:
    """Whether a line of Chinese or Japanese is unsegmented, or cut by another segmenter than its source."""
    old, new = source.split(), line.split()
    letters, own = "".join(old), "".join(new)
    if letters == own or not (old and new):
        return letters == own and old != new
    by_character = len(new) == len(own) > 3 and len(letters) > len(old) + 1
    expected = len(re.findall(CJK_SEAM, source)) * min(len(own) / len(letters), 1)
    return by_character or 3 * len(re.findall(CJK_SEAM, line)) < expected - 1


def _moved_spaces(source: str, line: str) -> int:
    """How many tokens with a mark in them are on one side whole, and on the other only in pieces."""
    count = 0
    for whole, parted in permutations((source.split(), line.split())):
        ends = {0, *accumulate(map(len, parted))}
        letters, pieces = "".join(parted), set(parted)
        for token in (token for token in whole if token not in pieces and not token.isalnum()):
            start = letters.find(token)
            count += start in ends and start + len(token) in ends
    return count


def moved_spaces(sources: Sequence[str], respaced: Respaced) -> list[int]:
    """The line of each edit that only moves spaces, if there are enough of them to matter."""
    if len(respaced.suspects) <= _PLAIN_STRAYS * len(sources):
        return []
    moved = [
        row for row in respaced.suspects for _ in range(_moved_spaces(sources[row], respaced.lines[row]))
    ]
    return moved if len(moved) > _PLAIN_STRAYS * len(sources) else []


def _to_join(sources: Sequence[str], lines: Sequence[str], language: Language) -> list[int]:
    """The tokenised lines of a file whose sources are ordinary text."""
    seam, least = (SEAM, 1) if language.spaced else (re.compile(CJK_SEAM), 2)
    spaced = [index for index, line in enumerate(lines) if " " in line and line != sources[index]]
    found = [
        index
        for index in spaced
        if seam.search(lines[index])
        and len(seam.findall(lines[index])) >= len(seam.findall(sources[index])) + least
    ]
    if len(found) <= _PLAIN_STRAYS * len(lines):
        return []
    return spaced if 2 * len(found) > len(spaced) else found


def _to_cut(sources: Sequence[str], lines: Sequence[str], suspects: Sequence[int]) -> Sequence[int]:
    """The untokenised lines of a file whose sources are tokenised words."""
    verdicts = {index: _untokenised(sources[index], lines[index]) for index in suspects}
    found = {index for index, verdict in verdicts.items() if verdict is not None}
    plain = sum(map(bool, verdicts.values()))
    if plain <= _PLAIN_STRAYS * len(lines) and len(found) <= _POSSIBLE_STRAYS * len(lines):
        return ()
    if not is_tokenized(sources):
        return ()
    if 2 * len(found) > len(lines):
        return range(len(lines))
    return [index for index, line in enumerate(lines) if index in found or not SEAM.search(line)]


def respace(
    sources: Sequence[str],
    lines: Sequence[str],
    language: Language,
    guides: Guides | None = None,
    every_line: bool = False,
) -> Respaced:
    """Space the lines as their sources are: those that plainly are not, or else `every_line`."""
    lines, joined, suspects = list(lines), is_raw(sources), []
    chosen: Sequence[int]
    if every_line:
        chosen = range(len(lines))
        if language.spaced and not joined:  # A line's own spaces would stand, so they go first.
            lines = [
                line if line == own else language.join(line.split())
                for own, line in zip(sources, lines, strict=True)
            ]
    elif joined:
        chosen = _to_join(sources, lines, language)
    elif language.spaced:
        edited = [line if line != source else "" for source, line in zip(sources, lines, strict=True)]
        glued = _rows_without(_marks_in_context(_TOUCHING_MARK, edited), sources)
        chosen = _to_cut(sources, lines, glued)
        suspects = sorted({*glued, *_rows_without(_inner_marks(tuple(sources)), lines)}.difference(chosen))
    else:
        found = sum(
            source != line and _resegmented(source, line) for source, line in zip(sources, lines, strict=True)
        )
        chosen = range(len(lines)) if found > _PLAIN_STRAYS * len(lines) else ()
    if not chosen:
        return Respaced(lines, (), joined, suspects)

    from gec_hub.metrics.projection import detokenize, project

    if joined:
        new = [detokenize(sources[index], lines[index], language) for index in chosen]
    else:
        new = project(sources, lines, language.code, guides, chosen)
    changed = [i for i, line in zip(chosen, new, strict=True) if line.split() != lines[i].split()]
    for index, line in zip(chosen, new, strict=True):
        lines[index] = line
    return Respaced(lines, changed, joined, suspects)
