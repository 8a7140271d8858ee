"""Learner-like errors in Chinese: the wrong character, and missing, redundant or misplaced words.

Tokens are characters. A slip's weight is roughly the percentage of such places at which it is made.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import opencc
from pypinyin import lazy_pinyin

from gec_hub.noise.slip import Slip
from gec_hub.noise.word_lists import Confusions, confusion_slips
from gec_hub.text import Token
from gec_hub.text.chinese import segmenter, words

_HAN = re.compile("[\u4e00-\u9fff]+")
_COMMON_CHARACTERS = 3000
_CANDIDATES = 4
# Sounds that learners, and speakers of many dialects, do not tell apart.
_MERGERS = ((r"^([zcs])h", r"\1"), (r"([ie])ng$", r"\1n"), (r"^n", "l"))
_GRAMMAR_WORDS = frozenset("的了是在有都也就要会能得地着过把被很对和上里中个到给为而")
_STRAYS = "的的的了了了是是在有都也就很要个"
# Words that learners choose among wrongly.
_CHOICES = (
    "的 地 得", "了 过 着", "不 没", "把 被 让", "在 再", "能 会 可以", "和 而 也", "才 就",
    "又 再 还", "或者 还是", "对 给 向 跟", "从 离 在", "二 两", "个 只 条 张 件 本 位",
    "吗 呢 吧", "知道 认识 了解", "以为 认为", "做 作",
)  # fmt: skip
_ALTERNATIVES = {
    word: [other for group in _CHOICES if word in group.split() for other in group.split() if other != word]
    for word in " ".join(_CHOICES).split()
}


@cache
def vocabulary() -> list[str]:
    """The commonest characters in jieba's dictionary, commonest first."""
    counts = Counter[str]()
    with segmenter().get_dict_file() as lines:
        for line in lines:
            word, count, *_ = line.decode().split()
            if int(count) > 20 and _HAN.fullmatch(word):
                for char in word:
                    counts[char] += int(count)
    return [char for char, _ in counts.most_common(_COMMON_CHARACTERS)]


@cache
def _ranks() -> Mapping[str, int]:
    return {char: rank for rank, char in enumerate(vocabulary())}


def _sound(syllable: str) -> str:
    for pattern, merged in _MERGERS:
        syllable = re.sub(pattern, merged, syllable)
    return syllable


@cache
def _homophones() -> Mapping[str, list[str]]:
    """Common characters by their pinyin without tone, and by their merged sound after a `~`."""
    found: dict[str, list[str]] = {}
    for char in vocabulary():
        (syllable,) = lazy_pinyin(char)
        found.setdefault(syllable, []).append(char)
        found.setdefault("~" + _sound(syllable), []).append(char)
    return found


@cache
def _same_sound(char: str, syllable: str) -> list[str]:
    """Those with the same pinyin come twice, and so are likelier."""
    groups = (_homophones().get(key, ()) for key in (syllable, "~" + _sound(syllable)))
    return [other for group in groups for other in [c for c in group if c != char][:_CANDIDATES]]


@cache
def _same_shape(char: str) -> list[str]:
    """Unicode orders characters by radical and then by strokes, so close neighbours share both."""
    near = {chr(ord(char) + step) for step in range(-6, 7) if step}
    return sorted(near & _ranks().keys(), key=_ranks().__getitem__)[:_CANDIDATES]


@cache
def _converter(direction: str) -> Any:
    return opencc.OpenCC(direction)


class LearnerRules:
    """A user's confusion sets named SOUND or SHAPE take the place of the built-in ones."""

    def __init__(self, confusions: Mapping[str, Confusions]):
        self.confusions = confusions
        self.categories = tuple(dict.fromkeys(["SOUND", "SHAPE", "WORD", "CHAR", "WO", "PUNCT", *confusions]))

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        # A token that is not one character, such as a placeholder, is left alone.
        text = "".join(token if len(token) == 1 else "\ufffd" for token in tokens)
        simplified = "".join(map(_simplify, text))
        found = words(simplified)
        for slip in (*self._characters(simplified), *_words(found)):
            yield slip if text == simplified else _in_traditional(slip)
        yield from _order(found, text)
        for word in found:
            if _HAN.fullmatch(word.text):
                yield Slip(0.3, word.end, word.end, [" ".join(text[word.start : word.end])], "WORD")
        for index, token in enumerate(tokens):
            yield from confusion_slips(self.confusions, token, index, weight=0.8)

    def _characters(self, text: str) -> Iterator[Slip]:
        for run in _HAN.finditer(text):
            syllables = lazy_pinyin(run[0], errors=list)  # type: ignore[arg-type]
            for index, syllable in enumerate(syllables, run.start()):
                if "SOUND" not in self.confusions:
                    yield Slip(1, index, index + 1, _same_sound(text[index], syllable), "SOUND")
                if "SHAPE" not in self.confusions:
                    yield Slip(0.4, index, index + 1, _same_shape(text[index]), "SHAPE")
        for index, char in enumerate(text):
            if char in "，、。":
                yield Slip(2, index, index + 1, ["", *(mark for mark in "，。" if mark != char)], "PUNCT")


@cache
def _simplify(char: str) -> str:
    simplified: str = _converter("t2s").convert(char) if _HAN.match(char) else char
    return simplified if len(simplified) == 1 else char


def _in_traditional(slip: Slip) -> Slip:
    def draw(random: Any) -> str:
        converted: str = _converter("s2tw").convert(slip.draw(random))
        return converted

    return slip._replace(choices=draw) if slip.choices else slip


def _words(found: Sequence[Token]) -> Iterator[Slip]:
    for word, start, end in found:
        if not _HAN.fullmatch(word):
            continue
        yield Slip(8 if word in _GRAMMAR_WORDS else 0.6, start, end, [""], "WORD")
        yield Slip(1.2, end, end, _STRAYS, "WORD")
        yield Slip(3, start, end, [" ".join(other) for other in _ALTERNATIVES.get(word, ())], "WORD")
        if len(word) > 1:
            yield Slip(0.4, start, start + 1, [""], "CHAR")
            yield Slip(0.6, end - 1, end, [""], "CHAR")


def _order(found: Sequence[Token], text: str) -> Iterator[Slip]:
    for first, second in pairwise(found):
        if _HAN.fullmatch(first.text + second.text):
            swapped = text[second.start : second.end] + text[first.start : first.end]
            yield Slip(0.7, first.start, second.end, [" ".join(swapped)], "WO")
    for word, start, end in found:
        if len(word) == 2 and _HAN.fullmatch(word):
            yield Slip(0.2, start, end, [" ".join(reversed(text[start:end]))], "WO")
