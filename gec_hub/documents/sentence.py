"""A tokenised sentence of a document, and the edits that it can take."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gec_hub.core import Edit, Language, Unit
from gec_hub.documents import prose, protect
from gec_hub.documents.passage import OPAQUE, Passage, plain
from gec_hub.documents.spacing import Spacing
from gec_hub.text import Token, guess_language, split_sentences, tokenize
from gec_hub.text.tokens import split_on_spaces

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_ARTICLES = {"a", "an", "the"}
_IRREGULAR = ({"is", "are"}, {"was", "were"}, {"has", "have"})
_HAN_OR_KANA = re.compile("[ぁ-ヺ\u3400-\u9fff]")


@dataclass
class Sentence:
    """`tokens` index the passage, and `words` are those tokens as the system reads them."""

    source: str
    passage: Passage
    tokens: list[Token]
    words: tuple[str, ...]
    spacing: Spacing

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where tokens [start, end) are in the source."""
        return self.passage.starts[self.tokens[start].start], self.passage.ends[self.tokens[end - 1].end - 1]

    def before(self, index: int) -> int:
        """The place in the source just before a token and any markup that opens there."""
        return self.passage.ends[self.tokens[index].start - 1]

    def after(self, index: int) -> int:
        return self.passage.starts[self.tokens[index].end]

    def gap(self, index: int) -> str:
        """The source between token `index` and the one before it."""
        return self.source[self.span(index - 1, index)[1] : self.span(index, index + 1)[0]]

    def touches(self, index: int) -> bool:
        """Whether a reader sees no space before this token."""
        return self.tokens[index - 1].end == self.tokens[index].start

    @cached_property
    def locks(self) -> list[int]:
        """A word with markup inside it is locked too."""
        return [
            max(self.passage.locks[token.start : token.end]) or self.written(index) != token.text
            for index, token in enumerate(self.tokens)
        ]

    def written(self, index: int) -> str:
        return self.source[slice(*self.span(index, index + 1))]

    def shown(self) -> list[str]:
        """The tokens, with code and addresses as the document has them."""
        return [
            "_".join(self.written(index).split()) if lock == OPAQUE else token.text
            for index, (token, lock) in enumerate(zip(self.tokens, self.locks, strict=True))
        ]

    def flag(self, edit: Edit) -> Iterator[Edit]:
        """The parts of a token span that are not locked."""
        for locked, run in groupby(range(edit.start, edit.end), lambda index: bool(self.locks[index])):
            if not locked:
                indices = list(run)
                yield edit._replace(start=indices[0], end=indices[-1] + 1)

    def misreads(self, edit: Edit) -> bool:
        """Whether an edit answers only to how the sentence was cut out and masked."""
        old = " ".join(self.words[edit.start : edit.end])
        new = edit.replacement or ""
        if self.locks[edit.end : edit.end + 1] == [OPAQUE] and {old.lower(), new.lower()} & _ARTICLES:
            return True
        if edit.start and self.locks[edit.start - 1] == OPAQUE and _differ_in_number(old, new):
            return True
        if not self.passage.fragment:
            return False
        finishes = edit.end == len(self.words) and not any(map(str.isalnum, old + new))
        return finishes or (old != "i" and old.lower() == new.lower())


def _differ_in_number(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return {first, second} in _IRREGULAR or longer in (f"{shorter}s", f"{shorter}es", f"{shorter[:-1]}ies")


def _is_in(language: Language, text: str) -> bool:
    if language == "en":
        return guess_language(text) == "en" and any(map(str.isalpha, text))
    return bool(_HAN_OR_KANA.search(text))


def in_document(
    source: str, parsed: str, language: Language, unit: Unit, terms: re.Pattern[str] | None
) -> Iterator[Sentence]:
    """The sentences of `source` that are in the language. `parsed` is its copy for the parser."""
    spacing = Spacing.ENGLISH if language == "en" else Spacing.NEVER
    for passage in prose.passages(parsed):
        passage = protect.shield(passage, language)
        passage.fragment |= language == "en" and len(passage.text.split(maxsplit=3)) < 3
        if terms:
            passage.lock(terms)
        for start, end in split_sentences(passage.text, language):
            text = passage.text[start:end]
            if _is_in(language, text):
                tokens = [Token(t, i + start, j + start) for t, i, j in tokenize(text, language, unit)]
                words = unicodedata.normalize("NFC", " ".join(token.text for token in tokens))
                words = words.translate(_STRAIGHT) if language == "en" else words
                yield Sentence(source, passage, tokens, tuple(words.split()), spacing)


def in_lines(
    source: str, language: Language, unit: Unit, terms: re.Pattern[str] | None
) -> Iterator[Sentence]:
    """One sentence for each line of tokenised text."""
    for line in prose.lines(source):
        passage = plain(line[0], line.start())
        if terms:
            passage.lock(terms)
        tokens = split_on_spaces(passage.text)
        spacing = Spacing.ALWAYS
        if unit == "char" and any(len(token.text) > 1 for token in tokens):
            tokens, spacing = tokenize(passage.text, language, unit), Spacing.NEVER
        yield Sentence(source, passage, tokens, tuple(token.text for token in tokens), spacing)
