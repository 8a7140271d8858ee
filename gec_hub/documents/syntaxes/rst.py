"""reStructuredText, by docutils. Titles and tables are not read: an edit would spoil their layout."""

import re
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from gec_hub.documents.syntaxes.base import Collector, Prose, Syntax

_COMMENT = re.compile(r"^[ \t]*\.\. [^:\n]*:(?!:).*", re.MULTILINE)
_MARKS = {nodes.emphasis: 1, nodes.strong: 2}
_NOTES = (nodes.footnote_reference, nodes.citation_reference)

Part = tuple[int, int, nodes.Node]


def _parse(text: str) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    # A document must not read other files, and Sphinx's roles and directives are no errors.
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.syntax_highlight, settings.line_length_limit = "none", len(text) + 1
    document = utils.new_document("", settings)
    Parser().parse(text, document)
    return document


def _paragraphs(node: nodes.Element) -> Iterator[nodes.paragraph]:
    for child in node.children:
        if isinstance(child, nodes.paragraph):
            yield child
        elif isinstance(child, nodes.Element) and not isinstance(child, nodes.table | nodes.system_message):
            yield from _paragraphs(child)


def _parts(paragraph: nodes.paragraph) -> list[Part]:
    """Each child with its span in the paragraph's source. Empty if they cannot be followed there."""
    parts: list[Part] = []
    position = 0
    for child in paragraph.children:
        raw = child.rawsource if isinstance(child, nodes.Element) else str(child).replace("\0", "\\")
        if raw and paragraph.rawsource.startswith(raw, position):
            parts.append((position, position + len(raw), child))
            position += len(raw)
        elif not isinstance(child, nodes.target):
            return []
    return parts


class _Reader(Collector):
    def __init__(self, text: str):
        super().__init__(text)
        self.lines = list(re.finditer("^.*$", text, re.MULTILINE))

    def _offsets(self, paragraph: nodes.paragraph) -> list[int]:
        """Where each character of the paragraph's source is in the text, which indents its lines."""
        offsets: list[int] = []
        first, own = (paragraph.line or 0) - 1, paragraph.rawsource.split("\n")
        for raw, line in zip(own, self.lines[first : first + len(own)], strict=False):
            end = line.start() + len(line[0].rstrip())
            if self.text.endswith(raw, line.start(), end):
                offsets += range(end - len(raw), end + 1)
        return offsets if len(offsets) > len(paragraph.rawsource) and offsets[0] >= self.position else []

    def paragraph(self, paragraph: nodes.paragraph) -> None:
        offsets = self._offsets(paragraph)
        for first, last, child in _parts(paragraph) if offsets else ():
            start, end = offsets[first], offsets[last]
            if isinstance(child, nodes.Text):
                self.words(start, end)
            elif marks := _MARKS.get(type(child)) if self.text[start] == "*" else 0:
                self.markup(start, start + marks)
                self.words(start + marks, end - marks)
                self.markup(end - marks, end)
            elif not isinstance(child, _NOTES):
                self.object(start, end)
        self.close()


class Rst(Syntax):
    reserved = "`*|_\\"

    def prepare(self, source: str) -> str:
        """docutils would end a line at each of these."""
        return re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", super().prepare(source))

    def read(self, text: str) -> Prose:
        document, reader = _parse(text), _Reader(text)
        for paragraph in _paragraphs(document):
            reader.paragraph(paragraph)
        code = (nodes.literal, nodes.literal_block, nodes.doctest_block, nodes.problematic)
        reader.prose.code += [node.astext() for node in document.findall(lambda node: isinstance(node, code))]
        reader.prose.comments += [comment.span() for comment in _COMMENT.finditer(text)]
        return reader.prose

    def outline(self, text: str) -> list[object]:
        return [type(node) for node in _parse(text).findall(nodes.Element)]
