"""Write & Improve and LOCNESS, the BEA-2019 corpus."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from gec_hub.core import Example
from gec_hub.corpora import bea, essays, repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Reader, Report, Split
from gec_hub.corpora.readers import m2_examples, parallel_examples

_RELEASE = (
    Download(
        f"{bea.HOMEPAGE}data/wi+locness_v2.1.bea19.tar.gz",
        "d5cbf68cda3da0c3af69dd672614d07287bfe996b87da0c75051d5349d76c666",
    ),
)
_SENTENCES = {
    "train": {"A": 10493, "B": 13032, "C": 10783},
    "dev": {"A": 1037, "B": 1290, "C": 1069, "N": 988},
}
_ESSAYS = {"train": {"A": 1300, "B": 1000, "C": 700}, "dev": {"A": 130, "B": 100, "C": 70, "N": 50}}


def _read_levels(
    part: str, levels: str, half: int | None, paths: Sequence[Path], report: Report
) -> Iterator[Example]:
    """One file for each level, or their concatenation, which the known sizes divide."""
    sizes = _SENTENCES[part]
    if len(paths) == len(levels):
        placed = (
            (level, number, example)
            for level, path in zip(levels, paths, strict=True)
            for number, example in enumerate(m2_examples([path], report))
        )
    else:
        places = ((level, number) for level in levels for number in range(sizes[level]))
        placed = ((*place, e) for place, e in zip(places, m2_examples(paths, report), strict=False))
    for level, number, example in placed:
        if half is None or half == (number >= sizes[level] // 2):
            yield example._replace(id=f"{level}.{part}.{number}", metadata={"level": level})


def _m2(part: str, levels: str, half: int | None = None) -> Split:
    sizes = [_SENTENCES[part][level] for level in levels]
    return Split(
        partial(_read_levels, part, levels, half),
        tuple(f"{level}.{part}.gold.bea19.m2" for level in levels),
        sum(size if half is None else (size + half) // 2 for size in sizes),
        ((f"{levels}.{part}.gold.bea19.m2",), (f"{levels}.{part}.m2",)),
    )


def _levels(description: str, levels: str, **more: Split) -> Config:
    learners = levels.removesuffix("N")
    train = {"train": _m2("train", learners)} if learners else {}
    return Config(description, {**train, "validation": _m2("dev", levels), **more}, _RELEASE)


def _halves(levels: str) -> Config:
    description = f"{levels} with each level's development set halved into validation and test"
    return _levels(description, levels, validation=_m2("dev", levels, 0), test=_m2("dev", levels, 1))


def _json(description: str, reader: Reader, train: str, dev: str) -> Config:
    def split(part: str, levels: str) -> Split:
        rows = sum(_ESSAYS[part][level] for level in levels) if reader is bea.read_essays else None
        return Split(reader, tuple(f"{level}.{part}.json" for level in levels), rows)

    splits = {"train": split("train", train)} if train else {}
    return Config(description, {**splits, "validation": split("dev", dev)}, _RELEASE)


_read_sentences = essays.by_sentence(bea.read_essays)

CORPUS = Corpus(
    name="wi_locness",
    title="Write & Improve + LOCNESS v2.1",
    languages=("en",),
    homepage=bea.HOMEPAGE,
    licence=bea.LICENCE,
    citation=bea.CITATION,
    configs={
        "ABCN": _levels(
            "the whole BEA-2019 corpus, tokenised; the test split is sources only",
            "ABCN",
            test=Split(parallel_examples, ("ABCN.test.bea19.orig",), 4477),
        ),
        "ABC": _levels("W&I alone, tokenised", "ABC"),
        "A": _levels("beginners", "A"),
        "B": _levels("intermediate learners", "B"),
        "C": _levels("advanced learners", "C"),
        "N": _levels("native writers (LOCNESS)", "N"),
        "ABC-halves": _halves("ABC"),
        "ABCN-halves": _halves("ABCN"),
        "essays": _json("raw W&I essays", bea.read_essays, "ABC", "ABC"),
        "sentences": _json("W&I essays as raw sentences", _read_sentences, "ABC", "ABC"),
        "N-essays": _json("raw LOCNESS essays", bea.read_essays, "", "N"),
        "N-sentences": _json("LOCNESS essays as raw sentences", _read_sentences, "", "N"),
    },
    decisions=(
        repair.DECISION,
        essays.DECISION,
        "A copy without LOCNESS has no `ABCN` validation split. Its `ABC` validation split is W&I dev, "
        "whose scores are not BEA-2019 dev scores.",
        "The halves are the first and second half of each level, so at most one essay a level is in both.",
        "Level N and the test sources are tested on fixtures in their formats, not on the real files.",
    ),
)
