"""The NLP-TEA shared tasks on Chinese grammatical error diagnosis."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Edit, Example, Reference
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split
from gec_hub.corpora.readers import damaged_lines
from gec_hub.corpora.repair import repair_edits
from gec_hub.formats.cged import Diagnosis, parse_cged
from gec_hub.formats.sgml import Element, parse_sgml
from gec_hub.formats.units import parse_units
from gec_hub.text import diff

_COMMIT = "15720b84409bda58f434d04103f6aff9b734c1b2"
_DOWNLOADS = (Download(f"https://github.com/blcuicall/cged_datasets/archive/{_COMMIT}.zip"),)
_LEVELS = ("A2", "B1", "B2", "C1")
_TYPES = {"Redundant": "R", "Missing": "M", "Selection": "S", "Disorder": "W"}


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
    return Example(id, source, (Reference(text if errors else source, edits),), "zh", "char")


def _test_examples(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """The input, the truth, and any SGML files that hold the same units with their corrections."""
    units = parse_units(damaged_lines(paths[0], report), paths[0])
    truth = parse_cged(damaged_lines(paths[1], report), paths[1])
    annotated = (example for example in _read_sgml(paths[2:], Report()) if example.references)
    corrections = {(example.id, example.source): example.references[0].text for example in annotated}
    report["diagnoses dropped: no such unit"] += len(truth.keys() - units.keys())
    for id, source in units.items():
        if (errors := truth.get(id)) is not None:
            yield _example(id, source, corrections.get((id, source)), errors, report)
        else:
            report["units kept: no diagnosis"] += 1
            yield Example(id, source, (), "zh", "char")


def _diagnosis(error: Element) -> Diagnosis:
    kind = error.attributes.get("type") or error.value("TYPE") or ""
    start, end = map(error.number, ("start_off", "end_off")) if "start_off" in error.attributes else (0, 0)
    return Diagnosis(start, end, _TYPES.get(kind, kind))


def _read_sgml(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """2014 has several sentences in each <ESSAY>, and later years one unit in each <DOC>."""
    for path in paths:
        for record in parse_sgml(
            damaged_lines(path, report), "ESSAY" if "_CFL_" in path.name else "DOC", path
        ):
            units, errors = record.all("SENTENCE") or record.all("TEXT"), record.all("ERROR|MISTAKE")
            report["records dropped: no text"] += not units
            by_id: dict[str | None, list[Element]] = {}
            for error in errors:
                by_id.setdefault(error.attributes.get("id"), []).append(error)
            correction = record.value("CORRECTION")
            for unit in units:
                id = unit.attributes.get("id", "")
                own = by_id.get(id, []) + by_id.get(None, [])
                if own or len(units) == 1:
                    text = (own[0].value("CORRECTION") if own else None) or correction
                    yield _example(id, unit.text, text, list(map(_diagnosis, own)), report)
                else:
                    report["units kept: no diagnosis"] += 1
                    yield Example(id, unit.text, (), "zh", "char")


def _test(units: str, truth: str, rows: int, *annotated: str) -> Split:
    return Split(_test_examples, (units, truth, *annotated), rows, ((units, truth),))


def _config(description: str, **splits: Split) -> Config:
    return Config(description, splits, _DOWNLOADS)


def _2016(track: str, description: str, train_rows: int, rows: int) -> Config:
    test = _test(f"CGED16_{track}_Test_Input.txt", f"CGED16_{track}_Test_Truth.txt", rows)
    train = Split(_read_sgml, (f"CGED16_{track}_Train*.txt",), train_rows, ((f"CGED16_{track}_Train*.xml",),))
    return _config(description, train=train, test=test)


def _early(
    description: str, prefix: str, rows: tuple[int, int, int], train: list[str], test: list[str]
) -> Config:
    return _config(
        description,
        train=Split(_read_sgml, tuple(train), rows[0]),
        dry_run=_test(f"{prefix}_DryInput.txt", f"{prefix}_DryTruth.txt", rows[1]),
        test=_test(f"{prefix}_TestInput.txt", f"{prefix}_TestTruth.txt", rows[2], *test),
    )


CORPUS = Corpus(
    name="cged",
    title="Chinese Grammatical Error Diagnosis (CGED, NLP-TEA)",
    languages=("zh",),
    homepage="https://github.com/blcuicall/cged_datasets",
    licence="CC BY-NC-ND 4.0",
    citation="Gaoqi Rao, Erhong Yang and Baolin Zhang. 2020. Overview of NLPTEA-2020 Shared Task for Chinese "
    "Grammatical Error Diagnosis. NLP-TEA. Gaoqi Rao, Qi Gong, Baolin Zhang and Endong Xun. 2018. Overview "
    "of NLPTEA-2018 Share Task Chinese Grammatical Error Diagnosis. NLP-TEA.",
    configs={
        "2016-tocfl": _2016("TOCFL", "2016, traditional script", 10693, 3528),
        "2016-hsk": _2016("HSK", "2016, simplified script", 10071, 3011),
        "2014": _early(
            "2014, traditional script: types without positions",
            "NLPTEA14_CFL",
            (5607, 33, 1750),
            [f"{level}_CFL_training.sgml" for level in _LEVELS],
            [f"{level}_CFL_test.sgml" for level in _LEVELS],
        ),
        "2015": _early(
            "2015, traditional script",
            "NLPTEA15_CGED",
            (2205, 55, 1000),
            ["NLPTEA15_CGED_Training.sgml"],
            ["NLPTEA15_CGED_Test.sgml"],
        ),
        "2018": _config(
            "2018, simplified script",
            train=Split(_read_sgml, ("train_CGED2018.xml",), 402),
            test=_test("test_CGED2018.xml", "test_truth0.txt", 3549),
        ),
        "2020": _config(
            "2020, simplified script",
            test=_test("test_2020-m.txt", "truth_2020-m.txt", 1457, "test_truth_2020mk.xml"),
        ),
    },
    decisions=(
        "Offsets become 0-based and half-open. `M` is an insertion point and `R` a deletion. Other edits "
        "flag their span, unless the truth file gives corrections.",
        "A reference's text is the corpus's own correction, which the edits do not rebuild. The erroneous "
        "test units of 2016 and 2018 have none.",
        "The 2016 training sets are tested on a third party's copy, whose HSK file has 10,072 units.",
        "2014 has no positions: edits come from alignment with the correction, or else flag the whole "
        "sentence.",
        "Impossible spans and duplicates are dropped and counted. Tasks score against the files as "
        "distributed.",
        "The 2020 files are in GBK. Elsewhere a character that lost a byte becomes U+FFFD.",
        "Ids are the corpus's own, and repeat in the 2016 HSK training file. Three 2018 test units have no "
        "diagnosis, and so no reference.",
    ),
    archives=("cged_datasets*.zip",),
)
