"""YAML as people write it, in files and after `--set`."""

import re
from typing import Any

import yaml

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, iter_lines


class _UniqueKeys(yaml.composer.Composer):
    """Refuses a repeated key, which PyYAML lets replace the first."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return node


class ValueLoader(_UniqueKeys, yaml.SafeLoader):
    """Reads numbers, dates and booleans as YAML does."""


class TextLoader(_UniqueKeys, yaml.BaseLoader):
    """Reads every value as text."""


class SettingsLoader(ValueLoader):
    """Also reads 1e-4 as a number."""


SettingsLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), None
)


def parse_yaml(text: str, name: StrPath, loader: type[ValueLoader | TextLoader] = ValueLoader) -> Any:
    try:
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"not valid YAML ({error.problem}); correct this line", name, line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"not valid YAML ({str(error).splitlines()[0]})", name) from None


def read_yaml(path: StrPath, loader: type[ValueLoader | TextLoader] = ValueLoader) -> Any:
    return parse_yaml("\n".join(iter_lines(path)), path, loader)


def parse_override(override: str) -> tuple[str, Any]:
    """The key and the value of `--set KEY=YAML`."""
    key, equals, text = override.partition("=")
    if not equals:
        raise InputError(f"the override {override!r} is not KEY=VALUE, such as seed=2")
    return key, parse_yaml(text, key, SettingsLoader)
