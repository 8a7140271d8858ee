"""Reading a corpus by name, or a user's file by path."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gec_hub.core import Example, InputError
from gec_hub.corpora.corpus import Report
from gec_hub.corpora.copies import Copy, Located, get_config
from gec_hub.corpora.own import locate_file
from gec_hub.corpora.registry import CORPORA, get_corpus
from gec_hub.formats.lines import StrPath


def is_file(name: StrPath) -> bool:
    """Whether `name` means a file of the user's. A corpus's name wins over a file of that name."""
    return name not in CORPORA and (name == "-" or Path(name).exists() or bool(Path(name).suffix))


def open_copy(name: StrPath, data_dir: StrPath | None, options: dict[str, Any]) -> Copy:
    corpus = get_corpus(str(name))
    if given := [key for key, value in options.items() if value]:
        raise InputError(f"{', '.join(given)}: only for your own files, not for the corpus {name}")
    return Copy(corpus, data_dir)


def locate(
    name: StrPath,
    config: str | None = None,
    split: str | None = None,
    data_dir: StrPath | None = None,
    **options: Any,
) -> Located:
    """The files of one split. `split` may be left out where there is only one."""
    if is_file(name):
        return locate_file(name, config, **options)
    copy = open_copy(name, data_dir, options)
    config = config or copy.default_config()
    splits = list(get_config(copy.corpus, config).splits)
    if split is None and len(splits) > 1:
        raise InputError(f"{name} ({config}) has the splits {', '.join(splits)}; name one")
    return copy.locate(config, split or splits[0])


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
