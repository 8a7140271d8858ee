"""Majority voting on edits, as in Pillars of GEC (Omelianchuk et al. 2024)."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from gec_hub.core import Edit, InputError


def check_min_votes(min_votes: int | None, systems: int) -> int:
    """The votes that an edit needs, which by default are a strict majority."""
    if min_votes is not None and not 1 <= min_votes <= systems:
        raise InputError(f"{systems} systems cannot give an edit {min_votes} votes; ask for 1 to {systems}")
    return min_votes or systems // 2 + 1


def changes(source: Sequence[str], output: Sequence[str]) -> list[Edit]:
    """difflib's edits, in which adjacent changes are one. The published ensemble rests on this alignment."""
    steps = SequenceMatcher(None, source, output).get_opcodes() if source != output else ()
    return [
        Edit(i, i_end, " ".join(output[j:j_end])) for kind, i, i_end, j, j_end in steps if kind != "equal"
    ]


def conflict(first: Edit, second: Edit) -> bool:
    """Whether they share a token, one inserts inside the other, or both insert at one place."""
    return (first.start < second.end and second.start < first.end) or first[:2] == second[:2]


def count_votes(proposals: Sequence[Sequence[Edit]], min_votes: int) -> list[Edit]:
    """The edits that enough systems propose, in order, each with its share of the votes as `confidence`.

    Of two that conflict, the one with more votes wins, and then the one that an earlier system proposed.
    """
    accepted: list[Edit] = []
    for span, votes in Counter(edit[:3] for edits in proposals for edit in edits).most_common():
        edit = Edit(*span, confidence=votes / len(proposals))
        if votes >= min_votes and not any(conflict(edit, other) for other in accepted):
            accepted.append(edit)
    return sorted(accepted, key=lambda edit: edit[:2])


def vote(source: Sequence[str], outputs: Sequence[Sequence[str]], min_votes: int | None = None) -> list[Edit]:
    """The edits of one sentence that `min_votes` of the systems make, given their corrected tokens."""
    proposals = [changes(list(source), list(output)) for output in outputs]
    return count_votes(proposals, check_min_votes(min_votes, len(outputs)))
