"""Preparing examples for training, as the papers do."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing

from gec_hub.core import Edit, Example, Reference, token_labels
from gec_hub.corpora.copies import summary
from gec_hub.corpora.corpus import Report
from gec_hub.text import diff, get_language

logger = logging.getLogger(__name__)

ARAI = {"max_length": 100, "max_distance": 7, "drop_unchanged": True}
"""Arai (2020): at most 100 characters, or 100 English words, and 7 edits."""


def edits_of(example: Example, annotator: int = 0) -> Sequence[Edit]:
    """The gold edits of the example's nth reference, or those that alignment finds where it has only text.

    Args:
        example: An annotated example.
        annotator: Which of its references, counting from 0.
    """
    text, edits, _ = example.references[annotator]
    if edits is not None or text is None:
        return edits or ()
    return (
        diff(example.source.split(), text.split()) if example.unit == "word" else diff(example.source, text)
    )


def detection_labels(example: Example, annotator: int = 0) -> list[bool]:
    """True for each wrong word (`unit="word"`) or code point (`unit="char"`) of the source.

    Args:
        example: An annotated example.
        annotator: Which of its references, counting from 0.
    """
    length = len(example.source.split() if example.unit == "word" else example.source)
    return token_labels(length, edits_of(example, annotator))


def _units(text: str, example: Example) -> Sequence[str]:
    """What length and distance count: words, or characters in a language written without spaces."""
    language = get_language(example.language)
    if not language.spaced:
        return "".join(text.split())
    return language.split(text) if example.unit == "char" else text.split()


def _new_checker(stack: ExitStack) -> Callable[[object], bool]:
    """Says whether a value is new. A temporary database keeps the hashes, in bounded memory."""
    import sqlite3

    database = stack.enter_context(closing(sqlite3.connect("", check_same_thread=False)))
    database.executescript("PRAGMA cache_size = -200000; CREATE TABLE seen (hash INTEGER PRIMARY KEY)")

    def is_new(value: object) -> bool:
        key = int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=8).digest(), signed=True)
        return database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount == 1

    return is_new


def prepare(
    examples: Iterable[Example],
    *,
    max_length: int | None = None,
    max_distance: int | None = None,
    drop_unchanged: bool = False,
    deduplicate: bool = False,
    report: Report | None = None,
) -> Iterator[Example]:
    """Filter the pairs of a source and one reference. An example goes when it has no pair left.

    Pairs with an empty side always go. Lengths count words, or characters in a language without spaces.

    Args:
        examples: The examples to filter.
        max_length: The longest source to keep.
        max_distance: The greatest Levenshtein distance to keep.
        drop_unchanged: Drop the pairs that have no change.
        deduplicate: Keep only the first of equal pairs.
        report: A counter, which receives the number that each filter dropped. They are also logged.
    """
    from rapidfuzz.distance import Levenshtein

    counts = Report()

    def fault(example: Example, source: Sequence[str], reference: Reference) -> str | None:
        text = reference.text
        if not source or (text is not None and not text.strip()):
            return "empty"
        if max_length is not None and len(source) > max_length:
            return "too long"
        if drop_unchanged and (not reference.edits if text is None else text == example.source):
            return "unchanged"
        if max_distance is not None and text is not None:
            distance = Levenshtein.distance(source, _units(text, example), score_cutoff=max_distance)
            if distance > max_distance:
                return "too many edits"
        if is_new and not is_new((example.source, reference.edits if text is None else text)):
            return "duplicate"
        return None

    measured = max_length is not None or max_distance is not None
    with ExitStack() as stack:
        is_new = _new_checker(stack) if deduplicate else None
        for example in examples:
            source = _units(example.source, example) if measured else example.source.strip()
            faults = [fault(example, source, reference) for reference in example.references]
            counts.update(f"pairs dropped: {name}" for name in faults or ["not annotated"] if name)
            kept = tuple(
                reference for reference, name in zip(example.references, faults, strict=True) if not name
            )
            if kept:
                yield example if len(kept) == len(faults) else example._replace(references=kept)
    if counts:
        logger.warning(summary(counts))
    if report is not None:
        report.update(counts)
