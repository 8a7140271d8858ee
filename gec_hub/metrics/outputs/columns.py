"""Which column of a table is the system's output, and which row answers which source.

Columns are told by what they hold. Their names only keep a reference or a source from passing for the output.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from gec_hub.core import InputError, LimitError
from gec_hub.formats.lines import StrPath
from gec_hub.metrics.outputs.likeness import atoms, letters
from gec_hub.metrics.outputs.records import KEY, MAX_COLUMNS, Table


def _names(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![a-z])(?:{words})s?(?![a-z])")


_SOURCE = _names("source|src|input|original|orig|prompt|instruction")
_REFERENCE = _names("reference|ref|gold|target|tgt|trg|label|expected|truth")
_OUTPUT = _names(
    "output|prediction|predicted|pred|hypothesis|hypotheses|hyp|response|reply|generated|completion"
)
_ID = _names("id|sid|idx|index|key|line|no|number|n")
_LAST_NUMBER = re.compile(r"(\d{1,9})\D*$")
_NEARLY_ALL = 0.98
_SAMPLE = 2000

Column = list[str | None]


class Answers(NamedTuple):
    texts: list[str]
    """One for each source, or fewer if the rows are essays."""
    column: str
    matched_by: str


class _Reader:
    def __init__(self, table: Table, sources: Sequence[str], ids: Sequence[str] | None, name: StrPath | None):
        self.table, self.sources, self.ids, self.name = table, sources, ids, name
        names = dict.fromkeys(key for row in table.rows for key in row)
        if len(names) > MAX_COLUMNS:
            raise LimitError(
                f"there are over {MAX_COLUMNS} columns; keep the output, with its id or source", name
            )
        self.columns: dict[str, Column] = {key: [row.get(key) for row in table.rows] for key in names}
        self.keys = [letters(source) for source in sources]

    def error(self, message: str, row: int | None = None) -> InputError:
        if row is not None and not self.table.lines:
            return InputError(f"record {row + 1}: {message}", self.name)
        return InputError(
            message, self.name, None if row is None or not self.table.lines else self.table.lines[row]
        )

    def source_column(self, besides: str | None) -> str | None:
        """The column that repeats the sources, whole or as essays."""
        known, everything = set(self.keys), "".join(self.keys)
        shares = {}
        for key, cells in self.columns.items():
            if key != besides and not _OUTPUT.search(key) and any(map(letters, filter(None, cells[:20]))):
                own = [letters(cell or "") for cell in cells]
                if len(cells) < len(self.sources):
                    shares[key] = sum(len(text) > 8 and text in everything for text in own[:50]) / len(
                        own[:50]
                    )
                else:
                    shares[key] = sum(text in known for text in own) / len(own)
        best = max(shares, key=lambda key: (shares[key], bool(_SOURCE.search(key))), default=None)
        return best if best and shares[best] >= _NEARLY_ALL else None

    def id_column(self) -> Sequence[str] | None:
        """The ids, under such a name or in an unnamed first column."""
        for number, (key, cells) in enumerate(self.columns.items()):
            own = [cell for cell in cells if cell]
            if len(own) == len(cells) and self.ids and not set(self.ids).isdisjoint(own):
                return own
            named = key == KEY or _ID.search(key) or (number == 0 and key == "1")
            if (
                named
                and len(own) == len(cells)
                and all(" " not in cell and _LAST_NUMBER.search(cell) for cell in own)
            ):
                numbers = {_number(cell) for cell in own}
                # The ids of essays, or of a service's requests, say nothing of the sentences' places.
                if min(numbers) < 2 and max(numbers) <= len(self.sources) < 2 * len(numbers):
                    return own
        return None

    def by_id(self, given: Sequence[str]) -> list[int]:
        """The row of each source. Without the gold's ids, they number the sentences from 0 or from 1."""
        wanted: Sequence[Hashable]
        own: Sequence[Hashable]
        if self.ids and not set(self.ids).isdisjoint(given):
            wanted, own = self.ids, given
        else:
            numbers = [_number(cell) for cell in given]
            wanted, own = range(min(numbers), min(numbers) + len(self.sources)), numbers
        rows: dict[Hashable, int] = {}
        known = set(wanted)
        for row, id in enumerate(own):
            if id not in known:
                raise self.error("this id is not in the test set; is it a run on another one?", row)
            if rows.setdefault(id, row) != row:
                raise self.error("an earlier row has this id too; keep one answer for each sentence", row)
        if missing := [id for id in wanted if id not in rows]:
            count = f"there are {len(rows)} rows for {len(wanted)} sentences"
            raise self.error(f"{count}, and the first id without one is {missing[0]}")
        return [rows[id] for id in wanted]

    def by_sorted_ids(self) -> Sequence[int]:
        """The rows as they stand, or sorted by ids such as `1001` or `7-12` if that fits better."""
        rows, keys = self.table.rows, [key for key in self.columns if key in (KEY, "1") or _ID.search(key)]

        def natural(row: int) -> list[str]:
            return [
                re.sub(r"\d+", lambda number: number[0].zfill(20), (rows[row].get(key) or "")[:80])
                for key in keys
            ]

        def fit(order: Sequence[int]) -> int:
            texts = (" ".join(filter(None, rows[row].values())) for row in order[:50])
            return sum(len(set(atoms(a)) & set(atoms(b))) for a, b in zip(self.sources, texts, strict=False))

        if not keys or len(rows) != len(self.sources):
            return range(len(rows))
        return max(range(len(rows)), sorted(range(len(rows)), key=natural), key=fit)

    def by_source(self, cells: Column, order: Sequence[int]) -> list[int | None]:
        """The row of each source. Sentences that are alike but for their punctuation are matched last."""
        rows: list[int | None] = [None] * len(self.sources)
        for key_of in (lambda text: "".join(text.split()), letters):
            waiting: dict[str, deque[int]] = defaultdict(deque)
            used = set(rows)
            for row in (row for row in order if row not in used):
                waiting[key_of(cells[row] or "")].append(row)
            for index, source in enumerate(self.sources):
                if rows[index] is None and (queue := waiting.get(key_of(source))):
                    rows[index] = queue.popleft()
        return rows

    def order(self, source: str | None) -> tuple[Sequence[int], str]:
        """The row of each source, and what told it."""
        size, ids = len(self.table.rows), self.id_column()
        order = self.by_id(ids) if ids else self.by_sorted_ids()
        rows = self.by_source(self.columns[source], order) if source else []
        found = [row for row in rows if row is not None]
        if len(found) == size == len(self.sources):
            return found, "source"
        if size != len(self.sources) and 2 * len(found) > max(size, len(self.sources) / 2):
            count = f"there are {size} rows for {len(self.sources)} sentences"
            if None in rows:
                raise self.error(f"{count}, and the first without one is sentence {rows.index(None) + 1}")
            raise self.error(f"{count}, and this one is left over", min(set(order) - set(found)))
        return order, "id" if ids or order != range(size) else "position"

    def candidates(self, source: str | None, order: Sequence[int]) -> list[str]:
        """The columns that could be the output: they have most of the sources' words."""
        whole = len(order) == len(self.sources)
        rows = order[:_SAMPLE] if whole else order
        wanted = Counter(
            filter(str.isalnum, atoms(" ".join(self.sources[:_SAMPLE] if whole else self.sources)))
        )
        texts = {key: [cells[row] or "" for row in rows] for key, cells in self.columns.items()}
        kept = {key: (Counter(atoms(" ".join(cells))) & wanted).total() for key, cells in texts.items()}
        others = [key for key in texts if key != source and (_OUTPUT.search(key) or not _SOURCE.search(key))]
        # A system that changes nearly nothing looks like the sources, but has no other text beside it.
        rivals = [key for key in others if _OUTPUT.search(key) or 3 * kept[key] > kept[source or key]]
        if source and not _SOURCE.search(source) and not rivals:
            return [source]
        best = max(map(kept.__getitem__, others), default=0)
        found = [key for key in others if kept[key] >= 0.75 * best]
        found = [key for key in found if _OUTPUT.search(key) or not _REFERENCE.search(key)] or found

        def is_prompt(key: str) -> bool:
            holds = sum(wanted in letters(cell) for wanted, cell in zip(self.keys, texts[key], strict=False))
            return whole and holds >= _NEARLY_ALL * len(rows) and not _OUTPUT.search(key)

        found = [key for key in found if not is_prompt(key)] or found
        return list({tuple(texts[key]): key for key in reversed(found)}.values())[::-1]


def _number(id: str) -> int:
    match = _LAST_NUMBER.search(id)
    return int(match[1]) if match else -1


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:12])


def read_answers(
    table: Table,
    sources: Sequence[str],
    ids: Sequence[str] | None,
    name: StrPath | None,
    column: str | None,
    remedy: str,
) -> Answers:
    """The cells of the output's column, in the sources' order. `remedy` says how to settle a doubt."""
    if not table.rows:
        raise InputError("there are no rows in this file; check that the export worked", name)
    reader = _Reader(table, sources, ids, name)
    names = list(reader.columns)
    if column is not None and column not in names:
        if not (column.isdecimal() and 0 < int(column) <= len(names)):
            raise InputError(f"there is no column {column!r}; choose from {_listed(names)}", name)
        column = names[int(column) - 1]
    source = reader.source_column(column) if len(names) > 1 else None
    order, matched_by = reader.order(source)
    found = [column] if column else reader.candidates(source, order)
    if len(found) != 1:
        problem = (
            f"the output could be any of {_listed(found)}"
            if found
            else f"none of {_listed(names)} is an output"
        )
        raise InputError(f"{problem}; {remedy}", name)
    cells = reader.columns[found[0]]
    for row in (row for row in order if cells[row] is None):
        raise reader.error(f"there is no text under {found[0][:60]!r}; run this sentence again", row)
    return Answers([cells[row] or "" for row in order], found[0], matched_by)
