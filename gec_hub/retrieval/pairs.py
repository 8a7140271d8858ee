"""Any corpus's examples as tokenised pairs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gec_hub.core import Edit, Example, Reference, apply_to_tokens
from gec_hub.text import Language
from gec_hub.text.align import Gap, gaps


class Side(NamedTuple):
    words: list[str]
    spaces: list[bool]
    """Whether a space is written before each word but the first."""


class Tokenised(NamedTuple):
    source: Side
    target: Side
    changes: list[Gap]


def fold(word: str) -> str:
    """The form in which words are matched."""
    return word.lower().replace("’", "'")


def _written(text: str, language: Language) -> Side:
    tokens = language.tokenize(text)
    words = [token.text for token in tokens]
    if language.spaced and "’" in text:
        words = [word.replace("’", "'") for word in words]
    return Side(words, [left.end < right.start for left, right in pairwise(tokens)])


def _spaced(words: list[str], language: Language) -> Side:
    return Side(words, language.spaces(words))


def _gold(words: Sequence[str], edits: Sequence[Edit]) -> list[Gap]:
    changes, shift = [], 0
    for start, end, replacement, *_ in sorted(edits, key=lambda edit: edit[:2]):
        if replacement is not None and (new := replacement.split()) != words[start:end]:
            changes.append((start, end, start + shift, start + shift + len(new)))
            shift += len(new) - (end - start)
    return changes


def _is_corrected(reference: Reference) -> bool:
    """Where errors are only flagged, the text would pass for correct."""
    if reference.edits:
        return any(edit.replacement is not None for edit in reference.edits)
    return reference.text is not None or reference.edits is not None


def tokenise(example: Example, language: Language) -> Iterator[Tokenised]:
    """One pair for each reference. Tokenised text keeps its words and gold edits; the rest is aligned.

    A language without spaces is segmented afresh, as queries will be.
    """

    def side(text: str) -> Side:
        if example.unit == "char":
            return _written(text, language)
        return (
            _spaced(text.split(), language) if language.spaced else _written("".join(text.split()), language)
        )

    source = side(example.source)
    for reference in example.references:
        if (edits := reference.edits) and example.unit == "word" and language.spaced:
            if changes := _gold(source.words, edits):
                yield Tokenised(source, _spaced(apply_to_tokens(source.words, edits), language), changes)
        elif _is_corrected(reference):
            corrected = example.corrected(reference)
            target = source if corrected == example.source else side(corrected)
            yield Tokenised(source, target, gaps(source.words, target.words))
