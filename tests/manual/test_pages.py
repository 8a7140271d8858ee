"""Every command in the manual is one that `gec-hub` takes, every link leads somewhere, and figures agree."""

import argparse
import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from gec_hub.training.recipe_files import load_recipe, shipped_recipes

ROOT = Path(__file__).parents[2]


def test_commands_parse_and_code_compiles(page):
    for step in page.steps():
        if isinstance(step, str):
            compile(step, page.path, "exec")
            continue
        verb, *arguments = step[: step.index(">")] if ">" in step else step
        parser = argparse.ArgumentParser(prog=verb)
        import_module(f"gec_hub.cli.{verb}").add_arguments(parser)
        args = parser.parse_args(arguments)
        if getattr(args, "recipe", None) and not args.recipe.endswith(".yaml"):
            assert load_recipe(args.recipe, args.set).name in shipped_recipes()


def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.text):
        target = page.path.parent / file if file else page.path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in readme] == []


@pytest.mark.parametrize(
    "card", sorted(ROOT.glob("model_cards/*/results.jsonl")), ids=lambda p: p.parent.name
)
def test_the_manual_states_each_cards_first_test_score(card):
    results = map(json.loads, card.read_text("utf-8").splitlines())
    first = next(result for result in results if result["metadata"]["role"] == "test")
    value = 100 * next(iter(first["scores"].values()))["value"]
    manual = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/*.md"))
    assert re.search(rf"\| ({value:.1f}|{value:.2f}) ", manual)


@pytest.mark.parametrize(
    "card", sorted(ROOT.glob("gec_hub/weights/*/README.md")), ids=lambda p: p.parent.name
)
def test_a_shipped_model_has_the_published_card(card):
    assert card.read_bytes() == (ROOT / "model_cards" / card.parent.name / "README.md").read_bytes()
