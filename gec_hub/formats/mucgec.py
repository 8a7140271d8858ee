"""The Chinese community's parallel files: `id TAB source TAB target`, with any number of targets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.m2 import Block

NO_ERROR = "没有错误"
"""The target of a correct sentence."""
UNANNOTATABLE = "无法标注"
"""The target of a sentence that its annotator could not understand."""


class Row(NamedTuple):
    id: str
    source: str
    targets: list[str]
    line: int


def parse_rows(lines: Iterable[str], name: StrPath | None = None) -> Iterator[Row]:
    """An empty target deletes its sentence only if the line has no other."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        id, *texts = map(str.strip, line.split("\t"))
        if not any(texts[:1]):
            raise InputError("expected an id, a source and its corrections, between tabs", name, number)
        yield Row(id, texts[0], list(filter(None, texts[1:])) or texts[1:2], number)


def targets_of(block: Block) -> list[str]:
    """Each annotator's target, from the `T` lines of ChERRANT's M2."""
    headings = (line.partition(" ") for line in block.targets)
    return list({name.partition("-")[0]: text for name, _, text in headings}.values())
