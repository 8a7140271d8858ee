"""A run's folder: whose it is, whether it is finished, and how the model lands in it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gec_hub.core import InputError, check_format
from gec_hub.formats.atomic import write_atomic
from gec_hub.training.recipe import Recipe

RUN_FORMAT = 1


class RunFolder:
    """While a run lasts, all its files are in `.run/`. The model appears beside that only at the end."""

    def __init__(self, path: Path):
        self.path, self.work = path, path / ".run"
        self.checkpoint, self.staging = self.work / "checkpoint.safetensors", self.work / "model"
        self._state = self.work / "state.json"

    def _read(self) -> dict[str, Any]:
        if not self._state.exists():
            return {}
        try:
            state = json.loads(self._state.read_bytes())
            version = state["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError("this file is damaged; train into another folder", self._state) from error
        check_format(version, RUN_FORMAT, "run", self.path)
        return state

    def _write(self, state: dict[str, Any]) -> None:
        write_atomic(self._state, json.dumps({**state, "format": RUN_FORMAT}))

    def check(self, recipe: Recipe, overwrite: bool) -> None:
        """Refuse a folder that holds anything but an unfinished run of this recipe, or a run to overwrite."""
        if self.path.is_file():
            raise InputError("this is a file; name a new folder", self.path)
        state = self._read()
        if not state and any(entry != self.work for entry in self.path.glob("*")):
            raise InputError("this folder is not empty and is not a training run; name a new one", self.path)
        if overwrite:
            return
        if state.get("finished"):
            raise InputError(
                "this run is finished; name a new folder, or replace it with --overwrite", self.path
            )
        ours = _identity(recipe)
        changed = [key for key, value in state.get("recipe", {}).items() if value != ours.get(key, value)]
        if changed and (self.checkpoint.exists() or state["files"]):
            raise InputError(
                f"the unfinished run here has another {', '.join(changed)}; resume it with its own recipe, "
                "name a new folder, or start again with --overwrite",
                self.path,
            )

    @contextmanager
    def claimed(self, recipe: Recipe, overwrite: bool) -> Iterator[None]:
        """Hold the folder. With `overwrite`, an earlier model stays until the new one is ready."""
        self.work.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.work / "lock").acquire(blocking=False)
        except Timeout as error:
            raise InputError("another process is training into this folder", self.path) from error
        with lock:
            self.check(recipe, overwrite)
            if overwrite:
                self.checkpoint.unlink(missing_ok=True)
            for partial in self.work.glob(".*"):
                partial.unlink()
            shutil.rmtree(self.staging, ignore_errors=True)
            self._write({"recipe": _identity(recipe), "files": self._read().get("files", [])})
            yield

    def finish(self) -> None:
        """Replace any earlier model with the staged one, `config.json` last: nothing loads without it."""
        state = self._read()
        staged = sorted(self.staging.iterdir(), key=lambda entry: entry.name == "config.json")
        names = [entry.name for entry in staged]
        self._write(state | {"files": sorted({*state["files"], *names})})
        earlier = [entry for entry in self.path.iterdir() if entry.name in state["files"]]
        for entry in sorted(earlier, key=lambda entry: entry.name != "config.json"):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        for entry in staged:
            entry.replace(self.path / entry.name)
        self._write({"files": names, "finished": True})
        self.staging.rmdir()
        self.checkpoint.unlink()


def _identity(recipe: Recipe) -> dict[str, Any]:
    """What decides the weights. The card, the tests and the saved precision may change before a resume."""
    sections = recipe.model_dump(mode="json", exclude={"name", "card", "test", "inference_precision"})
    return sections | {
        "schedule": [stage.model_dump(mode="json", exclude={"data"}) for stage in recipe.schedules()]
    }
