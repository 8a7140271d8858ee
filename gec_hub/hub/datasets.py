"""`gec_hub.load_dataset`: any corpus or file as a `datasets` object."""

import re
from collections.abc import Sequence
from typing import Any

import datasets

from gec_hub.core import InputError
from gec_hub.corpora.copies import split_name
from gec_hub.corpora.loading import open_source
from gec_hub.formats.lines import StrPath
from gec_hub.hub.datasets_builder import Preparation, SplitBuilder

_PART = re.compile(r"\s*(\w+)(\[[^\]]*\])?\s*")


def load_dataset(
    name: StrPath,
    config: str | None = None,
    split: str | Sequence[str] | None = None,
    data_dir: StrPath | None = None,
    streaming: bool = False,
    *,
    max_length: int | None = None,
    max_distance: int | None = None,
    drop_unchanged: bool = False,
    deduplicate: bool = False,
    labels: bool = False,
    readings: bool = False,
    cache_dir: StrPath | None = None,
    **options: Any,
) -> Any:
    """A corpus by name, or a user's file, as `datasets.load_dataset` would return it.

    With no `split`, every split that the copy has. `split` may slice and join: `train[:10%]+validation`.
    `data_dir` is the corpus as its owner ships it, unpacked or not, or a folder above it.

    The filters are those of `corpora.prepare`. When all splits are loaded they apply to `train` alone, so
    that evaluation data stays whole. `labels` adds detection labels, and `readings` hiragana readings.
    `options` describe a user's file: `references`, `language`, `tokenized`, `source_column` and
    `target_columns`.
    """
    source = open_source(name, config, data_dir, **options)
    filtered = Preparation(max_length, max_distance, drop_unchanged, deduplicate, labels, readings)
    whole = Preparation(labels=labels, readings=readings)

    def load_part(part: str, preparation: Preparation) -> Any:
        match = _PART.fullmatch(part)
        if not match or (streaming and match[2]):
            raise InputError(
                f"cannot read the split {part!r}; write `train`, or `train[:10%]` unless streaming"
            )
        own = split_name(match[1])
        located = source.locate(own)
        if not all(path.is_file() for path in located.paths):
            raise InputError("a dataset cannot be read from a pipe; save it to a file", name)
        cache = str(cache_dir) if cache_dir else None
        builder = SplitBuilder(located, source.name, source.config, own, preparation, options, cache)
        return builder.as_streaming_dataset(own) if streaming else builder.load(own + (match[2] or ""))

    def load(expression: object) -> Any:
        parts = [load_part(part, filtered) for part in str(expression).split("+")]
        return parts[0] if len(parts) == 1 else datasets.concatenate_datasets(parts)

    if split is None:
        splits = {own: load_part(own, filtered if own == "train" else whole) for own in source.splits()}
        return datasets.IterableDatasetDict(splits) if streaming else datasets.DatasetDict(splits)
    return [load(each) for each in split] if isinstance(split, list | tuple) else load(split)
