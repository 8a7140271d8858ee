"""From a corpus's name to the files of its splits: in the user's copy, or downloaded."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_hub.core import Example, InputError
from gec_hub.corpora.archives import check_content
from gec_hub.corpora.corpus import Config, Corpus, Reader, Report, Split
from gec_hub.corpora.download import fetch, folder_of
from gec_hub.corpora.search import Tree
from gec_hub.formats.lines import StrPath

logger = logging.getLogger(__name__)

_ALIASES = {"dev": "validation", "development": "validation", "valid": "validation"}


class Located(NamedTuple):
    """A split whose files are at hand. `rows` is the size of the whole split, where it is known."""

    label: str
    reader: Reader
    paths: Sequence[Path]
    rows: int | None = None

    def examples(self, report: Report | None = None) -> Iterator[Example]:
        """Once they are all read, what was repaired or dropped is logged and added to `report`."""
        counts, rows = Report(), 0
        for rows, example in enumerate(self.reader(self.paths, counts), 1):  # noqa: B007
            yield example
        if not rows and +counts:
            raise InputError(f"nothing could be read as {self.label}: {summary(counts)}", self.paths[0])
        if self.rows not in (None, rows):
            logger.warning(f"{self.label}: {rows:,} rows, but the whole split has {self.rows:,}")
        if +counts:
            logger.warning(f"{self.label}: {summary(counts)}")
        if report is not None:
            report.update(+counts)


def summary(report: Report) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in report.items() if count)


def split_name(name: str) -> str:
    return _ALIASES.get(name, name)


def get_config(corpus: Corpus, name: str) -> Config:
    config = corpus.configs.get(name) or corpus.config_for(name)
    if config is None:
        raise InputError(f"{corpus.name} has no config {name!r}; choose from {', '.join(corpus.configs)}")
    return config


def _find(tree: Tree, split: Split) -> list[Path] | None:
    return next(filter(None, map(tree.find, split.layouts)), None)


class Copy:
    """A corpus under `data_dir`; failing that, under GEC_HUB_DATA; failing that, at its owner's address."""

    def __init__(self, corpus: Corpus, data_dir: StrPath | None = None):
        self.corpus, self._named = corpus, bool(data_dir)
        place = data_dir or os.environ.get("GEC_HUB_DATA")
        self._root = Path(place).expanduser() if place else None
        if self._root and not self._root.exists():
            raise InputError(f"does not exist; check {'--data-dir' if data_dir else 'GEC_HUB_DATA'}", place)
        downloads = [download.name for config in corpus.configs.values() for download in config.downloads]
        self._tree = Tree([self._root] if self._root else [], [*corpus.archives, *dict.fromkeys(downloads)])

    def local_splits(self, config: Config) -> list[str]:
        return [name for name, split in config.splits.items() if _find(self._tree, split)]

    def default_config(self) -> str:
        """The first config, or the first that this copy has files for."""
        configs = self.corpus.configs
        first = next(iter(configs))
        name = next((name for name, config in configs.items() if self.local_splits(config)), first)
        if name != first:
            logger.warning(f"{self.corpus.name}: this copy lacks the config {first!r}; reading {name!r}")
        return name

    def _may_download(self, config: Config) -> bool:
        """A partial copy is served as it is, never completed from elsewhere."""
        relatives = (other for other in self.corpus.configs.values() if other.downloads == config.downloads)
        return bool(config.downloads) and not self._named and not any(map(self.local_splits, relatives))

    def _download(self, config: Config, split: Split) -> list[Path] | None:
        folders = list(dict.fromkeys(map(folder_of, config.downloads)))
        for download in config.downloads:
            if paths := _find(Tree(folders), split):
                return paths
            fetch(download)
        return _find(Tree(folders), split)

    def _missing(self, name: str, split: str) -> InputError:
        corpus, config = self.corpus, get_config(self.corpus, name)
        files = config.splits[split].files
        lacking = [pattern for pattern in files if not self._tree.find([pattern])] or files
        where = f"under {self._root}" if self._root else "here"
        parts = [f"{corpus.name} ({name}, {split}) needs {', '.join(lacking)}, not found {where}."]
        held = {other: self.local_splits(entry) for other, entry in corpus.configs.items()}
        if listed := [f"{other} ({', '.join(splits)})" for other, splits in held.items() if splits]:
            parts.append(f"This copy has the configs {', '.join(listed)}.")
        if config.downloads:
            origin = f"Get the whole corpus from {corpus.homepage}"
        else:
            origin = f"It cannot be downloaded for you: apply for it or get it at {corpus.homepage}"
        parts.append(f"{origin} and pass its archive or folder as --data-dir (data_dir= in Python).")
        if config.downloads and self._root:
            parts.append("With neither --data-dir nor GEC_HUB_DATA, it is downloaded.")
        return InputError(" ".join(parts))

    def locate(self, name: str, split: str) -> Located:
        config, split = get_config(self.corpus, name), split_name(split)
        if split not in config.splits:
            choices = ", ".join(config.splits)
            raise InputError(f"{self.corpus.name} ({name}) has no split {split!r}; choose from {choices}")
        entry = config.splits[split]
        paths = _find(self._tree, entry) or (self._may_download(config) and self._download(config, entry))
        if not paths:
            raise self._missing(name, split)
        for path in paths:
            check_content(path)
        return Located(f"{self.corpus.name} ({name}, {split})", entry.reader, paths, entry.rows)

    def locate_all(self, name: str) -> dict[str, Located]:
        """Every split that this copy has."""
        config = get_config(self.corpus, name)
        splits = self.local_splits(config) or list(config.splits)
        if absent := [split for split in config.splits if split not in splits]:
            logger.warning(
                f"{self.corpus.name} ({name}): this partial copy has no {' or '.join(absent)} split"
            )
        return {split: self.locate(name, split) for split in splits}
