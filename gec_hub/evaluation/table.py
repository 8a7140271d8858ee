"""A table of figures, and how it is written as text, Markdown, LaTeX and CSV."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gec_hub.core import percent
from gec_hub.formats.score_tables import latex_table, markdown_table, markdown_text
from gec_hub.formats.tables import format_csv

_MARKS = {0.01: "‡", 0.05: "†"}


class Figure(NamedTuple):
    """One system's mean over its `seeds`, as a fraction. `p` is that of its paired test."""

    mean: float
    deviation: float | None = None
    seeds: int = 1
    best: bool = False
    interval: tuple[float, float] | None = None
    p: float | None = None

    @property
    def mark(self) -> str:
        return next((mark for level, mark in _MARKS.items() if self.p is not None and self.p < level), "")

    def text(self, interval: bool) -> str:
        deviation = "" if self.deviation is None else f" ± {percent(self.deviation)}"
        bounds = f" ({'–'.join(map(percent, self.interval))})" if interval and self.interval else ""
        return percent(self.mean) + deviation + bounds + self.mark


class Column(NamedTuple):
    task: str
    title: str
    figures: Mapping[str, Figure]
    """By the name of the row."""

    @property
    def heading(self) -> str:
        return f"{self.task} {self.title}".strip()


class Table(NamedTuple):
    title: str
    corner: str
    """What the rows are."""
    rows: Sequence[str]
    columns: Sequence[Column]
    signatures: Sequence[str] = ()
    reference: str = ""
    """What each difference was tested against."""

    def legend(self, intervals: bool, best: str) -> str:
        """What the marks mean. `best` says how the best figure is shown."""
        figures = [figure for column in self.columns for figure in column.figures.values()]
        seeds = sorted({figure.seeds for figure in figures if figure.deviation is not None})
        tested = any(figure.p is not None for figure in figures)
        sentences = {
            f"The best {best}.": any(figure.best for figure in figures),
            f"± is the standard deviation over {' or '.join(map(str, seeds))} seeds.": seeds,
            "Brackets hold 95% intervals.": intervals and any(figure.interval for figure in figures),
            f"† and ‡ mark a difference from {self.reference} (paired bootstrap, p < 0.05 and 0.01).": tested,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    def cells(self, intervals: bool) -> list[list[str]]:
        """The header, and then the rows. A benchmark is named only over the first of its columns."""
        tasks = ["", *(column.task for column in self.columns)]
        header = [
            own.title if own.task == last else own.heading
            for own, last in zip(self.columns, tasks, strict=False)
        ]
        rows = [
            [row, *(own.figures[row].text(intervals) if row in own.figures else "-" for own in self.columns)]
            for row in self.rows
        ]
        return [[self.corner, *header], *rows]

    def best(self) -> set[tuple[int, int]]:
        """The places in `cells` of the best figures."""
        return {
            (i, j)
            for i, row in enumerate(self.rows, 1)
            for j, column in enumerate(self.columns, 1)
            if row in column.figures and column.figures[row].best
        }

    def to_markdown(self, intervals: bool = False) -> str:
        parts = [
            f"## {markdown_text(self.title)}",
            markdown_table(self.cells(intervals), 1, self.best()),
            markdown_text(self.legend(intervals, "is in bold")),
            "\n".join(f"    {' '.join(signature.split())}" for signature in self.signatures),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_latex(self, intervals: bool = False) -> str:
        caption = f"{self.title}. {self.legend(intervals, 'is in bold')}"
        return latex_table(caption, self.cells(intervals), 1, self.signatures, self.best()) + "\n"

    def to_csv(self) -> str:
        """Each number has a cell of its own, in percent except for p."""
        columns: list[list[Any]] = [[self.corner, *self.rows]]
        for column in self.columns:
            numbers = [_numbers(column.figures[row]) if row in column.figures else {} for row in self.rows]
            for name in dict.fromkeys(name for own in numbers for name in own):
                columns.append([f"{column.heading} {name}".strip(), *(own.get(name) for own in numbers)])
        return format_csv(zip(*columns, strict=True))

    def records(self) -> list[dict[str, Any]]:
        """One for each figure, for JSON."""
        return [
            {"table": self.title, "row": row, "task": column.task or None, "column": column.title}
            | column.figures[row]._asdict()
            for row in self.rows
            for column in self.columns
            if row in column.figures
        ]


def _numbers(figure: Figure) -> dict[str, float]:
    low, high = figure.interval or (None, None)
    shares = {"": figure.mean, "deviation": figure.deviation, "low": low, "high": high}
    numbers = {name: round(100 * share, 2) for name, share in shares.items() if share is not None}
    return numbers if figure.p is None else numbers | {"p": round(figure.p, 4)}
