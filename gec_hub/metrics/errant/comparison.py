"""A metric that compares two sides' edits as `errant_compare` does, however the edits are found."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from gec_hub.core import Edit, InputError
from gec_hub.formats.m2 import Annotation, Block
from gec_hub.metrics.counts import CountMetric, Counts, figures
from gec_hub.metrics.errant.compare import Comparer, Keyed, Outcome
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked

Mode = Annotated[Literal["cs", "cse", "ds", "dt"], "what must match"]
Size = Annotated[Literal["single", "multi"] | None, "only edits of one token, or only longer ones"]
Exclude = Annotated[Sequence[str], "leave out this error type"]
Category = Annotated[Literal[1, 2, 3], "the tier of error types for --by-type"]

_TIERS = {1: slice(1), 2: slice(2, None), 3: slice(None)}


class Comparison(NamedTuple):
    """What a breakdown needs."""

    outcomes: Sequence[Outcome]
    """One for each candidate."""
    given: Sequence[Block] | None
    """The hypothesis's edits, if they were not extracted."""


class EditComparison(CountMetric):
    chooses_as_errant = True

    def __init__(self, gold: Gold, beta: float, comparer: Comparer, category: int):
        super().__init__(gold, beta)
        if any(len(block.sources) > 1 for block in gold.given_blocks or ()):
            message = f"{self.title} needs one `S` line in each block; `gec-hub check` lists the others"
            raise InputError(message, gold.name)
        self.comparer, self.category = comparer, category
        excluded = ",".join(sorted(comparer.exclude))
        self.options |= {"mode": comparer.mode, "size": comparer.size or "all", "exclude": excluded or "none"}

    @abstractmethod
    def gold_blocks(self) -> Sequence[Block]:
        """The gold's edits. This is called once."""

    @abstractmethod
    def hypothesis_blocks(self, checked: Checked) -> Sequence[Block]:
        """A hypothesis's edits."""

    @cached_property
    def _references(self) -> list[dict[int, Keyed]]:
        return [self.comparer.read(block) for block in self.gold_blocks()]

    def statistics(self, checked: Checked) -> Counts:
        first, annotators, outcomes = [0], [], []
        for references, block in zip(self._references, self.hypothesis_blocks(checked), strict=True):
            for annotator, outcome in self.comparer.pairs(self.comparer.read(block), references):
                annotators.append(annotator)
                outcomes.append(outcome)
            first.append(len(outcomes))
        table = np.array([(len(tp), len(fp), len(fn)) for tp, fp, fn, _ in outcomes], np.int64)
        return Counts(table, np.array(first, np.int64), annotators, Comparison(outcomes, checked.blocks))

    def edits(self, checked: Checked, statistics: Counts) -> list[list[tuple[Edit, bool]]]:
        found = []
        for outcome in (statistics.extra.outcomes[row] for row in self.choose(statistics).tolist()):
            verdicts = dict.fromkeys(outcome.fp, False) | dict.fromkeys(outcome.matched, True)
            found.append(
                [(Edit(e.start, e.end, e.corrections[0], e.type), verdicts[e]) for e in sorted(verdicts)]
            )
        return found

    def typing(self, counted: Comparison) -> Callable[[int, Annotation], str]:
        """An edit's type in a breakdown, given its sentence's index. Each sentence has one outcome."""
        return lambda _, edit: edit.type

    def breakdown(self, counts: Counts, chosen: Any) -> dict[str, dict[str, float]]:
        if self.gold.categories:
            return super().breakdown(counts, chosen)
        outcomes = [counts.extra.outcomes[candidate] for candidate in chosen.tolist()]
        type_of, tier = self.typing(Comparison(outcomes, counts.extra.given)), _TIERS[self.category]
        totals: dict[str, list[int]] = {}
        for index, outcome in enumerate(outcomes):
            for column, edits in enumerate(outcome[:3]):
                for kind in (type_of(index, edit) for edit in edits):
                    totals.setdefault(kind if kind == "UNK" else kind[tier], [0, 0, 0])[column] += 1
        return {kind: figures(tp, fp, fn, self.beta) for kind, (tp, fp, fn) in sorted(totals.items())}
