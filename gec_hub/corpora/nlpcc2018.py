"""NLPCC-2018 shared task 2: Chinese grammatical error correction."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from gec_hub.core import Edit, Example, Reference
from gec_hub.corpora import mucgec, repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split, github
from gec_hub.corpora.readers import m2_examples, text_references
from gec_hub.formats.lines import iter_lines
from gec_hub.formats.m2 import read_m2
from gec_hub.formats.mucgec import NO_ERROR, targets_of

_TRAIN = Download("http://tcci.ccf.org.cn/conference/2018/dldoc/trainingdata02.tar.gz")
_GOLD = Download(github("zhaoyyoo/NLPCC2018_GEC", "6cd5ecad110f6739cb48fe94a6bd0e3e04fc4a39") + "/Data.zip")
_CHARACTERS = Download(f"{mucgec.SITE}/scorers/ChERRANT/samples/nlpcc2018_official.ref.m2.char")


def _read_train(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(iter_lines(paths[0])):
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) < 3 or not fields[2]:
            report["records dropped: no source"] += any(fields)
            continue
        _, count, source, *rest = fields
        corrections = [text for text in rest if text]
        report["records repaired: wrong count of corrections"] += count != str(len(corrections))
        if corrections or count == "0":
            yield Example(str(number), source, text_references(corrections or [source]), "zh", "char")
        else:
            yield Example(str(number), source, (), "zh", "char")


def _read_segmented(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    return m2_examples(paths, report, "zh")


def _read_cherrant(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """The `T` lines spell out each annotator's sentence, once for each of its alignments."""
    for number, block in enumerate(read_m2(paths[0])):
        source = _joined(block.sources[0])
        texts = (source if text == NO_ERROR else _joined(text) for text in targets_of(block))
        yield Example(str(number), source, text_references(texts), "zh", "char")


def _joined(text: str) -> str:
    return "".join(text.split())


def _unsegmented(example: Example) -> Example:
    offsets = list(accumulate(map(len, example.source.split()), initial=0))

    def in_characters(edit: Edit) -> Edit:
        replacement = edit.replacement and _joined(edit.replacement)
        alternatives = tuple(map(_joined, edit.alternatives))
        return Edit(offsets[edit.start], offsets[edit.end], replacement, edit.type, alternatives)

    references = tuple(
        Reference(_joined(text or ""), tuple(map(in_characters, edits or ())), annotator)
        for text, edits, annotator in example.references
    )
    return example._replace(source=_joined(example.source), references=references, unit="char")


def _read_test(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    return map(_unsegmented, _read_segmented(paths, report))


CORPUS = Corpus(
    name="nlpcc2018",
    title="NLPCC-2018 Task 2",
    languages=("zh",),
    homepage="https://github.com/zhaoyyoo/NLPCC2018_GEC",
    licence="None stated",
    citation="Yuanyuan Zhao, Nan Jiang, Weiwei Sun and Xiaojun Wan. 2018. Overview of the NLPCC 2018 Shared "
    "Task: Grammatical Error Correction. NLPCC.",
    configs={
        "official": Config(
            "unsegmented text",
            {
                "train": Split(_read_train, ("data.train",), other_layouts=(("Data/training/train.txt",),)),
                "test": Split(_read_test, ("gold.01",), 2000),
            },
            (_GOLD, _TRAIN),
        ),
        "segmented": Config(
            "the test set in PKUNLP's words", {"test": Split(_read_segmented, ("gold.01",), 2000)}, (_GOLD,)
        ),
        "cherrant": Config(
            "the test set as MuCGEC's authors give it for ChERRANT",
            {"test": Split(_read_cherrant, (_CHARACTERS.name,), 2000)},
            (_CHARACTERS,),
        ),
    },
    decisions=(
        "A training row's corrections are the fields that it holds, whatever its count says. A count of 0 "
        "means correct; any other count with no correction means not annotated.",
        "Test sources are the gold file's, with the spaces removed. Type `R` means redundant.",
        repair.DECISION,
        "The training split is tested on fixtures in its documented format, not on the real file. It is "
        "`data.train`, or `Data/training/train.txt` if `Data.zip` holds that, which is unverified.",
    ),
    archives=("NLPCC2018_GEC*.zip", *mucgec.CORPUS.archives),
)
