"""Chinese words, by jieba, and its two scripts, by OpenCC."""

import logging
import re
import warnings
from functools import cache
from typing import Any

from gec_hub.core.extras import naming_extras
from gec_hub.text.identify import HAN, KANA
from gec_hub.text.language import Unspaced
from gec_hub.text.tokens import Token, locate


@cache
def segmenter(dictionary: str | None = None) -> Any:
    """A quiet `jieba.Tokenizer` over jieba's own dictionary, or the one at the given path."""
    with naming_extras(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(logging.WARNING)
    return jieba.Tokenizer(dictionary)


def words(text: str, dictionary: str | None = None) -> list[Token]:
    return locate(segmenter(dictionary).cut(text), text)


@cache
def _converter(configuration: str) -> Any:
    with naming_extras():
        import opencc

    return opencc.OpenCC(configuration)


def _convert(text: str, configuration: str) -> str:
    """Offsets must hold for both texts, so one whose length would change stays as it is."""
    converted = _converter(configuration).convert(text.encode(errors="replace").decode())
    return converted if len(converted) == len(text) else text


def simplified(text: str) -> str:
    return _convert(text, "t2s")


def traditional(text: str) -> str:
    """Simplified text as it is written in Taiwan."""
    return _convert(text, "s2tw")


def from_traditional(text: str) -> str:
    """The reverse of `traditional`. Unlike `simplified`, it knows Taiwan's variants, such as 著 for 着."""
    return _convert(text, "tw2s")


def sound(text: str) -> list[str]:
    """Each syllable in pinyin, without the tone and the contrasts that many speakers merge: zh/z, -ng/-n."""
    with naming_extras():
        from pypinyin import lazy_pinyin

    return [re.sub("(?<=[zcs])h|(?<=n)g$", "", syllable) for syllable in lazy_pinyin(text)]


class Chinese(Unspaced):
    def recognises(self, text: str) -> bool:
        """Whether text has Han characters, and too few kana to be Japanese. Latin terms do not count."""
        return len(re.findall(HAN, text)) > 10 * len(re.findall(KANA, text))

    def _words(self, text: str) -> list[Token]:
        return words(text)
