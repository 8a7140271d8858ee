"""Reading a Git repository that anyone may have made.

Only Git's object store is read, by its plumbing commands. Nothing is checked out or fetched, so no hook,
filter, diff driver or other program that the repository names is run, and no link is followed.
"""

import io
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gec_hub.core import GecError, InputError
from gec_hub.documents.syntaxes import SUFFIXES
from gec_hub.formats.lines import StrPath, decode_lines

MAX_FILE_BYTES = 2 << 20

_SYNTAXES = {suffix: name for name in ("markdown", "rst") for suffix in SUFFIXES[name]}
_FILE_MODES = ("100644", "100755")
_GIT = ("git", "--no-pager", "--no-replace-objects", "-c", "core.fsmonitor=false")


class Commit(NamedTuple):
    id: str
    subject: str


class Change(NamedTuple):
    """The ids of one document's text before and after a commit."""

    before: str
    after: str
    syntax: str


def _syntax(path: str) -> str:
    return _SYNTAXES.get(PurePosixPath(path).suffix.lower(), "")


class Repository:
    """A clone, a bare repository or a folder in a clone, as of `revision`."""

    def __init__(self, path: StrPath, revision: str = "HEAD"):
        self.path = Path(path).expanduser()
        if not self.path.is_dir():
            raise InputError(
                "is not a folder; clone the repository with `git clone`, and name the clone", path
            )
        # A hook's own variables would point Git at another repository.
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
        } | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
        self.is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == "true"
        try:
            self.head = self._git(
                "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
            ).strip()
        except InputError:
            raise InputError(f"has no commit {revision!r}", path) from None

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                [*_GIT, *arguments],
                cwd=self.path,
                env=self._environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
            )
        except FileNotFoundError:
            raise GecError("mining a repository needs the program `git`; install it") from None

    def _git(self, *arguments: str, lines: Sequence[str] = ()) -> str:
        process = self._start(*arguments)
        out, err = process.communicate("".join(f"{line}\n" for line in lines).encode())
        if process.returncode:
            raise InputError(f"Git cannot read this: {err.decode(errors='replace').strip()}", self.path)
        return out.decode(errors="replace")

    def documents(self) -> dict[str, str]:
        """The id of each document's text, with its syntax."""
        entries = (entry.partition("\t") for entry in self._git("ls-tree", "-r", "-z", self.head).split("\0"))
        files = ((*about.split(), syntax) for about, _, path in entries if (syntax := _syntax(path)))
        return {id: syntax for mode, _, id, syntax in files if mode in _FILE_MODES}

    def commits(self) -> list[Commit]:
        """The newest first, without merges."""
        out = self._git("rev-list", "--no-merges", "--encoding=UTF-8", "--format=%s%x00", self.head, "--")
        records = (record.strip().removeprefix("commit ").partition("\n") for record in out.split("\0"))
        return [Commit(id, subject) for id, _, subject in records if id]

    def changes(self, commits: Sequence[Commit]) -> dict[str, list[Change]]:
        """The documents that each commit altered in place."""
        options = ("--stdin", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=M")
        patterns = (f":(icase)*{suffix}" for suffix in _SYNTAXES)
        out = self._git("diff-tree", *options, "--", *patterns, lines=[commit.id for commit in commits])
        fields = iter(out.split("\0"))
        found: dict[str, list[Change]] = {}
        own: list[Change] = []
        for field in fields:
            if not field.startswith(":"):
                own = found.setdefault(field, [])
                continue
            syntax = _syntax(next(fields))
            old_mode, new_mode, before, after, _ = field[1:].split()
            if syntax and old_mode in _FILE_MODES and new_mode in _FILE_MODES:
                own.append(Change(before, after, syntax))
        return found

    @contextmanager
    def reader(self) -> Iterator[Callable[[str], str | None]]:
        """A function from an id to its text, or to None if that is too long or is not text."""
        with self._start("cat-file", "--batch") as process:
            requests, replies = process.stdin, process.stdout
            assert requests and replies

            def read(id: str) -> str | None:
                requests.write(f"{id}\n".encode())
                requests.flush()
                header = replies.readline().split()
                if len(header) != 3:
                    raise InputError(
                        "lacks some of its history's files; clone it without --filter", self.path
                    )
                size = int(header[2]) + 1
                if size > MAX_FILE_BYTES:
                    for start in range(0, size, MAX_FILE_BYTES):
                        replies.read(min(size - start, MAX_FILE_BYTES))
                    return None
                try:
                    return "\n".join(decode_lines(io.BytesIO(replies.read(size)[:-1]), f"the file {id[:12]}"))
                except InputError:
                    return None

            yield read
