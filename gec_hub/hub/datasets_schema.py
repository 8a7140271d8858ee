"""The one schema of every corpus, and Examples as Arrow tables in it."""

import gc
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice
from typing import Any

import pyarrow as pa
from datasets import Features, Json, List, Value

from gec_hub.core import Edit, Example, Reference
from gec_hub.corpora import detection_labels
from gec_hub.text.japanese import reading

_TEXT, _NUMBER = Value("string"), Value("int32")
_EDIT = {"start": _NUMBER, "end": _NUMBER, "replacement": _TEXT, "type": _TEXT, "alternatives": List(_TEXT)}
FEATURES = Features(
    {
        "id": _TEXT,
        "language": _TEXT,
        "unit": _TEXT,
        "source": _TEXT,
        "references": List(_TEXT),
        "edits": List(List(_EDIT)),
        "annotators": List(_NUMBER),
        "metadata": Json(),
    }
)
_EDIT_TYPE = FEATURES.arrow_schema.field("edits").type.value_type.value_type
_BATCH_ROWS, _BATCH_CHARACTERS = 10_000, 1 << 22
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=dict).encode


def features(labels: bool, readings: bool) -> Features:
    more = {"labels": List(List(Value("bool")))} if labels else {}
    if readings:
        more |= {"reading": _TEXT, "reference_readings": List(_TEXT)}
    return Features({**FEATURES, **more})


def _offsets(lists: Iterable[Sequence[Any]]) -> pa.Array:
    return pa.array(list(accumulate(map(len, lists), initial=0)), pa.int32())


def _columns(rows: Sequence[Sequence[Any]], width: int) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True)) if rows else [()] * width


def _edit_lists(lists: Sequence[Sequence[Edit] | None]) -> pa.Array:
    known = [edits or () for edits in lists]
    columns = _columns(list(chain.from_iterable(known)), len(Edit._fields))
    arrays = [pa.array(column, field.type) for column, field in zip(columns, _EDIT_TYPE, strict=False)]
    unknown = pa.array([edits is None for edits in lists], pa.bool_())
    structs = pa.StructArray.from_arrays(arrays, fields=list(_EDIT_TYPE))
    return pa.ListArray.from_arrays(_offsets(known), structs, mask=unknown)


def _metadata(records: Iterable[Mapping[str, Any]]) -> pa.Array:
    """The sentences of one document share one record, which is encoded once."""
    texts, previous, text = [], None, ""
    for record in records:
        if record is not previous:
            previous, text = record, _encode(record) if record else "{}"
        texts.append(text)
    return pa.ExtensionArray.from_storage(pa.json_(), pa.array(texts, pa.string()))


def to_table(examples: Sequence[Example], schema: pa.Schema) -> pa.Table:
    """Built a column at a time, which is several times faster than from a dictionary for each row."""
    ids, sources, references, languages, units, metadata = _columns(examples, len(Example._fields))
    texts, edits, annotators = _columns(list(chain.from_iterable(references)), len(Reference._fields))
    offsets = _offsets(references)
    columns = [
        *(pa.array(column, pa.string()) for column in (ids, languages, units, sources)),
        pa.ListArray.from_arrays(offsets, pa.array(texts, pa.string())),
        pa.ListArray.from_arrays(offsets, _edit_lists(edits)),
        pa.ListArray.from_arrays(offsets, pa.array(annotators, pa.int32())),
        _metadata(metadata),
    ]
    if "labels" in schema.names:
        columns.append([[detection_labels(e, n) for n in range(len(e.references))] for e in examples])
    if "reading" in schema.names:
        columns.append([reading(source) for source in sources])
        columns.append([[text and reading(text) for text, _, _ in own] for own in references])
    return pa.Table.from_arrays(columns, schema=schema)


def _next_table(examples: Iterator[Example], schema: pa.Schema) -> pa.Table | None:
    """Examples hold no cycles, and looking for some among so many tuples takes a fifth of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        batch, size = [], 0
        for example in islice(examples, _BATCH_ROWS):
            batch.append(example)
            size += len(example.source)
            if size > _BATCH_CHARACTERS:
                break
        table = to_table(batch, schema) if batch else None
        batch.clear()
        return table
    finally:
        if collecting:
            gc.enable()


def to_tables(examples: Iterator[Example], schema: pa.Schema) -> Iterator[pa.Table]:
    while (table := _next_table(examples, schema)) is not None:
        yield table
