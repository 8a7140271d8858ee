"""Markdown, by pulldown-cmark. Plain text is read as Markdown too."""

from gec_hub.documents.syntaxes.base import Prose, Syntax
from gec_hub.documents.syntaxes.markdown import cuts, prose, structure


class Markdown(Syntax):
    """With `indented_code`, a block indented by spaces is code whatever it holds."""

    def __init__(self, indented_code: bool = False):
        self.indented_code = indented_code

    def preamble(self, text: str) -> int:
        return structure.preamble(text)

    def last_cut(self, text: str) -> int:
        return cuts.before_last_block(self.prepare(text))

    def prepare(self, source: str) -> str:
        return structure.normalise(super().prepare(source), self.indented_code)

    def read(self, text: str) -> Prose:
        return prose.read(text)

    def outline(self, text: str) -> list[object]:
        return structure.outline(text)
