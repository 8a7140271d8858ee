"""Plain text that does not have one line for each source: replies of several lines, and essays.

A file that merely lost or gained a line is neither. It is refused, since something went wrong in the run.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from gec_hub.metrics.outputs.essays import cut_into_sentences
from gec_hub.metrics.outputs.likeness import Likeness, atoms, letters
from gec_hub.metrics.outputs.unwrapping import FENCE, likeness_inside, without_reasoning

_SYSTEMATIC = 1 / 10
"""The share of sentences from which a departure from one line each is the file's layout, and no accident."""
_FOUND, _USUALLY = 0.6, 0.8
_MAX_LINES = 40
"""The most lines that a reply may have on average, beside its reasoning."""
_MAX_LOST = 5
"""The most sentences in a row that an essay may leave out."""
_MID_SENTENCE = re.compile(r"[\w,] ?\n\w")


def _inside_remarks(count: int, lines: Sequence[str]) -> list[str] | None:
    """The `count` lines that an opening phrase with a colon introduces, or that stand apart as a block."""
    start = next(
        (index + 1 for index, line in enumerate(lines[:3]) if line.rstrip().endswith((":", "："))), 0
    )
    blocks = [
        list(block) for filled, block in groupby(lines[start:], lambda line: bool(line.strip())) if filled
    ]
    whole = [block for block in blocks if len(block) == count]
    return whole[0] if len(whole) == 1 and count > 1 else None


def _first_lines(sources: Sequence[str], lines: Sequence[str]) -> list[int] | None:
    """The line on which each source's answer is, if nearly all are plain to see."""
    reach, found, values, lost = 3 * len(lines) // len(sources) + 3, [-1], [], 0
    for source in sources:
        likeness = {}
        for index in range(found[-1] + 1, min(found[-1] + 1 + reach, len(lines))):
            likeness[index] = likeness_inside(source, lines[index])
            if likeness[index] >= _FOUND:
                break
        lost += max(likeness.values(), default=0) < _FOUND
        if not likeness or lost > _SYSTEMATIC * len(sources):
            return None
        found.append(max(likeness, key=likeness.__getitem__))
        values.append(likeness[found[-1]])
    return found[1:] if median(values) >= _USUALLY else None


def as_replies(sources: Sequence[str], lines: Sequence[str]) -> list[str] | None:
    """One reply for each source, from a file that has more lines than that."""
    if block := _inside_remarks(len(sources), lines):
        return block
    # Reasoning may quote the source, but the answer itself may stand between tags too.
    for text in dict.fromkeys([without_reasoning(whole := "\n".join(lines)), whole]):
        filled = [line for line in FENCE.sub("", text).split("\n") if line.strip()]
        if len(filled) == len(sources):
            return filled if len(lines) > len(sources) + 1 or text != whole else None
        if len(sources) < len(filled) <= _MAX_LINES * len(sources) and (
            first := _first_lines(sources, filled)
        ):
            bounds = [0, *first[1:], len(filled)]
            replies = ["\n".join(filled[start:end]) for start, end in pairwise(bounds)]
            return replies if sum("\n" in r for r in replies) > max(1, _SYSTEMATIC * len(sources)) else None
    return None


def _is_lost(source: str, piece: str) -> bool:
    return bool(letters(source)) and (not letters(piece) or Likeness.of(source).to(atoms(piece)) < 0.25)


def as_essays(sources: Sequence[str], lines: Sequence[str]) -> list[str] | None:
    """One piece for each source, from running text that leaves hardly any of them out."""
    text = FENCE.sub("", without_reasoning("\n".join(lines)))
    if not 0.5 < len(text) / (sum(map(len, sources)) + 1) < 4:
        return None
    if len(_MID_SENTENCE.findall(text)) > text.count("\n") / 4:  # wrapped to a width
        text = re.sub(r"(?<!\n)\n(?!\n)", " ", text)
    pieces = cut_into_sentences(sources, text + "\n")
    lost = list(map(_is_lost, sources, pieces))
    longest = max((len(list(run)) for is_lost, run in groupby(lost) if is_lost), default=0)
    running_on = sum(bool(piece.strip()) and not piece.rstrip(" \t").endswith("\n") for piece in pieces)
    if (
        sum(lost) > _SYSTEMATIC * len(sources)
        or longest > _MAX_LOST
        or running_on <= _SYSTEMATIC * len(sources)
    ):
        return None
    return [piece.strip() for piece in pieces]
