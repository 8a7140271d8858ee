"""The sentence viewer's data: gold edits and a system's edits on the same tokens.

Where a metric counts edits, they are the ones it counted. Otherwise they come from a plain alignment.
Detections are edits with no replacement. `site/assets/viewer.js` describes the layout.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from gec_hub.core import Edit, Example, Result, Score, apply_to_tokens
from gec_hub.formats.m2 import to_example
from gec_hub.metrics import Scorer
from gec_hub.metrics.base import Metric
from gec_hub.metrics.errant.comparison import EditComparison
from gec_hub.text import diff

_LONGEST_RUN = 4
"""The most neighbouring gold edits that one edit of a system is compared with."""
_LONGEST_SPLIT = 8
"""A longer edit is a rewrite, and is shown whole."""

Judged = list[tuple[Edit, bool | None]]
"""Each edit, and whether it is right. None if the metric does not count it."""


def _detections(kind: str, answer: Any, length: int) -> list[Edit]:
    if kind == "labels":
        return [Edit(index, index + 1, None) for index, wrong in enumerate(answer) if wrong]
    if kind == "flags":
        return [Edit(0, length, None)] if answer else []
    # CGED counts from 1 and includes the end. Its first year has no positions.
    return sorted(
        {Edit(max(d.start - 1, 0), d.end or length, None, d.type, d.corrections) for d in answer or ()}
    )


def _outcomes(tokens: Sequence[str], references: Sequence[Sequence[Edit]]) -> set[tuple[str, ...]]:
    """The sentences that one gold edit, or a run of touching ones, makes.

    Comparing outcomes lets an edit agree with the gold however either draws its span.
    """
    runs: list[Sequence[Edit]] = []
    for edits in references:
        runs += [[edit._replace(replacement=text)] for edit in edits for text in edit.alternatives]
        for first in range(len(edits)):
            candidates = (edits[first:last] for last in range(first + 1, first + _LONGEST_RUN + 1))
            runs += [run for run in candidates if all(a.end == b.start for a, b in pairwise(run))]
    return {tuple(apply_to_tokens(tokens, run, lenient=True)) for run in runs}


def _halves(edit: Edit) -> Iterator[tuple[Edit, Edit]]:
    """The ways to cut an edit in two that need no more token operations than it does."""
    length, words = edit.end - edit.start, (edit.replacement or "").split()
    whole = max(length, len(words))
    for i, j in product(range(length + 1), range(len(words) + 1)) if whole <= _LONGEST_SPLIT else ():
        if 0 < max(i, j) < whole == max(i, j) + max(length - i, len(words) - j):
            cut = edit.start + i
            yield Edit(edit.start, cut, " ".join(words[:j])), Edit(cut, edit.end, " ".join(words[j:]))


def split_by_agreement(edit: Edit, agrees: Callable[[Edit], bool]) -> list[Edit]:
    """The alignment joins touching changes. This parts those that a reference makes from the others."""
    for first, second in () if agrees(edit) else _halves(edit):
        if agrees(first) or agrees(second):
            return split_by_agreement(first, agrees) + split_by_agreement(second, agrees)
    return [edit]


def _narrowed(tokens: Sequence[str], start: int, end: int, replacement: str) -> tuple[int, int, str]:
    """The edit without the unchanged words that M² may have taken in at its ends."""
    changes = diff(tokens[start:end], words := replacement.split())
    if not changes:
        return start, end, replacement
    before, after = changes[0].start, end - start - changes[-1].end
    return start + before, end - after, " ".join(words[before : len(words) - after])


def _in_order(edits: Sequence[Edit]) -> list[Edit]:
    """ChERRANT marks a sentence that could not be annotated with an edit that has no place."""
    return sorted((edit for edit in edits if edit.start >= 0), key=lambda edit: edit[:2])


def _labels(edit: Edit) -> list[str]:
    """Its type, if it has one, and a detection's suggested corrections."""
    suggested = "/".join(edit.alternatives) if edit.replacement is None else ""
    return [edit.type, *filter(None, [suggested])] if edit.type else []


class Viewer:
    """It follows the first metric that counts edits, or else the one that ranks."""

    def __init__(self, scorer: Scorer):
        main, *others = scorer.metrics.values()
        self._gold, self._kind = scorer.gold, main.hypothesis_kind
        counting = (one for one in (main, *others) if type(one).edits is not Metric.edits)
        self._metric = next(counting, main) if self._kind == "text" else main

    @cached_property
    def _examples(self) -> list[Example]:
        """The tokens and gold edits that the metric compares, which it may have extracted itself."""
        if isinstance(self._metric, EditComparison):
            return [to_example(block, "") for block in self._metric.gold_blocks()]
        return self._gold.examples()

    @cached_property
    def _tokens(self) -> list[list[str]]:
        if self._kind == "cged":
            return [list(line) for line in self._gold.sources]
        if isinstance(self._metric, EditComparison):
            return [example.source.split() for example in self._examples]
        return [line.split() for line in self._gold.tokenized]

    @cached_property
    def _references(self) -> list[list[list[Edit]]]:
        """For each sentence, each annotator's edits in order."""
        gold = self._gold
        if not gold.has_references:
            return [[] for _ in gold.sources]
        if self._kind == "text":
            return [[_in_order(own.edits or ()) for own in example.references] for example in self._examples]
        answers: Sequence[Sequence[Any]]
        if self._kind == "labels":
            answers = gold.labels
        else:
            answers = [[one] for one in (gold.flags if self._kind == "flags" else gold.diagnoses or ())]
        return [
            [_detections(self._kind, answer, len(tokens)) for answer in annotators]
            for annotators, tokens in zip(answers, self._tokens, strict=True)
        ]

    def gold(self) -> dict[str, object]:
        sentences, every_type = [], set()
        categories = self._gold.categories or [""] * len(self._tokens)
        for tokens, references, category in zip(self._tokens, self._references, categories, strict=True):
            types = sorted(filter(None, {category, *(edit.type for edits in references for edit in edits)}))
            sentences.append(
                [tokens, [[[*edit[:3], *_labels(edit)] for edit in edits] for edits in references], types]
            )
            every_type.update(types)
        by_character = all(len(token) == 1 for tokens in self._tokens for token in tokens)
        return {
            "language": self._gold.language,
            "gap": "" if by_character else " ",
            "types": sorted(every_type),
            "sentences": sentences,
        }

    def system(self, answers: Sequence[Any], result: Result) -> list[object]:
        """`answers` are the checked hypotheses that gave `result`, which has its figures per sentence."""
        score = result.scores[self._metric.name]
        answers = self._gold.tokenize(answers) if self._kind == "text" else answers
        return [
            [self._edits(index, answer, figures), self._describe(index, figures, score)]
            for index, (answer, figures) in enumerate(zip(answers, score.sentences, strict=True))
        ]

    def _edits(self, index: int, answer: Any, figures: Mapping[str, Any]) -> list[Any]:
        if "edits" in figures:
            counted = [[*_narrowed(self._tokens[index], *edit), right] for *edit, right in figures["edits"]]
            return sorted(counted, key=lambda edit: edit[:2])
        chosen, references = self._chosen(index, figures), self._references[index]
        references = references if chosen is None else [references[chosen]]
        find = self._corrected if self._kind == "text" else self._detected
        edits = find(self._tokens[index], answer, references)
        if bool(figures.get("tp")) != bool(figures.get("fp")):
            # The counts themselves say that every edit was right, or that none was.
            edits = [(edit, None if agrees is None else bool(figures["tp"])) for edit, agrees in edits]
        return [[*edit[:3], agrees if references else None, *_labels(edit)] for edit, agrees in edits]

    def _chosen(self, index: int, figures: Mapping[str, Any]) -> int | None:
        """Which of the sentence's references the metric scored against, if it chose one."""
        numbers = list(range(len(self._references[index])))
        if self._kind == "text" and "edits" in figures:
            numbers = [own.annotator for own in self._examples[index].references]
        return numbers.index(figures["annotator"]) if figures.get("annotator") in numbers else None

    def _describe(self, index: int, figures: Mapping[str, Any], score: Score) -> str:
        if "value" in figures:
            return f"{score.label} {100 * figures['value']:.1f}"
        counts = ", ".join(f"{key.upper()} {figures[key]}" for key in ("tp", "fp", "fn") if key in figures)
        chosen = self._chosen(index, figures) if len(self._references[index]) > 1 else None
        return counts if chosen is None else f"{counts} against reference {chosen + 1}"

    def _corrected(self, tokens: list[str], line: str, references: list[list[Edit]]) -> Judged:
        edits = diff(tokens, line.split())
        outcomes = _outcomes(tokens, references) if edits else set()

        def agrees(edit: Edit) -> bool:
            return tuple(apply_to_tokens(tokens, [edit])) in outcomes

        return [(part, agrees(part)) for edit in edits for part in split_by_agreement(edit, agrees)]

    def _detected(self, tokens: list[str], answer: Any, references: list[list[Edit]]) -> Judged:
        level = self._metric.options.get("level")

        def keys(edit: Edit) -> set[object]:
            if level == "correction":
                return {(edit[:4], text) for text in edit.alternatives}
            return {edit.type if level == "identification" else edit[:4]}

        wanted = {key for edits in references for edit in edits for key in keys(edit)}
        return [
            (edit, bool(keys(edit) & wanted) if keys(edit) else None)
            for edit in _detections(self._kind, answer, len(tokens))
        ]
