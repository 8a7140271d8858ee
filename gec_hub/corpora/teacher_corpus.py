"""Learner-style Japanese errors written by teachers."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from gec_hub.core import Example, InputError, Reference
from gec_hub.corpora.corpus import Config, Corpus, Report, Split
from gec_hub.corpora.splitting import match_key, split_of
from gec_hub.formats.lines import iter_lines

_FILES = ("teacher_pairs*.tsv",)
_ROWS = {"train": 5071, "validation": 629, "test": 636}
_MARKED = re.compile(r"([^<>]*)<([^<>]*)>([^<>]*)")


def _read_all(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(iter_lines(paths[0])):
        if not line.strip():
            continue
        if line.count("\t") != 1:
            raise InputError("expected a marked sentence, a tab and its correction", paths[0], number + 1)
        marked, correction = map(str.strip, line.split("\t"))
        if not _MARKED.fullmatch(marked):
            report["sentences repaired: stray error marks"] += 1
        span = re.search(r"<([^<>]*)>", marked)
        metadata = {"marked_span": [span.start(), span.start() + len(span[1])]} if span else {}
        yield Example(
            str(number), re.sub("[<>]", "", marked), (Reference(correction),), "ja", "char", metadata
        )


def _read_split(split: str, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """Pairs linked by any shared sentence form a group, which the least of its keys places."""
    examples = list(_read_all(paths, report))
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while key in parents:
            key = parents[key]
        return key

    for example in examples:
        least, other = sorted(
            root(match_key(text or "")) for text in (example.source, example.references[0].text)
        )
        if least != other:
            parents[other] = least
    return (example for example in examples if split_of(root(match_key(example.source))) == split)


CORPUS = Corpus(
    name="teacher_corpus",
    title="Japanese teacher corpus",
    languages=("ja",),
    homepage="https://zenodo.org/record/4276130",
    licence="Not confirmed; see the Zenodo record",
    citation="Zenodo record 4276130.",
    configs={
        "split": Config(
            "a fixed 80/10/10 split",
            {name: Split(partial(_read_split, name), _FILES, rows) for name, rows in _ROWS.items()},
        ),
        "all": Config("every pair", {"train": Split(_read_all, _FILES, 6336)}),
    },
    access="save the pairs of https://zenodo.org/record/4276130 as teacher_pairs.tsv (the sentence with <…> "
    "around its error, a tab, the correction)",
    decisions=(
        "The file read is `teacher_pairs.tsv`: the sentence with `<…>` around its error, a tab, and the "
        "correction. Save the record's pairs in that form.",
        "The marks leave the source and become `marked_span` in the metadata. They are often wider than the "
        "change, so they are not gold edits. Some corrections are wrong, and are kept.",
        "Pairs that share a source or a correction, ignoring punctuation and width, fall in the same split.",
    ),
)
