"""Reading a corpus by name, or a user's file by path."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

from gec_hub.core import Example, InputError
from gec_hub.corpora.copies import Copy, Located
from gec_hub.corpora.corpus import Report
from gec_hub.corpora.own import locate_file
from gec_hub.corpora.registry import CORPORA, get_corpus
from gec_hub.formats.lines import StrPath


class FileOptions(TypedDict, total=False):
    """What describes a user's file."""

    references: Sequence[StrPath]
    language: str | None
    tokenized: bool
    source_column: str | int | None
    target_columns: Sequence[str | int] | str | int


class Source(NamedTuple):
    """One config of a corpus, or a user's file, whose one split is `train` or whatever it is called."""

    name: str
    config: str
    splits: Callable[[], list[str]]
    locate: Callable[[str], Located]


def is_file(name: StrPath) -> bool:
    """Whether `name` means a file of the user's. A corpus's name wins over a file of that name."""
    return name not in CORPORA and (name == "-" or Path(name).exists() or bool(Path(name).suffix))


def open_source(
    name: StrPath, config: str | None = None, data_dir: StrPath | None = None, **options: Unpack[FileOptions]
) -> Source:
    if is_file(name):
        located = locate_file(name, config, **options)
        return Source("file", config or "default", lambda: ["train"], lambda split: located)
    copy = Copy(get_corpus(str(name)), data_dir)
    if given := [key for key, value in options.items() if value]:
        raise InputError(f"{name} takes no {' or '.join(given)}; such options describe your own files")
    config = config or copy.default_config()
    return Source(str(name), config, partial(copy.splits, config), partial(copy.locate, config))


def locate(
    name: StrPath,
    config: str | None = None,
    split: str | None = None,
    data_dir: StrPath | None = None,
    **options: Unpack[FileOptions],
) -> Located:
    """The files of one split, found or downloaded.

    Args:
        name: A corpus, such as `jfleg`, or the path of a file.
        config: One of the corpus's configs; by default the first that your copy has. For a file, its
            format, where the suffix does not tell.
        split: The split. It may be left out where there is only one.
        data_dir: The corpus as its owner ships it, unpacked or not, or a folder above it. By default the
            folder in `GEC_HUB_DATA`, or else a download.
        **options: For a file, `references`, `language`, `tokenized`, `source_column` and `target_columns`,
            as in `load_dataset`.
    """
    source = open_source(name, config, data_dir, **options)
    splits = list(CORPORA[source.name].config(source.config).splits) if name in CORPORA else source.splits()
    if split is None and len(splits) > 1:
        raise InputError(f"{name} ({source.config}) has the splits {', '.join(splits)}; name one")
    return source.locate(split or splits[0])


def read(
    name: StrPath,
    config: str | None = None,
    split: str | None = None,
    data_dir: StrPath | None = None,
    *,
    report: Report | None = None,
    **options: Unpack[FileOptions],
) -> Iterator[Example]:
    """The examples of a corpus's split, or of a user's file, repaired for training.

    Args:
        name: A corpus, such as `jfleg`, or the path of a file.
        config: One of the corpus's configs; by default the first that your copy has. For a file, its
            format, where the suffix does not tell.
        split: The split. It may be left out where there is only one.
        data_dir: The corpus as its owner ships it, unpacked or not, or a folder above it. By default the
            folder in `GEC_HUB_DATA`, or else a download.
        report: A counter, which receives the number of each kind of repair.
        **options: For a file, `references`, `language`, `tokenized`, `source_column` and `target_columns`,
            as in `load_dataset`.
    """
    return locate(name, config, split, data_dir, **options).examples(report)
