"""Where a model is: in the package, in a folder or on the Hub. Nothing here imports torch."""

from pathlib import Path
from typing import Any, Unpack

from gec_hub.checkpoints.hub import HubOptions, fetch
from gec_hub.core import InputError
from gec_hub.formats.folders import read_json
from gec_hub.formats.lines import StrPath
from gec_hub.models.foreign import kind_by_config, kind_by_name

SHIPPED = Path(__file__).parents[1] / "weights"


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/config.json"))


def shipped_folder(name: StrPath) -> str | None:
    """The folder of a shipped model, unless the user has a model folder of the same name."""
    own = (Path(name).expanduser() / "config.json").is_file()
    return str(SHIPPED / name) if not own and str(name) in shipped_models() else None


def locate(name: StrPath) -> str:
    """A folder, a Hub id, an endpoint's address or a checkpoint's file."""
    if kind_by_name(name):
        return str(name)
    path = Path(name).expanduser()
    if (path / "config.json").is_file():
        return str(path)
    if folder := shipped_folder(name):
        return folder
    if (path / ".run").is_dir():
        raise InputError("this training run is not finished; run the same `gec-hub train` again", name)
    if path.exists():
        raise InputError("this is not a model folder: it has no config.json", name)
    if isinstance(name, str) and name.count("/") == 1 and name[0].isalnum():
        return name
    shipped = ", ".join(shipped_models()) or "none"
    raise InputError(f"{name} is not a folder, a Hub id (owner/name) or a shipped model ({shipped})")


def read_config(location: str, **hub: Unpack[HubOptions]) -> dict[str, Any]:
    config = read_json(fetch(location, "config.json", **hub))
    if not isinstance(config, dict) or not (
        str(config.get("model_type")).startswith("gec-") or kind_by_config(config)
    ):
        raise InputError(
            f"{location} is not a gec_hub model, a GECToR model or one that writes text; `gec-hub train` "
            "makes one from a Hub encoder"
        )
    return config
