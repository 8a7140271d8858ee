"""The ERRANT metric: extract the hypothesis's edits, and compare them with the gold's."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gec_hub.core import Edit, InputError, LimitError
from gec_hub.formats.m2 import Block, to_block
from gec_hub.metrics.base import refuse_long
from gec_hub.metrics.counts import CountMetric, Counts, figures
from gec_hub.metrics.errant import english
from gec_hub.metrics.errant.compare import MODES, Comparer
from gec_hub.metrics.extraction import neutral_edits
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked

MAX_ENGLISH_TOKENS = 2000
"""Lower than other metrics' limit, because the errant package aligns in Python."""

MAX_WORK = 50_000_000
"""One sentence's `alignment_work`. Two unrelated sentences of 130 tokens reach it."""

_GROUPINGS = {1: slice(1), 2: slice(2, None), 3: slice(None)}


class Annotator:
    """Extracts edits from tokenised text, and remembers them.

    English gets ERRANT's edits and types. Other languages get language-neutral ones.
    """

    def __init__(
        self, language: str, lev: bool = False, merging: str = "rules", total_budget: int | None = None
    ):
        self.language, self.lev, self.merging, self.total_budget = language, lev, merging, total_budget
        self._known: dict[tuple[str, str], list[Edit]] = {}

    def learn(self, sources: Sequence[str], corrections: Sequence[Sequence[str]]) -> None:
        """Extract the edits of each source's corrections in one job."""
        new = {
            (source, text): line
            for line, (source, texts) in enumerate(zip(sources, corrections, strict=True))
            for text in texts
            if text != source and (source, text) not in self._known
        }
        lengths, lines = [max(len(text.split()) for text in pair) for pair in new], list(new.values())
        if self.language != "en":
            refuse_long(lengths, lines, "tokens")
            self._known |= {pair: neutral_edits(*map(str.split, pair)) for pair in new}
        elif new:
            refuse_long(lengths, lines, "tokens", MAX_ENGLISH_TOKENS)
            self._refuse_slow(new)
            self._known |= english.annotate_english(new, self.lev, self.merging)

    def _refuse_slow(self, lines: dict[tuple[str, str], int]) -> None:
        total = 0
        for pair, line in lines.items():
            work = english.alignment_work(*map(str.split, pair))
            total += work
            if work > MAX_WORK or (self.total_budget is not None and total > self.total_budget):
                what, limit = ("this line", MAX_WORK) if work > MAX_WORK else ("the file", self.total_budget)
                raise LimitError(
                    f"aligning {what} would pass ERRANT's limit of {limit:,} steps; repair lines that loop "
                    "or are unrelated to their source",
                    line=line + 1,
                )

    def blocks(self, sources: Sequence[str], corrections: Sequence[Sequence[str]]) -> list[Block]:
        self.learn(sources, corrections)
        return [
            to_block(source.split(), [self._known.get((source, text), ()) for text in texts])
            for source, texts in zip(sources, corrections, strict=True)
        ]

    def versions(self) -> dict[str, str]:
        return english.versions() if self.language == "en" and self._known else {}


class Errant(CountMetric):
    """`mode`, `size`, `exclude` and `category` are errant_compare's -cs/-cse/-ds/-dt, -single/-multi,
    -filt and -cat. `cherrant` reads corrections as ChERRANT does: the default for Chinese and Japanese.
    `total_budget` limits a file's English alignment work.
    """

    name = "errant"
    title = "ERRANT"
    chooses_as_errant = True

    def __init__(
        self,
        gold: Gold,
        *,
        beta: float = 0.5,
        mode: str = "cs",
        size: str | None = None,
        exclude: Iterable[str] = (),
        category: int = 3,
        cherrant: bool | None = None,
        total_budget: int | None = None,
    ):
        super().__init__(gold, beta)
        if mode not in MODES or size not in (None, "single", "multi") or category not in _GROUPINGS:
            raise InputError(
                f"mode is one of {', '.join(MODES)}; size is single or multi; category is 1, 2 or 3"
            )
        if any(len(block.sources) > 1 for block in gold.given_blocks or ()):
            raise InputError(
                "ERRANT needs one `S` line in each block; `gec-hub check` lists the others", gold.name
            )
        excluded = frozenset(exclude.split() if isinstance(exclude, str) else exclude)
        self.comparer = Comparer(
            mode, size, excluded, gold.language != "en" if cherrant is None else cherrant
        )
        self.grouping, self.annotator = (
            _GROUPINGS[category],
            Annotator(gold.language, total_budget=total_budget),
        )
        self.options |= {"mode": mode, "size": size or "all", "exclude": ",".join(sorted(excluded)) or "none"}
        self.options |= {"cherrant": self.comparer.unspaced, **gold.describe_edits()}
        self._references: list[Any] = []

    def prepare(self, systems: Sequence[Checked]) -> None:
        columns = [
            self.gold.single_spaced(checked.hypotheses) for checked in systems if checked.blocks is None
        ]
        if len(columns) > 1:
            self.annotator.learn(self.gold.tokenized, list(zip(*columns, strict=True)))

    def provenance(self, checked: Checked) -> dict[str, Any]:
        return {"hypothesis_edits": "given" if checked.blocks else "extracted", **self.annotator.versions()}

    def _extract(self, corrections: Iterable[Sequence[str]]) -> list[Block]:
        return self.annotator.blocks(self.gold.tokenized, list(corrections))

    def statistics(self, checked: Checked) -> Counts:
        gold = self.gold
        if not self._references:
            gold_blocks = gold.given_blocks or self._extract(map(gold.single_spaced, gold.references))
            self._references = [self.comparer.read(block) for block in gold_blocks]
        blocks = checked.blocks or self._extract([line] for line in gold.single_spaced(checked.hypotheses))
        first, annotators, outcomes = [0], [], []
        for block, references in zip(blocks, self._references, strict=True):
            for annotator, outcome in self.comparer.pairs(self.comparer.read(block), references):
                annotators.append(annotator)
                outcomes.append(outcome)
            first.append(len(outcomes))
        table = np.array([(len(tp), len(fp), len(fn)) for tp, fp, fn in outcomes], np.int64)
        return Counts(table, np.array(first, np.int64), annotators, outcomes)

    def breakdown(self, counts: Counts, chosen: Any) -> dict[str, dict[str, float]]:
        totals: dict[str, list[int]] = {}
        for candidate in chosen.tolist():
            for column, types in enumerate(counts.extra[candidate]):
                for kind in types:
                    totals.setdefault(kind if kind == "UNK" else kind[self.grouping], [0, 0, 0])[column] += 1
        return {kind: figures(tp, fp, fn, self.beta) for kind, (tp, fp, fn) in sorted(totals.items())}
