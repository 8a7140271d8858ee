"""A document's whole sentences, without markup and with inline code in backticks."""

import re
import textwrap
from collections.abc import Iterator

from gec_hub.core import InputError
from gec_hub.documents.passage import OBJECT, OPAQUE, Passage
from gec_hub.documents.syntaxes import get_syntax
from gec_hub.text import Language

MAX_CHARACTERS = 400

_MIN_CHARACTERS, _MIN_WORDS = 6, 3
_END = re.compile(r"""[.!?。！？।؟։።]["'”’»)」』）]*$""")
_CODE = re.compile("`[^`]*`")
_WRITTEN_CODE = re.compile(r"(?::[\w:.-]+:)?`+([^`]+)`+")
"""Inline code, or one of reStructuredText's roles."""
_LEFTOVER = re.compile(r"[{}<>|\\\0-\x1f\x7f-\x9f\ufffd]|://|^:|:::")
"""Templates, addresses and markup that the reader does not know."""


def without_code(sentence: str) -> str:
    return _CODE.sub(OBJECT, sentence)


def code_of(sentence: str) -> list[str]:
    return _CODE.findall(sentence)


def _written(passage: Passage, start: int, end: int, document: str) -> str | None:
    """None if the sentence holds an object that is not inline code, such as a formula."""
    pieces = []
    for at in range(start, end):
        piece = passage.text[at]
        if passage.locks[at] == OPAQUE:
            code = _WRITTEN_CODE.fullmatch(document, passage.starts[at], passage.ends[at])
            if not code:
                return None
            piece = f"`{code[1].strip()}`"
        pieces.append(piece)
    return " ".join("".join(pieces).split())


def _is_whole(prose: str, language: Language) -> bool:
    long_enough = len(prose.split()) >= _MIN_WORDS if language.spaced else len(prose) >= _MIN_CHARACTERS
    return long_enough and bool(_END.search(prose)) and not _LEFTOVER.search(prose)


def sentences(document: str, syntax: str, language: Language) -> Iterator[str]:
    reader = get_syntax(syntax, indented_code=True)
    document = reader.prepare(document[reader.preamble(document) :])
    try:
        passages = reader.read(document).passages
    except InputError:  # One file that cannot be read should not cost the rest.
        return
    for passage in passages:
        # A sentence may begin with code, which the splitter must take for a capital.
        for start, end in language.sentences(passage.text.replace(OBJECT, "X")):
            prose = passage.text[start:end]
            if len(prose) <= MAX_CHARACTERS and _is_whole(prose, language) and language.recognises(prose):
                sentence = _written(passage, start, end, document)
                if sentence and len(sentence) <= MAX_CHARACTERS:
                    yield sentence


def changed_sentences(
    before: str, after: str, syntax: str, language: Language
) -> tuple[list[str], list[str]]:
    """The sentences of the paragraphs that only one version has.

    Parsing these alone is far quicker than parsing both versions, but takes part of a code block for prose.
    """
    old, new = (re.split(r"\n[ \t]*\n", text) for text in (before, after))
    shared = set(old) & set(new)

    def own(paragraphs: list[str]) -> list[str]:
        texts = (textwrap.dedent(paragraph) for paragraph in paragraphs if paragraph not in shared)
        return [sentence for text in texts for sentence in sentences(text, syntax, language)]

    return own(old), own(new)
