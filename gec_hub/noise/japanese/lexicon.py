"""Words that an input method offers for the same reading, or for a mistyped one.

`words.tsv` has the spelling, reading, class and count of each word with a kanji that occurs three times or
more in the Wikipedia paragraphs of JaQuAD and JSQuAD (CC BY-SA) and the published sentences of the doc_fixes
training split, as UniDic Lite reads them. To count others:

    python -m gec_hub.noise.japanese.lexicon TEXT... > words.tsv
"""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.formats.lines import iter_lines
from gec_hub.lexicon import Likeness, grouped
from gec_hub.noise.japanese.kana import HIRAGANA, in_script_of, mistyped, sounds_like
from gec_hub.noise.shapes import look_alikes
from gec_hub.noise.slip import Candidates
from gec_hub.text.japanese import hiragana, morphemes

KANJI = re.compile("[\u4e00-\u9fff]")
_MIN_COUNT = 3
_CANDIDATES = 8
_KANJI_COUNT = 2200
_KANA = [*HIRAGANA, *(in_script_of("ア", kana) for kana in HIRAGANA), "ー"]
_EASILY_MISSED = "ういんっ"
# A wrong word survives proofreading more often if it fits the grammar or shares a kanji.
_SAME_CLASS, _SHARED_KANJI = 5, 8


class Word(NamedTuple):
    spelling: str
    reading: str
    kind: str
    """The first characters of its part of speech and of its inflected form."""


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
    return Candidates.of({spelling: weights[spelling] for spelling in best})


@lru_cache(1 << 16)
def same_reading(word: Word) -> Candidates:
    """Spellings that differ only in their kana, as 行う and 行なう do, are variants and are left out."""
    return _candidates(word, [word.reading])


@lru_cache(1 << 16)
def near_reading(word: Word) -> Candidates:
    return _candidates(word, (reading for reading in _near(word.reading) if reading != word.reading))


def spellings() -> list[list[str]]:
    """For each reading that has several, the words that it is written as, commonest first."""
    groups = ([*dict.fromkeys(word.spelling for word, _ in words)] for words in _by_reading().values())
    return [group for group in groups if len(group) > 1]


@cache
def _kanji_counts() -> Mapping[str, int]:
    counts = Counter[str]()
    for word, count in chain.from_iterable(_by_reading().values()):
        counts.update(dict.fromkeys(KANJI.findall(word.spelling), count))
    return dict(counts.most_common(_KANJI_COUNT))


def alphabet() -> list[str]:
    """The kana, and then the commonest kanji, commonest first."""
    return [*_KANA, *_kanji_counts()]


def _kanji_readings() -> Iterator[tuple[str, str]]:
    """Each (reading, kanji). A word of two kanji is cut where its halves agree with the most other words."""
    words = [word for word, _ in chain.from_iterable(_by_reading().values())]
    cuts = [
        [((reading[:at], spelling[0]), (reading[at:], spelling[1])) for at in range(1, len(reading))]
        for spelling, reading, _ in words
        if len(spelling) == 2 and len(reading) > 1 and set(spelling) <= _kanji_counts().keys()
    ]
    seen = Counter(half for options in cuts for cut in options for half in cut)
    for options in cuts:
        possible = [cut for cut in options if cut[1][0][0] not in "ゃゅょんっー"] or options
        best = max(possible, key=lambda cut: math.prod(seen[half] * len(half[0]) for half in cut))
        yield from (half for half in best if seen[half] > 1)
    for spelling, reading, _ in words:
        if spelling[0] in _kanji_counts() and reading.endswith(ending := spelling[1:]):
            yield reading.removesuffix(ending), spelling[0]


@cache
def likeness() -> Likeness:
    def in_both_scripts(others: Callable[[str], Iterable[str]]) -> list[str]:
        pairs = [kana + other for kana in HIRAGANA for other in others(kana) if kana < other]
        return [*pairs, *(in_script_of("ア", pair) for pair in pairs)]

    return Likeness(
        {
            "reading": grouped(_kanji_readings()),
            "script": [kana + in_script_of("ア", kana) for kana in HIRAGANA],
            "voice": [*in_both_scripts(sounds_like), "ーイ", "ーウ"],
            "shape": [*look_alikes(set(alphabet())), "ー一"],
            "key": in_both_scripts(mistyped),
        }
    )


@cache
def alike(char: str, way: str) -> Candidates:
    """The characters that are like this one in one of the ways of `likeness`."""
    others = (other for other, how in likeness().alike(char).items() if how == way)
    return Candidates.of({other: _kanji_counts().get(other, 1000) ** 0.7 for other in others})


if __name__ == "__main__":
    _lines = chain.from_iterable(map(iter_lines, sys.argv[1:]))
    _counts = Counter(filter(None, (to_word(node) for line in _lines for node in morphemes(line))))
    for _word, _count in _counts.most_common():
        if _count >= _MIN_COUNT:
            print(*_word, _count, sep="\t")
