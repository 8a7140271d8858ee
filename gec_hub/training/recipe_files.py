"""Recipes as YAML files, in the package or the user's own, with overrides from the command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from gec_hub.core import InputError, check_format
from gec_hub.core.validation import validated
from gec_hub.formats.lines import StrPath
from gec_hub.formats.yaml_files import SettingsLoader, parse_override, read_yaml
from gec_hub.training.recipe import RECIPE_FORMAT, Recipe

SHIPPED = Path(__file__).parents[1] / "recipes"


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def _replaced(node: Any, keys: Sequence[str], value: Any) -> Any:
    """A copy with `value` at `keys`, since YAML anchors make several places share one node."""
    if not keys:
        return value
    if isinstance(node, list):
        items = list(node)
        items[int(keys[0])] = _replaced(node[int(keys[0])], keys[1:], value)
        return items
    fields = {} if node is None else dict(node.items())
    return fields | {keys[0]: _replaced(fields.get(keys[0]), keys[1:], value)}


def _override(record: dict[str, Any], override: str) -> dict[str, Any]:
    key, value = parse_override(override)
    try:
        record = _replaced(record, key.split("."), value)
        if key.startswith("train."):
            for index in range(len(record.get("stages", ()))):
                record = _replaced(record, ["stages", str(index), *key.split(".")[1:]], value)
    except (ValueError, IndexError, AttributeError, TypeError) as error:
        raise InputError(
            f"the recipe has no {key}; lists are indexed from 0, as in stages.0.epochs"
        ) from error
    return record


def _merged(base: Any, changes: Any) -> Any:
    """Mappings are merged key by key. Anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


def _read(name: StrPath) -> dict[str, Any]:
    path = SHIPPED / f"{name}.yaml" if str(name) in shipped_recipes() else Path(name)
    if str(name) != "-" and not path.is_file():
        raise InputError(f"{name} is neither a file nor a shipped recipe ({', '.join(shipped_recipes())})")
    record = read_yaml(path, SettingsLoader)
    if not isinstance(record, dict):
        raise InputError("a recipe is a YAML mapping, with at least family, language and stages", path)
    check_format(record.get("format"), RECIPE_FORMAT, "recipe", path)
    record = {"name": path.stem, **record}
    if (base := record.pop("extends", None)) is None:
        return record
    if base not in shipped_recipes():
        raise InputError(f"extends: {base} is not a shipped recipe ({', '.join(shipped_recipes())})", path)
    merged: dict[str, Any] = _merged(_read(base), record)
    return merged


def load_recipe(name: StrPath, overrides: Sequence[str] = ()) -> Recipe:
    """A shipped recipe or a file. An override is `dotted.key=YAML`; one under `train` sets every stage."""
    return make_recipe(_read(name), overrides, name)


def make_recipe(record: dict[str, Any], overrides: Sequence[str] = (), name: StrPath | None = None) -> Recipe:
    """`name` says where the record is from, in errors."""
    for override in overrides:
        record = _override(record, override)
    return validated(Recipe, record, name)


def dump_recipe(recipe: Recipe) -> str:
    record = {"format": RECIPE_FORMAT, **recipe.model_dump(mode="json", exclude_unset=True)}
    return yaml.safe_dump(record, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
