"""Clean sentences to add errors to, from open text as it is distributed."""

import re
from collections.abc import Iterator

from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.text import split_sentences, tokenize

_QUOTES = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\ufeff": None})
_WIKITEXT_JOINT = re.compile(r" @(.)@ ")
_SPLIT_CLITIC = re.compile(r"n 't\b")
_MARKUP = re.compile(r"' '|[`=|<>{}\\]")
_ENDS = frozenset(".!?\"'。！？”」")


def _is_prose(tokens: list[str]) -> bool:
    """A whole sentence, and not a heading, a caption or a list of names and figures."""
    plain = sum(token.isalpha() and not token[0].isupper() for token in tokens)
    return tokens[-1] in _ENDS and not tokens[0][0].islower() and plain >= 0.6 * (len(tokens) - 2)


def clean_sentences(
    path: StrPath, language: str = "en", min_tokens: int = 4, max_tokens: int = 48
) -> Iterator[list[str]]:
    """The distinct sentences of raw or tokenised text, as English words or as characters.

    Only a line's first tab-separated column is read. A line within `max_tokens` stays whole, even if
    it holds two sentences, so that a model also sees where one should end.
    """
    seen: set[int] = set()
    for line in iter_lines(path):
        text = line.partition("\t")[0]
        if language == "en":
            text = _SPLIT_CLITIC.sub("n't", _WIKITEXT_JOINT.sub(r"\1", text.translate(_QUOTES)))
        for tokens in _pieces(text, language, max_tokens):
            sentence = " ".join(tokens)
            fits = min_tokens <= len(tokens) <= max_tokens and hash(sentence) not in seen
            if fits and _is_prose(tokens) and not _MARKUP.search(sentence):
                seen.add(hash(sentence))
                yield tokens


def _pieces(text: str, language: str, max_tokens: int) -> list[list[str]]:
    def tokens(piece: str) -> list[str]:
        return [token.text for token in tokenize(piece, language, "word" if language == "en" else "char")]

    whole = tokens(text)
    if len(whole) <= max_tokens:
        return [whole] if whole else []
    return [tokens(text[start:end]) for start, end in split_sentences(text, language)]
