"""Which changes to a sentence are fixes."""

import re

from gec_hub.core.extras import naming_extras
from gec_hub.mining.sentences import code_of, without_code
from gec_hub.text import Language, diff, japanese

MAX_WORDS, MAX_CHARACTERS = 5, 4

_SAYS_FIX = re.compile(
    r"""\btypos?(?![a-z])|typographical|spell?ing|misspel|gramm[ae]r|grammatical|proof-?read|punctuation
    |誤字|脱字|衍字|誤植|誤記|誤変換|タイポ|てにをは|文法(?:の誤り|ミス)
    |[错錯別别]字|[笔筆][误誤]|拼[写寫]|[语語]法[错錯]|[语語]病|病句|勘[误誤]
    |tippfehler|schreibfehler|rechtschreib|grammati|orthogra|ortogra|coquille|errata
    |одрук|орфограф|грамм?ати|опечат|오타|맞춤법""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"\d+")
_LATIN = re.compile(r"[A-Za-z]+")
_KANA = re.compile("[ぁ-ゖァ-ヺー]?")


def says_fix(subject: str) -> bool:
    """Whether a commit's subject says that it mends typos or grammar."""
    return bool(_SAYS_FIX.search(subject))


def is_small(source: str, reference: str, language: Language) -> bool:
    """Whether few tokens change, and no code, number or, amid Japanese or Chinese, Latin word."""
    from rapidfuzz.distance import Levenshtein

    old, new = without_code(source), without_code(reference)
    fixed = (_NUMBER,) if language.spaced else (_NUMBER, _LATIN)
    if code_of(source) != code_of(reference) or any(kind.findall(old) != kind.findall(new) for kind in fixed):
        return False
    distance = Levenshtein.distance(*(language.split(text, language.unit) for text in (old, new)))
    return 0 < distance <= (MAX_WORDS if language.spaced else MAX_CHARACTERS)


@naming_extras()
def _sound_alike(source: str, reference: str, language: Language) -> bool:
    if language.code == "ja":
        return japanese.reading(source) == japanese.reading(reference)
    from pypinyin import lazy_pinyin

    return len(source) == len(reference) and all(
        old == new or lazy_pinyin(old) == lazy_pinyin(new) for old, new in zip(source, reference, strict=True)
    )


def shows_slips(language: Language) -> bool:
    """Whether a slip in this language can be told from the change alone."""
    return language.code in ("ja", "zh")


def is_slip(source: str, reference: str, language: Language) -> bool:
    """Whether the one change is a repetition, one kana, or characters that sound alike."""
    source, reference = ("".join(text.split()) for text in (source, reference))
    edits = diff(source, reference)
    if len(edits) == 1:
        start, end, new = edits[0][:3]
        old = source[start:end]
        if not new and old.isalpha() and source.startswith(old, end):  # `diff` deletes the first copy.
            return True
        if _KANA.fullmatch(old) and _KANA.fullmatch(new or ""):
            return True
    return all(source[e.start : e.end].isalpha() for e in edits) and _sound_alike(source, reference, language)
