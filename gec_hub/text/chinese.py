"""Chinese words, by jieba, and sentence ends."""

import logging
import re
import warnings
from functools import cache
from typing import Any

from gec_hub.text.tokens import Token, locate

_END = re.compile(r"[。！？!?]+[”’」』）)]*")


@cache
def segmenter(dictionary: str | None = None) -> Any:
    """A quiet `jieba.Tokenizer` over jieba's own dictionary, or the one at the given path."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(logging.WARNING)
    return jieba.Tokenizer(dictionary)


def words(text: str, dictionary: str | None = None) -> list[Token]:
    return locate(segmenter(dictionary).cut(text), text)


def sentence_ends(text: str) -> list[int]:
    return [match.end() for match in _END.finditer(text)]
