"""The ERRANT metric: extract the hypothesis's edits, and compare them with the gold's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Literal

from gec_hub.core import Edit, InputError, LimitError
from gec_hub.formats.m2 import Annotation, Block, to_block
from gec_hub.metrics.base import refuse_long
from gec_hub.metrics.counts import Beta
from gec_hub.metrics.errant import english, retyping
from gec_hub.metrics.errant.compare import Comparer
from gec_hub.metrics.errant.comparison import Category, Comparison, EditComparison, Exclude, Mode, Size
from gec_hub.metrics.extraction import neutral_edits
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked

MAX_ENGLISH_TOKENS = 2000
"""Lower than other metrics' limit, because the errant package aligns in Python."""

MAX_WORK = 50_000_000
"""One sentence's `alignment_work`. Two unrelated sentences of 130 tokens reach it."""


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


class Errant(EditComparison):
    """`mode`, `size`, `exclude` and `category` are errant_compare's -cs/-cse/-ds/-dt, -single/-multi,
    -filt and -cat. With `unspaced`, the default in a language without spaces, the spaces in a correction
    mean nothing. Without `retype`, a breakdown keeps both sides' types even where they are of different
    sets. `total_budget` limits a file's English alignment work.
    """

    name = "errant"
    title = "ERRANT"

    def __init__(
        self,
        gold: Gold,
        *,
        beta: Beta = 0.5,
        mode: Mode = "cs",
        size: Size = None,
        exclude: Exclude = (),
        category: Category = 3,
        classifier: Annotated[
            Literal["english", "neutral"] | None, "whose edits and types (default: english only for English)"
        ] = None,
        unspaced: bool | None = None,
        retype: bool = True,
        total_budget: int | None = None,
    ):
        comparer = Comparer(mode, size, frozenset(exclude), not gold.spaced if unspaced is None else unspaced)
        super().__init__(gold, beta, comparer, category)
        self._english = classifier == "english" if classifier else gold.language == "en"
        self._retype = retype
        self.annotator = Annotator("en" if self._english else "neutral", total_budget=total_budget)
        # Stored English results have `cherrant:no`, and new ones must compare with them.
        self.options |= {"cherrant": False} if self._english else {"types": "neutral"}
        self.options |= {"unspaced": True} if comparer.unspaced else {}
        self.options |= gold.describe_edits()

    def prepare(self, systems: Sequence[Checked]) -> None:
        columns = [
            self.gold.single_spaced(checked.hypotheses) for checked in systems if checked.blocks is None
        ]
        if len(columns) > 1:
            self.annotator.learn(self.gold.tokenized, list(zip(*columns, strict=True)))

    def provenance(self, checked: Checked) -> dict[str, Any]:
        return {"hypothesis_edits": "given" if checked.blocks else "extracted", **self.annotator.versions()}

    def notes(self, checked: Checked) -> Sequence[str]:
        notes, reads_types = [], self.comparer.mode == "cse" or self.comparer.exclude
        if self.gold.language == "zh" and not checked.blocks:
            notes.append("these edits are language-neutral; for ChERRANT's score, use the metric cherrant")
        if reads_types and self._common_types(checked.blocks):
            notes.append(
                "the gold's error types are of another set than the hypothesis's. As in errant_compare, "
                "`cse` and `exclude` read each side's types as they are"
            )
        return notes

    def _extract(self, corrections: Iterable[Sequence[str]]) -> list[Block]:
        return self.annotator.blocks(self.gold.tokenized, list(corrections))

    def gold_blocks(self) -> Sequence[Block]:
        return self.gold.given_blocks or self._extract(map(self.gold.single_spaced, self.gold.references))

    def hypothesis_blocks(self, checked: Checked) -> Sequence[Block]:
        return checked.blocks or self._extract([line] for line in self.gold.single_spaced(checked.hypotheses))

    def _common_types(self, given: Sequence[Block] | None) -> Literal["errant", "neutral"] | None:
        """The set of types that both sides must be brought to, if they differ."""
        gold = self.gold.given_blocks
        ours = retyping.has_errant_types(given) if given else self._english
        theirs = retyping.has_errant_types(gold) if gold else self._english
        # Two sets that are not ERRANT's are one if both sides were extracted, or both given.
        if not self._retype or (ours == theirs and (ours or bool(given) == bool(gold))):
            return None
        return "errant" if ours and not given else "neutral"

    def typing(self, counted: Comparison) -> Callable[[int, Annotation], str]:
        common, sources = self._common_types(counted.given), self.gold.tokenized
        if self.category == 2 and (common == "neutral" or not (counted.given or self._english)):
            raise InputError("these edits have neutral types, which have no tier 2; leave out --category")
        if common == "neutral":
            return lambda index, edit: retyping.as_neutral(sources[index], edit)
        retyped = retyping.as_errant(self.gold.blocks, counted.outcomes) if common else {}
        return lambda index, edit: retyped.get((index, edit), edit.type)
