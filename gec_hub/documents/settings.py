"""A project's settings for proofreading: the table `[tool.gec-hub]` of its pyproject.toml."""

import os
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines

_TEXT, _LIST = (str, "a string"), (list, "a list of strings")
_KEYS: dict[str, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys(["model", "setting", "lang", "spelling"], _TEXT),
    **dict.fromkeys(["protect", "protect-file", "exclude"], _LIST),
    "threshold": ((int, float), "a number"),
    "quotations": (bool, "true or false"),
}


@dataclass
class Settings:
    """`options` are named as the command's are, and any path in them leads from the current folder."""

    folder: Path = field(default_factory=Path)
    options: dict[str, Any] = field(default_factory=dict)
    exclude: list[str] = field(default_factory=list)

    def excludes(self, path: str) -> bool:
        """Whether a pattern matches the file or a folder above it. One with no `/` matches at any depth."""
        if path == "-" or not self.exclude:
            return False
        relative = Path(os.path.relpath(Path(path).resolve(), self.folder))
        return any(
            fnmatchcase(part.as_posix() if "/" in pattern.rstrip("/") else part.name, pattern.strip("/"))
            for part in (relative, *relative.parents[:-1])
            for pattern in self.exclude
        )


def find_settings() -> Settings:
    """From the nearest pyproject.toml that has the table, looking no higher than a repository's root."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        file = folder / "pyproject.toml"
        if file.is_file() and "gec-hub" in (text := "\n".join(read_lines(file))):
            try:
                table = tomllib.loads(text).get("tool", {}).get("gec-hub")
            except tomllib.TOMLDecodeError as error:
                raise InputError(f"this is not valid TOML ({error})", file) from None
            if table is not None:
                return _settings(table, file)
        if (folder / ".git").exists():
            break
    return Settings()


def _settings(table: dict[str, Any], file: Path) -> Settings:
    for key, value in table.items():
        if key not in _KEYS:
            raise InputError(f"[tool.gec-hub] has no setting {key!r}; choose from {', '.join(_KEYS)}", file)
        kind, description = _KEYS[key]
        if not isinstance(value, kind) or (isinstance(value, list) and set(map(type, value)) - {str}):
            raise InputError(f"{key} in [tool.gec-hub] must be {description}", file)
    options, folder = {key.replace("-", "_"): value for key, value in table.items()}, file.parent
    options["protect_file"] = [str(folder / name) for name in options.get("protect_file", ())]
    for key in options.keys() & {"model", "spelling"}:
        if (folder / options[key]).is_dir():
            options[key] = str(folder / options[key])
    return Settings(folder, options, options.pop("exclude", []))
