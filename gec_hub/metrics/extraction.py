"""Edits with language-neutral types, from the general alignment.

The types are ERRANT's operations: M (missing), U (unnecessary) and R (replaced), and W (word order).
"""

from collections.abc import Iterator, Sequence

from gec_hub.core import Edit
from gec_hub.text.align import Gap, gaps

_MAX_MOVE = 8
"""How many unchanged tokens a moved phrase may cross and still be one edit."""


def _with_moves(source: Sequence[str], target: Sequence[str]) -> Iterator[Gap]:
    """The alignment's gaps, with two neighbours joined where together they only reorder tokens."""
    pending = gaps(source, target)[::-1]
    while pending:
        i, i_end, j, j_end = pending.pop()
        if pending and pending[-1][0] - i_end <= _MAX_MOVE:
            _, far_i, _, far_j = pending[-1]
            if sorted(source[i:far_i]) == sorted(target[j:far_j]):
                _, i_end, _, j_end = pending.pop()
        yield i, i_end, j, j_end


def neutral_type(old: Sequence[str], new: Sequence[str]) -> str:
    if not (old and new):
        return "U" if old else "M"
    return "W" if sorted(old) == sorted(new) else "R"


def neutral_edits(source: Sequence[str], target: Sequence[str]) -> list[Edit]:
    """Neighbouring words that are replaced one for one are separate edits; characters are not."""
    edits = []
    for i, i_end, j, j_end in _with_moves(source, target):
        old, new = source[i:i_end], target[j:j_end]
        kind = neutral_type(old, new)
        if kind == "R" and len(old) == len(new) and any(len(token) > 1 for token in old):
            edits += [Edit(at, at + 1, token, "R") for at, token in enumerate(new, i)]
        else:
            edits.append(Edit(i, i_end, " ".join(new), kind))
    return edits
