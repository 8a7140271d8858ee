"""Keeping the references out of Git, and away from whatever is published."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from gec_hub.core import InputError
from gec_hub.formats.atomic import write_atomic
from gec_hub.leaderboard.config import CONFIG_FILE, Config
from gec_hub.leaderboard.publish import MANIFEST_FILE

_OWN_FOLDERS = ("gold", "kit", "results", "submissions")
GITIGNORE = (
    "# The references are secret, and stored results give away per-sentence scores.",
    "/gold/",
    "/results/",
    "/.submit.lock",
    "/.build.lock",
)


def _is_within(path: Path, folder: Path) -> bool:
    """Links are followed. Case does not count, as on macOS and Windows."""
    inner, outer = (Path(str(one.resolve()).casefold()) for one in (path, folder))
    return inner.is_relative_to(outer)


def keep_out_of_git(task: Path, files: Iterable[Path], patterns: Iterable[str] = ()) -> None:
    """Add those of `files` that lie in the task's folder, and `patterns`, to the end of its `.gitignore`."""
    root, path = task.resolve(), task / ".gitignore"
    inside = [file.resolve().relative_to(root) for file in files if root in file.resolve().parents]
    names = ["/" + re.sub(r"([\\*?\[ ])", r"\\\1", file.as_posix()) for file in inside]
    old = path.read_bytes() if path.exists() else b""
    wanted = map(os.fsencode, dict.fromkeys((*patterns, *names)))
    if missing := [line for line in wanted if line not in old.splitlines()]:
        start = old if old.endswith(b"\n") or not old else old + b"\n"
        write_atomic(path, start + b"\n".join(missing) + b"\n")


def check_site_folder(out: Path, task: Path, config: Config, corpora: Iterable[Path] = ()) -> None:
    """Refuse a folder whose publication would publish references, or that is part of the task's own."""
    own_files = [task / path for test_set in config.test_sets.values() for path in test_set.secret_paths]
    secrets = [task, *(task / name for name in _OWN_FOLDERS), *own_files, *corpora]
    if (out / CONFIG_FILE).exists() or any(_is_within(secret, out) for secret in secrets):
        raise InputError("publishing this folder would publish the gold; give the site its own", out)
    for name in _OWN_FOLDERS:
        if _is_within(out, task / name):
            raise InputError(f"the task keeps its {name} here; give the site a folder of its own", out)


def check_unpublished(file: Path) -> None:
    """Refuse to put a file that holds references into a site or a kit."""
    if any((folder / MANIFEST_FILE).exists() for folder in file.resolve().parents):
        raise InputError("this holds the references, and that folder is for publishing; choose another", file)
