"""Removing the wrapping from a whole file of replies, where what they have in common is evidence too.

A file is cut at loose joints (see `unwrapping`) only if it has too many of them to be corrections.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

_LOOSE_SHARE, _STRAY_SHARE = 1 / 50, 1 / 1000
_PHRASE = 16
"""How many characters two openings must share to be taken for one phrase."""
_JOINT = re.compile(r"""[\n\\<\[`*:："“「『«„(（→>#|–—]|[.!?。！？].|^\W|^\d| - |//""")
_PLAIN_JOINT = re.compile(r"""\n|\\n|[<\[：→]|```|\*\*|\S: |[-=]>|^\s*["'`“‘「『«„]""")
_LEADING_NUMBER = re.compile(r"\W{0,2}(\d{1,7})(?: ?[.):、．\]]\s?|\s)")


def _without_numbers(sources: Sequence[str], replies: Sequence[str]) -> Sequence[str]:
    """The replies less their numbers, if every one has the next number and the sources do not."""
    first = _LEADING_NUMBER.match(replies[0])
    if not first or len(replies) < 3 or all(map(_LEADING_NUMBER.match, sources)):
        return replies
    matches = [_LEADING_NUMBER.match(reply + " ") for reply in replies]
    numbers = [match and int(match[1]) for match in matches]
    if numbers != list(range(int(first[1]), int(first[1]) + len(replies))):
        return replies
    return [reply[match.end() :] for reply, match in zip(replies, matches, strict=True) if match]


def _common_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return next((first[:at] for at, char in enumerate(first) if char != last[at]), first)


def _helps(sources: Sequence[str], replies: Sequence[str], shortened: Sequence[str]) -> bool:
    """Whether the first replies are more like their sources once shortened."""
    from gec_hub.metrics.outputs.likeness import Likeness, atoms

    rows = zip(map(Likeness.of, sources), replies, shortened, strict=False)
    return sum(source.to(atoms(short)) - source.to(atoms(reply)) for source, reply, short in rows) > 0


def _without_template(sources: Sequence[str], replies: Sequence[str]) -> Sequence[str]:
    """The replies less the words that every one of them begins and ends with, and that no source has."""
    if len(set(sources[:50])) < 5 or "\x1b" in replies[0]:
        return replies
    # The first replies show at no cost that most files have no template.
    for sample in (replies[:8], replies):
        head = re.match(r".*[^\w\\]|", _common_start(sample), re.DOTALL)
        tail = re.fullmatch(
            r"\w*[\s.!?…。！？]*(.*)", _common_start([r[::-1] for r in sample])[::-1], re.DOTALL
        )
        opening, closing = head[0] if head else "", tail[1] if tail else ""
        if not (opening.strip() or closing.strip()):
            return replies
    if len(opening.split()) < 3 and opening.replace(" ", "").isalnum():
        opening = ""
    if closing[:1].isalnum() and not replies[0].removesuffix(closing).rstrip().endswith(tuple(".!?…。！？")):
        closing = ""  # It is a part of the sentence.
    opening *= _helps(sources, replies, [reply[len(opening) :] for reply in replies[:20]])
    closing *= _helps(sources, replies, [reply.removesuffix(closing) for reply in replies[:20]])
    bare = [reply[len(opening) :].removesuffix(closing).strip() for reply in replies]
    if opening.endswith('"') and all('"' not in reply.replace('""', "") for reply in bare):
        bare = [reply.replace('""', '"') for reply in bare]
    return bare if len(set(bare[:50])) > 1 and (opening or closing) else replies


def _without_phrases(sources: Sequence[str], replies: Sequence[str]) -> list[str]:
    """The replies less the templates that many of them share, as when a model opens in several ways."""
    lines, groups = list(replies), defaultdict(list)
    for index, (source, line) in enumerate(zip(sources, lines, strict=True)):
        if line != source and line[:_PHRASE] != source[:_PHRASE]:
            groups[line[:_PHRASE]].append(index)
    for group in (group for group in groups.values() if len(group) > _LOOSE_SHARE * len(lines)):
        bare = _without_template([sources[index] for index in group], [lines[index] for index in group])
        for index, line in zip(group, bare, strict=True):
            lines[index] = line
    return lines


def _suspects(sources: Sequence[str], lines: Sequence[str]) -> list[int]:
    """The lines that are worth searching."""
    unlike = [
        (index, source, line)
        for index, (source, line) in enumerate(zip(sources, lines, strict=True))
        if source not in (line, line.rstrip())
        and (line[:8] != source[:8] or line[-8:] != source[-8:] or len(line) > 2 * len(source))
        and _JOINT.search(line.rstrip())
        and source.strip()
    ]
    jointed = sum(
        len(_JOINT.findall(line.rstrip())) > len(_JOINT.findall(source)) for _, source, line in unlike
    )
    if jointed > _LOOSE_SHARE * len(lines):
        return [index for index, _, _ in unlike]
    return [
        i for i, source, line in unlike if len(_PLAIN_JOINT.findall(line)) > len(_PLAIN_JOINT.findall(source))
    ]


def unwrap_all(sources: Sequence[str], replies: Sequence[str]) -> list[str]:
    """The correction in each reply of a file."""
    lines = _without_phrases(sources, _without_template(sources, _without_numbers(sources, replies)))
    suspects = _suspects(sources, lines)
    if not suspects:
        return lines

    from gec_hub.metrics.outputs.unwrapping import find_correction

    found = {index: find_correction(sources[index], lines[index]) for index in suspects}
    cut = [piece for index, (text, piece) in found.items() if text != lines[index]]
    if len(cut) <= _STRAY_SHARE * len(lines):  # Only markup is plainer than a lone colon or pair of quotes.
        found = {index: own for index, own in found.items() if re.search(r"\n|<|```", lines[index])}
    loose_start = sum(piece.start > 0 for piece in cut) > _LOOSE_SHARE * len(lines)
    loose_end = sum(piece.loose_end for piece in cut) > _LOOSE_SHARE * len(lines)
    for index, (text, piece) in found.items():
        if (piece.loose_start and not loose_start) or (piece.loose_end and not loose_end):
            text, _ = find_correction(sources[index], lines[index], loose_start, loose_end)
        lines[index] = text
    return lines
