"""UA-GEC: Ukrainian by native and other writers."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Example, Reference
from gec_hub.corpora import repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split, github
from gec_hub.corpora.readers import m2_examples, parallel_examples
from gec_hub.formats.lines import read_lines

_COMMIT = "4757f72f192c4a41e4c8fb1d9690a948f87cf6d6"
_ARCHIVE = Download(f"https://github.com/grammarly/ua-gec/archive/{_COMMIT}.zip")
_HEADING = re.compile(r"# (\d{4})")


def _read_documents(folder: Path, report: Report) -> Iterator[Example]:
    for path in sorted(folder.glob("*.src.txt")):
        document = path.name.split(".")[0]
        corrected = min(
            folder.with_name("target-sentences-tokenized").glob(f"{document}.a*.txt"), default=None
        )
        sources, targets = read_lines(path), read_lines(corrected) if corrected else []
        if len(sources) != len(targets):
            report["documents dropped: their sentences do not pair up"] += 1
            continue
        for number, (source, target) in enumerate(zip(sources, targets, strict=True)):
            references = (Reference(target.strip()),)
            yield Example(
                f"{document}:{number}", source.strip(), references, "uk", metadata={"document": document}
            )


def _read_train(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """The first of the repository's documents, which stands for its folder; or all of them in two files."""
    if len(paths) == 1:
        return _read_documents(paths[0].parent, report)
    return (row for row in parallel_examples(paths, report, "uk") if not _HEADING.fullmatch(row.source))


def _read_test(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    document = None
    for example in m2_examples(paths, report, "uk"):
        if heading := _HEADING.fullmatch(example.source):
            document = heading[1]
        yield example._replace(metadata={"document": document})


def _config(version: str, description: str, test_rows: int | None) -> Config:
    joined = (
        (f"{version}.train.src.tok", f"{version}.train.tgt.tok"),
        (f"{version}/train.src.tok", "train.tgt.tok"),
    )
    test = Download(f"{github('grammarly/ua-gec', _COMMIT)}/data/{version}/test/{version}.test.m2")
    splits = {
        "train": Split(
            _read_train, (f"{version}/train/source-sentences-tokenized/0000.src.txt",), None, joined
        ),
        "test": Split(_read_test, (test.name,), test_rows),
    }
    return Config(description, splits, (test, _ARCHIVE))


CORPUS = Corpus(
    name="ua_gec",
    title="UA-GEC 2.0",
    languages=("uk",),
    homepage="https://github.com/grammarly/ua-gec",
    licence="CC BY 4.0",
    citation="Oleksiy Syvokon, Olena Nahorna, Pavlo Kuchmiichuk and Nastasiia Osidach. 2023. UA-GEC: "
    "Grammatical Error Correction and Fluency Corpus for the Ukrainian Language. UNLP.",
    configs={
        "gec-only": _config("gec-only", "tokenised; grammar, spelling and punctuation", 2862),
        "gec-fluency": _config("gec-fluency", "tokenised; with edits for fluency too", None),
    },
    decisions=(
        "The training split has each document's first annotator, and no gold edits. A document whose two "
        "sides have different numbers of sentences is dropped and counted.",
        "The test split has two annotators. Its 166 headings, such as `# 0002`, are rows, because UNLP-2023 "
        "scores them.",
        "There is no validation split. Hold out a part of the training split, as the owners ask.",
        repair.DECISION,
        "`gec-fluency` and the repository's folders of documents are tested on fixtures. The `gec-only` "
        "training split is tested on its 31,037 pairs in two files, as UNLP-2023 distributes them.",
    ),
    archives=("ua-gec*.zip",),
)
