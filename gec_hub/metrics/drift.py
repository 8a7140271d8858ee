"""Finding the lines of a file that belong to another line's source."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple

_FEATURE = r"[\u3041-\u30ff\u3400-\u9fff]|[^\W\u3041-\u30ff\u3400-\u9fff]+"
"""Wide ranges are slow to compile, so this waits for text that needs it."""
_NEIGHBOURS = (1, -1, 2, -2, 3, -3)
_EDGE = 12
_LONG_RUN = 10
_LONGEST = 2000


class Stray(NamedTuple):
    """The line with this index reads like the source `offset` lines further on."""

    position: int
    offset: int


def _features(line: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+" if line.isascii() else _FEATURE, line[:_LONGEST].lower()))


def _similarity(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))


def _is_unrelated(source: str, line: str) -> bool:
    """Whether a line keeps hardly any of its source's words, and is not alike letter for letter either."""
    wanted, given = _features(source), _features(line)
    if not wanted or _similarity(wanted, given) >= 0.25 or (len(wanted) < 3 and not given):
        return False

    from rapidfuzz.distance import Indel

    old, new = ("".join(text[:_LONGEST].lower().split()) for text in (source, line))
    return Indel.normalized_similarity(old, new) < 0.5


def _edges(line: str) -> tuple[str, str]:
    text = line.replace(" ", "")
    return text[:_EDGE], text[-_EDGE:]


def compare(sources: Sequence[str], lines: Sequence[str]) -> tuple[list[Stray], list[int]]:
    """The stray lines, and the indexes of those that resemble no source at all."""

    @cache
    def source_features(index: int) -> frozenset[str]:
        return _features(sources[index]) if 0 <= index < len(sources) else frozenset()

    @cache
    def by_edge() -> dict[str, int]:
        return {edge: index for index, source in enumerate(sources) for edge in _edges(source)}

    strays: list[Stray] = []
    unrelated = []
    wide = 2 * _EDGE
    for index, (source, line) in enumerate(zip(chain(sources, repeat("")), lines, strict=False)):
        if line == source or line[:wide] == source[:wide] or line[-wide:] == source[-wide:]:
            continue
        if line[:_EDGE] == source[:_EDGE] and line[-_EDGE:] == source[-_EDGE:]:
            continue
        features = _features(line)
        if len(features) < 3:
            unrelated += [index] * _is_unrelated(source, line)
            continue
        if (own := _similarity(features, source_features(index))) >= 0.7:
            continue
        others = [index + offset for offset in (*(stray.offset for stray in strays[-1:]), *_NEIGHBOURS)]
        if own < 0.45:
            others += [by_edge().get(edge, -1) for edge in _edges(line)]
        best = max(others, key=lambda other: _similarity(features, source_features(other)))
        if _similarity(features, source_features(best)) >= max(0.6, own + 0.3):
            strays.append(Stray(index, best - index))
        elif _is_unrelated(source, line):
            unrelated.append(index)
    return strays, unrelated


def runs(strays: Sequence[Stray]) -> list[list[Stray]]:
    """Strays grouped where they follow one another, allowing for short lines that give no evidence."""
    groups: list[list[Stray]] = []
    for stray in strays:
        if not groups or stray.position - groups[-1][-1].position > 3:
            groups.append([])
        groups[-1].append(stray)
    return groups


def is_shift(run: Sequence[Stray], size: int) -> bool:
    """Whether a run is a shifted file, not a few stray lines: it is long, or never gets back in step."""
    offset, count = Counter(stray.offset for stray in run).most_common(1)[0]
    reaches_end = run[-1].position + max(offset, 0) >= size - 1
    return len(run) >= min(_LONG_RUN, max(2, size / 2)) or (count >= 2 and reaches_end)


def first_line(run: Sequence[Stray]) -> int:
    """The number of the line at which the run's fault begins. An extra line comes before its strays."""
    position, offset = run[0]
    return position + 1 + (offset if -len(_NEIGHBOURS) <= offset < 0 else 0)
