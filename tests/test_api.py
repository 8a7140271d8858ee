"""The public names: each is typed and documented, and the manual imports no other."""

import ast
import inspect
import re
import runpy
from pathlib import Path

import pytest

import gec_hub

ROOT = Path(__file__).parents[1]
PUBLIC = {name: getattr(gec_hub, name) for name in gec_hub.__all__ if name != "__version__"}
FUNCTIONS = [name for name, thing in PUBLIC.items() if inspect.isfunction(thing)]


def test_an_editor_sees_every_name():
    tree = ast.parse((ROOT / "gec_hub/__init__.py").read_text())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    assert set(gec_hub.__all__) <= {alias.name for node in imports for alias in node.names}
    assert not hasattr(gec_hub, "scroe")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_documents_each_parameter(name):
    described = re.findall(r"^    ([\w*, ]+):", inspect.getdoc(PUBLIC[name]), re.MULTILINE)
    assert set(inspect.signature(PUBLIC[name]).parameters) <= set(re.findall(r"\w+", " ".join(described)))


def test_the_page_has_every_name():
    page = runpy.run_path(ROOT / "docs/api.py")["page"]()
    assert set(re.findall(r"^## (?:class )?(\w+)", page, re.MULTILINE)) == set(PUBLIC)
    assert "| `local_files_only` | Refuse to download. |" in page and "gec_hub.core." not in page


def used(code):
    """The dotted names that the code imports or reads."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"


def test_the_manual_imports_nothing_else():
    allowed = {"gec_hub.hub.pipelines", *(f"gec_hub.{name}" for name in gec_hub.__all__)}
    for module in filter(inspect.ismodule, PUBLIC.values()):
        allowed |= {f"{module.__name__}.{name}" for name in module.__all__}
    private = [
        (page.name, name)
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for code in re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        for name in used(code)
        if name.startswith("gec_hub.") and name not in allowed
    ]
    assert private == []
