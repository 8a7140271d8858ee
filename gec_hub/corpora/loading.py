"""Reading a corpus by name, or a user's file by path."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.core import Example, InputError
from gec_hub.corpora.copies import Copy, Located
from gec_hub.corpora.corpus import Report
from gec_hub.corpora.own import locate_file
from gec_hub.corpora.registry import CORPORA, get_corpus
from gec_hub.formats.lines import StrPath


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
    name: StrPath, config: str | None = None, data_dir: StrPath | None = None, **options: Any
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
    **options: Any,
) -> Located:
    """The files of one split. `split` may be left out where the corpus has only one."""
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
    **options: Any,
) -> Iterator[Example]:
    """The examples of a corpus's split, or of a user's file, repaired for training.

    For a file, `config` is its format where the suffix does not tell, and `options` are those of
    `locate_file`. `report` receives the count of each repair.
    """
    return locate(name, config, split, data_dir, **options).examples(report)
