"""MuCGEC: Chinese learners' sentences with several references."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Example, InputError
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split
from gec_hub.corpora.readers import text_references
from gec_hub.formats.lines import iter_lines

_SITE = "https://raw.githubusercontent.com/HillZhang1999/MuCGEC/main/data/MuCGEC"
_NO_ERROR, _UNANNOTATABLE = "没有错误", "无法标注"


def _read(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(iter_lines(paths[0]), 1):
        if not line.strip():
            continue
        if "\t" not in line.strip():
            raise InputError("expected an id, a source and references, between tabs", paths[0], number)
        id, source, *texts = map(str.strip, line.strip().split("\t"))
        report["references dropped: unannotatable"] += texts.count(_UNANNOTATABLE)
        references = (
            source if text == _NO_ERROR else text for text in texts if text not in ("", _UNANNOTATABLE)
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
            (Download(f"{_SITE}/MuCGEC_dev.txt"), Download(f"{_SITE}/MuCGEC_test.txt")),
        )
    },
    decisions=(
        f"The reference `{_NO_ERROR}` (no error) becomes the source. `{_UNANNOTATABLE}` (unannotatable) is "
        "no reference.",
        "The test split holds 1,930 of NLPCC-2018's 2,000 test sentences. The validation split holds none, "
        "and can serve as NLPCC's development data.",
        "The test split is tested on a fixture in its format, not on the real file.",
    ),
    archives=("MuCGEC*.zip",),
)
