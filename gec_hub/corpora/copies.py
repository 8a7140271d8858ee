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
        if self.rows is not None:
            counts[f"rows missing from this copy, of {self.rows:,}"] = self.rows - rows
            counts[f"rows more than the release's {self.rows:,}"] = rows - self.rows
        if +counts:
            logger.warning(f"{self.label}: {summary(counts)}")
        if report is not None:
            report.update(+counts)


def summary(report: Report) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in report.items() if count > 0)


def split_name(name: str) -> str:
    return _ALIASES.get(name, name)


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

    def contents(self) -> dict[str, list[str]]:
        """The splits that this copy has, by config."""
        held = {name: self.local_splits(config) for name, config in self.corpus.configs.items()}
        return {name: splits for name, splits in held.items() if splits}

    def default_config(self) -> str:
        """The first config, or the first that this copy has files for."""
        configs = self.corpus.configs
        first = next(iter(configs))
        name = next((name for name, config in configs.items() if self.local_splits(config)), first)
        if name != first:
            logger.warning(f"{self.corpus.name}: this copy lacks the config {first!r}; reading {name!r}")
        return name

    def _may_download(self, config: Config, split: Split) -> bool:
        """A partial copy is served as it is, never completed from elsewhere."""
        relatives = (other for other in self.corpus.configs.values() if other.downloads == config.downloads)
        offered = bool(config.downloads) and split.downloadable
        return offered and not self._named and not any(map(self.local_splits, relatives))

    def available_splits(self, config: Config) -> list[str]:
        """The splits that this copy has, or that can be downloaded."""
        splits = config.splits.items()
        return [
            name for name, split in splits if _find(self._tree, split) or self._may_download(config, split)
        ]

    def _download(self, config: Config, split: Split) -> list[Path] | None:
        folders = list(dict.fromkeys(map(folder_of, config.downloads)))
        for download in config.downloads:
            if paths := _find(Tree(folders), split):
                return paths
            fetch(download)
        return _find(Tree(folders), split)

    def _missing(self, name: str, split: str) -> InputError:
        corpus, config = self.corpus, self.corpus.config(name)
        files = config.splits[split].files
        lacking = [pattern for pattern in files if not self._tree.find([pattern])] or files
        where = f"under {self._root}" if self._root else "here"
        parts = [f"{corpus.name} ({name}, {split}) needs {', '.join(lacking)}, not found {where}."]
        if listed := [f"{other} ({', '.join(splits)})" for other, splits in self.contents().items()]:
            parts.append(f"This copy has the configs {', '.join(listed)}.")
        offered = config.downloads and config.splits[split].downloadable
        if offered:
            origin = f"Get the whole corpus from {corpus.homepage}"
        else:
            origin = f"It cannot be downloaded for you: {corpus.how_to_get},"
        parts.append(f"{origin} and pass its archive or folder as --data-dir (data_dir= in Python).")
        if offered and self._root:
            parts.append("With neither --data-dir nor GEC_HUB_DATA, it is downloaded.")
        return InputError(" ".join(parts))

    def locate(self, name: str, split: str) -> Located:
        config, split = self.corpus.config(name), split_name(split)
        if split not in config.splits:
            choices = ", ".join(config.splits)
            raise InputError(f"{self.corpus.name} ({name}) has no split {split!r}; choose from {choices}")
        entry = config.splits[split]
        paths = _find(self._tree, entry) or (
            self._may_download(config, entry) and self._download(config, entry)
        )
        if not paths:
            raise self._missing(name, split)
        for path in paths:
            check_content(path)
        return Located(f"{self.corpus.name} ({name}, {split})", entry.reader, paths, entry.rows)

    def splits(self, name: str) -> list[str]:
        """The splits that this copy has. If it has none, all of them, so that locating one says why."""
        config = self.corpus.config(name)
        splits = self.available_splits(config) or list(config.splits)
        if absent := [split for split in config.splits if split not in splits]:
            logger.warning(
                f"{self.corpus.name} ({name}): this partial copy has no {' or '.join(absent)} split"
            )
        return splits
