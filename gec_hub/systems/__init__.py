"""Any system by its name, folder or Hub id, ready to run on raw text."""

import re
from typing import Any

from gec_hub.core import GecError
from gec_hub.documents import Proofreader
from gec_hub.formats.lines import StrPath
from gec_hub.models.locate import SHIPPED, shipped_models
from gec_hub.systems.table import open_system

__all__ = ["default", "default_languages", "load"]


def load(name: StrPath, **options: Any) -> Proofreader:
    """A shipped model, a folder or a Hub id, with `.correct(text)` and `.detect(text)`."""
    return Proofreader(open_system(name, options))


def default_languages() -> list[str]:
    """The languages that a corrector ships for."""
    return [name.removeprefix("tagger-") for name in shipped_models() if re.fullmatch(r"tagger-\w+", name)]


def default(language: str, **options: Any) -> Proofreader:
    """The corrector that ships for a language."""
    if (name := f"tagger-{language}") in shipped_models():
        return load(SHIPPED / name, **options)
    raise GecError(
        f"no model ships for the language {language!r}; name one with --model FOLDER_OR_HUB_ID, or train one "
        "with `gec-hub train RECIPE --out FOLDER` (`gec-hub train --list` shows the recipes)"
    )
