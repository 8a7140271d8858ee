"""Any system by its name, folder or Hub id, ready to run on raw text."""

import re
import sys
from typing import TYPE_CHECKING, Any, Unpack

from gec_hub.checkpoints.hub import HubOptions, snapshot
from gec_hub.core import GecError
from gec_hub.documents import Proofreader
from gec_hub.formats.lines import StrPath
from gec_hub.models import FAMILIES, get_family
from gec_hub.models.locate import SHIPPED, locate, shipped_models
from gec_hub.models.spec import Precision
from gec_hub.systems.table import open_system

if TYPE_CHECKING:
    import torch

__all__ = ["default", "default_languages", "load", "model_folder"]


def load(
    name: StrPath,
    *,
    setting: str | None = None,
    threshold: float | None = None,
    language: str | None = None,
    device: "str | torch.device | None" = None,
    precision: Precision | None = None,
    shard: bool | None = None,
    cache_dir: StrPath | None = None,
    token: str | bool | None = None,
    revision: str | None = None,
    local_files_only: bool = False,
    **options: object,
) -> Proofreader:
    """Open any corrector or detector. No code in a model's folder is ever run.

    Args:
        name: A shipped model, a folder or a Hub id.
        setting: One of the model's named sets of thresholds.
        threshold: A higher one gives fewer and surer edits.
        language: The code of the text. A stock model needs it unless that is English, and any other is
            refused if it reads another language.
        device: By default a GPU if there is one.
        precision: By default the model's own.
        shard: Share each call's work over the processes of a launch, which must all make the same calls.
        cache_dir: Where downloads and prepared models are kept.
        token: For private or gated repositories, the base's included.
        revision: Of a Hub model, which names its base's revision itself. For a shipped model or a folder,
            of the base.
        local_files_only: Refuse to download.
        options: The model's other thresholds by name, and the options of its kind, such as `beams`.
    """
    options |= {"setting": setting, "threshold": threshold, "language": language}
    options |= {"device": device, "precision": precision, "shard": shard}
    options |= {"cache_dir": cache_dir, "token": token, "revision": revision}
    return Proofreader(open_system(name, options | {"local_files_only": local_files_only}))


def model_folder(name: StrPath, **hub: Unpack[HubOptions]) -> str:
    """A model's local folder, for transformers. If that is imported, its Auto classes can then load it.

    Args:
        name: A shipped model, a folder or a Hub id.
        hub: `cache_dir`, `token`, `revision` and `local_files_only`, as for `load`.
    """
    if "transformers" in sys.modules:
        for family in FAMILIES:
            get_family(family)
    return str(snapshot(locate(name), **hub))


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
