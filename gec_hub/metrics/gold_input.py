"""Gold from what users have: files, or references in any of the shapes that Python code holds them."""

import re
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

from gec_hub.core import Edit, Example, InputError, Reference, Unit
from gec_hub.formats.cged import parse_cged, to_diagnoses
from gec_hub.formats.labels import parse_labels
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.m2 import parse_m2
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import match_lines, to_flag, without_blank_end
from gec_hub.metrics.retokenize import apply_tokenizer, tokenizer_for

_NEEDS_SOURCES = (
    "the sources are needed: GEC metrics score what a system changed, and GLEU+ penalises source "
    "n-grams that should have gone. Give --source (`sources=` in Python), or an M2 file as the gold"
)
_SPELLED_TYPE = re.compile(r"(?i),\s*(redundant|missing|selection|disorder)\s*$")


def _read_gold(metric: str, path: StrPath, sources: list[str] | None) -> Gold:
    lines = read_lines(path)
    first = next((line for line in lines if line.strip()), "")
    if metric == "cged":
        # Only the tasks of 2014 and 2015 spell their types out.
        early = any(map(_SPELLED_TYPE.search, lines))
        return Gold.from_cged(parse_cged(lines, path), year=2015 if early else 2016)
    if metric.endswith("detection") and not first.startswith("S "):
        if len(first.split()) == 1 and metric == "sentence_detection":
            flags = [to_flag(line, path, number) for number, line in enumerate(without_blank_end(lines), 1)]
            return Gold.from_flags(sources or [""] * len(flags), flags)
        sentences = list(parse_labels(lines, path))
        return Gold.from_labels([s.tokens for s in sentences], [s.labels for s in sentences])
    return _agreeing(Gold.from_blocks(parse_m2(lines, path), path), sources)


def _agreeing(gold: Gold, sources: Sequence[str] | None) -> Gold:
    """The M2 gold, if it is about these sources."""
    if sources is not None:
        gold.require_one_each(list(sources), "sentences given as sources")
        for number, (given, own) in enumerate(zip(sources, gold.sources, strict=True), 1):
            if "".join(given.split()) != "".join(own.split()):
                raise InputError(
                    f"source {number} differs from the sentence in the M2 gold; are they in step?"
                )
    return gold


def load_gold(
    metric: str,
    gold: StrPath | None = None,
    source: StrPath | None = None,
    refs: Sequence[StrPath] = (),
    as_is: bool = False,
    language: str | None = None,
) -> Gold:
    """From a gold file (M2, labels or CGED truth, as `metric` needs), or source and reference files.

    A metric that needs no references may be given the sources alone.
    """
    if (gold and refs) or not (gold or refs or source):
        raise InputError("give one of --gold GOLD, --source SRC with --ref REF, or --task NAME")
    if not (gold or source):
        raise InputError(_NEEDS_SOURCES)
    lines = read_lines(source) if source else None
    if gold:
        return _read_gold(metric, gold, lines and without_blank_end(lines)).in_language(language)
    sources = without_blank_end(lines or ())
    if not sources:
        raise InputError("there are no sentences in this file", source)
    if not refs:
        return Gold(sources, source, language)
    columns = [match_lines(sources, read_lines(path), path) for path in refs]
    return Gold.from_text(sources, zip(*columns, strict=True), as_is=as_is, language=language, names=refs)


def _edit(record: Any) -> Edit:
    if isinstance(record, Mapping):
        fields = (record["start"], record["end"], record["replacement"], record.get("type"))
        record = (*fields, record.get("alternatives") or ())
    edit = Edit(*record)
    if not (
        isinstance(edit.start, int) and isinstance(edit.end, int) and isinstance(edit.replacement, str | None)
    ):
        raise TypeError
    return edit._replace(alternatives=tuple(edit.alternatives))


def _is_edit(item: Any) -> bool:
    if isinstance(item, Mapping):
        return "start" in item
    return isinstance(item, list | tuple) and len(item) > 2 and isinstance(item[0], int)


def _reference(item: Any, annotator: int) -> Reference:
    if isinstance(item, Reference):
        return item
    if isinstance(item, str):
        return Reference(item, None, annotator)
    if isinstance(item, Mapping):
        edits = None if item.get("edits") is None else tuple(map(_edit, item["edits"]))
        return Reference(
            item["text"] if edits is None else item.get("text"), edits, item.get("annotator", annotator)
        )
    return Reference(None, tuple(map(_edit, item)), annotator)


def _references(given: Any, number: int) -> tuple[Reference, ...]:
    try:
        alone = isinstance(given, str | Mapping | Reference) or any(map(_is_edit, given))
        return tuple(
            _reference(item, annotator) for annotator, item in enumerate([given] if alone else given)
        )
    except (TypeError, KeyError):
        raise InputError(
            f"the references of sentence {number} must be a string, a list of strings, or for each annotator "
            "a list of edits, each with start, end and replacement"
        ) from None


def _unit(rows: Sequence[tuple[str, Sequence[Reference]]]) -> Unit:
    """Offsets are code points in unsegmented text, and in other ordinary text if they cannot be words."""
    tokenizer = tokenizer_for([source for source, _ in rows])
    too_far = (edit.end > len(source.split()) for source, own in rows for r in own for edit in r.edits or ())
    return "char" if tokenizer == "char" or (tokenizer and any(too_far)) else "word"


def _lists_of(kind: type, references: Sequence[Any]) -> bool:
    return all(
        isinstance(item, list | tuple) and all(isinstance(x, kind) for x in item) for item in references
    )


def make_gold(
    metric: str,
    sources: Sequence[str] | None,
    references: Sequence[Any],
    as_is: bool = False,
    language: str | None = None,
) -> Gold:
    """From one entry for each sentence: reference text, gold edits, an M2 block, token labels or a flag."""
    if isinstance(sources, str) or isinstance(references, str):
        raise InputError("sources and references are lists with one entry for each sentence, not one string")
    references = [item.tolist() if hasattr(item, "tolist") else item for item in references]
    sources = None if sources is None else list(sources)
    if metric == "cged":
        return Gold.from_cged(
            {str(n): to_diagnoses(errors) for n, errors in enumerate(references, 1)}, sources
        )
    is_m2 = all(isinstance(item, str) and item.startswith("S ") for item in references)
    if is_m2 and not (sources and sources[0].startswith("S ")):
        blocks = parse_m2("\n\n".join(references).split("\n"), "references")
        return _agreeing(Gold.from_blocks(blocks), sources).in_language(language)
    if all(isinstance(item, Number) for item in references):
        return Gold.from_flags(sources or [""] * len(references), map(to_flag, references))
    if _lists_of(Number, references) and any(references):
        tokens = (
            apply_tokenizer(tokenizer_for(sources, language), sources)
            if sources
            else ["_ " * len(r) for r in references]
        )
        return Gold.from_labels(map(str.split, tokens), [list(map(to_flag, item)) for item in references])
    if sources is None:
        raise InputError(_NEEDS_SOURCES)
    if _lists_of(str, [item for item in references if not isinstance(item, str)]):
        return Gold.from_text(sources, references, as_is=as_is, language=language)
    Gold(sources).require_one_each(references, "lists of references")
    rows = [
        (source, _references(given, n))
        for n, (source, given) in enumerate(zip(sources, references, strict=True), 1)
    ]
    unit = _unit(rows)
    return Gold.from_examples((Example(str(n), *row, unit=unit) for n, row in enumerate(rows, 1)), language)
