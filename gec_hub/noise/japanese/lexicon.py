"""Words that an input method offers for the same reading, or for a mistyped one.

`words.tsv` has the spelling, reading, class and count of each word with a kanji that occurs three times or
more in the Wikipedia paragraphs of JaQuAD and JSQuAD (CC BY-SA), as UniDic Lite reads them. To count others:

    python -m gec_hub.noise.japanese.lexicon TEXT... > words.tsv
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.formats.lines import iter_lines
from gec_hub.noise.japanese.kana import mistyped
from gec_hub.text.japanese import hiragana, morphemes

KANJI = re.compile("[\u4e00-\u9fff]")
_MIN_COUNT = 3
_CANDIDATES = 8
_EASILY_MISSED = "ういんっ"
# A wrong word survives proofreading more often if it fits the grammar or shares a kanji.
_SAME_CLASS, _SHARED_KANJI = 5, 8


class Word(NamedTuple):
    spelling: str
    reading: str
    kind: str
    """The first characters of its part of speech and of its inflected form."""


Candidates = tuple[list[str], list[float]]
"""Spellings, with their weights."""


def to_word(node: Any) -> Word | None:
    """A MeCab node, if it is a known word with a kanji."""
    if not KANJI.search(node.surface) or (features := node.feature).kana in (None, "", "*"):
        return None
    return Word(node.surface, hiragana(features.kana), features.pos1[0] + features.cForm[:2].strip("*"))


@cache
def _by_reading() -> Mapping[str, list[tuple[Word, int]]]:
    found: dict[str, list[tuple[Word, int]]] = {}
    for line in Path(__file__).with_name("words.tsv").read_text(encoding="utf-8").splitlines():
        spelling, reading, kind, count = line.split("\t")
        found.setdefault(reading, []).append((Word(spelling, reading, kind), int(count)))
    return found


def _near(reading: str) -> Iterator[str]:
    """The readings that are one slip away."""
    for index in range(len(reading)):
        head, kana, tail = reading[:index], reading[index], reading[index + 1 :]
        yield from (head + other + tail for other in mistyped(kana))
        yield from (head + kana + extra + tail for extra in _EASILY_MISSED)
        yield head + tail
        yield head + tail[:1] + kana + tail[1:]


def _candidates(word: Word, readings: Iterable[str]) -> Candidates:
    kanji = set(KANJI.findall(word.spelling))
    weights: dict[str, float] = {}
    for other, count in chain.from_iterable(_by_reading().get(reading, ()) for reading in readings):
        if other.spelling != word.spelling and set(KANJI.findall(other.spelling)) != kanji:
            weight = count**0.5 * (_SAME_CLASS if other.kind == word.kind else 1)
            weights.setdefault(other.spelling, weight * (_SHARED_KANJI if kanji & set(other.spelling) else 1))
    best = sorted(weights, key=lambda spelling: -weights[spelling])[:_CANDIDATES]
    return best, [weights[spelling] for spelling in best]


@lru_cache(1 << 16)
def same_reading(word: Word) -> Candidates:
    """Spellings that differ only in their kana, as 行う and 行なう do, are variants and are left out."""
    return _candidates(word, [word.reading])


@lru_cache(1 << 16)
def near_reading(word: Word) -> Candidates:
    return _candidates(word, (reading for reading in _near(word.reading) if reading != word.reading))


if __name__ == "__main__":
    _lines = chain.from_iterable(map(iter_lines, sys.argv[1:]))
    _counts = Counter(filter(None, (to_word(node) for line in _lines for node in morphemes(line))))
    for _word, _count in _counts.most_common():
        if _count >= _MIN_COUNT:
            print(*_word, _count, sep="\t")
