"""Japanese words and readings, by MeCab with UniDic Lite, and sentence ends."""

import re
import threading
from collections.abc import Iterator
from typing import Any

from gec_hub.core.extras import naming_extras
from gec_hub.text.identify import HAN, KANA
from gec_hub.text.language import Unspaced
from gec_hub.text.tokens import Token, locate

_END = re.compile(r"[。！？!?]++(?:[」』）)]++(?![とのっをがはにもやな、])|(?![」』）)]))")
# MeCab stops at a NUL and crashes on very long input, so it is given bounded pieces.
_PIECE = re.compile(r"[^\0。]{1,4096}。?|[\0。]")
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_LONGEST_COMPOUND = 12
_local = threading.local()


def _tagger() -> Any:
    """This thread's tagger: a MeCab tagger reuses one buffer for its results."""
    if not hasattr(_local, "tagger"):
        with naming_extras():
            import fugashi
            import unidic_lite

        _local.tagger = fugashi.Tagger(f'-d "{unidic_lite.DICDIR}" -r "{unidic_lite.DICDIR}/mecabrc"')
    return _local.tagger


def morphemes(text: str) -> Iterator[Any]:
    """fugashi's nodes. Read each one's features before asking for the next."""
    for piece in _PIECE.findall(text):
        yield from _tagger()(piece)


def words(text: str) -> list[Token]:
    return locate([node.surface for node in morphemes(text)], text)


def hiragana(text: str) -> str:
    return text.translate(_HIRAGANA)


def reading(text: str) -> str:
    """The text's reading in hiragana. Words without one, such as Latin ones, stay as written."""
    return hiragana("".join(node.white_space + _kana(node) for node in morphemes(text)))


def _kana(node: Any) -> str:
    kana = node.feature.kana
    return node.surface if kana in (None, "", "*") else kana


class Japanese(Unspaced):
    def sentence_ends(self, text: str) -> list[int]:
        return [match.end() for match in _END.finditer(text)]

    def recognises(self, text: str) -> bool:
        """Whether text has kana, or is a few kanji that Japanese uses. Latin terms do not count."""
        if re.search(KANA, text):
            return True
        han = "".join(re.findall(HAN, text))
        return 0 < len(han) <= _LONGEST_COMPOUND and han.encode("cp932", "ignore").decode("cp932") == han

    def _words(self, text: str) -> list[Token]:
        return words(text)
