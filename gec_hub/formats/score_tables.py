"""Scores as the rows of a paper's table, and tables as LaTeX."""

from collections.abc import Iterable, Mapping, Sequence

from gec_hub.core import Score, percent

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


def latex_table(caption: str, cells: Sequence[Sequence[str]], left: int, signatures: Iterable[str]) -> str:
    """The first row is the header, and the first `left` columns are text."""
    header, *rows = (" & ".join(map(_text, row)) + r" \\" for row in cells)
    alignment = "l" * left + "r" * (len(cells[0]) - left)
    lines = [*(f"% {text}" for text in signatures), r"\begin{table}", r"\centering", _AT_MOST_A_LINE]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}}", rf"\caption{{{_text(caption)}}}", r"\end{table}"])
