"""The sentence viewer's data: gold edits and a system's edits on the same tokens.

Detections are edits with no replacement. `site/assets/viewer.js` describes the layout.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from gec_hub.core import Edit, Score, apply_to_tokens
from gec_hub.metrics import Gold, check_hypothesis
from gec_hub.text import diff

_LONGEST_RUN = 4
"""The most neighbouring gold edits that one edit of a system is compared with."""
_LONGEST_SPLIT = 8
"""A longer edit is a rewrite, and is shown whole."""


def _detections(kind: str, answer: Any, length: int) -> list[Edit]:
    if kind == "labels":
        return [Edit(index, index + 1, None) for index, wrong in enumerate(answer) if wrong]
    if kind == "flags":
        return [Edit(0, length, None)] if answer else []
    # CGED counts from 1 and includes the end. Its first year has no positions.
    return sorted({Edit(max(d.start - 1, 0), d.end or length, None, d.type) for d in answer})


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


def _figures(figures: Mapping[str, float], score: Score) -> str:
    if "tp" in figures:
        return ", ".join(f"{key.upper()} {figures[key]}" for key in ("tp", "fp", "fn"))
    return f"{score.label} {100 * figures['value']:.1f}"


class Viewer:
    def __init__(self, gold: Gold, kind: str, language: str | None):
        self._gold, self._kind, self._language = gold, kind, language

    @cached_property
    def _tokens(self) -> list[list[str]]:
        if self._kind == "cged":
            return [list(line) for line in self._gold.sources]
        return [line.split() for line in self._gold.tokenized]

    @cached_property
    def _references(self) -> list[list[list[Edit]]]:
        """For each sentence, each annotator's edits in order."""
        gold = self._gold
        if self._kind == "text":
            return [
                [sorted(own.edits or (), key=lambda edit: edit[:2]) for own in example.references]
                for example in gold.examples()
            ]
        answers: Sequence[Sequence[Any]]
        if self._kind == "labels":
            answers = gold.labels
        else:
            answers = [[one] for one in (gold.flags if self._kind == "flags" else gold.diagnoses or ())]
        return [
            [_detections(self._kind, answer, len(tokens)) for answer in annotators]
            for annotators, tokens in zip(answers, self._tokens, strict=True)
        ]

    @cached_property
    def _outcomes(self) -> list[set[tuple[str, ...]]]:
        return list(map(_outcomes, self._tokens, self._references))

    def gold(self) -> dict[str, Any]:
        sentences, every_type = [], set()
        categories = self._gold.categories or [""] * len(self._tokens)
        for tokens, references, category in zip(self._tokens, self._references, categories, strict=True):
            types = sorted(filter(None, {category, *(edit.type for edits in references for edit in edits)}))
            sentences.append([tokens, [[edit[:4] for edit in edits] for edits in references], types])
            every_type.update(types)
        by_character = all(len(token) == 1 for tokens in self._tokens for token in tokens)
        return {
            "language": self._language or self._gold.language,
            "gap": "" if by_character else " ",
            "types": sorted(every_type),
            "sentences": sentences,
        }

    def system(self, lines: Sequence[str], score: Score) -> list[Any]:
        """`score` must have been made from `lines`, with its figures per sentence."""
        gold = self._gold
        answers = check_hypothesis(
            gold.sources, lines, self._kind, ids=gold.ids, guides=gold.guides
        ).hypotheses
        if self._kind == "text":
            edits = [self._corrected(index, line) for index, line in enumerate(gold.tokenize(answers))]
        else:
            edits = [self._detected(index, answer) for index, answer in enumerate(answers)]
        return [[own, _figures(figures, score)] for own, figures in zip(edits, score.sentences, strict=True)]

    def _corrected(self, index: int, line: str) -> list[Any]:
        tokens, outcomes = self._tokens[index], self._outcomes[index]

        def agrees(edit: Edit) -> bool:
            return tuple(apply_to_tokens(tokens, [edit])) in outcomes

        parts = (part for edit in diff(tokens, line.split()) for part in split_by_agreement(edit, agrees))
        return [[*part[:3], agrees(part)] for part in parts]

    def _detected(self, index: int, answer: Any) -> list[Any]:
        found = _detections(self._kind, answer, len(self._tokens[index]))
        return [[*edit[:3], any(edit in edits for edits in self._references[index])] for edit in found]
