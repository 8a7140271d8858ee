"""Every command in the manual is one that `gec-hub` takes, every link leads somewhere, and figures agree."""

import argparse
import re
from importlib import import_module
from pathlib import Path

import pytest

from gec_hub import cards
from gec_hub.training.recipe_files import load_recipe, shipped_recipes

ROOT = Path(__file__).parents[2]
CARDS = ROOT / "model_cards"
FIGURE = re.compile(r"\[\**([\d.]+)%?\**]\((?:\.\./)*model_cards/([\w-]+)/README\.md \"([^\"]+)\"\)")


def test_commands_parse_and_code_compiles(page):
    for step, _ in page.steps():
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
    for file, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)[) ]", page.text):
        target = page.path.parent / file if file else page.path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in readme] == []


def stored_figure(card, title):
    """`title` is the data's name as the card has it, and then perhaps ` / ` and a metric or a detail."""
    data, *parts = title.split(" / ")
    results = [result for result in cards.read(card)[1] if cards.data_name(result) == data]
    assert len(results) == 1, f"{card.name} has {len(results)} results on {data}"
    score = results[0].scores[parts.pop(0)] if parts and parts[0] in results[0].scores else results[0].main
    return score.details[parts[0]] if parts else score.value


def wrong_figures(text):
    wrong = []
    for written, name, title in FIGURE.findall(text):
        stored = f"{100 * stored_figure(CARDS / name, title):.{len(written.partition('.')[2])}f}"
        if stored != written:
            wrong.append(f"{name}, {title}: the page says {written}, and the card {stored}")
    return wrong


def test_each_figure_is_that_of_the_result_which_it_links_to(page):
    assert wrong_figures(page.text) == []
    assert len(FIGURE.findall(page.text)) == len(re.findall(r"\[\W*\d[^]]*]\([^)]*model_cards/", page.text))


def test_a_figure_of_another_model_or_set_does_not_pass():
    right = f"{100 * stored_figure(CARDS / 'seq2seq-en', 'conll2014'):.1f}"
    link = '[{}](../model_cards/{}/README.md "{}")'.format
    assert not wrong_figures(link(right, "seq2seq-en", "conll2014"))
    for card, title in [
        ("unmt-dae-en", "conll2014"),
        ("seq2seq-en", "jfleg-test"),
        ("seq2seq-en", "conll2014 / recall"),
    ]:
        assert wrong_figures(link(right, card, title))


@pytest.mark.parametrize("card", sorted(CARDS.iterdir()), ids=lambda path: path.name)
def test_the_manual_cites_a_test_score_of_each_card(card):
    manual = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/**/*.md"))
    cited = {title.partition(" / ")[0] for _, name, title in FIGURE.findall(manual) if name == card.name}
    assert cited & {cards.data_name(each) for each in cards.read(card)[1] if each.metadata["role"] == "test"}


@pytest.mark.parametrize("card", sorted(CARDS.iterdir()), ids=lambda path: path.name)
def test_a_card_is_made_from_its_stored_results(card):
    assert (card / "README.md").read_text("utf-8") == cards.render(*cards.read(card))


@pytest.mark.parametrize(
    "card", sorted(ROOT.glob("gec_hub/weights/*/README.md")), ids=lambda p: p.parent.name
)
def test_a_shipped_model_has_the_published_card(card):
    assert card.read_bytes() == (ROOT / "model_cards" / card.parent.name / "README.md").read_bytes()
