"""`gec_hub.load_dataset`: any corpus or file as a `datasets` object."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from datasets import Dataset, DatasetDict, IterableDataset, IterableDatasetDict, concatenate_datasets

from gec_hub.core import InputError
from gec_hub.corpora.copies import split_name
from gec_hub.corpora.loading import FileOptions, open_source
from gec_hub.formats.lines import StrPath
from gec_hub.hub.datasets_builder import Preparation, SplitBuilder

_PART = re.compile(r"\s*(\w+)(\[[^\]]*\])?\s*")

Column = str | int
Loaded: TypeAlias = (
    Dataset | DatasetDict | IterableDataset | IterableDatasetDict | list[Dataset | IterableDataset]
)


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
    references: Sequence[StrPath] = (),
    language: str | None = None,
    tokenized: bool = False,
    source_column: Column | None = None,
    target_columns: Sequence[Column] | Column = (),
) -> Loaded:
    """A corpus by name, or a file of your own, as `datasets.load_dataset` would return it.

    When all splits are loaded, the four filters apply to `train` alone, so that evaluation data stays whole.

    Args:
        name: A corpus, such as `jfleg`, or the path of a file.
        config: One of the corpus's configs; by default the first that your copy has. For a file, its
            format, where the suffix does not tell.
        split: A split, which may be sliced and joined, as in `train[:10%]+validation`, or a list of them.
            By default, every split that your copy has.
        data_dir: The corpus as its owner ships it, unpacked or not, or a folder above it. By default the
            folder in `GEC_HUB_DATA`, or else a download.
        streaming: Read the rows as they are needed, and cache nothing.
        max_length: Keep sources of at most this many words, or characters in Japanese and Chinese.
        max_distance: Keep pairs within this Levenshtein distance, in the same units.
        drop_unchanged: Drop the pairs that have no change.
        deduplicate: Keep only the first of equal pairs.
        labels: Add the column `labels`: for each annotator, which words or characters are wrong.
        readings: Add the columns `reading` and `reference_readings`, in hiragana.
        cache_dir: Where `datasets` keeps the converted rows.
        references: For a file of sources, the files of their corrections.
        language: A file's language code, where its text does not tell.
        tokenized: Whether a file's text is already in words, with spaces between them.
        source_column: The name of a table's column of sources, or its number from 1.
        target_columns: Likewise, the columns of corrections.

    Returns:
        A `Dataset` for one split, a list for a list of splits, and otherwise a `DatasetDict`. With
        `streaming`, their iterable forms.
    """
    options: FileOptions = {
        "references": references,
        "language": language,
        "tokenized": tokenized,
        "source_column": source_column,
        "target_columns": target_columns,
    }
    source = open_source(name, config, data_dir, **options)
    filtered = Preparation(max_length, max_distance, drop_unchanged, deduplicate, labels, readings)
    whole = Preparation(labels=labels, readings=readings)

    def load_part(part: str, preparation: Preparation) -> Dataset | IterableDataset:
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

    def load(expression: object) -> Dataset | IterableDataset:
        parts = [load_part(part, filtered) for part in str(expression).split("+")]
        return parts[0] if len(parts) == 1 else concatenate_datasets(parts)

    if split is None:
        splits = {own: load_part(own, filtered if own == "train" else whole) for own in source.splits()}
        return IterableDatasetDict(splits) if streaming else DatasetDict(splits)
    return [load(each) for each in split] if isinstance(split, list | tuple) else load(split)
