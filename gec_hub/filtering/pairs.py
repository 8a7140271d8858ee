"""Tab-separated English-Japanese pairs: JParaCrawl's layouts and plain TSV."""

import math
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, iter_lines, open_binary
from gec_hub.formats.tables import is_quoted, quoted_records, split_quoted
from gec_hub.text import identify_language

SIDES = ("en", "ja")
_LAYOUTS = {2: (), 3: ("-",), 4: ("domain", "score"), 5: ("domain", "-", "score")}
"""The columns before the two sentences, by the number of columns."""
_NAMES = {"en": "en", "english": "en", "ja": "ja", "japanese": "ja", "score": "score", "domain": "domain"}
_REMEDY = "name the columns, as in --columns domain,-,score,en,ja"


def _cells(record: str, quoted: bool) -> list[str]:
    return split_quoted(record) if quoted and '"' in record else record.split("\t")


class Pair(NamedTuple):
    en: str
    ja: str
    score: float | None = None
    """The aligner's score, which in JParaCrawl is Bicleaner's."""
    domain: str | None = None
    """The site of the English sentence."""


class Layout:
    """`columns` names each column: en, ja, score, domain, or - for one that is only carried along.

    `quoted` says that the file's quotation marks are a spreadsheet's quoting, not text.
    """

    def __init__(self, columns: Sequence[str], quoted: bool, header: str | None = None):
        self.columns, self.quoted, self.header = tuple(columns), quoted, header
        named = [name for name in columns if name != "-"]
        if not {*SIDES} <= {*named} <= {*Pair._fields} or len(named) > len({*named}):
            raise InputError(f"the columns {','.join(columns)} need en and ja once each; {_REMEDY}")
        self._en, self._ja = columns.index("en"), columns.index("ja")
        self._score, self._domain = (
            columns.index(name) if name in named else None for name in Pair._fields[2:]
        )

    def parse(self, line: str) -> Pair | None:
        """None if the line does not fit."""
        cells = _cells(line, self.quoted)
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


def _guess(lines: Sequence[str], quoted: bool, path: StrPath) -> Layout:
    rows = [_cells(line.rstrip("\t"), quoted) for line in lines if "\t" in line.strip()]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    if width not in _LAYOUTS:
        raise InputError(
            f"expected 2 to 5 columns between tabs, but found {width}; save it as TSV, or {_REMEDY}", path
        )
    texts = (" ".join(row[column][:500] for row in rows if len(row) == width) for column in (-2, -1))
    english = [identify_language(text).spaced for text in texts]
    layout = Layout([*_LAYOUTS[width], *(SIDES if english[0] else SIDES[::-1])], quoted)
    if sum(english) != 1 or not any(map(layout.parse, lines)):
        raise InputError(
            f"these are not JParaCrawl's columns, nor English and Japanese last; {_REMEDY}", path
        )
    return layout


@contextmanager
def rereadable(corpus: StrPath) -> Iterator[StrPath]:
    """A corpus is read more than once, so a pipe is first copied to disk."""
    if str(corpus) != "-" and Path(corpus).is_file():
        yield corpus
        return
    with open_binary(corpus) as stream, TemporaryDirectory() as scratch:
        with (copy := Path(scratch, "stdin")).open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


def _records(path: StrPath, quoted: bool) -> Iterator[str]:
    return quoted_records(iter_lines(path)) if quoted else iter_lines(path)


def find_layout(path: StrPath, columns: Sequence[str] | None = None) -> Layout:
    """`path` must be `rereadable`."""
    quoted = is_quoted(iter_lines(path))
    head = list(islice(_records(path, quoted), 200))
    if not any(map(str.strip, head)):
        raise InputError("holds no sentence pairs; check the file", path)
    names = [_NAMES.get(cell.strip().lower(), "-") for cell in _cells(head[0], quoted)]
    if {*SIDES} <= {*names}:
        return Layout(columns or names, quoted, head[0])
    return Layout(columns, quoted) if columns else _guess(head, quoted, path)


def read_records(path: StrPath, layout: Layout) -> Iterator[str]:
    """The lines after any header. Those of a quoted cell that holds a line break are one record."""
    return islice(_records(path, layout.quoted), layout.header is not None, None)
