"""MuCGEC: Chinese learners' sentences with several references."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Example
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split, github
from gec_hub.corpora.readers import text_references
from gec_hub.formats.lines import iter_lines
from gec_hub.formats.mucgec import NO_ERROR, UNANNOTATABLE, parse_rows

SITE = github("HillZhang1999/MuCGEC", "39221934ee4ccf07801879136a75dd7e11319977")
_DOWNLOADS = (
    Download(
        f"{SITE}/data/MuCGEC/MuCGEC_dev.txt",
        "edbe29627aa8c61b1196b0b8c85898560dd2218d5031857921e9b621e5241e18",
    ),
    Download(f"{SITE}/data/MuCGEC/MuCGEC_test.txt"),
)


def _read(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for id, source, texts, _ in parse_rows(iter_lines(paths[0]), paths[0]):
        report["references dropped: unannotatable"] += texts.count(UNANNOTATABLE)
        references = (
            source if text == NO_ERROR else text for text in texts if text not in ("", UNANNOTATABLE)
        )
        yield Example(id, source, text_references(references), "zh", "char")


CORPUS = Corpus(
    name="mucgec",
    title="MuCGEC",
    languages=("zh",),
    homepage="https://github.com/HillZhang1999/MuCGEC",
    licence="Apache-2.0",
    citation="Yue Zhang, Zhenghua Li, Zuyi Bao, Jiacheng Li, Bo Zhang, Chen Li, Fei Huang and Min Zhang. "
    "2022. MuCGEC: a Multi-Reference Multi-Source Evaluation Dataset for Chinese Grammatical Error "
    "Correction. NAACL.",
    configs={
        "official": Config(
            "one to seven references; the test split is sources only",
            {
                "validation": Split(_read, ("MuCGEC_dev.txt",), 1137),
                "test": Split(_read, ("MuCGEC_test.txt",)),
            },
            _DOWNLOADS,
        )
    },
    decisions=(
        f"The reference `{NO_ERROR}` (no error) becomes the source. `{UNANNOTATABLE}` (unannotatable) is "
        "no reference.",
        "The test split holds 1,930 of NLPCC-2018's 2,000 test sentences. The validation split holds none, "
        "and can serve as NLPCC's development data.",
        "The test split is tested on a fixture in its format, not on the real file.",
    ),
    archives=("MuCGEC*.zip",),
)
