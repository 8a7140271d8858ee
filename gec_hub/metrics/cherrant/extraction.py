"""ChERRANT's edits from parallel text, and the M2 in which it writes them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from gec_hub.core import Edit, LimitError
from gec_hub.core.extras import naming_extras
from gec_hub.formats.lines import StrPath
from gec_hub.formats.m2 import NONE, NOOP, Annotation, Block, format_block
from gec_hub.formats.mucgec import NO_ERROR, UNANNOTATABLE
from gec_hub.metrics.base import refuse_long
from gec_hub.metrics.cherrant.costs import Traits, describe
from gec_hub.metrics.cherrant.operations import Budget, alignments, to_edits
from gec_hub.metrics.cherrant.tables import load_tables

MAX_CHARACTERS = 1000
"""The official program runs out of stack at about this length."""

_MISSING = "[缺失成分]"
_TOKEN = re.compile(f"{re.escape(_MISSING)}|.", re.DOTALL)
_MAX_GROWTH = 10
"""Where the two lengths differ by more, only the first alignment counts."""

EditLists = Sequence[tuple[Edit, ...]]


class Version(NamedTuple):
    """One `T` line, and the `A` lines under it."""

    heading: str
    annotations: Sequence[Annotation]


class Sentence(NamedTuple):
    source: str
    """Its tokens, between spaces."""
    versions: Sequence[Version]

    def block(self) -> Block:
        annotations = tuple(line for version in self.versions for line in version.annotations)
        return Block((self.source,), annotations, targets=tuple(version.heading for version in self.versions))

    def m2(self) -> str:
        """A source without targets gives only the empty line."""
        parts = [
            format_block(Block((), tuple(annotations), targets=(heading,))).removesuffix("\n")
            for heading, annotations in self.versions
        ]
        return "".join([f"S {self.source}\n", *parts, "\n"]) if parts else "\n"


def tokens_of(text: str) -> Sequence[str]:
    text = "".join(text.split())
    return _TOKEN.findall(text) if _MISSING in text else text


def is_own(blocks: Sequence[Block]) -> bool:
    """Whether ChERRANT wrote these blocks, at character level."""
    return all(
        block.targets and block.sources[0].split() == list(tokens_of(block.sources[0])) for block in blocks
    )


@cache
def _simplifier() -> Callable[[str], str]:
    with naming_extras():
        from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


class Extractor:
    """Extracts edits, and remembers them. With `simplify`, targets but not sources become simplified."""

    def __init__(self, data_dir: StrPath | None = None, simplify: bool = True, first_only: bool = False):
        self.data_dir, self.simplify, self.first_only = data_dir, simplify, first_only
        self._known: dict[tuple[str, str], EditLists] = {}

    def extract(self, sources: Sequence[str], targets: Sequence[Sequence[str]]) -> list[Sentence]:
        """Each source's targets are its annotators 0, 1, 2 and so on."""
        sources = ["".join(source.split()) for source in sources]
        convert = _simplifier() if self.simplify else str
        targets = [[convert("".join(text.split())) for text in texts] for texts in targets]
        self._learn(
            {
                (source, text): line
                for line, (source, texts) in reversed(list(enumerate(zip(sources, targets, strict=True))))
                for text in texts
                if text not in (source, NO_ERROR, UNANNOTATABLE) and (source, text) not in self._known
            }
        )
        return [
            Sentence(" ".join(tokens_of(source)), list(self._versions(source, texts)))
            for source, texts in zip(sources, targets, strict=True)
        ]

    def _learn(self, lines: dict[tuple[str, str], int]) -> None:
        if not lines:
            return
        pairs = sorted(lines, key=lines.__getitem__)
        lengths = [max(map(len, pair)) for pair in pairs]
        refuse_long(lengths, [lines[pair] for pair in pairs], "characters", MAX_CHARACTERS)
        tokens = [(tokens_of(source), tokens_of(text)) for source, text in pairs]
        numbers, traits = describe(chain.from_iterable(chain(*tokens)), load_tables(self.data_dir))
        budget = Budget(len(pairs))
        for pair, (source, target) in zip(pairs, tokens, strict=True):
            try:
                self._known[pair] = self._edit_lists(source, target, numbers, traits, budget)
            except LimitError as error:
                raise LimitError(error.message, line=lines[pair] + 1) from None

    def _edit_lists(
        self,
        source: Sequence[str],
        target: Sequence[str],
        numbers: dict[str, int],
        traits: Traits,
        budget: Budget,
    ) -> EditLists:
        from gec_hub.metrics.cherrant.grid import fill

        sides = (np.fromiter(map(numbers.__getitem__, side), np.int32) for side in (source, target))
        shape = (len(source) + 1, len(target) + 1)
        operations, lengths = np.empty(shape, np.uint8), np.empty(shape, np.int32)
        fill(*sides, *traits, np.empty(shape), operations, lengths)
        only_one = self.first_only or abs(len(source) - len(target)) > _MAX_GROWTH
        found = list(islice(alignments(operations, lengths, budget), 1 if only_one else None))
        return list(dict.fromkeys(to_edits(items, source, target) for items in found))

    def _versions(self, source: str, texts: Sequence[str]) -> Iterator[Version]:
        for annotator, text in enumerate(texts):
            if text in (source, NO_ERROR):
                yield Version(f"T{annotator} {NO_ERROR}", [Annotation(-1, -1, NOOP, NONE, annotator)])
            elif text == UNANNOTATABLE:
                yield Version(f"T{annotator} {text}", [Annotation(-1, -1, "NA", NONE, annotator)])
            else:
                for number, edits in enumerate(self._known[source, text]):
                    lines = [
                        Annotation(e.start, e.end, e.type or "", e.replacement or NONE, annotator)
                        for e in edits
                    ]
                    yield Version(f"T{annotator}-A{number} {' '.join(tokens_of(text))}", lines)
