"""The general alignment: which edits turn one token sequence into another."""

from collections.abc import Sequence

from gec_hub.core import Edit

Gap = tuple[int, int, int, int]


def gaps(source: Sequence[str], target: Sequence[str]) -> list[Gap]:
    """The stretches between the matches of a longest common subsequence, as a source and a target span.

    An insertion or deletion that could stand in several places is moved as far left as it goes, and
    joins a stretch that it meets there.
    """
    from rapidfuzz.distance import Indel

    found: list[Gap] = []
    i = j = 0
    for block in Indel.editops(source, target).as_matching_blocks():
        i_end, j_end = block.a, block.b
        if i < i_end or j < j_end:
            floor = found[-1][1] if found else 0
            while i > floor and (
                (j == j_end and source[i - 1] == source[i_end - 1])
                or (i == i_end and target[j - 1] == target[j_end - 1])
            ):
                i, i_end, j, j_end = i - 1, i_end - 1, j - 1, j_end - 1
            if found and i == floor:
                i, _, j, _ = found.pop()
            found.append((i, i_end, j, j_end))
        i, j = block.a + block.size, block.b + block.size
    return found


def diff(source: Sequence[str], target: Sequence[str]) -> list[Edit]:
    """Sorted, untyped edits from `source` to `target`.

    Two strings give edits in code points, for `apply_edits`. Two lists give edits in tokens, for
    `apply_to_tokens`. Each unbroken stretch of changes is one edit.
    """
    join = "".join if isinstance(target, str) else " ".join
    return [Edit(i, i_end, join(target[j:j_end])) for i, i_end, j, j_end in gaps(source, target)]


def distance(source: Sequence[str], target: Sequence[str]) -> int:
    """How many tokens of the two sides the alignment leaves unmatched."""
    return sum(i_end - i + j_end - j for i, i_end, j, j_end in gaps(source, target))
