"""YAML as people write it, in files and after `--set`."""

import re
from typing import Any

import yaml

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, iter_lines

Loader = type[yaml.SafeLoader | yaml.BaseLoader]


class SettingsLoader(yaml.SafeLoader):
    """Reads 1e-4 as a number."""


SettingsLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), None
)


def _refuse_repeated_keys(node: yaml.Node | None, visited: set[int]) -> None:
    """PyYAML lets the second replace the first. An alias is a node that has been visited."""
    if not isinstance(node, yaml.CollectionNode) or id(node) in visited:
        return
    visited.add(id(node))
    keys = set()
    for item in node.value:
        key, value = item if isinstance(node, yaml.MappingNode) else (None, item)
        if isinstance(key, yaml.ScalarNode):
            if key.value in keys:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            keys.add(key.value)
        _refuse_repeated_keys(value, visited)


def parse_yaml(text: str, name: StrPath, loader: Loader = yaml.SafeLoader) -> Any:
    try:
        _refuse_repeated_keys(yaml.compose(text, loader), set())
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"not valid YAML ({error.problem}); correct this line", name, line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"not valid YAML ({str(error).splitlines()[0]})", name) from None


def read_yaml(path: StrPath, loader: Loader = yaml.SafeLoader) -> Any:
    return parse_yaml("\n".join(iter_lines(path)), path, loader)


def parse_override(override: str) -> tuple[str, Any]:
    """The key and the value of `--set KEY=YAML`."""
    key, equals, text = override.partition("=")
    if not equals:
        raise InputError(f"the override {override!r} is not KEY=VALUE, such as seed=2")
    return key, parse_yaml(text, key, SettingsLoader)
