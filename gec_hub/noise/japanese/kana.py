"""Which kana a typist gets in place of another."""

import unicodedata
from functools import cache

from gec_hub.text.japanese import hiragana

HIRAGANA = [chr(code) for code in range(ord("ぁ"), ord("ん") + 1)]
_KATAKANA = {ord(kana): ord(kana) + 0x60 for kana in HIRAGANA}
# In romaji, a wrong vowel stays in the row and a wrong consonant in the column.
_ROWS = """
    あいうえお かきくけこ さしすせそ たちつてと なにぬねの はひふへほ まみむめも や・ゆ・よ
    らりるれろ わ・・・を がぎぐげご ざじずぜぞ だ・・でど ばびぶべぼ ぱぴぷぺぽ ゃ・ゅ・ょ
""".split()  # noqa: SIM905
# Columns are crossed only between consonants that are neighbours on the keyboard.
_NEIGHBOURS = ("なま", "なは", "なば", "たら", "さだ", "さざ", "さわ", "はが", "たが", "かま", "たや", "あか")
_ALIKE = (
    "あぁ", "いぃ", "うぅ", "えぇ", "おぉ", "つっ", "やゃ", "ゆゅ", "よょ",
    "おを", "はわ", "ずづ", "じぢ", "んな", "んの",
)  # fmt: skip


def is_kana(char: str) -> bool:
    return "ぁ" <= hiragana(char) <= "ん" or char == "ー"


def in_script_of(model: str, kana: str) -> str:
    return kana.translate(_KATAKANA) if hiragana(model) != model or model == "ー" else kana


def _unvoiced(kana: str) -> str:
    return unicodedata.normalize("NFD", kana)[0]


@cache
def sounds_like(kana: str) -> tuple[str, ...]:
    """Hiragana that differ from this one in voicing or size, or are spoken the same."""
    voiced = [other for other in HIRAGANA if _unvoiced(other) == _unvoiced(kana)]
    alike = "".join(pair for pair in _ALIKE if kana in pair)
    return tuple(other for other in dict.fromkeys([*voiced, *alike]) if other != kana)


@cache
def mistyped(kana: str) -> tuple[str, ...]:
    """The hiragana that one wrong key gives, and those that sound alike."""
    rows = {row[0]: row for row in _ROWS}
    found = list(sounds_like(kana))
    for row in _ROWS:
        if kana in row:
            heads = "".join(pair for pair in _NEIGHBOURS if row[0] in pair)
            found += [*row, *(rows[head][row.index(kana)] for head in heads)]
    return tuple(other for other in dict.fromkeys(found) if other not in (kana, "・"))
