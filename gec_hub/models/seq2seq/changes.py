"""The edits that a decoder meant, apart from what its tokenizer did and from outputs gone wrong.

Three token lists meet here: the `source`, the source as the model has `seen` it after a trip through the
tokenizer, and what it has `written`. Edits are found between the last two, and moved onto the first.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from gec_hub.core import Edit, Unit
from gec_hub.models.seq2seq.subwords import UNKNOWN
from gec_hub.text.align import Gap, gaps

Tokens = Sequence[str]

# In tokens: the most that one edit adds or removes, the longest ending that may go, and the longest move.
_MAX_CHANGE = {"word": 6, "char": 12}
_MAX_LOST_ENDING = {"word": 2, "char": 4}
_MAX_MOVE = {"word": 5, "char": 10}
# Anything three times in a row, or a phrase twice.
_LOOP = {"word": re.compile(r"(.+?)\1\1|(.{3,}?)\2", re.S), "char": re.compile(r"(.+?)\1\1|(.{5,}?)\2", re.S)}


def fold(token: str) -> str:
    return unicodedata.normalize("NFKC", token).lower()


def loops(seen: Tokens, written: Tokens, unit: Unit) -> bool:
    """Whether the output repeats itself where the source does not."""
    codes = {token: chr(code) for code, token in enumerate({*seen, *written})}
    before, after = ("".join(map(codes.__getitem__, side)) for side in (seen, written))
    for match in _LOOP[unit].finditer(after):
        repeated = match[1] or match[2]
        grown = repeated * (len(match[0]) // len(repeated) + 1)
        # A run that the source has too may still have gone on for longer.
        while grown in after and grown in before:
            grown += repeated
        if after.count(repeated) > before.count(repeated) and (match[0] not in before or grown in after):
            return True
    return False


def _is_duplicate(seen: Tokens, start: int, end: int) -> bool:
    """Whether a deleted stretch, which `gaps` has moved left, comes again right after."""
    return seen[start:end] == seen[end : 2 * end - start]


def went_astray(seen: Tokens, written: Tokens, unit: Unit) -> bool:
    """Whether an output loops, stops early, or drops or invents a whole stretch."""
    if not (seen and written):
        return True
    for i, i_end, j, j_end in _joined_moves(seen, written, unit):
        lost = (i_end - i) - (j_end - j)
        if j == j_end and _is_duplicate(seen, i, i_end):
            continue
        ending = i_end >= len(seen) - 1
        if abs(lost) > _MAX_CHANGE[unit] or (ending and lost > min(_MAX_LOST_ENDING[unit], len(seen) // 2)):
            return True
    return loops(seen, written, unit)


def _joined_moves(seen: Tokens, written: Tokens, unit: Unit) -> list[Gap]:
    """The two halves of a move are one edit, so that a threshold cannot keep only the deletion."""
    found: list[Gap] = []
    for gap in gaps(seen, written):
        if found and gap[0] - found[-1][1] <= _MAX_MOVE[unit]:
            (gone, come), (gone_next, come_next) = (
                ({*map(fold, seen[i:i_end])}, {*map(fold, written[j:j_end])})
                for i, i_end, j, j_end in (found[-1], gap)
            )
            if gone & come_next or come & gone_next:
                first = found.pop()
                gap = first[0], gap[1], first[2], gap[3]
        found.append(gap)
    return found


def changes(
    source: Tokens, seen: Tokens, written: Tokens, unit: Unit, restored: Mapping[str, str]
) -> Iterator[tuple[Edit, slice]]:
    """Each edit on `source`, with its tokens in `written`.

    An edit is left out if it touches text that the tokenizer lost or split. A token that it only normalised
    is written as the source has it, or else as in `restored`.
    """
    distortions = gaps(list(map(fold, source)), list(map(fold, seen)))
    spellings = {**restored, **{fold(token): token for token in source if token not in seen}}
    for i, i_end, j, j_end in _joined_moves(seen, written, unit):
        unknown = any(UNKNOWN in token for token in (*seen[i:i_end], *written[j:j_end]))
        if unknown or any(start < i_end and i < end for *_, start, end in distortions):
            continue
        shift = next((own - end for _, own, _, end in reversed(distortions) if end <= i), 0)
        words = [spellings.get(token, token) for token in written[j:j_end]]
        if words != list(source[i + shift : i_end + shift]):
            yield Edit(i + shift, i_end + shift, " ".join(words)), slice(j, j_end)
