"""From one pass's tag probabilities to its edits."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gec_hub.core import Edit
from gec_hub.models.tagger.tags import FLAG, KEEP, Change, TagSet

# No edit less likely than this is ever proposed.
FLOOR = 0.05
_TOP = 4


class Reading(NamedTuple):
    """What one pass makes of a sentence, whatever the thresholds."""

    proposals: list[Edit]
    """The likeliest change to each token and gap. They may overlap."""
    doubts: list[float]
    """The expected number of errors at each site: in a token and the gap before it, or in the last gap."""


def read_sites(
    tag_set: TagSet, tokens: Sequence[str], start: int, token: np.ndarray, gap: np.ndarray
) -> Reading:
    """`token` and `gap` are the probabilities of the sites from `start` on."""
    token = token[: len(tokens) - start]
    proposals = [*_token_edits(tag_set, tokens, start, token), *_gap_edits(tag_set, tokens, start, gap)]
    doubts = 1 - gap[:, KEEP]
    doubts[: len(token)] += 1 - token[:, KEEP]
    return Reading(proposals, doubts.tolist())


def every_edit(
    tag_set: TagSet,
    tokens: Sequence[str],
    start: int,
    token: np.ndarray,
    gap: np.ndarray,
    most: int,
    least: float,
) -> Iterator[Edit]:
    """Of each site's `most` likeliest tags, those with a probability of at least `least`."""
    for index, top in _likely(token[: len(tokens) - start], start, most, least):
        for probability, change in _changes(tag_set, tokens, index, top):
            if probability >= least:
                yield _edit(index, change, probability)
    for index, top in _likely(gap, start, most, least):
        yield from (_edit(index, tag_set.insertion(tag, tokens, index), p) for p, tag in top if p >= least)


def _edit(index: int, change: Change, probability: float) -> Edit:
    operation = "M" if not change.length else "R" if change.text else "U"
    kind = f"{operation}:{change.category}"
    return Edit(index, index + change.length, change.text, kind, confidence=min(probability, 1.0))


def _likely(
    probabilities: np.ndarray, start: int, most: int = _TOP, least: float = FLOOR
) -> Iterator[tuple[int, list[tuple[float, int]]]]:
    """The sites that may change, each with its likeliest tags."""
    edits = probabilities[:, FLAG + 1 :]
    sites = np.flatnonzero(edits.sum(-1) >= least)
    edits, most = edits[sites], min(most, edits.shape[-1])
    tags = np.sort(np.argpartition(-edits, most - 1)[:, :most]) if most else edits.astype(int)
    tags = np.take_along_axis(tags, np.argsort(-np.take_along_axis(edits, tags, -1), kind="stable"), -1)
    values = np.take_along_axis(edits, tags, -1)
    for site, *top in zip(sites.tolist(), values.tolist(), (tags + FLAG + 1).tolist(), strict=True):
        yield start + site, list(zip(*top, strict=True))


def _changes(
    tag_set: TagSet, tokens: Sequence[str], index: int, top: Sequence[tuple[float, int]]
) -> list[tuple[float, Change]]:
    """Tags that write the same text pool their probability, and the likeliest of them names the type."""
    changes = tag_set.changes(tokens, index)
    pooled: dict[tuple[str, int], tuple[float, Change]] = {}
    for probability, tag in top:
        change = tag_set.replacement(tag, tokens, index) if tag >= tag_set.first_word else changes.get(tag)
        if change and change.text != tokens[index]:
            total, first = pooled.get(change[:2], (0.0, change))
            pooled[change[:2]] = total + probability, first
    return list(pooled.values())


def _token_edits(tag_set: TagSet, tokens: Sequence[str], start: int, token: np.ndarray) -> Iterator[Edit]:
    for index, top in _likely(token, start):
        if changes := _changes(tag_set, tokens, index, top):
            probability, change = max(changes)
            yield _edit(index, change, probability)


def _gap_edits(tag_set: TagSet, tokens: Sequence[str], start: int, gap: np.ndarray) -> Iterator[Edit]:
    for index, ((probability, tag), *_) in _likely(gap, start):
        yield _edit(index, tag_set.insertion(tag, tokens, index), probability)


def _confidence(edit: Edit) -> float:
    return edit.confidence or 0.0


def choose(
    tag_set: TagSet, tokens: Sequence[str], proposals: Sequence[Edit], thresholds: Mapping[str, float]
) -> list[Edit]:
    """The edits of one pass, in order. A doubtful edit beside a likelier one waits for the next pass."""
    chosen: list[Edit] = []
    taken: set[float] = set()
    near: set[int] = set()
    reach = int(thresholds["near"])
    for edit in sorted(proposals, key=_confidence, reverse=True):
        if _confidence(edit) < max(thresholds["threshold"], FLOOR):
            break
        # Whole numbers are tokens, and halves are the gaps between them.
        places = [half / 2 for half in range(2 * edit.start, 2 * edit.end - 1)] or [edit.start - 0.5]
        free = taken.isdisjoint(places) and (
            _confidence(edit) >= thresholds["sure"] or edit.start not in near
        )
        if free and tag_set.grammar.permits(tokens, edit, thresholds):
            chosen.append(edit)
            taken.update(places)
            near.update(range(edit.start - reach, edit.start + reach + 1))
    chosen.sort(key=lambda edit: (edit.start, edit.end))
    if sum(edit.end - edit.start for edit in chosen if not edit.replacement) == len(tokens):
        return []
    return _move_capital(tag_set, tokens, chosen)


def is_wrong(reading: Reading, chosen: Sequence[Edit], thresholds: Mapping[str, float]) -> bool:
    """Whether to touch a sentence at all: it has one certain edit, or enough errors are expected in it."""
    certain = any(_confidence(edit) >= thresholds["certain"] for edit in chosen)
    return certain or sum(reading.doubts) >= thresholds["sentence"]


def _move_capital(tag_set: TagSet, tokens: Sequence[str], edits: list[Edit]) -> list[Edit]:
    """Keep the capital on the first word when one is inserted or deleted there."""
    if not edits or edits[0].start:
        return edits
    first, rest, grammar = edits[0], edits[1:], tag_set.grammar
    if first.end == len(tokens) or (first.end and first.replacement):
        return edits
    touched = bool(rest) and rest[0].start == first.end
    old = (rest[0].replacement or "") if touched else tokens[first.end]
    new = old and (grammar.unfold(old, tokens[0]) if first.end else grammar.fold(old, True))
    if new == old:
        return edits
    if touched:
        return [first, rest[0]._replace(replacement=new), *rest[1:]]
    return [first._replace(end=first.end + 1, replacement=f"{first.replacement} {new}".strip()), *rest]
