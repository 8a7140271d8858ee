"""Chinese words, by jieba, and sentence ends."""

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


class Chinese(Unspaced):
    def recognises(self, text: str) -> bool:
        """Whether text has Han characters, and too few kana to be Japanese. Latin terms do not count."""
        return len(re.findall(HAN, text)) > 10 * len(re.findall(KANA, text))

    def _words(self, text: str) -> list[Token]:
        return words(text)
