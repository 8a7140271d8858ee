"""Tab-separated English-Japanese pairs: JParaCrawl's layouts and plain TSV."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.text import guess_language

SIDES = ("en", "ja")
_LAYOUTS = {2: (), 3: ("-",), 4: ("domain", "score"), 5: ("domain", "-", "score")}
"""The columns before the two sentences, by the number of columns."""
_NAMES = {"en": "en", "english": "en", "ja": "ja", "japanese": "ja", "score": "score", "domain": "domain"}
_REMEDY = "name the columns, as in --columns domain,-,score,en,ja"
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def _cells(line: str) -> list[str]:
    """Quotation marks are text, unless a spreadsheet wrote them: doubled in a cell, or around every cell."""
    cells = line.split("\t")
    if '"' not in line:
        return cells
    quoted = [bool(_QUOTED.fullmatch(cell)) for cell in cells]
    return [
        cell[1:-1].replace('""', '"') if all(quoted) or (own and '""' in cell) else cell
        for cell, own in zip(cells, quoted, strict=True)
    ]


class Pair(NamedTuple):
    en: str
    ja: str
    score: float | None = None
    """The aligner's score, which in JParaCrawl is Bicleaner's."""
    domain: str | None = None
    """The site of the English sentence."""


class Layout:
    """`columns` names each column: en, ja, score, domain, or - for one that is only carried along."""

    def __init__(self, columns: Sequence[str], header: str | None = None):
        self.columns, self.header = tuple(columns), header
        named = [name for name in columns if name != "-"]
        if not {*SIDES} <= {*named} <= {*Pair._fields} or len(named) > len({*named}):
            raise InputError(f"the columns {','.join(columns)} need en and ja once each; {_REMEDY}")
        self._en, self._ja = columns.index("en"), columns.index("ja")
        self._score, self._domain = (
            columns.index(name) if name in named else None for name in Pair._fields[2:]
        )

    def parse(self, line: str) -> Pair | None:
        """None if the line does not fit."""
        cells = _cells(line)
        if len(cells) != len(self.columns) and (
            len(cells) < len(self.columns) or any(cells[len(self.columns) :])
        ):
            return None
        score = None
        if self._score is not None:
            try:
                score = float(cells[self._score].replace(",", "."))
            except ValueError:
                return None
            if not math.isfinite(score):
                return None
        domain = None if self._domain is None else cells[self._domain]
        return Pair(cells[self._en].strip(), cells[self._ja].strip(), score, domain)


def _guess(lines: Sequence[str], path: StrPath) -> Layout:
    rows = [_cells(line.rstrip("\t")) for line in lines if "\t" in line.strip()]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    if width not in _LAYOUTS:
        raise InputError(
            f"expected 2 to 5 columns between tabs, but found {width}; save it as TSV, or {_REMEDY}", path
        )
    texts = (" ".join(row[column][:500] for row in rows if len(row) == width) for column in (-2, -1))
    english = [guess_language(text) == "en" for text in texts]
    layout = Layout([*_LAYOUTS[width], *(SIDES if english[0] else SIDES[::-1])])
    if sum(english) != 1 or not any(map(layout.parse, lines)):
        raise InputError(
            f"these are not JParaCrawl's columns, nor English and Japanese last; {_REMEDY}", path
        )
    return layout


def open_pairs(path: StrPath, columns: Sequence[str] | None = None) -> tuple[Layout, Iterator[str]]:
    """A corpus's layout, and its lines after any header."""
    lines = iter_lines(path)
    head = list(islice(lines, 200))
    if not any(map(str.strip, head)):
        raise InputError("holds no sentence pairs; check the file", path)
    names = [_NAMES.get(cell.strip().lower(), "-") for cell in _cells(head[0])]
    if {*SIDES} <= {*names}:
        return Layout(columns or names, head[0]), chain(head[1:], lines)
    return Layout(columns) if columns else _guess(head, path), chain(head, lines)
