"""The NLP-TEA shared tasks on Chinese grammatical error diagnosis."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Edit, Example, InputError, Reference
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split
from gec_hub.corpora.readers import damaged_lines
from gec_hub.corpora.repair import repair_edits
from gec_hub.formats.cged import Diagnosis, parse_cged
from gec_hub.formats.sgml import Element, parse_sgml
from gec_hub.text import diff

_COMMIT = "15720b84409bda58f434d04103f6aff9b734c1b2"
_DOWNLOADS = (Download(f"https://github.com/blcuicall/cged_datasets/archive/{_COMMIT}.zip"),)
_UNIT = re.compile(r"\(?(?:sid=)?([\w-]+)\)?[\t ](.*)", re.DOTALL)
_BARE_ID = re.compile(r"[\w-]+,\s*")
_TYPES = {"Redundant": "R", "Missing": "M", "Selection": "S", "Disorder": "W"}


def _lines(path: Path, report: Report) -> list[str]:
    """The 2020 release is in GBK, and the others in UTF-8."""
    return damaged_lines(path, report, "gb18030" if "2020" in path.name else "utf-8-sig")


def read_test(paths: Sequence[Path], report: Report) -> tuple[dict[str, str], dict[str, list[Diagnosis]]]:
    """The text and the diagnoses of each id, as distributed. An id with nothing after it has no diagnosis."""
    units = {}
    for number, line in enumerate(_lines(paths[0], report), 1):
        if match := _UNIT.fullmatch(line):
            units[match[1]] = match[2]
        elif line.strip():
            raise InputError("expected `(sid=ID)`, a tab and the text", paths[0], number)
    truth = ("" if _BARE_ID.fullmatch(line) else line for line in _lines(paths[1], report))
    return units, parse_cged(truth, paths[1])


def _edit(diagnosis: Diagnosis) -> Edit:
    start, end, kind, corrections = diagnosis
    replacement = corrections[0] if corrections else "" if kind == "R" else None
    return Edit(start - 1, start - 1 if kind == "M" else end, replacement, kind, corrections[1:])


def _example(id: str, source: str, text: str | None, errors: Sequence[Diagnosis], report: Report) -> Example:
    if errors and not errors[0].start:  # 2014 gives a type and no position.
        kind = errors[0].type
        found = diff(source, text) if text else [Edit(0, len(source), None)]
        edits = tuple(edit._replace(type=kind) for edit in found)
    else:
        edits = repair_edits(tuple(map(_edit, errors)), len(source), report)
    return Example(id, source, (Reference(text if errors else text or source, edits),), "zh", "char")


def _test_examples(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    units, truth = read_test(paths, report)
    report["diagnoses dropped: no such unit"] += len(truth.keys() - units.keys())
    for id, source in units.items():
        report["units kept: no diagnosis"] += id not in truth
        if id in truth:
            yield _example(id, source, None, truth[id], report)
        else:
            yield Example(id, source, (), "zh", "char")


def _diagnosis(error: Element) -> Diagnosis:
    kind = error.attributes.get("type") or error.value("TYPE") or ""
    start, end = (int(error.attributes.get(key, 0)) for key in ("start_off", "end_off"))
    return Diagnosis(start, end, _TYPES.get(kind, kind))


def _read_documents(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """From 2015 on: one unit in each <DOC>."""
    for document in parse_sgml(_lines(paths[0], report), "DOC", paths[0]):
        units = document.all("TEXT|SENTENCE")
        if not units:
            report["records dropped: no text"] += 1
            continue
        errors = [_diagnosis(error) for error in document.all("ERROR|MISTAKE")]
        id = units[0].attributes.get("id", "")
        yield _example(id, units[0].text, document.value("CORRECTION"), errors, report)


def _read_2014(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for path in paths:
        for essay in parse_sgml(_lines(path, report), "ESSAY", path):
            mistakes = {mistake.attributes.get("id"): mistake for mistake in essay.all("MISTAKE")}
            for sentence in essay.all("SENTENCE"):
                id = sentence.attributes.get("id", "")
                if mistake := mistakes.get(id):
                    yield _example(
                        id, sentence.text, mistake.value("CORRECTION"), [_diagnosis(mistake)], report
                    )
                else:
                    report["units kept: no diagnosis"] += 1
                    yield Example(id, sentence.text, (), "zh", "char")


def _year(description: str, train: Split | None, units: str, truth: str, rows: int) -> Config:
    splits = {"train": train} if train else {}
    return Config(description, {**splits, "test": Split(_test_examples, (units, truth), rows)}, _DOWNLOADS)


def _2016(track: str, description: str, rows: int) -> Config:
    """The organisers' repository has neither training set, and only the TOCFL test set."""
    train = Split(_read_documents, (f"CGED16_{track}_Train*",), downloadable=False)
    files = (f"CGED16_{track}_Test_Input.txt", f"CGED16_{track}_Test_Truth.txt")
    test = Split(_test_examples, files, rows, downloadable=track == "TOCFL")
    return Config(description, {"train": train, "test": test}, _DOWNLOADS)


CORPUS = Corpus(
    name="cged",
    title="Chinese Grammatical Error Diagnosis (CGED, NLP-TEA)",
    languages=("zh",),
    homepage="https://github.com/blcuicall/cged_datasets",
    licence="CC BY-NC-ND 4.0",
    citation="Gaoqi Rao, Erhong Yang and Baolin Zhang. 2020. Overview of NLPTEA-2020 Shared Task for Chinese "
    "Grammatical Error Diagnosis. NLP-TEA. Gaoqi Rao, Qi Gong, Baolin Zhang and Endong Xun. 2018. Overview of "
    "NLPTEA-2018 Share Task Chinese Grammatical Error Diagnosis. NLP-TEA.",
    configs={
        "2016-tocfl": _2016("TOCFL", "2016, traditional script", 3528),
        "2016-hsk": _2016("HSK", "2016, simplified script", 3011),
        "2014": _year(
            "2014, traditional script: types without positions",
            Split(_read_2014, tuple(f"{level}_CFL_training.sgml" for level in ("A2", "B1", "B2", "C1"))),
            "NLPTEA14_CFL_TestInput.txt",
            "NLPTEA14_CFL_TestTruth.txt",
            1750,
        ),
        "2015": _year(
            "2015, traditional script",
            Split(_read_documents, ("NLPTEA15_CGED_Training.sgml",)),
            "NLPTEA15_CGED_TestInput.txt",
            "NLPTEA15_CGED_TestTruth.txt",
            1000,
        ),
        "2018": _year(
            "2018, simplified script",
            Split(_read_documents, ("train_CGED2018.xml",)),
            "test_CGED2018.xml",
            "test_truth0.txt",
            3549,
        ),
        "2020": _year("2020, simplified script", None, "test_2020-m.txt", "truth_2020-m.txt", 1457),
    },
    decisions=(
        "Offsets become 0-based and half-open. `M` is an insertion point and `R` a deletion. Other edits flag "
        "their span, unless the truth file gives corrections.",
        "A reference's text is the corpus's own correction, which the edits do not rebuild. Erroneous test "
        "units have none.",
        "The download lacks both 2016 training sets and the 2016 HSK test set; bring those yourself.",
        "2014 has no positions: training edits come from alignment, and a test error flags the whole sentence.",
        "Impossible spans and duplicates are dropped and counted. Tasks score against the files as distributed.",
        "The 2020 files are read as GBK. Elsewhere a character that lost a byte becomes U+FFFD.",
        "Ids are the corpus's own, and repeat in the 2016 HSK training file. Three 2018 test units have no "
        "diagnosis, and so no reference.",
    ),
    access="ask the NLP-TEA 2016 organisers, through https://github.com/blcuicall/cged_datasets, for the release",
    archives=("cged_datasets*.zip",),
)
