"""From files of sources and corrections to M2 blocks."""

import logging
from collections.abc import Sequence

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.m2 import NOOP, Block
from gec_hub.formats.multigec import is_essays
from gec_hub.metrics.errant import english
from gec_hub.metrics.errant.metric import Annotator
from gec_hub.metrics.essay_gold import essay_gold
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import check_hypothesis, describe_lines, match_lines, without_blank_end
from gec_hub.metrics.projection import project
from gec_hub.metrics.retokenize import apply_tokenizer
from gec_hub.text import get_language

logger = logging.getLogger(__name__)


def annotate_files(
    source: StrPath,
    corrections: Sequence[StrPath],
    language: str | None = None,
    unit: str | None = None,
    as_is: bool = False,
) -> list[Block]:
    """One annotator for each file of corrections. Ordinary text is tokenised first, unless `as_is`.

    A blank correction beside others is then an absent annotator, and not a deletion of the sentence.
    """
    lines = without_blank_end(read_lines(source))
    gold = essay_gold(lines, source, (), language) if is_essays(lines) else Gold(lines, source, language)
    own, columns = get_language(gold.language), [gold.sources]
    for path in corrections:
        checked = check_hypothesis(
            gold.sources,
            read_lines(path),
            name=path,
            ids=gold.ids,
            as_is=as_is,
            language=own.code,
            sparse=len(corrections) > 1 and not as_is,
        )
        columns.append(list(checked.hypotheses))
        for note in checked.notes:
            logger.warning("%s: %s", path, note)
    raw = gold.tokenizer is not None and not as_is
    if unit == "char" or (raw and unit is None and not own.spaced):
        columns = [list(apply_tokenizer("char", column)) for column in columns]
    elif raw and own.code == "en":
        columns = [english.tokenize(column) for column in columns]
    elif raw and own.spaced:
        columns = [list(apply_tokenizer(own.code, column)) for column in columns]
    elif raw:
        # Projecting the source's words keeps the segmenter from making edits of its own.
        words = [" ".join(own.split(line)) for line in gold.sources]
        columns = [words, *(project(words, column, own.code) for column in columns[1:])]
    sources, *targets = ([" ".join(line.split()) for line in column] for column in columns)
    rows = list(zip(*targets, strict=True))
    blocks = Annotator("neutral" if unit == "char" else own.code).blocks(sources, rows)
    return blocks if as_is else list(map(_without_absent, blocks, rows))


def _without_absent(block: Block, corrections: Sequence[str]) -> Block:
    if all(corrections) or not any(corrections):
        return block
    return block._replace(
        annotations=tuple(edit for edit in block.annotations if corrections[edit.annotator])
    )


def unwritable(blocks: Sequence[Block], files: Sequence[StrPath]) -> InputError | None:
    """The error that names the lines whose corrections an M2 file would misread, in the first such file."""
    found = sorted(
        {(e.annotator, row) for row, block in enumerate(blocks) for e in block.annotations if e.literal}
    )
    if not found:
        return None
    rows = [row for annotator, row in found if annotator == found[0][0]]
    return InputError(
        f"{describe_lines(rows)}: M2 cannot hold this correction: it reads `||` as a choice and `-NONE-` "
        "as a deletion. Change the line, or score with --source and --ref",
        files[found[0][0]],
    )


def annotate_as_errant(
    lines: Sequence[str],
    files: Sequence[tuple[StrPath, list[str]]],
    spacy_tokens: bool,
    lev: bool,
    merging: str,
) -> list[Block]:
    """As errant_parallel does it, except that unequal files are refused and no source is skipped."""
    sources = without_blank_end(lines)
    columns = [sources, *(match_lines(sources, corrections, path) for path, corrections in files)]
    cut = english.tokenize if spacy_tokens else lambda column: [" ".join(line.split()) for line in column]
    tokenised, *targets = map(cut, columns)
    blocks = Annotator("en", lev, merging).blocks(tokenised, list(zip(*targets, strict=True)))
    # ERRANT writes a noop only for a line that is its tokenised source to the letter.
    return [
        block._replace(
            annotations=tuple(
                line
                for line in block.annotations
                if line.type != NOOP
                or spacy_tokens
                or columns[line.annotator + 1][row].strip() == tokenised[row]
            )
        )
        for row, block in enumerate(blocks)
    ]
