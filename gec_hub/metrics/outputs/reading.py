"""One plain answer for each source, from any of the forms that output comes in."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats import multigec
from gec_hub.formats.lines import StrPath

_MAY_BE_TABLE = re.compile(r"""^\s*[\[{"]|\t|[,;]\S|^\w+$""")
"""What the first line of any table has."""
_MAX_SHUFFLED = 5000
"""The most essays whose order is searched for."""
_TITLES = {"json": "JSON", "jsonl": "JSON Lines", "csv": "CSV", "tsv": "tab-separated text"}


class Output(NamedTuple):
    lines: Sequence[str]
    """One for each source, unless the file has the wrong number."""
    form: str = "lines"
    """As the signature names it."""
    notes: tuple[str, ...] = ()


def _by_essay_id(lines: Sequence[str], ids: Sequence[str] | None, name: StrPath | None) -> Output:
    essays = multigec.parse_essays(lines, name)
    if not ids:
        return Output(list(essays.values()), "multigec", ("read as MultiGEC's essays",))
    missing = multigec.missing_ids(essays, ids, name)
    lines = [essays.get(id, "") for id in ids]
    if not missing:
        return Output(lines, "multigec")
    note = f"no answer for {len(missing)} of {len(ids)} essays, the first being {missing[0]}"
    return Output(lines, "multigec", (note,))


def _rearranged(sources: Sequence[str], output: Output) -> Output:
    """One piece for each source, where the file has another layout."""
    from gec_hub.metrics.outputs import essays, layouts

    lines, is_plain = output.lines, output.form == "lines"
    if is_plain and len(lines) > len(sources) and (replies := layouts.as_replies(sources, lines)):
        return Output(replies, "replies", ("lines that belong to no sentence were passed over",))
    pieces = layouts.as_essays(sources, lines)
    if pieces is None and not is_plain and len(lines) <= min(len(sources) / 2, _MAX_SHUFFLED):
        pieces = layouts.as_essays(sources, essays.in_source_order(sources, lines))
    if pieces is None:
        return output
    note = "running text, so it was cut into the sources' sentences; line numbers below are theirs"
    return Output(pieces, "essays" if is_plain else f"{output.form},essays", (*output.notes, note))


def _from_table(
    sources: Sequence[str],
    given: Collection[object],
    ids: Sequence[str] | None,
    name: StrPath | None,
    column: str | None,
    remedy: str,
) -> Output | None:
    from gec_hub.metrics.outputs import columns, records

    lines = [line for line in given if isinstance(line, str)]
    table: records.Table | None
    if isinstance(given, Mapping) or len(lines) < len(given):
        table = records.from_python(given, len(sources))
    else:
        table = records.from_lines(sources, lines, name)
    if table is None:
        return None
    texts, column, key = columns.read_answers(table, sources, ids, name, column, remedy)
    title = _TITLES.get(table.form, table.form)
    return Output(
        texts, table.form, (f"read as {title}: the output is column {column[:60]!r}, matched by {key}",)
    )


def _without_frame(lines: Sequence[str]) -> Sequence[str]:
    """What stands between the fences, if the whole file is one block of code."""
    fences = [index for index, line in enumerate(lines) if re.fullmatch(r"```[\w+-]*\s*", line)]
    inside = lines[fences[0] + 1 : fences[1]] if len(fences) == 2 else ()
    return inside if 2 * sum(map(len, inside)) > sum(map(len, lines)) else lines


def read_output(
    sources: Sequence[str],
    given: Collection[object],
    ids: Sequence[str] | None,
    name: StrPath | None,
    *,
    column: str | None,
    remedy: str,
    rearrange: bool,
) -> Output:
    """`given` is a file's lines or Python records. `remedy` says how to name the output's `column`.

    With `rearrange`, a file of replies or essays is cut into one piece for each source.
    """
    lines: Sequence[str] = (
        [] if isinstance(given, Mapping) else [line for line in given if isinstance(line, str)]
    )
    is_text = len(lines) == len(given)
    if is_text and rearrange and len(lines) != len(sources):
        lines = _without_frame(lines)
    first, output = next((line for line in lines if line.strip()), ""), None
    if multigec.is_essays(lines):
        output = _by_essay_id(lines, ids, name)
    elif not is_text or len(lines) > len(sources) or _MAY_BE_TABLE.search(first):
        output = _from_table(sources, lines if is_text else given, ids, name, column, remedy)
    if column is not None and (output is None or output.form == "multigec"):
        raise InputError("this is plain text, which has no columns; leave out --column", name)
    output = output or Output(lines)
    if is_text and len(lines) < len(given):
        output = output._replace(notes=("only what stands inside the code fence was read", *output.notes))
    fits = len(output.lines) >= len(sources) and not any(map(str.strip, output.lines[len(sources) :]))
    return _rearranged(sources, output) if rearrange and not fits else output
