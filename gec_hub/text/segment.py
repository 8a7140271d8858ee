"""Tokens and sentences in any supported language."""

import re

from gec_hub.core import Language, Unit
from gec_hub.text.registry import get_language
from gec_hub.text.tokens import Token


def tokenize(text: str, language: str, unit: Unit = "word") -> list[Token]:
    return get_language(language).tokenize(text, unit)


def split_sentences(text: str, language: str) -> list[tuple[int, int]]:
    return get_language(language).sentences(text)


def guess_language(text: str) -> Language:
    """By script, weighing a Latin word as one Han or kana character."""
    if text.isascii():
        return "en"
    kana, han, latin = (len(re.findall(p, text)) for p in ("[ぁ-ゖァ-ヺ]", "[\u3400-\u9fff]", "[A-Za-z]+"))
    if kana + han <= latin:
        return "en"
    return "ja" if kana * 10 > han else "zh"
