"""Common simplified characters and words, from jieba's dictionary, and those that they are mistaken for."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache

from pypinyin import Style, pinyin

from gec_hub.lexicon import Likeness, grouped
from gec_hub.noise.shapes import look_alikes
from gec_hub.noise.slip import Candidates
from gec_hub.text.chinese import segmenter, simplified

HAN = re.compile("[\u4e00-\u9fff]+")
_CHARACTERS, _LEAST_COUNT = 3600, 20
_READINGS = 2
# Sounds that learners, and speakers of many dialects, do not tell apart.
_MERGERS = ((r"^([zcs])h", r"\1"), (r"ng$", "n"), (r"^[nr]", "l"), (r"v", "u"))
# How often a character is written for one that it is like in each way, all else being equal.
_SOUND_WEIGHTS = {"tone": 1.0, "syllable": 0.45, "accent": 0.12, "letter": 0.012}


@cache
def _words() -> Mapping[str, int]:
    with segmenter().get_dict_file() as lines:
        rows = (line.decode().split() for line in lines)
        return {
            word: int(count) for word, count, *_ in rows if int(count) > _LEAST_COUNT and HAN.fullmatch(word)
        }


@cache
def _counts() -> Mapping[str, int]:
    counts = Counter[str]()
    for word, count in _words().items():
        for char in word:
            counts[char] += count
    return dict([row for row in counts.most_common() if simplified(row[0]) == row[0]][:_CHARACTERS])


def alphabet() -> list[str]:
    """The commonest characters, commonest first."""
    return list(_counts())


@cache
def _readings(char: str) -> list[str]:
    """Each is a syllable and its tone's digit."""
    return pinyin(char, Style.TONE3, heteronym=True, neutral_tone_with_five=True)[0][:_READINGS]


def _merged(syllable: str) -> str:
    for pattern, merged in _MERGERS:
        syllable = re.sub(pattern, merged, syllable)
    return syllable


def _patterns(syllable: str) -> Iterator[str]:
    """Two syllables share one of these if a letter is changed, added or left out."""
    for at in range(len(syllable) + 1):
        yield from (f"{syllable[:at]}*{syllable[at:]}", f"{syllable[:at]}*{syllable[at + 1 :]}")


@cache
def likeness() -> Likeness:
    toned = [(reading, char) for char in alphabet() for reading in _readings(char)]
    plain = [(reading[:-1], char) for reading, char in toned]
    return Likeness(
        {
            "tone": grouped(toned),
            "syllable": grouped(plain),
            "accent": grouped((_merged(syllable), char) for syllable, char in plain),
            "shape": look_alikes(_counts()),
            "letter": grouped((key, char) for syllable, char in plain for key in _patterns(syllable)),
        }
    )


@cache
def _shapes() -> Likeness:
    return Likeness({"shape": likeness().groups["shape"]})


@cache
def same_sound(char: str) -> Candidates:
    """A common character is the likelier slip, and so is one that also looks alike."""
    others = {other: way for other, way in likeness().alike(char).items() if way in _SOUND_WEIGHTS}
    looks = _shapes().alike(char)
    return Candidates.of(
        {
            other: _SOUND_WEIGHTS[way] * _counts()[other] ** 0.8 * (8 if other in looks else 1)
            for other, way in others.items()
        }
    )


@cache
def same_shape(char: str) -> Candidates:
    return Candidates.of({other: _counts()[other] ** 0.8 for other in _shapes().alike(char)})


def _spoken(word: str) -> str:
    return " ".join(_merged(_readings(char)[0][:-1]) for char in word)


@cache
def _by_sound() -> Mapping[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word in _words():
        if len(word) == 2 and word[0] in _counts() and word[1] in _counts():
            found.setdefault(_spoken(word), []).append(word)
    return found


@cache
def homophones(word: str) -> Candidates:
    """The other words that an input method offers. One that shares a character is harder to notice."""
    others = (other for other in _by_sound().get(_spoken(word), ()) if other != word)
    return Candidates.of(
        {other: _words()[other] ** 0.5 * (5 if set(other) & set(word) else 1) for other in others}
    )
