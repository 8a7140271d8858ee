"""The TOCFL learner corpus: essays in traditional Chinese."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

from gec_hub.core import Edit, Example, Reference
from gec_hub.corpora import essays, repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Reader, Report, Split, github
from gec_hub.corpora.readers import damaged_lines
from gec_hub.corpora.splitting import SPLITS, match_key, split_of
from gec_hub.formats.lines import iter_lines
from gec_hub.formats.sgml import Element, parse_sgml

CGED_SPANS = Path(__file__).with_name("tocfl_cged_spans.txt")
"""Each line is an essay's id and the spans of it that CGED's test sets repeat."""

_SITE = github("NYCU-NLP/TOCFL", "411218480a1d0768d8352cfa38fcc730884c2d7b")
_FILES = tuple(f"TOCFL-Grammar-{level}.sgml" for level in ("A2", "B1", "B2", "C1"))
_DOWNLOADS = tuple(Download(f"{_SITE}/{name}") for name in _FILES)


def _edit(mistake: Element, starts: Sequence[int], report: Report) -> Edit:
    """Offsets are 1-based and inclusive within a paragraph. An impossible span becomes [-1, -1)."""
    kind, correction = mistake.value("TYPE"), mistake.value("CORRECTION")
    number, first, last = map(mistake.number, ("paragraph", "start_off", "end_off"))
    start, end = first - 1, first - 1 if kind and kind[0] == "M" else last
    report["edits kept: no type"] += not kind
    report["edits kept as flags: no correction"] += not correction
    if not (0 < number < len(starts) and 0 <= start <= end < starts[number] - starts[number - 1]):
        return Edit(-1, -1, None)
    base = starts[number - 1]
    return Edit(base + start, base + end, "" if correction == "null" else correction or None, kind or None)


def _read_all(paths: Sequence[Path], report: Report, split: str | None = None) -> Iterator[Example]:
    for path in paths:
        for essay in parse_sgml(damaged_lines(path, report), "ESSAY", path):
            paragraphs = [paragraph.text for paragraph in essay.all("P")]
            source, level = "\n".join(paragraphs), essay.value("CEFL")
            if split and split_of(match_key(source)) != split:
                continue
            starts = list(accumulate((len(paragraph) + 1 for paragraph in paragraphs), initial=0))
            edits = tuple(_edit(mistake, starts, report) for mistake in essay.all("MISTAKE"))
            metadata = {"level": level, "first_language": essay.value("L1"), **essay.attributes}
            id = f"{level}-{metadata.pop('id', '')}"
            yield repair.repair(
                Example(id, source, (Reference(None, edits),), "zh", "char", metadata), report
            )


@cache
def _cged_spans() -> dict[str, list[tuple[int, ...]]]:
    rows = map(str.split, iter_lines(CGED_SPANS))
    return {id: [tuple(map(int, span.split("-"))) for span in spans] for id, *spans in rows}


def _in_cged(example: Example) -> bool:
    start = example.metadata.get("offset", 0)
    spans = _cged_spans().get(example.metadata.get("document", example.id), ())
    return any(first < start + len(example.source) and start < last for first, last in spans)


def _read_split(split: str, whole: bool, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for essay in _read_all(paths, report, split):
        for example in [essay] if whole else essays.sentences(essay):
            if split != "test" and _in_cged(example):
                report["rows held out: CGED test text"] += 1
            else:
                yield example


def _split(description: str, whole: bool, rows: tuple[int, int, int]) -> Config:
    splits = {
        name: Split(partial(_read_split, name, whole), _FILES, size)
        for name, size in zip(SPLITS, rows, strict=True)
    }
    return Config(description, splits, _DOWNLOADS)


def _unsplit(description: str, reader: Reader, rows: int) -> Config:
    return Config(description, {"train": Split(reader, _FILES, rows)}, _DOWNLOADS)


CORPUS = Corpus(
    name="tocfl",
    title="TOCFL learner corpus",
    languages=("zh",),
    homepage="https://github.com/NYCU-NLP/TOCFL",
    licence="None stated",
    citation="Lung-Hao Lee, Yuen-Hsien Tseng and Li-Ping Chang. 2018. Building a TOCFL Learner Corpus for "
    "Chinese Grammatical Error Diagnosis. LREC.",
    configs={
        "sentences": _split("sentences, in a fixed split by essay", whole=False, rows=(29421, 3693, 4479)),
        "essays": _split("essays, in the same split", whole=True, rows=(352, 32, 269)),
        "all-sentences": _unsplit(
            "every sentence, CGED test text included", essays.by_sentence(_read_all), 45320
        ),
        "all-essays": _unsplit("every essay, CGED test text included", _read_all, 2837),
    },
    decisions=(
        "The corpus has no official split. Ours sends essays 80/10/10 to train, validation and test by a "
        "hash of their text.",
        "Train and validation leave out every sentence (in `essays`, every essay) that repeats text from the "
        "CGED 2014, 2015 or 2016 test sets.",
        "Paragraphs are joined by line breaks, and offsets become 0-based and half-open. Type `M` inserts, "
        "and the correction `null` deletes.",
        "Some characters lost bytes: one is invalid UTF-8, and others stand as two U+FFFD. Each becomes one "
        "U+FFFD, which is what the offsets count.",
        repair.DECISION,
        essays.DECISION,
    ),
    archives=("TOCFL*.zip",),
)
