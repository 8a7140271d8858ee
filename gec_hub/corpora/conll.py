"""The CoNLL-2013 and CoNLL-2014 test sets, and NUCLE, their training set."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from gec_hub.core import Edit, Example, InputError, Reference
from gec_hub.corpora import essays, repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split
from gec_hub.corpora.readers import m2_examples
from gec_hub.formats.lines import iter_lines
from gec_hub.formats.m2 import Annotation, to_edit
from gec_hub.formats.sgml import Element, parse_sgml

_SITE = "https://www.comp.nus.edu.sg/~nlp"
_2013 = (Download(f"{_SITE}/conll13st/release2.3.1.tar.gz"),)
_2014 = (Download(f"{_SITE}/conll14st/conll14st-test-data.tar.gz"),)
_TEN = (Download(f"{_SITE}/sw/10gec_annotations.zip"),)
_FREE = "Distributed freely, with no named licence"
_UNCLEAR = (
    "An `Um` (unclear meaning) edit with no correction flags its span. A block with no edit is correct."
)


def _edit(mistake: Element, starts: Sequence[int]) -> Edit:
    """Offsets count within paragraphs, of which a title is the first."""
    place = mistake.attributes
    try:
        start, end = (starts[int(place[f"{at}_par"])] + int(place[f"{at}_off"]) for at in ("start", "end"))
    except (IndexError, KeyError, ValueError):
        start = end = -1
    return to_edit(Annotation(start, end, mistake.value("TYPE") or "", mistake.value("CORRECTION") or ""))


def _read_essays(path: Path, report: Report) -> Iterator[Example]:
    for document in parse_sgml(iter_lines(path), "DOC", path):
        paragraphs = [paragraph.text for paragraph in document.all("TITLE|P")]
        starts = list(accumulate((len(paragraph) + 1 for paragraph in paragraphs[:-1]), initial=0))
        references = tuple(
            Reference(None, tuple(_edit(mistake, starts) for mistake in annotation.all("MISTAKE")), number)
            for number, annotation in enumerate(document.all("ANNOTATION"))
        )
        essay = Example(document.attributes.get("nid", ""), "\n".join(paragraphs), references, "en", "char")
        yield repair.repair(essay, report)


def _merge(annotators: Sequence[list[Example]], paths: Sequence[Path]) -> Iterator[Example]:
    """One file for each annotator, over the same sources."""
    sources = [example.source for example in annotators[0]]
    for examples, path in zip(annotators, paths, strict=True):
        if [example.source for example in examples] != sources:
            raise InputError(f"its sources differ from those of {paths[0]}; fetch both again", path)
    for examples_of_source in zip(*annotators, strict=True):
        references = [reference for example in examples_of_source for reference in example.references]
        numbered = tuple(reference._replace(annotator=n) for n, reference in enumerate(references))
        yield examples_of_source[0]._replace(references=numbered)


def _read_annotators(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    return _merge([list(m2_examples([path], report)) for path in paths], paths)


def _read_sgml(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    return _merge([list(_read_essays(path, report)) for path in paths], paths)


def _raw(split: str, files: tuple[str, ...], downloads: tuple[Download, ...] = ()) -> dict[str, Config]:
    by_sentence = Split(essays.by_sentence(_read_sgml), files)
    return {
        "essays": Config("raw essays", {split: Split(_read_sgml, files)}, downloads),
        "sentences": Config("the essays as raw sentences", {split: by_sentence}, downloads),
    }


def _test(description: str, file: str, rows: int, downloads: tuple[Download, ...]) -> Config:
    return Config(description, {"test": Split(m2_examples, (file,), rows)}, downloads)


CONLL2013 = Corpus(
    name="conll2013",
    title="CoNLL-2013 test set",
    languages=("en",),
    homepage=f"{_SITE}/conll13st.html",
    licence=_FREE,
    citation="Hwee Tou Ng, Siew Mei Wu, Yuanbin Wu, Christian Hadiwinoto and Joel Tetreault. 2013. The "
    "CoNLL-2013 Shared Task on Grammatical Error Correction. CoNLL.",
    configs={
        "official": _test(
            "all error types: the usual development set for CoNLL-2014",
            "original/data/official-preprocessed.m2",
            1381,
            _2013,
        ),
        "revised": _test("the revised annotation", "revised/data/official-preprocessed.m2", 1381, _2013),
        "5types": _test(
            "the shared task's five error types",
            "original/data_5types/official-preprocessed.5types.m2",
            1381,
            _2013,
        ),
        "5types-revised": _test(
            "five types, revised", "revised/data_5types/official-preprocessed.5types.m2", 1381, _2013
        ),
        "5types-alternatives": _test(
            "five types, with the teams' alternatives", "combined.5types.m2", 1381, _2013
        ),
        **_raw("test", ("original/data/official.sgml",), _2013),
    },
    decisions=(repair.DECISION, _UNCLEAR, essays.DECISION),
)

CONLL2014 = Corpus(
    name="conll2014",
    title="CoNLL-2014 test set",
    languages=("en",),
    homepage=f"{_SITE}/conll14st.html",
    licence=_FREE,
    citation="Hwee Tou Ng, Siew Mei Wu, Ted Briscoe, Christian Hadiwinoto, Raymond Hendy Susanto and "
    "Christopher Bryant. 2014. The CoNLL-2014 Shared Task on Grammatical Error Correction. CoNLL. For ten "
    "annotators: Christopher Bryant and Hwee Tou Ng. 2015. How Far are We from Fully Automatic High Quality "
    "Grammatical Error Correction? ACL.",
    configs={
        "official": _test("the two official annotators", "official-2014.combined.m2", 1312, _2014),
        "alternatives": _test(
            "with the teams' alternatives", "official-2014.combined-withalt.m2", 1312, _2014
        ),
        "ten": Config(
            "ten annotators",
            {"test": Split(_read_annotators, tuple(f"A{number}.m2" for number in range(1, 11)), 1312)},
            _TEN,
        ),
        **_raw("test", ("official-2014.0.sgml", "official-2014.1.sgml"), _2014),
    },
    decisions=(
        repair.DECISION,
        _UNCLEAR,
        "`official` and `alternatives` list only the annotators that a block names. `ten` always lists ten.",
        essays.DECISION,
    ),
)

NUCLE = Corpus(
    name="nucle",
    title="NUS Corpus of Learner English (NUCLE) 3.3",
    languages=("en",),
    homepage=f"{_SITE}/corpora.html",
    licence="The NUS licence agreement, signed on application",
    citation="Daniel Dahlmeier, Hwee Tou Ng and Siew Mei Wu. 2013. Building a Large Annotated Corpus of "
    "Learner English: The NUS Corpus of Learner English. BEA.",
    configs={
        "official": Config(
            "tokenised, with NUCLE's error types",
            {"train": Split(m2_examples, ("conll14st-preprocessed.m2",))},
        ),
        "bea": Config(
            "tokenised, with ERRANT's types", {"train": Split(m2_examples, ("nucle.train.gold.bea19.m2",))}
        ),
        **_raw("train", ("nucle3.*.sgml",)),
    },
    decisions=(
        repair.DECISION,
        _UNCLEAR,
        essays.DECISION,
        "Tested on fixtures and on the CoNLL test sets, which have the same formats, not on the real files.",
    ),
    archives=("release3.*.tar.*",),
)
