"""Real mistakes and their authors' own fixes, from the Git history of openly licensed documentation."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from gec_hub.core import Example, InputError, Reference
from gec_hub.corpora.corpus import Config, Corpus, Reader, Report, Split
from gec_hub.corpora.readers import json_records
from gec_hub.formats.lines import iter_lines

_PARTS = {"train": "train", "validation": "dev", "test": "test"}
_PAIRS = {"en": (8678, 780, 1090), "ja": (999, 321, 346), "zh": (1107, 214, 313)}
_PUBLISHED = {"en": (207056, 1998, 2000), "ja": (90487, 1997, 2000), "zh": (49183, 1380, 2000)}
_NAMES = {"en": "English", "ja": "Japanese", "zh": "Chinese"}


def _read_pairs(language: str, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for line, record in json_records(paths[0]):
        fields = record if isinstance(record, dict) else {}
        source, reference, repo, commit = map(fields.get, ("source", "reference", "repo", "commit"))
        if not (isinstance(source, str) and isinstance(reference, str)):
            raise InputError("expected a record with `source` and `reference`", paths[0], line)
        metadata = {"repo": repo, "commit": commit, "document": commit}
        yield Example(str(line - 1), source, (Reference(reference),), language, "char", metadata)


def _read_published(language: str, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(map(str.strip, iter_lines(paths[0]))):
        if line:
            yield Example(str(number), line, (Reference(line, ()),), language, "char")


def _config(description: str, reader: Reader, pattern: str, rows: Sequence[int]) -> Config:
    sizes = zip(_PARTS.items(), rows, strict=True)
    return Config(description, {name: Split(reader, (pattern.format(part),), n) for (name, part), n in sizes})


def _configs() -> Iterator[tuple[str, Config]]:
    for code, name in _NAMES.items():
        pairs, published = partial(_read_pairs, code), partial(_read_published, code)
        files = f"{code}/doc_fixes/{{}}"
        yield code, _config(f"{name} sentences, before and after", pairs, f"{files}.jsonl", _PAIRS[code])
        yield (
            f"{code}-published",
            _config(f"{name} sentences as published", published, f"{files}.clean.txt", _PUBLISHED[code]),
        )


CORPUS = Corpus(
    name="doc_fixes",
    title="Fixes to documentation (doc_fixes)",
    languages=tuple(_NAMES),
    homepage="https://github.com",
    licence="Open, and each repository's own: CC BY, CC BY-SA, CC0, MIT, Apache-2.0, BSD and the like",
    citation="Credit the repositories that `dataset_scripts/doc_fixes/sources.tsv` lists.",
    configs=dict(_configs()),
    access="get a copy with the files `LANGUAGE/doc_fixes/SPLIT.jsonl` and `SPLIT.clean.txt`, or mine one "
    "with `dataset_scripts/doc_fixes/mine.py`",
    markdown=True,
    decisions=(
        "A pair is one sentence before and after a commit, with inline code in backticks. Splits share no "
        "repository.",
        "Nobody checked the pairs. Some are rewordings, and a reference mends only what its commit did, so "
        "precision on them is understated.",
        "A published sentence is its own reference, although some hold errors.",
        "`metadata.repo` and `metadata.commit` say where a pair is from. `metadata.document` is the commit.",
    ),
)
