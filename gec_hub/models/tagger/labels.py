"""From a sentence's edits to the tags that make them."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from gec_hub.core import Edit
from gec_hub.models.tagger.tags import DELETE, FLAG, KEEP, TagSet

# An edit with more tokens than this on a side is a rewrite, which tags cannot learn.
_LONGEST_EDIT = 8


class Step(NamedTuple):
    """One tag's worth of an edit. No `tags` means that `word` is missing from the vocabulary."""

    site: int
    gap: bool
    tags: tuple[int, ...]
    word: str = ""


class Labels(NamedTuple):
    tokens: list[tuple[int, ...]]
    """Every tag that gives the right text: "needs" is both the plural and the third person of "need"."""
    gaps: list[int]
    """The gap before each token, and the one after the last."""


def steps(tag_set: TagSet, tokens: Sequence[str], edit: Edit) -> list[Step]:
    """The cheapest way to make one edit. A transformation costs less than a word from the vocabulary."""
    target = (edit.replacement or "").split()
    if edit.replacement is None or max(len(target), edit.end - edit.start) > _LONGEST_EDIT:
        return [Step(index, False, ()) for index in range(edit.start, edit.end)] or [
            Step(edit.start, True, ())
        ]

    @cache
    def best(i: int, j: int) -> tuple[float, tuple[Step, ...]]:
        if (i, j) == (edit.end, len(target)):
            return 0, ()
        options = []
        for cost, taken, given, step in _moves(tag_set, tokens, i, edit.end, target[j:]):
            rest, later = best(i + taken, j + given)
            options.append((cost + rest, (step, *later)))
        return min(options, key=lambda option: option[0])

    return [step for step in best(edit.start, 0)[1] if step.tags != (KEEP,)]


def _moves(
    tag_set: TagSet, tokens: Sequence[str], i: int, end: int, target: Sequence[str]
) -> Iterator[tuple[float, int, int, Step]]:
    """The cost of each next step, and how many source and target tokens it uses."""
    if i < end:
        yield 1, 1, 0, Step(i, False, (DELETE,))
    if not target:
        return
    word, grammar = target[0], tag_set.grammar
    tag = tag_set.insertion_tag(word, i)
    yield 1.1, 0, 1, Step(i, True, () if tag is None else (tag,), grammar.fold(word, i == 0))
    if i == end:
        return
    if word == tokens[i]:
        yield 0, 1, 1, Step(i, False, (KEEP,))
        return
    found: dict[tuple[int, int], list[int]] = {}
    for tag, change in tag_set.changes(tokens, i).items():
        made = change.text.split()
        if made and made == target[: len(made)] and i + change.length <= end:
            found.setdefault((change.length, len(made)), []).append(tag)
    listed = tag_set.replacement_tag(word, i)
    if listed is not None and tag_set.replacement(listed, tokens, i).text == word:
        cost = 0.5 if (1, 1) in found else 1.4
        yield cost, 1, 1, Step(i, False, (*found.pop((1, 1), ()), listed))
    for (taken, given), tags in found.items():
        yield 0.5, taken, given, Step(i, False, tuple(tags))
    yield 1.9, 1, 1, Step(i, False, (), grammar.fold(word, i == 0))


def label(tag_set: TagSet, tokens: Sequence[str], edits: Sequence[Edit]) -> Labels:
    """One pass's tags. Of several words missing from a gap, the first is inserted."""
    labels = Labels([(KEEP,)] * len(tokens), [KEEP] * (len(tokens) + 1))
    for edit in edits:
        found = steps(tag_set, tokens, edit)
        # Half of an edit is a wrong edit, so one step without a tag flags them all.
        possible = all(step.tags for step in found)
        for step in found:
            tags = step.tags if possible else (FLAG,)
            if not step.gap:
                labels.tokens[step.site] = tags
            elif labels.gaps[step.site] == KEEP:
                labels.gaps[step.site] = tags[0]
    _leave_capital(tag_set, tokens, labels)
    return labels


def _leave_capital(tag_set: TagSet, tokens: Sequence[str], labels: Labels) -> None:
    """When a first word is inserted or deleted, decoding moves the capital without a tag."""
    index = 0 if labels.gaps[0] > FLAG else 1 if labels.tokens[0] == (DELETE,) else len(tokens)
    if index < len(tokens):
        change = tag_set.changes(tokens, index).get(labels.tokens[index][0])
        if change and change.text.lower() == tokens[index].lower():
            labels.tokens[index] = (KEEP,)
