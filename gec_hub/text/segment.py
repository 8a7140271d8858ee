"""Tokens and sentences in any supported language."""

import re
from itertools import pairwise
from types import ModuleType

from gec_hub.core import InputError, Language, Unit
from gec_hub.text import chinese, english, japanese
from gec_hub.text.tokens import Token, characters

_MODULES = {"en": english, "ja": japanese, "zh": chinese}


def _module(language: str) -> ModuleType:
    if language not in _MODULES:
        raise InputError(f"unknown language {language!r}; choose from {', '.join(_MODULES)}")
    return _MODULES[language]


def tokenize(text: str, language: str, unit: Unit = "word") -> list[Token]:
    """The words or characters of raw text, with their offsets. White space is never a token."""
    return characters(text) if unit == "char" else _module(language).words(text)


def split_sentences(text: str, language: str) -> list[tuple[int, int]]:
    """The spans of one paragraph's sentences, without the white space around them."""
    spans = []
    for start, end in pairwise([0, *_module(language).sentence_ends(text), len(text)]):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def guess_language(text: str) -> Language:
    """By script, weighing a Latin word as one Han or kana character."""
    if text.isascii():
        return "en"
    kana, han, latin = (len(re.findall(p, text)) for p in ("[ぁ-ゖァ-ヺ]", "[\u3400-\u9fff]", "[A-Za-z]+"))
    if kana + han <= latin:
        return "en"
    return "ja" if kana * 10 > han else "zh"
