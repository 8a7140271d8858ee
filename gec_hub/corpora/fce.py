"""The First Certificate in English corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Example
from gec_hub.corpora import bea, essays, repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Reader, Report, Split
from gec_hub.corpora.readers import MULTIGED, label_examples, m2_examples

_RELEASE = (
    Download(
        f"{bea.HOMEPAGE}data/fce_v2.1.bea19.tar.gz",
        "c574c1cdba6d3ab5a87280f180133cdcf0609848f5dc87cfa2c3f4b0c07ec67e",
    ),
)
_PARTS = {"train": "train", "validation": "dev", "test": "test"}
_read_sentences = essays.by_sentence(bea.read_essays)


def _read_tokenized(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    return map(essays.tokenized, _read_sentences(paths, report))


def _config(description: str, reader: Reader, pattern: str, **rows: int) -> Config:
    splits = {name: Split(reader, (pattern.format(part),), rows.get(name)) for name, part in _PARTS.items()}
    return Config(description, splits, _RELEASE)


CORPUS = Corpus(
    name="fce",
    title="First Certificate in English (FCE) v2.1",
    languages=("en",),
    homepage=bea.HOMEPAGE,
    licence=bea.LICENCE,
    citation="Helen Yannakoudakis, Ted Briscoe and Ben Medlock. 2011. A New Dataset and Method for "
    "Automatically Grading ESOL Texts. ACL.",
    configs={
        "m2": _config("tokenised sentences, as BEA-2019 gives them", m2_examples, "fce.{}.gold.bea19.m2"),
        "sentences": _config("the essays as raw sentences", _read_sentences, "fce.{}.json"),
        "tokenized": _config("the essays as sentences in our own tokens", _read_tokenized, "fce.{}.json"),
        "essays": _config("raw essays", bea.read_essays, "fce.{}.json", train=2116, validation=159, test=194),
        "detection": Config(
            "token labels from MultiGED-2023, with no corrections",
            {
                "train": Split(label_examples, ("en_fce_train.tsv",), 28357),
                "validation": Split(label_examples, ("en_fce_dev.tsv",), 2191),
            },
            tuple(Download(f"{MULTIGED}/english/en_fce_{part}.tsv") for part in ("train", "dev")),
        ),
    },
    decisions=(
        repair.DECISION,
        essays.DECISION,
        "An essay's id is its script's id and the question number.",
        "`tokenized` realigns each sentence with its correction; an edit takes the nearest gold edit's type.",
        "`detection` has one flag for each token labelled `i`.",
        "`m2` is tested on fixtures in the M2 format, not on the real files.",
    ),
)
