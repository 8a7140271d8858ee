"""A tokenised sentence of a document."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gec_hub.core import Edit, Unit
from gec_hub.documents.passage import OPAQUE, Passage, plain, unmarked
from gec_hub.text import Language, Token
from gec_hub.text.language import Unspaced
from gec_hub.text.tokens import characters, split_on_spaces

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_LINE = re.compile(r"^(?!\Z)[^\n]*?(?=\r*$)", re.MULTILINE)


class Tokenised(Language):
    """How a tokenised line is written, in any language."""

    def space_between(self, left: str, right: str) -> bool:
        return True


@dataclass
class Sentence:
    """`tokens` index the passage, and `words` are those tokens as the system reads them."""

    source: str
    passage: Passage
    tokens: list[Token]
    words: tuple[str, ...]
    language: Language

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
        written = map(self.written, range(len(self.tokens)))
        return [
            max(self.passage.locks[token.start : token.end])
            or token.text not in (text, unicodedata.normalize("NFC", text))
            for token, text in zip(self.tokens, written, strict=True)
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

    def bare(self) -> "Sentence":
        """This sentence as a document of its own, without markup but with the same words locked."""
        shift = self.tokens[0].start - 1
        text = f" {self.passage.text[shift + 1 : self.tokens[-1].end]} "
        tokens = [Token(token.text, token.start - shift, token.end - shift) for token in self.tokens]
        locks = bytearray(len(text))
        for token, lock in zip(tokens, self.locks, strict=True):
            locks[token.start : token.end] = [lock] * len(token.text)
        return Sentence(text, unmarked(text, locks, self.passage.fragment), tokens, self.words, self.language)


def sentences_of(source: str, passage: Passage, language: Language, unit: Unit) -> Iterator[Sentence]:
    for start, end in language.sentences(passage.text):
        found = language.tokenize(passage.text[start:end], unit)
        if tokens := [Token(text, first + start, last + start) for text, first, last in found]:
            words = normalised(" ".join(token.text for token in tokens), language).split()
            yield Sentence(source, passage, tokens, tuple(words), language)


def normalised(text: str, language: Language) -> str:
    """With its letters composed, and English quotation marks straight, as the corpora have them."""
    text = unicodedata.normalize("NFC", text)
    return text.translate(_STRAIGHT) if language.code == "en" else text


def in_lines(source: str, unit: Unit, protected: re.Pattern[str] | None) -> Iterator[Sentence]:
    """One sentence for each line of tokenised text, empty lines too."""
    for line in _LINE.finditer(source):
        passage = plain(line[0], line.start())
        if protected:
            passage.lock(protected)
        tokens = split_on_spaces(passage.text)
        writing: Language = Tokenised("", "")
        if unit == "char" and any(len(token.text) > 1 for token in tokens):
            tokens, writing = characters(passage.text), Unspaced("", "")
        yield Sentence(source, passage, tokens, tuple(token.text for token in tokens), writing)
