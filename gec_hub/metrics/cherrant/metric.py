"""The ChERRANT metric. Edits that are not ChERRANT's own are extracted again from their text."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from gec_hub.core import InputError
from gec_hub.formats.m2 import Block
from gec_hub.formats.mucgec import targets_of
from gec_hub.metrics.cherrant.extraction import Extractor, is_own
from gec_hub.metrics.counts import Beta
from gec_hub.metrics.errant.compare import Comparer
from gec_hub.metrics.errant.comparison import EditComparison, Exclude, Mode, Size
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked


class Cherrant(EditComparison):
    """`mode`, `size` and `exclude` are as for ERRANT. `data_dir` is a folder above ChERRANT's two tables."""

    name = "cherrant"
    title = "ChERRANT"

    def __init__(
        self,
        gold: Gold,
        *,
        beta: Beta = 0.5,
        mode: Mode = "cs",
        size: Size = None,
        exclude: Exclude = (),
        simplified: Annotated[bool, "convert corrections, but not sources, to simplified script"] = True,
        alignments: Annotated[Literal["all", "first"], "which of the cheapest alignments count"] = "all",
        data_dir: str | None = None,
    ):
        super().__init__(gold, beta, Comparer(mode, size, frozenset(exclude), unspaced=True), category=3)
        if gold.language != "zh":
            raise InputError(
                "cherrant scores Chinese, and these sources are not; if they are, give --lang zh"
            )
        self.extractor = Extractor(data_dir, simplified, first_only=alignments == "first")
        try:
            self._gold = self._blocks(gold.given_blocks, gold.references)
        except InputError as error:
            if error.path or not error.line:
                raise
            raise type(error)(error.message, gold.name or "the references", error.line) from None
        scored = [block for block in self._gold if [line.type for line in block.annotations] != ["NA"]]
        content = [(block.sources, [line[:5] for line in block.annotations]) for block in scored]
        self.options |= {"simplified": simplified, "alignments": alignments, "gold": digest(content)}
        self.options |= {"refs": max(len(block.by_annotator()) for block in self._gold)}

    def _blocks(self, given: Sequence[Block] | None, texts: Sequence[Sequence[str]]) -> Sequence[Block]:
        if given and is_own(given):
            return given
        if given and all(block.targets for block in given):  # ChERRANT's, but at word level.
            texts = list(map(targets_of, given))
        return [sentence.block() for sentence in self.extractor.extract(self.gold.sources, texts)]

    def gold_blocks(self) -> Sequence[Block]:
        return self._gold

    def hypothesis_blocks(self, checked: Checked) -> Sequence[Block]:
        return self._blocks(checked.blocks, [[line] for line in checked.hypotheses])

    def provenance(self, checked: Checked) -> dict[str, Any]:
        from importlib.metadata import version

        given = {"gold": self.gold.given_blocks, "hypothesis": checked.blocks}
        edits = {
            f"{side}_edits": "given" if own and is_own(own) else "extracted" for side, own in given.items()
        }
        libraries = ("pypinyin", "opencc") if "extracted" in edits.values() else ()
        return edits | {name: version(name) for name in libraries}
