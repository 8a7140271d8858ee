"""The seven kinds of typo in the Japanese Wikipedia Typo Dataset (Tanaka et al. 2021), under its names,
and further kinds that fixes to documentation show.

Tokens are characters. A slip's weight says how likely it is, beside the others in its sentence.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from gec_hub.noise.japanese.kana import HIRAGANA, in_script_of, is_kana, mistyped
from gec_hub.noise.japanese.lexicon import (
    KANJI,
    alike,
    alphabet,
    likeness,
    near_reading,
    same_reading,
    spellings,
    to_word,
)
from gec_hub.noise.slip import Slip
from gec_hub.noise.word_lists import Confusions, confusion_slips
from gec_hub.text.japanese import hiragana, morphemes

__all__ = ["LearnerRules", "NativeRules", "alphabet", "likeness", "spellings", "vocabulary"]

CATEGORIES = (
    "SUBSTITUTION",
    "DELETION",
    "INSERTION_A",
    "INSERTION_B",
    "TRANSPOSITION",
    "KANJI-CONVERSION_A",
    "KANJI-CONVERSION_B",
)
# Rewording a sentence leaves the wrong particle, or one too many. The commonest come more than once.
_PARTICLES = "ののににををががははとでも"
_STRAYS = "いっしるたてなれん"
# It also leaves the ending that the earlier wording had.
_ENDINGS = {
    "する": ("す", "し", "しする", "るする"), "し": ("する", "さ", "すし", "するし"), "さ": ("し",),
    "れる": ("る", "れ"), "な": ("の", "に", ""), "て": ("た", "る"), "た": ("て",),
    "ます": ("まず", "します", "す"), "です": ("ます", "でです"),
}  # fmt: skip


def vocabulary() -> list[str]:
    return HIRAGANA


def _kana_slips(text: str) -> Iterator[Slip]:
    for index, char in enumerate(text):
        if is_kana(char):
            wrong = [in_script_of(char, other) for other in mistyped(hiragana(char))]
            yield Slip(0.5, index, index + 1, wrong, "SUBSTITUTION")
            yield Slip(0.7, index, index + 1, [""], "DELETION")
            strays = char * 3 + in_script_of(char, _STRAYS)
            yield Slip(0.5, index + 1, index + 1, strays, "INSERTION_A")
            following = text[index + 1 : index + 2]
            if following != char and is_kana(following):
                yield Slip(0.3, index, index + 2, [f"{following} {char}"], "TRANSPOSITION")


def _word_slips(text: str) -> Iterator[Slip]:
    previous = end = 0
    for node in morphemes(text):
        start = text.index(node.surface, end)
        end = start + len(node.surface)
        if node.surface in set(_PARTICLES) and node.feature.pos1 == "助詞":
            yield Slip(1.2, start, end, _PARTICLES.replace(node.surface, ""), "SUBSTITUTION")
            yield Slip(1.5, start, end, [""], "DELETION")
            yield Slip(0.7, start, start, _PARTICLES, "INSERTION_A")
            yield Slip(0.7, end, end, _PARTICLES, "INSERTION_A")
        elif word := to_word(node):
            yield Slip(3, start, end, same_reading(word), "KANJI-CONVERSION_A")
            yield Slip(0.5, start, end, near_reading(word), "KANJI-CONVERSION_B")
        elif node.surface in _ENDINGS:
            yield Slip(1.5, start, end, [" ".join(other) for other in _ENDINGS[node.surface]], "ENDING")
        for repeated in dict.fromkeys([text[start:end], text[previous:end]]):
            if len(repeated) > 1 and all(is_kana(char) or KANJI.match(char) for char in repeated):
                yield Slip(0.15, end, end, [" ".join(repeated)], "INSERTION_B")
        previous = start


def _character_slips(text: str) -> Iterator[Slip]:
    for index, char in enumerate(text):
        place = index, index + 1
        yield Slip(0.04, *place, alike(char, "shape"), "SHAPE")
        yield Slip(0.04, *place, alike(char, "script"), "SHAPE")
        if KANJI.match(char):
            yield Slip(0.5, *place, alike(char, "reading"), "KANJI")
            yield Slip(0.12, *place, ["", "", f"{char} {char}"], "KANJI")


def _text(tokens: Sequence[str]) -> str:
    """A token that is not one printable character, such as a placeholder, is left alone."""
    return "".join(token if len(token) == 1 and token.isprintable() else "\ufffd" for token in tokens)


class NativeRules:
    kinds: tuple[str, ...] = (*CATEGORIES, "ENDING", "KANJI", "SHAPE")

    def __init__(self, confusions: Mapping[str, Confusions]):
        self.confusions = confusions
        self.categories = tuple(dict.fromkeys([*self.kinds, *confusions]))

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        text = _text(tokens)
        found = chain(
            _kana_slips(text), _word_slips(text), _character_slips(text) if "KANJI" in self.kinds else ()
        )
        yield from (slip for slip in found if slip.category in self.kinds)
        for index, token in enumerate(tokens):
            yield from confusion_slips(self.confusions, token, index, weight=0.8)


class LearnerRules(NativeRules):
    kinds = CATEGORIES
