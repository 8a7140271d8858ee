"""Gold from what users have: files, or references in any of the shapes that Python code holds them."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

from gec_hub.core import Edit, Example, InputError, Reference, Unit
from gec_hub.formats.labels import parse_labels
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.m2 import parse_m2
from gec_hub.formats.mucgec import UNANNOTATABLE, parse_rows
from gec_hub.formats.multigec import is_essays
from gec_hub.formats.sighan import is_sighan
from gec_hub.metrics import cged, sighan
from gec_hub.metrics.essay_gold import essay_gold
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import match_lines, to_flag, without_blank_end
from gec_hub.metrics.retokenize import apply_tokenizer, tokenizer_for

_NEEDS_SOURCES = (
    "the sources are needed: GEC metrics score what a system changed, and GLEU+ penalises source "
    "n-grams that should have gone. Give --source (`sources=` in Python), or an M2 file as the gold"
)


def _parallel_gold(lines: Sequence[str], path: StrPath) -> Gold:
    """`id TAB source TAB reference…`, or `source TAB reference…`."""
    if lines[0].isascii() and not any(map(str.isdigit, lines[0].split("\t"))):
        lines = ["", *lines[1:]]  # A header, since the text is Chinese.
    numbered = all(line.partition("\t")[0].isascii() for line in lines)
    rows = list(parse_rows(lines if numbered else (line.strip() and f"\t{line}" for line in lines), path))
    for row in rows:
        if not row.targets:
            raise InputError("this sentence has no reference", path, row.line)
    gold = Gold.from_text([row.source for row in rows], [row.targets for row in rows], as_is=True)
    gold.name = path
    return gold


def _read_gold(metric: str, path: StrPath, sources: list[str] | None) -> Gold:
    lines = read_lines(path)
    first = next((line for line in lines if line.strip()), "")
    if metric == "cged":
        return cged.read_gold(lines, path, sources)
    if metric == "sighan" and is_sighan(lines):
        return sighan.read_gold(lines, path, sources)
    if metric in ("cherrant", "sighan") and "\t" in first and not first.startswith("S "):
        return _agreeing(_parallel_gold(lines, path), sources)
    if metric.endswith("detection") and not first.startswith("S "):
        if len(first.split()) == 1 and metric == "sentence_detection":
            flags = [to_flag(line, path, number) for number, line in enumerate(without_blank_end(lines), 1)]
            return Gold.from_flags(sources or [""] * len(flags), flags)
        sentences = list(parse_labels(lines, path))
        return Gold.from_labels([s.tokens for s in sentences], [s.labels for s in sentences])
    return _agreeing(Gold.from_blocks(parse_m2(lines, path), path), sources)


def _agreeing(gold: Gold, sources: Sequence[str] | None) -> Gold:
    """The gold, if it is about these sources."""
    if sources is not None:
        gold.require_one_each(list(sources), "sentences given as sources")
        for number, (given, own) in enumerate(zip(sources, gold.sources, strict=True), 1):
            if "".join(given.split()) != "".join(own.split()):
                raise InputError(f"source {number} differs from the sentence in the gold; are they in step?")
    return gold


def _source_lines(metric: str, path: StrPath) -> list[str]:
    if metric != "cged":
        return read_lines(path)
    from gec_hub.corpora.readers import Report, damaged_lines  # An official input of 2016 is damaged.

    return damaged_lines(path, Report())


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
    lines = _source_lines(metric, source) if source else None
    if gold:
        return _read_gold(metric, gold, lines and without_blank_end(lines)).in_language(language)
    sources = without_blank_end(lines or ())
    if not sources:
        raise InputError("there are no sentences in this file", source)
    if is_essays(sources):
        return essay_gold(sources, source, refs, language)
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
        return cged.make_gold(references, sources)
    if metric == "cherrant":
        references = [[UNANNOTATABLE] if item == [] else item for item in references]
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


def _example(row: Example | Mapping[str, Any]) -> Example:
    if isinstance(row, Example):
        return row

    from gec_hub.corpora import to_example

    try:
        return to_example(row)
    except (KeyError, TypeError):
        raise InputError("as a gold, give Examples, or the rows of one split from `load_dataset`") from None


def gold_of_rows(
    metric: str, rows: Iterable[Example | Mapping[str, Any]], language: str | None = None
) -> Gold:
    """From Examples, or the rows of `load_dataset`."""
    examples = list(map(_example, rows))
    sources = [example.source for example in examples]
    if metric == "cged":
        edits = [example.references[0].edits if example.references else None for example in examples]
        return cged.make_gold(edits, sources)
    if metric == "cherrant":
        return make_gold(
            metric, sources, [list(map(e.corrected, e.references)) for e in examples], True, language
        )
    return Gold.from_examples(examples, language)
