"""From a document's text to the sentences that a system is shown, a chunk at a time."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypedDict

from gec_hub.core import Unit
from gec_hub.documents import protect
from gec_hub.documents.anchors import linked_anchors
from gec_hub.documents.chunks import CHUNK, after_last_line, chunks
from gec_hub.documents.directives import Directives
from gec_hub.documents.passage import OPAQUE, Passage, plain
from gec_hub.documents.sentence import Sentence, in_lines, normalised, sentences_of
from gec_hub.documents.syntaxes import Syntax, get_syntax, syntax_of_text
from gec_hub.documents.terms import Terms
from gec_hub.text import Language
from gec_hub.text.identify import plain_language

_REMEMBERED_CHUNKS = 4
_MARKUP = re.compile(r"^\W|^\d+[.)]|[`*_~\[<&$|\\\n]")


class Options(TypedDict, total=False):
    protect: Iterable[str]
    """Words and phrases that are never changed or flagged."""
    syntax: str | None
    """`markdown`, which serves plain text too, `rst`, `latex` or `html`. By default its start tells."""
    indented_code: bool
    """A block indented by four spaces is code even if it reads as sentences, as in a `.md` file."""
    quotations: bool
    """Also check what stands in quotation marks, as the dialogue of a story needs."""
    anchors: Iterable[str]
    """Headings that other documents link to, as `documents.anchors.linked_anchors` finds them."""
    tokenized: bool
    """The text is one tokenised sentence a line, with no markup, and gets the system's edits as they are."""


class Chunk(NamedTuple):
    """`prepared` is the parser's copy of `source`. Tokenised text has no syntax, nor terms."""

    source: str
    sentences: list[Sentence]
    syntax: Syntax | None = None
    prepared: str = ""
    terms: Terms = Terms((), ())


def read(pieces: Iterable[str], language: Language, unit: Unit, options: Options) -> Iterator[Chunk]:
    """The chunks of one document, whose sources add up to it."""
    head, rest = first_chunk(pieces)
    if options.get("tokenized"):
        syntax, protected = None, protect.terms(options.get("protect", ()))
    else:
        name = options.get("syntax") or syntax_of_text(head)
        syntax = get_syntax(name, options.get("indented_code", False))
    length = (syntax or Syntax()).preamble(head[:CHUNK])
    if length:
        yield Chunk(head[:length], [])
    body = chain([head[length:]], rest)
    if syntax is None:
        for source in chunks(body, after_last_line):
            yield Chunk(source, list(in_lines(source, unit, protected)))
    else:
        reader = _Reader(syntax, language, unit, options)
        reader.anchors |= linked_anchors(head)
        yield from map(reader.chunk, chunks(body, syntax.last_cut))


def as_read(text: str, language: Language) -> str:
    """A line of Markdown as a system is shown it, though not tokenised. It serves for training data."""
    markdown = get_syntax("markdown")
    passages = markdown.read(markdown.prepare(text)).passages if _MARKUP.search(text) else [plain(text, 0)]
    texts = (protect.shield(passage, language, quotations=True).text.strip() for passage in passages)
    return normalised(" ".join(texts), language)


def first_chunk(pieces: Iterable[str]) -> tuple[str, Iterator[str]]:
    """At least a chunk's worth of a document's start, and the rest."""
    head, rest = "", iter(pieces)
    while len(head) < CHUNK and (piece := next(rest, None)) is not None:
        head += piece
    return head, rest


class _Reader:
    def __init__(self, syntax: Syntax, language: Language, unit: Unit, options: Options):
        self.syntax, self.language, self.unit = syntax, language, unit
        self.quotations, self.anchors = options.get("quotations", False), set(options.get("anchors", ()))
        self.directives = Directives()
        self.directives.words += options.get("protect", ())
        self.recent: deque[tuple[list[str], list[tuple[str, ...]]]] = deque(maxlen=_REMEMBERED_CHUNKS)

    def chunk(self, source: str) -> Chunk:
        prepared = self.syntax.prepare(source)
        prose = self.syntax.read(prepared)
        self.directives.apply(prepared, prose)
        self.anchors |= linked_anchors(source)
        protected = protect.terms(self.directives.words)
        sentences: list[Sentence] = []
        for passage in prose.passages:
            passage = protect.shield(passage, self.language, self.quotations)
            if protected:
                passage.lock(protected)
            if passage.anchor in self.anchors:
                passage.lock_span(0, len(passage.text))
            passage.fragment |= self.language.spaced and len(passage.text.split(maxsplit=3)) < 3
            sentences += self._in_language(source, passage)
        self.recent.append((prose.code, [sentence.words for sentence in sentences]))
        code, words = (list(chain.from_iterable(part)) for part in zip(*self.recent, strict=True))
        return Chunk(source, sentences, self.syntax, prepared, Terms(code, words))

    def _in_language(self, source: str, passage: Passage) -> Iterator[Sentence]:
        """A sentence too short to tell is taken to be in its paragraph's language."""
        sentences = list(sentences_of(source, passage, self.language, self.unit))
        is_foreign = len(sentences) > 1 and not self.language.recognises(_visible(passage))
        for sentence in sentences:
            text = _visible(passage, sentence.tokens[0].start, sentence.tokens[-1].end)
            if plain_language(text) == self.language.code if is_foreign else self.language.recognises(text):
                yield sentence


def _visible(passage: Passage, start: int = 0, end: int | None = None) -> str:
    """The text without its stand-ins."""
    text, locks = passage.text[start:end], passage.locks[start:end]
    if OPAQUE not in locks:
        return text
    return "".join(" " if lock == OPAQUE else char for char, lock in zip(text, locks, strict=True))
