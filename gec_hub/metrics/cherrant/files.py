"""What ChERRANT's two programs do with whole files."""

from collections.abc import Sequence

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.m2 import Block, read_m2
from gec_hub.formats.mucgec import parse_rows
from gec_hub.metrics.cherrant.extraction import Extractor
from gec_hub.metrics.hypothesis import without_blank_end


def parallel_to_m2(path: StrPath, extractor: Extractor) -> list[str]:
    lines = without_blank_end(read_lines(path))
    rows = list(parse_rows([*lines[:-1], *map(str.rstrip, lines[-1:])], path))
    try:
        sentences = extractor.extract([row.source for row in rows], [row.targets for row in rows])
    except InputError as error:
        if error.path or not error.line:
            raise
        raise type(error)(error.message, path, rows[error.line - 1].line) from None
    return [sentence.m2() for sentence in sentences]


def _first_annotators(block: Block, count: int | None) -> Block:
    kept = (line for line in block.annotations if count is None or line.annotator < count)
    return block._replace(annotations=tuple(kept))


def select(
    hypothesis: StrPath, reference: StrPath, part: slice, annotators: int | None, references: int | None
) -> tuple[Sequence[Block], Sequence[Block]]:
    """A `part` of two M2 files, with their first `annotators`, where a sentence has so many `references`."""
    sides = [
        [_first_annotators(block, annotators) for block in read_m2(path)][part]
        for path in (hypothesis, reference)
    ]
    if len(sides[0]) != len(sides[1]):
        raise InputError(f"there are {len(sides[0])} M2 blocks for {len(sides[1])} sentences", hypothesis)
    pairs = [pair for pair in zip(*sides, strict=True) if references in (None, len(pair[1].by_annotator()))]
    if not pairs:
        raise InputError(
            "no sentence is left to compare; check --start, --end and --reference_num", reference
        )
    return [own for own, _ in pairs], [gold for _, gold in pairs]
