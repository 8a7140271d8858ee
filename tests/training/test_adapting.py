"""`gec-hub train --from MODEL --pairs FILE`."""

import json

import pytest

from gec_hub.training.recipe import Source
from gec_hub.training.run import train
from gec_hub.training.sources import Reader


@pytest.fixture(scope="module")
def adapter(make_recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    train(make_recipe({"steps": 1}, lora={"rank": 4}, validation={}, test=[]), folder)
    return folder


def test_an_adapter_stays_one_and_gets_better_on_pairs_it_has_not_seen(cli, adapter, toy, write, tmp_path):
    rows = [row.split("\t") for row in (toy / "train.tsv").read_text().replace(" ,", "").splitlines()]
    pairs = write("mine.csv", "".join(f"{source},{target}\n" for source, target in rows if source != target))
    command = [
        "train",
        "--from",
        adapter,
        "--pairs",
        pairs,
        "--out",
        tmp_path / "mine",
        "--set",
        "precision=fp32",
    ]
    done = cli(*command, "--set", "train.learning_rate=6e-3", "--set", "train.epochs=6", "--json")
    before, validation, after = map(json.loads, done.out.splitlines())
    assert [each["metadata"]["role"] for each in (before, validation, after)] == [
        "before",
        "validation",
        "test",
    ]
    old, new = before["scores"]["detection"], after["scores"]["detection"]
    assert old["signature"] == new["signature"] and old["value"] < 0.5 and new["value"] > 0.9
    assert (tmp_path / "mine/adapter").exists() and not (tmp_path / "mine/model.safetensors").exists()
    rows = cli(*command, "--set", "train.steps=1", "--overwrite").out.splitlines()
    assert rows[1].startswith(f"before ({adapter.name})") and rows[2].startswith("after (mine)")


def test_a_stock_model_gets_an_adapter(cli, toy, write, tmp_path):
    stock = write("t5/config.json", json.dumps({"model_type": "t5", "is_encoder_decoder": True})).parent
    recipe = json.loads(cli("train", "--from", stock, "--pairs", toy / "train.tsv", "--show", "--json").out)
    assert (recipe["family"], recipe["language"], recipe["model"]) == (
        "seq2seq",
        "en",
        {"checkpoint": str(stock)},
    )
    assert recipe["lora"] and not recipe["start_from"]


def test_what_cannot_be_adapted_is_named(cli, adapter, toy, write, tmp_path):
    few, pairs, out = (
        write("few.tsv", "source\ttarget\nhe go home\the goes home\n"),
        toy / "train.tsv",
        tmp_path / "out",
    )
    cases = {
        "adapting needs 10": ["--from", adapter, "--pairs", few, "--out", out],
        "write a recipe": ["--from", "spelling-en", "--pairs", pairs, "--out", out],
        "the model to start from": ["--from", adapter, "--pairs", pairs, "--out", adapter, "--overwrite"],
        "not ja": ["--from", adapter, "--pairs", pairs, "--out", out, "--lang", "ja"],
        "names its own model": ["fce-bilstm", "--pairs", pairs, "--out", out],
        "or --from and --pairs": ["--from", adapter, "--out", out],
    }
    for message, arguments in cases.items():
        assert message in cli("train", *arguments).err and not out.exists()


def test_markdown_is_learnt_as_correct_shows_it_and_tested_as_written(write):
    wrong, right = (
        "It use `a | b` to **join** the two of them.",
        "It uses `a | b` to **join** the two of them.",
    )
    reader = Reader("en", "word", None)
    source = Source(
        corpus=str(write("fixes.jsonl", json.dumps({"source": wrong, "reference": right}))), markdown=True
    )
    [pair] = reader.pairs(source).pairs
    [clean] = reader.pairs(Source(text=str(write("clean.txt", right)), markdown=True)).pairs
    assert " ".join(pair.target) == " ".join(clean.source) == "It uses Foo to join the two of them ."
    assert [edit[:3] for edit in pair.edits] == [(1, 2, "uses")]
    assert reader.examples(source, raw=True)[0].source == wrong
