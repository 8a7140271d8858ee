"""Finding a corpus's files in the folder or archive that a user names."""

import filecmp
import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from gec_hub.core import InputError
from gec_hub.corpora.archives import is_archive, unpacked

MAX_DEPTH = 7
_MAX_NESTING = 2
_SKIPPED = ("__MACOSX", "__pycache__", "node_modules", "site-packages")


class Tree:
    """The files under some roots, listed one level at a time and only as deep as a search needs.

    `archives` are patterns for the archives to look inside when a file is not found unpacked. One of them may
    hold another, as a repository's ZIP file holds the archives that were committed to it.
    """

    def __init__(self, roots: Sequence[Path], archives: Sequence[str] = ()):
        self._roots = [root.absolute() for root in roots]
        self._archives = archives
        self._levels = [[(root.name, str(root)) for root in self._roots if root.is_file()]]
        self._folders = [str(root) for root in self._roots if root.is_dir()]
        self._inside: Tree | None = None

    def _descend(self) -> None:
        files, folders = [], []
        for folder in self._folders:
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except PermissionError:
                continue
            for entry in entries:
                if entry.is_file():
                    files.append((entry.name, entry.path))
                elif entry.is_dir() and entry.name[0] != "." and entry.name not in _SKIPPED:
                    folders.append(entry.path)
        self._levels.append(files)
        self._folders = folders

    def _matches(self, pattern: str) -> Iterator[list[Path]]:
        """The matches at each depth that has any."""
        last = pattern.rsplit("/", 1)[-1]
        for depth in range(MAX_DEPTH + 1):
            if depth == len(self._levels):
                self._descend()
            named = [Path(path) for name, path in self._levels[depth] if fnmatchcase(name, last)]
            if found := [path for path in named if path.resolve().match(pattern) or path.match(pattern)]:
                yield found

    def _unpacked(self) -> "Tree":
        if self._inside is None:
            found = [root for root in self._roots if root.is_file()]
            found += [path for name in self._archives for level in self._matches(name) for path in level]
            self._inside = Tree(
                [unpacked(path) for path in dict.fromkeys(found) if is_archive(path)], self._archives
            )
        return self._inside

    def _nearest(self, patterns: Sequence[str]) -> list[Path] | None:
        """Files that belong together come from one folder, so that a stray `test.src` is never mixed in."""
        for firsts in self._matches(patterns[0]):
            sets = [[first, *(_beside(first, pattern) for pattern in patterns[1:])] for first in firsts]
            whole = [[path for path in paths if path] for paths in sets if all(paths)]
            for other in whole[1:]:
                for one, two in zip(whole[0], other, strict=True):
                    if not filecmp.cmp(one, two, shallow=False):
                        raise InputError(
                            f"{one} and {two} differ; pass the one to use, or its folder, as --data-dir"
                        )
            if whole:
                return whole[0]
        return None

    def find(self, patterns: Sequence[str]) -> list[Path] | None:
        """The shallowest set of files whose paths end in these patterns."""
        tree = self
        for _ in range(_MAX_NESTING):
            if found := tree._nearest(patterns):
                return found
            tree = tree._unpacked()
        return tree._nearest(patterns)


def _beside(file: Path, pattern: str) -> Path | None:
    return min(file.parent.glob(pattern), default=None)
