"""LaTeX, by pylatexenc. Only what is known to be prose is read: any other macro stands for a word."""

import re
from collections import deque
from collections.abc import Iterable
from typing import Any

from pylatexenc import latexwalker as tex

from gec_hub.core import InputError
from gec_hub.documents.syntaxes.base import Collector, Prose, Syntax

_VERBATIM = re.compile(
    r"\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment|alltt)\}(?P<block>.*?)(?=\\end\{\1\}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^\w\s{\[])(?P<inline>[^\n]*?)\3|\\(?:url|href|path)\{(?P<address>[^{}\n]*)",
    re.DOTALL,
)
_STYLES = re.compile("emph|text(?:bf|it|sl|rm|sf|up|normal)|underline|mbox")
_TITLES = re.compile("part|chapter|(?:sub)*section|(?:sub)?paragraph|caption|title|frametitle")
_BREAKS = re.compile(r"\\|item|par|newline|maketitle|newpage|clearpage|centering|[a-z]+skip|vspace")
_SILENT = re.compile(r"cite|citep|parencite|autocite|footnote|label|index|noindent|em|bf|it|small|-|/|@")
_CODE = re.compile("texttt|code|verb|lstinline")
_PROSE_ENVIRONMENTS = re.compile(
    r"(?:document|abstract|itemize|enumerate|description|center|minipage|frame|block|figure|table|theorem"
    r"|lemma|corollary|proposition|definition|example|remark|proof|acknowledge?ments?|acks|appendix)\*?"
)
_MATHS_ENVIRONMENTS = re.compile(r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath|math)\*?")
_MATHS_ENDING = re.compile(r"([.,;])(?:\s|\\label\{[^{}]*\}|\\end\{[^{}]*\}|\\\]|\$\$)+$")
_SPECIALS = {"~": " ", "``": "“", "''": "”", "--": "–", "---": "—"}
_OPTION = re.compile(r"(?:\*|\[[^\[\]\n]*\])*")
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n\s*")

# pylatexenc's nodes are untyped.
Node = Any


class _Reader(Collector):
    done = 0
    """How far the text has been taken as the arguments of a macro."""

    def nodes(self, nodes: Iterable[Node]) -> None:
        queue = deque(node for node in nodes if node is not None)
        while queue:
            node = queue.popleft()
            start, end = max(node.pos, self.done), node.pos + node.len
            if isinstance(node, tex.LatexCharsNode):
                self._characters(start, end)
            elif isinstance(node, tex.LatexMacroNode):
                self._macro(node, queue)
            elif isinstance(node, tex.LatexEnvironmentNode):
                self._environment(node)
            elif isinstance(node, tex.LatexGroupNode):
                self._group(start, node)
            elif isinstance(node, tex.LatexCommentNode):
                self.prose.comments.append((start, start + 1 + len(node.comment)))
                if _PARAGRAPH_END.match(self.text, start + 1 + len(node.comment)):
                    self.close()
            elif self.text[start:end] in _SPECIALS:
                self.stand_in(_SPECIALS[self.text[start:end]], start, end)
            else:
                self._maths(start, end)

    def _characters(self, start: int, end: int) -> None:
        for gap in _PARAGRAPH_END.finditer(self.text, start, end):
            self.words(start, gap.start())
            self.close()
            start = gap.end()
        if start < end:
            self.words(start, end)

    def _group(self, start: int, group: Node) -> None:
        self.markup(start, group.pos + 1)
        self.nodes(group.nodelist)
        if self.built.pieces:
            self.position = group.pos + group.len

    def _maths(self, start: int, end: int) -> None:
        """Displayed maths holds the punctuation of its sentence."""
        self.object(start, end)
        if ending := _MATHS_ENDING.search(self.text, max(start, end - 200), end):
            self.stand_in(ending[1], end, end)

    def _arguments(self, end: int, queue: deque[Node]) -> tuple[list[Node], int]:
        """The groups that follow a macro at once, among any options, and where they end."""
        groups: list[Node] = []
        while True:
            end = option.end() if (option := _OPTION.match(self.text, end)) else end
            while queue and queue[0].pos + queue[0].len <= end:
                queue.popleft()
            if not (queue and isinstance(queue[0], tex.LatexGroupNode) and queue[0].pos == end):
                return groups, end
            groups.append(queue.popleft())
            end += groups[-1].len

    def _macro(self, node: Node, queue: deque[Node]) -> None:
        name, start = node.macroname, node.pos
        known = [argument for argument in getattr(node.nodeargd, "argnlist", ()) if argument is not None]
        following, end = self._arguments(start + (node.len if known else 1 + len(name)), queue)
        groups = [group for group in known + following if isinstance(group, tex.LatexGroupNode)]
        if groups and _STYLES.fullmatch(name):
            self._group(start, groups[-1])
        elif groups and _TITLES.fullmatch(name):
            self.close()
            self.nodes(groups[-1].nodelist)
            self.close()
        elif _BREAKS.fullmatch(name):
            self.close()
        elif name in ("%", "&", "$", "#", "_", " ", ",") and not groups:
            self.stand_in(name.replace(",", " "), start, start + 2)
            end = start + 2
        elif not _SILENT.fullmatch(name):
            self.object(start, end)
            if _CODE.fullmatch(name):
                self.prose.code.append(self.text[start + 1 + len(name) : end])
        self.done = end
        self._characters(end, node.pos + node.len)

    def _environment(self, node: Node) -> None:
        name = node.environmentname
        if _MATHS_ENVIRONMENTS.fullmatch(name):
            self._maths(node.pos, node.pos + node.len)
            return
        self.close()
        if _PROSE_ENVIRONMENTS.fullmatch(name) and node.nodelist:
            queue = deque(node.nodelist)
            _, self.done = self._arguments(queue[0].pos, queue)
            self.nodes(queue)
            self.close()


def _harmless(verbatim: re.Match[str]) -> str:
    """Verbatim text without the characters that the parser would take for markup."""
    start, end = (offset - verbatim.start() for offset in verbatim.span(str(verbatim.lastgroup)))
    whole = verbatim[0]
    if verbatim.lastgroup == "inline":
        return "\\code{" + re.sub(r"\W", " ", whole[start:end]).ljust(len(whole) - 7) + "}"
    return whole[:start] + re.sub(r"[\\{}%$]", " ", whole[start:end]) + whole[end:]


class Latex(Syntax):
    reserved = '\\{}[]%&$#_^~`"'

    def prepare(self, source: str) -> str:
        return _VERBATIM.sub(_harmless, super().prepare(source))

    def read(self, text: str) -> Prose:
        try:
            nodes = tex.LatexWalker(text, tolerant_parsing=False).get_latex_nodes(self._body(text))[0]
        except tex.LatexWalkerParseError as error:
            line = text.count("\n", 0, error.pos or 0) + 1
            raise InputError(f"this LaTeX cannot be read ({error.msg})", line=line) from None
        except RecursionError:
            raise InputError("this LaTeX is nested too deeply to be read") from None
        reader = _Reader(text)
        reader.prose.code += [match["block"] for match in _VERBATIM.finditer(text) if match["block"]]
        reader.nodes(nodes)
        reader.close()
        return reader.prose

    def _body(self, text: str) -> int:
        """The preamble defines macros, which need not be balanced."""
        body = re.search(r"^[^%\n]*?(\\begin\{document\})", text, re.MULTILINE)
        return body.start(1) if body else 0
