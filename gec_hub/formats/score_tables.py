"""Scores as the rows of a paper's table, and tables as Markdown and LaTeX."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from gec_hub.core import Score, percent

Places = Container[tuple[int, int]]
"""Cells by row and column. The header is row 0."""

LATEX_PREAMBLE = r"% Needs \usepackage{booktabs,graphicx}"
_AT_MOST_A_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "²": r"\textsuperscript{2}",
    "±": r"$\pm$",
    "†": r"\textsuperscript{\dag}",
    "‡": r"\textsuperscript{\ddag}",
    "′": r"$'$",
}


def columns(scores: Mapping[str, Score]) -> list[tuple[str, str]]:
    """Headings and figures: the first metric with its precision, recall and interval, then the others."""
    main, *others = scores.values()
    rates = [(key[0].upper(), main.details[key]) for key in ("precision", "recall") if key in main.details]
    cells = [(heading, percent(value)) for heading, value in [*rates, (main.label, main.value)]]
    cells += [("95% interval", "–".join(map(percent, main.interval)))] if main.interval else []
    return cells + [(other.label, percent(other.value)) for other in others]


def _text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(text.split()))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$!#])", r"\\\1", " ".join(text.split()))


def _styled(
    cells: Sequence[Sequence[str]], escape: Callable[[str], str], bold: Places, strong: str
) -> list[list[str]]:
    return [
        [strong.format(escape(cell)) if (i, j) in bold else escape(cell) for j, cell in enumerate(row)]
        for i, row in enumerate(cells)
    ]


def markdown_table(cells: Sequence[Sequence[str]], left: int, bold: Places = ()) -> str:
    """The first row is the header, and the first `left` columns are text."""
    header, *rows = _styled(cells, markdown_text, bold, "**{}**")
    alignment = ["---"] * left + ["---:"] * (len(header) - left)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *rows))


def latex_table(
    caption: str, cells: Sequence[Sequence[str]], left: int, signatures: Iterable[str], bold: Places = ()
) -> str:
    """The first row is the header, and the first `left` columns are text."""
    header, *rows = (" & ".join(row) + r" \\" for row in _styled(cells, _text, bold, r"\textbf{{{}}}"))
    alignment = "l" * left + "r" * (len(cells[0]) - left)
    lines = [
        *(f"% {' '.join(text.split())}" for text in signatures),
        r"\begin{table}",
        r"\centering",
        _AT_MOST_A_LINE,
    ]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}}", rf"\caption{{{_text(caption)}}}", r"\end{table}"])
