"""One plain answer for each source, from any of the forms that output comes in."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats import multigec
from gec_hub.formats.lines import StrPath
from gec_hub.metrics.outputs import layouts, records
from gec_hub.metrics.outputs.columns import read_answers
from gec_hub.metrics.outputs.essays import in_source_order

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
    lines, is_plain = output.lines, output.form == "lines"
    if is_plain and len(lines) > len(sources) and (replies := layouts.as_replies(sources, lines)):
        return Output(replies, "replies", ("lines that belong to no sentence were passed over",))
    pieces = layouts.as_essays(sources, lines)
    if pieces is None and not is_plain and 2 * len(lines) <= len(sources):
        pieces = layouts.as_essays(sources, in_source_order(sources, lines))
    if pieces is None:
        return output
    note = "running text, so it was cut into the sources' sentences; line numbers below are theirs"
    return Output(pieces, "essays" if is_plain else f"{output.form},essays", (*output.notes, note))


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
    lines: Sequence[str] = [line for line in given if isinstance(line, str)]
    table: records.Table | None
    if isinstance(given, Mapping) or len(lines) < len(given):
        table = records.from_python(given if isinstance(given, Mapping) else list(given), len(sources))
    else:
        if rearrange and len(lines) != len(sources):
            lines = layouts.without_frame(lines)
        table = records.from_lines(sources, lines, name)
    if table:
        answers = read_answers(table, sources, ids, name, column, remedy)
        title = _TITLES.get(table.form, table.form)
        note = (
            f"read as {title}: the output is column {answers.column[:60]!r}, matched by {answers.matched_by}"
        )
        output = Output(answers.texts, table.form, (note,))
    elif column is not None:
        raise InputError("this is plain text, which has no columns; leave out --column", name)
    elif multigec.is_essays(lines):
        output = _by_essay_id(lines, ids, name)
    elif len(lines) < len(given):
        output = Output(lines, notes=("the code fence around the file, and what is outside it, was removed",))
    else:
        output = Output(lines)
    fits = len(output.lines) >= len(sources) and not any(map(str.strip, output.lines[len(sources) :]))
    return _rearranged(sources, output) if rearrange and not fits else output
