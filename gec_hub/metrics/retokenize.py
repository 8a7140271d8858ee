"""Telling ordinary text from tokenised, and cutting it into tokens for a metric that counts them."""

import re
from collections.abc import Callable, Sequence

from gec_hub.text import get_language, identify_language

CJK = "\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff\uff00-\uffef"
"""The scripts that are written without spaces. Patterns with these are slow to compile, so they wait."""
CJK_SEAM = f" (?<=[{CJK}] )(?=[{CJK}])"
_MARK = r"[.,;:!?)](?!\w)|n't\b|'s\b"
SEAM, _GLUE = re.compile(f" (?:{_MARK})"), re.compile(_MARK)
_SAMPLE = 96

Guides = Callable[[int], Sequence[str]]
"""The tokenised references of the sentence with a given index."""


def _sample(lines: Sequence[str]) -> Sequence[str]:
    """Evenly spread lines, enough to tell how a file is written."""
    return [line[:1000] for line in lines[:: len(lines) // _SAMPLE + 1]]


def _evidence(lines: Sequence[str]) -> tuple[int, int]:
    """The spaces that only a tokeniser would put, and the places where one would have."""
    text = "\n".join(_sample(lines))
    seams = len(SEAM.findall(text))
    glued = len(_GLUE.findall(text)) - seams
    if text.isascii():
        return seams, glued
    return seams + len(re.findall(CJK_SEAM, text)), glued + len(re.findall(f"[{CJK}](?=[{CJK}])", text))


def is_raw(lines: Sequence[str]) -> bool:
    """Whether the lines are clearly ordinary text."""
    seams, glued = _evidence(lines)
    return glued > 3 * seams


def is_tokenized(lines: Sequence[str]) -> bool:
    """Whether the lines are clearly tokenised words. Text without punctuation is neither this nor raw."""
    seams, glued = _evidence(lines)
    return seams >= glued and seams > 0


def language_of(sources: Sequence[str]) -> str:
    return identify_language("\n".join(_sample(sources))).code


def tokenizer_for(sources: Sequence[str], language: str | None = None) -> str | None:
    """How ordinary text is cut for a metric that counts tokens: by a language's code, or by `char`.

    None if the sources are already tokenised.
    """
    if not is_raw(sources):
        return None
    own = get_language(language or language_of(sources))
    return own.code if own.spaced else "char"


def apply_tokenizer(tokenizer: str | None, lines: Sequence[str]) -> Sequence[str]:
    if tokenizer == "char":
        return [" ".join("".join(line.split())) for line in lines]
    return [" ".join(get_language(tokenizer).split(line)) for line in lines] if tokenizer else lines
