"""Which of a system's edits make one correction, so that none of them is right without the others."""

from collections.abc import Sequence

from gec_hub.core import Edit
from gec_hub.documents.sentence import Sentence

_PAIRED = frozenset('"()[]“”「」『』（）')
_INDEFINITE = {"a", "an"}
_FARTHEST_MOVE = 6
_MOST_BETWEEN = 4
"""How many later edits are looked at for an edit's other half."""


def corrections(sentence: Sentence, edits: Sequence[Edit]) -> list[list[Edit]]:
    """Sorted edits in groups. An edit that lies between two parts of one correction joins them."""
    groups: list[list[Edit]] = []
    reach = -1
    for index, edit in enumerate(edits):
        if index > reach:
            groups.append([])
        groups[-1].append(edit)
        for later in range(index + 1, min(index + 1 + _MOST_BETWEEN, len(edits))):
            if _belong_together(sentence, edit, edits[later]):
                reach = max(reach, later)
                break
    return groups


def _belong_together(sentence: Sentence, first: Edit, second: Edit) -> bool:
    if first.replacement is None or second.replacement is None:
        return False
    (old, new), (next_old, next_new) = (
        (" ".join(sentence.words[edit.start : edit.end]).lower(), (edit.replacement or "").lower())
        for edit in (first, second)
    )
    if first.end < second.start:
        moves = old == next_new and new == next_old and old + new not in (*_INDEFINITE, "the", ",")
        is_pair = {old + new, next_old + next_new} <= _PAIRED
        return is_pair or (moves and second.start - first.end <= _FARTHEST_MOVE)
    if not sentence.language.spaced:
        return not 0 < second.start < len(sentence.words) or sentence.touches(second.start)
    # Neighbours are one correction, unless one of them plainly stands alone.
    if old + new == ",":
        return next_old == next_new or not next_old or not next_new
    in_one_word = old and next_old and sentence.touches(second.start)
    if in_one_word or new in _INDEFINITE:
        return True
    respelt = any((edit.type or "").endswith("SPELL") for edit in (first, second))
    recased = (old == new and next_old and next_new) or (
        next_old == next_new and old.isalpha() and new.isalpha()
    )
    return not (respelt or recased or {next_old, next_new} == _INDEFINITE)
