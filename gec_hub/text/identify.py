"""Which language a text is in: by its script, and then by Chromium's Compact Language Detector."""

import re
from functools import cache

UNDETERMINED = "und"
# Wide ranges are slow to compile, so these are compiled only when text needs them.
HAN = "[\u3400-\u9fff]"
KANA = "[ぁ-ゖァ-ヺｦ-ﾝ]"

_SAMPLE = 100_000
"""How many characters are read."""
_WORD = r"(?:[^\W\d_\u3000-\u9fff\uff00-\uffef]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])+"
_LATIN = "[A-Za-z\xc0-\u024f\u1e00-\u1eff]"
_RENAMED = {"iw": "he", "jw": "jv", "sco": "en", "zh-Hant": "zh"}
"""The detector's dated codes, and Scots, which is what it makes of misspelt English."""
_COMMON_ENGLISH = re.compile(
    "and|are|be|but|can|for|from|has|have|he|his|how|if|is|it|my|not|of|she|that|the|they|this|to|was|we|what"
    "|will|with|you|your",
    re.IGNORECASE,
)


@cache
def names() -> dict[str, str]:
    """The English name of each language that the detector has a code for."""
    import pycld2

    known = {_RENAMED.get(code, code): name.replace("_", " ").title() for name, code in pycld2.LANGUAGES}
    return known | {"en": "English", "zh": "Chinese", "nb": "Norwegian Bokmål", UNDETERMINED: "Undetermined"}


def plain_language(text: str, expected: str | None = None) -> str | None:
    """The code of the language that text is plainly in. None for Latin letters that could be anything.

    A word of another script weighs as much as one Han or kana character. `expected` settles the choice
    between close relatives.
    """
    text = text[:_SAMPLE]
    words = re.findall("[A-Za-z]+" if text.isascii() else _WORD, text)
    if not text.isascii():
        kana, han = len(re.findall(KANA, text)), len(re.findall(HAN, text))
        if kana + han > len(words):
            return "ja" if kana * 10 > han else "zh"
        others = [word for word in words if not re.match(_LATIN, word)]
        if 2 * len(others) > len(words):
            return _detect(others, expected, best_effort=True) or UNDETERMINED
    # Names belong to no language, so a few words must be in lower case.
    ordinary = [word for word in words if word.islower() and len(word) > 1]
    if len(ordinary) < 2:
        return None
    unlike_english = len(ordinary) > 2 and not any(map(_COMMON_ENGLISH.fullmatch, words))
    return _detect(words, expected, best_effort=unlike_english)


def _detect(words: list[str], expected: str | None, best_effort: bool) -> str | None:
    import pycld2

    hint = {"hintLanguage": expected} if expected in _detectable() else {}
    _, _, ((_, code, _, _), *_) = pycld2.detect(
        " ".join(words), isPlainText=True, bestEffort=best_effort, **hint
    )
    code = _RENAMED.get(code, code).partition("-")[0]
    return None if code in ("un", "xx", "xxx", "zzp") else code


@cache
def _detectable() -> frozenset[str]:
    import pycld2

    return frozenset(code for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES)
