"""Learner-like errors in Chinese: the wrong character, and missing, redundant or misplaced words.

Tokens are characters. A slip's weight is roughly the percentage of such places at which it is made.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from random import Random

from gec_hub.noise.chinese.lexicon import HAN, alphabet, homophones, likeness, same_shape, same_sound
from gec_hub.noise.slip import Slip
from gec_hub.noise.word_lists import Confusions, confusion_slips
from gec_hub.text import Token
from gec_hub.text.chinese import simplified, traditional, words

__all__ = ["LearnerRules", "NativeRules", "alphabet", "likeness", "vocabulary"]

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


# Characters of one sound that even careful writers confuse, with how often each is miswritten.
_HOMOPHONES = {
    "地": (3, "的的的的得"), "得": (5, "的的的的地"), "的": (0.35, "得得地"), "再": (10, "在"),
    "在": (0.7, "再"), "哪": (10, "那"), "那": (1, "哪"), "做": (1.5, "作坐"), "作": (1, "做"),
    "坐": (4, "做座"), "座": (3, "坐"), "她": (2, "他"), "它": (1.5, "他"), "他": (0.4, "她它"),
    "已": (2, "以己"), "己": (2, "已"), "既": (8, "即"), "即": (2, "既"), "又": (3, "有"),
    "像": (3, "象想"), "须": (3, "需"), "需": (1, "须"),
}  # fmt: skip
_NATIVE_SHARES = {"WORD": 0.22, "CHAR": 0.35, "WO": 0.12, "PUNCT": 0.02}


def vocabulary() -> list[str]:
    return alphabet()


class LearnerRules:
    """A user's confusion sets named SOUND or SHAPE take the place of the built-in ones."""

    def __init__(self, confusions: Mapping[str, Confusions]):
        self.confusions = confusions
        self.categories = tuple(dict.fromkeys(["SOUND", "SHAPE", "WORD", "CHAR", "WO", "PUNCT", *confusions]))

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        # A token that is not one character, such as a placeholder, is left alone.
        text = "".join(token if len(token) == 1 else "\ufffd" for token in tokens)
        plain = "".join(map(_simplify, text))
        found = words(plain)
        for slip in (*self._characters(plain, found), *_words(found)):
            yield slip if text == plain else _in_traditional(slip)
        yield from _order(found, text)
        for word in found:
            if HAN.fullmatch(word.text):
                yield Slip(0.5, word.end, word.end, [" ".join(text[word.start : word.end])], "WORD")
        for index, token in enumerate(tokens):
            yield from confusion_slips(self.confusions, token, index, weight=0.8)

    def _characters(self, text: str, found: Sequence[Token]) -> Iterator[Slip]:
        sounds, shapes = ("SOUND" not in self.confusions), ("SHAPE" not in self.confusions)
        for index, char in enumerate(text):
            if char in "，、。":
                yield Slip(2, index, index + 1, ["", *(mark for mark in "，。" if mark != char)], "PUNCT")
            if sounds:
                yield Slip(0.3 if char == "的" else 1, index, index + 1, same_sound(char), "SOUND")
            if sounds and char in _HOMOPHONES:
                yield Slip(_HOMOPHONES[char][0], index, index + 1, _HOMOPHONES[char][1], "SOUND")
            if shapes:
                yield Slip(0.15, index, index + 1, same_shape(char), "SHAPE")
        for word, start, end in found if sounds else ():
            if len(word) == 2 and HAN.fullmatch(word):
                yield Slip(0.9, start, end, homophones(word), "SOUND")


class NativeRules(LearnerRules):
    """A fluent writer mostly picks the wrong character, and less often a wrong word or order."""

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        for slip in super().slips(tokens):
            yield slip._replace(weight=slip.weight * _NATIVE_SHARES.get(slip.category, 1))


@cache
def _simplify(char: str) -> str:
    return simplified(char)


def _in_traditional(slip: Slip) -> Slip:
    def draw(random: Random) -> str:
        return traditional(slip.draw(random))

    return slip._replace(choices=draw) if slip.choices else slip


def _words(found: Sequence[Token]) -> Iterator[Slip]:
    for word, start, end in found:
        if not HAN.fullmatch(word):
            continue
        yield Slip(8 if word in _GRAMMAR_WORDS else 0.6, start, end, [""], "WORD")
        yield Slip(1.2, end, end, _STRAYS, "WORD")
        yield Slip(3, start, end, [" ".join(other) for other in _ALTERNATIVES.get(word, ())], "WORD")
        if len(word) > 1:
            yield Slip(0.4, start, start + 1, [""], "CHAR")
            yield Slip(0.6, end - 1, end, [""], "CHAR")
            yield Slip(0.25, end, end, word, "CHAR")


def _order(found: Sequence[Token], text: str) -> Iterator[Slip]:
    for first, second in pairwise(found):
        if HAN.fullmatch(first.text + second.text):
            swapped = text[second.start : second.end] + text[first.start : first.end]
            yield Slip(0.7, first.start, second.end, [" ".join(swapped)], "WO")
    for word, start, end in found:
        if len(word) == 2 and HAN.fullmatch(word):
            yield Slip(0.2, start, end, [" ".join(reversed(text[start:end]))], "WO")
