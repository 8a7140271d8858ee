"""Combining whole outputs, line by line, in any language, tokenised or not."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gec_hub.combination.mbr import least_risk
from gec_hub.combination.voting import changes, check_min_votes, count_votes
from gec_hub.core import Edit, InputError, apply_to_tokens
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.m2 import parse_m2, to_example
from gec_hub.metrics.hypothesis import check_hypothesis, without_blank_end
from gec_hub.metrics.retokenize import is_raw, language_of
from gec_hub.text import Language, get_language

logger = logging.getLogger(__name__)

METHODS = ("vote", "mbr")
SEARCHES = ("outputs", "votes", "greedy")

Proposals = Sequence[Sequence[Edit]]


class _Line(NamedTuple):
    tokens: list[str]
    gaps: list[str]
    """The white space before each token."""


def _cut(text: str, language: Language | None) -> _Line:
    """With no language, the text is already tokenised, and its gaps are not needed."""
    if language is None:
        return _Line(text.split(), [])
    tokens = language.tokenize(text, language.unit)
    gaps = [text[left.end : right.start] for left, right in pairwise(tokens)]
    return _Line([token.text for token in tokens], ["", *gaps] if tokens else [])


def _write(source: _Line, outputs: Sequence[_Line], edits: Sequence[Edit], language: Language) -> str:
    """Ordinary text. Tokens that the edits make neighbours are spaced as a system spaced them, if one did."""
    seen: dict[tuple[str, str], str] = {}
    for output in reversed(outputs):
        seen |= zip(pairwise(output.tokens), output.gaps[1:], strict=True)
    tokens = list(source.tokens)
    gaps: list[str | None] = [*source.gaps, ""]
    for start, end, replacement, *_ in reversed(edits):
        tokens[start:end] = new = (replacement or "").split()
        gaps[start : end + 1] = [None] * (len(new) + 1)
    pieces = tokens[:1]
    for pair, gap, usual in zip(pairwise(tokens), gaps[1:], language.spaces(tokens), strict=False):
        pieces += [seen.get(pair, " " * usual) if gap is None else gap, pair[1]]
    return "".join(pieces)


def _annotated(
    sources: Sequence[_Line], rows: Sequence[Sequence[_Line]], language: str
) -> Iterator[Proposals]:
    """ERRANT's edits for English, and language-neutral ones otherwise."""
    from gec_hub.metrics.errant.metric import Annotator

    texts = [[" ".join(line.tokens) for line in row] for row in rows]
    for block in Annotator(language).blocks([" ".join(line.tokens) for line in sources], texts):
        references = to_example(block, "").references
        yield [[edit for edit in own.edits or () if edit.replacement is not None] for own in references]


def check_options(method: str, systems: int, min_votes: int | None, search: str | None) -> None:
    if method not in METHODS or search not in (None, *SEARCHES):
        raise InputError(f"the methods are {' and '.join(METHODS)}, and the searches {', '.join(SEARCHES)}")
    if systems < 2:
        raise InputError("there is nothing to combine; give the outputs of at least two systems")
    if min_votes is not None and method != "vote":
        raise InputError("--min-votes is for --method vote; leave out one of them")
    if search is not None and method != "mbr":
        raise InputError("--search is for --method mbr; add that, or leave it out")
    check_min_votes(min_votes, systems)


def read_sources(path: StrPath) -> list[str]:
    """One sentence a line, or those of an M2 file."""
    lines = without_blank_end(read_lines(path))
    if not lines:
        raise InputError("there are no sentences in this file", path)
    if lines[0].startswith("S ") and all(line.startswith(("S ", "A ")) for line in lines if line.strip()):
        return [to_example(block, "").source for block in parse_m2(lines, path)]
    return lines


def combine(
    sources: Sequence[str],
    hypotheses: Sequence[Sequence[str]],
    method: str = "vote",
    *,
    min_votes: int | None = None,
    search: str | None = None,
    language: str | None = None,
    as_is: bool = False,
    names: Sequence[StrPath] = (),
) -> list[str]:
    """Combine several systems' corrections into one, without references.

    Args:
        sources: One sentence each, tokenised or not. The result is spaced as they are.
        hypotheses: For each system, its lines, in any form that can be scored. An earlier system wins a tie.
        method: `vote` keeps the edits that enough systems make, and `mbr` those of minimum Bayes risk.
        min_votes: For `vote`, the systems that must make an edit. By default, more than half.
        search: The candidates of `mbr`: the `outputs` (the default), their `votes` too, or `greedy`.
        language: An ISO 639 code. By default it is identified from the sources.
        as_is: Take each line as it stands, without respacing or unwrapping it.
        names: What messages call the systems.
    """
    check_options(method, len(hypotheses), min_votes, search)
    needed, own = check_min_votes(min_votes, len(hypotheses)), get_language(language or language_of(sources))
    cutter = own if is_raw(sources) else None
    columns = []
    for number, lines in enumerate(hypotheses):
        name = names[number] if names else f"system {number + 1}"
        checked = check_hypothesis(sources, lines, name=name, as_is=as_is, language=own.code)
        for note in (note for note in checked.notes if "--retokenize" not in note):  # That is about scores.
            logger.warning("%s: %s", name, note.removesuffix("; scored as given"))
        columns.append([_cut(line, cutter) for line in checked.hypotheses])
    originals, rows = [_cut(line, cutter) for line in sources], list(zip(*columns, strict=True))
    found = (
        _annotated(originals, rows, own.code)
        if method == "mbr"
        else (
            [changes(old.tokens, new.tokens) for new in row] for old, row in zip(originals, rows, strict=True)
        )
    )
    combined = []
    for text, source, outputs, proposals in zip(sources, originals, rows, found, strict=True):
        if method == "mbr":
            chosen = least_risk(source.tokens, proposals, search or "outputs")
        else:
            chosen = count_votes(proposals, needed)
        if cutter is None:
            combined.append(" ".join(apply_to_tokens(source.tokens, chosen)))
        else:
            combined.append(_write(source, outputs, chosen, own) if chosen else text)
    return combined
