"""Clean sentences to add errors to, from open text as it is distributed."""

import re
from collections.abc import Iterator

from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.text import get_language

_QUOTES = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\ufeff": None})
_WIKITEXT_JOINT = re.compile(r" @(.)@ ")
_SPLIT_CLITIC = re.compile(r"n 't\b")
_MARKUP = re.compile(r"' '|[`=|<>{}\\]")
_ENDS = frozenset(".!?\"'。！？”」")


def _is_prose(tokens: list[str], language: str) -> bool:
    """A whole sentence, and not a heading, a caption or a list of names and figures."""
    plain = sum(token.isalpha() and not token[0].isupper() for token in tokens)
    share = 0.4 if language == "de" else 0.6  # German gives every noun a capital.
    return tokens[-1] in _ENDS and not tokens[0][0].islower() and plain >= share * (len(tokens) - 2)


def sentences_in(line: str, language: str, min_tokens: int, max_tokens: int) -> list[list[str]]:
    """The sentences of one line of raw or tokenised text, in the language's usual unit.

    Only the first tab-separated column is read. A line within `max_tokens` stays whole, even if
    it holds two sentences, so that a model also sees where one should end.
    """
    text, writing = line.partition("\t")[0], get_language(language)
    if writing.code == "en":
        text = _SPLIT_CLITIC.sub("n't", _WIKITEXT_JOINT.sub(r"\1", text.translate(_QUOTES)))
    pieces = [writing.split(text, writing.unit)]
    if len(pieces[0]) > max_tokens:
        pieces = [writing.split(text[start:end], writing.unit) for start, end in writing.sentences(text)]
    return [
        tokens
        for tokens in pieces
        if max(min_tokens, 1) <= len(tokens) <= max_tokens
        and _is_prose(tokens, writing.code)
        and not _MARKUP.search(" ".join(tokens))
    ]


def clean_sentences(
    path: StrPath, language: str = "en", min_tokens: int = 4, max_tokens: int = 48
) -> Iterator[list[str]]:
    """The distinct `sentences_in` a file's lines."""
    seen: set[int] = set()
    for line in iter_lines(path):
        for tokens in sentences_in(line, language, min_tokens, max_tokens):
            if (identity := hash(" ".join(tokens))) not in seen:
                seen.add(identity)
                yield tokens
