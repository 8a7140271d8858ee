"""The SIGHAN-2015 bake-off on Chinese spelling check."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gec_hub.core import Edit, Example, InputError, Reference, apply_edits
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split, github
from gec_hub.corpora.readers import damaged_lines
from gec_hub.corpora.repair import repair_edits
from gec_hub.formats.lines import iter_lines
from gec_hub.formats.sgml import Element, parse_sgml
from gec_hub.formats.sighan import parse_sighan
from gec_hub.formats.units import parse_units

_RELEASE = (
    Download("https://github.com/NYCU-NLP/SIGHAN-CSC/archive/d4596e2ea5e1bf997a8ac65379103618d6a476cd.zip"),
)
_CONVERTED = github("shibing624/pycorrector", "fc8aa56c336276fbd8cdd3a49eef505dc67b8a6e")


def _example(id: str, source: str, edits: Iterable[Edit], report: Report) -> Example:
    repaired = repair_edits(tuple(edits), len(source), report)
    return Example(id, source, (Reference(apply_edits(source, repaired), repaired),), "zh", "char")


def _read_test(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    passages = parse_units(iter_lines(paths[0]), paths[0])
    for id, spellings in parse_sighan(iter_lines(paths[1]), paths[1]).items():
        if id not in passages:
            raise InputError(f"has no passage {id}; fetch it again", paths[0])
        yield _example(id, passages[id], (Edit(at, at + 1, new) for at, new in spellings), report)


def _edit(mistake: Element, source: str) -> Edit | None:
    """A mistake gives a position, and a phrase around it before and after its correction."""
    at, old, new = mistake.number("location") - 1, mistake.value("WRONG"), mistake.value("CORRECTION")
    if not old or not new or len(old) != len(new):
        return None
    for offset, character in enumerate(new):
        if at >= offset and source.startswith(old, at - offset) and character != old[offset]:
            return Edit(at, at + 1, character)
    return None


def _read_train(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for path in paths:
        for number, essay in enumerate(parse_sgml(damaged_lines(path, report), "ESSAY", path)):
            mistakes: dict[str | None, list[Element]] = {}
            for mistake in essay.all("MISTAKE"):
                mistakes.setdefault(mistake.attributes.get("id"), []).append(mistake)
            for passage in essay.all("PASSAGE"):
                id = passage.attributes.get("id", "")
                edits = [_edit(one, passage.text) for one in mistakes.pop(id, [])]
                report["edits dropped: not where the passage has the phrase"] += edits.count(None)
                example = _example(id, passage.text, filter(None, edits), report)
                yield example._replace(metadata={"document": f"{path.stem}:{number}"})
            report["edits dropped: no such passage"] += sum(map(len, mistakes.values()))


def _read_pairs(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(iter_lines(paths[0])):
        source, tab, target = line.partition("\t")
        if tab:
            yield Example(str(number), source, (Reference(target),), "zh", "char")
        elif line.strip():
            raise InputError("expected a source, a tab and its correction", paths[0], number + 1)


def _pairs(part: str, rows: int) -> Split:
    """So common a name is looked for only in a folder that says what it holds."""
    return Split(_read_pairs, (f"sighan_2015/{part}.tsv",), rows, ((f"sighan2015/simplified/{part}.tsv",),))


CORPUS = Corpus(
    name="sighan2015",
    title="SIGHAN-2015 Chinese Spelling Check",
    languages=("zh",),
    homepage="https://github.com/NYCU-NLP/SIGHAN-CSC",
    licence="Distributed freely, with no named licence",
    citation="Yuen-Hsien Tseng, Lung-Hao Lee, Li-Ping Chang and Hsin-Hsi Chen. 2015. Introduction to SIGHAN "
    "2015 Bake-off for Chinese Spelling Check. SIGHAN.",
    configs={
        "official": Config(
            "release 1.0, in traditional script",
            {
                "train": Split(
                    _read_train, ("SIGHAN15_CSC_A2_Training.sgml", "SIGHAN15_CSC_B2_Training.sgml")
                ),
                "test": Split(_read_test, ("SIGHAN15_CSC_TestInput.txt", "SIGHAN15_CSC_TestTruth.txt"), 1100),
            },
            _RELEASE,
        ),
        "simplified": Config(
            "pycorrector's conversion to simplified script",
            {"train": _pairs("train", 2338), "test": _pairs("test", 1100)},
            tuple(
                Download(f"{_CONVERTED}/examples/data/sighan_2015/{part}.tsv") for part in ("train", "test")
            ),
        ),
    },
    decisions=(
        "Every edit replaces one character. A training mistake whose phrase is not at its position is "
        "dropped and counted.",
        "In `simplified`, 543 test passages differ from their correction, against 550 in `official`. Its "
        "training split has one pair of unequal lengths, and 19 pairs that are also in the test split.",
        "pycorrector's `sighan2015_test.tsv` is another test, of 707 pairs. It is not read as this corpus.",
    ),
    archives=("SIGHAN-CSC*.zip", "sighan8csc*.zip"),
)
