"""Learner-style Japanese errors written by teachers."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from gec_hub.core import Example, Reference
from gec_hub.corpora.corpus import Config, Corpus, Download, Reader, Report, Split
from gec_hub.corpora.splitting import SPLITS, match_key, split_of
from gec_hub.formats.lines import iter_lines

_DOWNLOADS = (
    Download(
        "https://zenodo.org/records/4276130/files/teacher_data.tsv",
        "22d154be9f5eebecf0fe3bbaba31f541037a9b1bfe91a6428e62c5768f37dd4e",
    ),
)
_MARKED = re.compile(r"([^<>]*)<([^<>]*)>([^<>]*)")


def _unmarked(correction: str, source: re.Match[str] | None) -> str:
    """Without the `(…)` around the corrected part. Brackets in the source's own context are text."""
    before, after = (source[1], source[3]) if source else ("", "")
    before = before if correction.startswith(before) else ""
    after = after if correction[len(before) :].endswith(after) else ""
    middle = correction[len(before) : len(correction) - len(after)]
    return before + re.sub("[()]", "", middle) + after


def _read_all(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(iter_lines(paths[0])):
        fields = list(filter(None, map(str.strip, line.split("\t"))))
        if len(fields) != 2:
            report["lines dropped: not a sentence, a tab and its correction"] += bool(fields)
            continue
        marked, correction = fields
        parts = _MARKED.fullmatch(marked)
        report["sentences repaired: stray error marks"] += not parts
        span = re.search(r"<([^<>]*)>", marked)
        metadata = {"marked_span": [span.start(), span.start() + len(span[1])]} if span else {}
        references = (Reference(_unmarked(correction, parts)),)
        yield Example(str(number), re.sub("[<>]", "", marked), references, "ja", "char", metadata)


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


def _split(reader: Reader) -> Split:
    return Split(reader, ("teacher_data.tsv",), other_layouts=(("teacher_pairs*.tsv",),))


CORPUS = Corpus(
    name="teacher_corpus",
    title="Japanese teacher corpus",
    languages=("ja",),
    homepage="https://zenodo.org/record/4276130",
    licence="CC BY 4.0, as others cite the Zenodo record",
    citation="Alex Kimn, Yiqun Hu and Takako Aikawa. Zenodo record 4276130.",
    configs={
        "split": Config(
            "a fixed 80/10/10 split",
            {name: _split(partial(_read_split, name)) for name in SPLITS},
            _DOWNLOADS,
        ),
        "all": Config("every pair, about 6,340", {"train": _split(_read_all)}, _DOWNLOADS),
    },
    decisions=(
        "A line of `teacher_data.tsv` is the sentence with `<…>` around its error, a tab, and the correction "
        "with `(…)` around the corrected part. Other lines are dropped and counted.",
        "Both kinds of mark leave the text, and the source's become `marked_span` in the metadata. They are "
        "often wider than the change, so they are not gold edits. Some corrections are wrong, and are kept.",
        "Pairs that share a source or a correction, ignoring punctuation and width, fall in the same split.",
        "Tested on fixtures, and on a copy of 6,336 pairs without the `(…)`, named `teacher_pairs*.tsv`. "
        "That copy splits into 5,071, 629 and 636.",
    ),
)
