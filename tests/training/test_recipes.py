"""Recipe files, the command, and loading by name."""

import json
import shutil

import pytest

import gec_hub
from gec_hub import systems
from gec_hub.core import GecError, InputError
from gec_hub.models import get_family
from gec_hub.training.recipe_files import dump_recipe, load_recipe, shipped_recipes
from gec_hub.training.run import train

MINIMAL = "family: bilstm-detector\nlanguage: en\nstages:\n  - data: [{corpus: a.m2}]\n    epochs: 3\n"


@pytest.mark.parametrize("name", shipped_recipes())
def test_shipped_recipes_are_valid_and_survive_a_dump(name, write):
    recipe = load_recipe(name)
    assert recipe.start_from or get_family(recipe.family).options_class(**recipe.model)
    assert recipe.name == name
    assert load_recipe(write("copy.yaml", dump_recipe(recipe))).schedules() == recipe.schedules()


def test_a_recipe_extends_a_shipped_one(write):
    base = load_recipe("fce-roberta")
    recipe = load_recipe(write("mine.yaml", "extends: fce-roberta\nmodel: {encoder: other}\ntest: []\n"))
    assert (recipe.name, recipe.model, recipe.test) == ("mine", base.model | {"encoder": "other"}, [])
    assert recipe.schedules() == base.schedules()
    with pytest.raises(InputError, match="is not a shipped recipe"):
        load_recipe(write("loop.yaml", "extends: loop.yaml\n"))


def test_overrides(write):
    path = write("r.yaml", "\ufeff" + MINIMAL.replace("\n", "\r\n"))
    recipe = load_recipe(
        path, ["train.epochs=2", "stages.0.learning_rate=1e-3", "model.dropout=1e-1", "lora={}"]
    )
    [stage] = recipe.schedules()
    assert (stage.epochs, stage.learning_rate, recipe.model, recipe.lora.rank) == (
        2,
        1e-3,
        {"dropout": 0.1},
        16,
    )


@pytest.mark.parametrize(
    ("text", "override", "message"),
    [
        (MINIMAL, "train.epoch=2", "train.epoch: no such setting"),
        (MINIMAL, "train.epochs=-1", "greater than 0"),
        (MINIMAL, "stages.1.epochs=1", "has no stages.1.epochs"),
        (MINIMAL, "seed", "not KEY=VALUE"),
        (MINIMAL, "stages.0.data.0.text=a.txt", "exactly one of corpus, text"),
        (MINIMAL, "model.size=3", "model.size: no such setting"),
        (MINIMAL, "family=lstm", "unknown model family"),
        (MINIMAL, "seed=1", "a.m2"),
        (MINIMAL + "language: ja\n", "seed=1", "line 6: not valid YAML (language is given twice"),
        (MINIMAL + "format: 2\n", "seed=1", "upgrade gec_hub"),
        ("- a\n", "seed=1", "a YAML mapping"),
    ],
)
def test_a_bad_recipe_is_refused_before_anything_is_written(cli, write, tmp_path, text, override, message):
    done = cli("train", write("r.yaml", text), "--set", override, "--out", tmp_path / "out")
    assert done.status == 1 and message in done.err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"freeze": ["embeddings"]}, "matches no parameter"),
        ({"freeze": ["*"]}, "no parameter is left"),
        ({"model": {"encoder": "nobody/nothing"}}, "cannot load nobody/nothing"),
        ({"validation": {"thresholds": {"cut": [1]}}}, "has no 'cut'"),
        ({"validation": {"metrics": {"m2": {}}}}, "cannot be scored by 'm2'"),
        ({"validation": {"figure": "f9"}}, "has no figure 'f9'"),
    ],
)
def test_mistakes_show_before_training(make_recipe, tmp_path, changes, message):
    if "validation" in changes:
        own = {"metrics": {"detection": {}}, **changes["validation"]}
        thresholds = own.pop("thresholds", {})
        changes = {"validation": {"sets": [make_recipe.source("dev", **own)], "thresholds": thresholds}}
    with pytest.raises(InputError, match=message):
        train(make_recipe(**changes), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("language", "name", "wrong", "right"),
    [
        ("ja", "Japanese", "私は{}時に学校を行きます。", "私は{}時に学校[f-red]に[/f-red]行きます。"),
        ("en", "English", "He go to room {}.", "He [f-red]goes[/f-red] to room {}."),
    ],
)
def test_the_papers_recipes_run_on_a_fixture(cli, write, tmp_path, language, name, wrong, right):
    entries = ([str(i), str(i), name, "Korean", [wrong.format(i)], [[right.format(i)]]] for i in range(150))
    write(
        "lang-8-20111007-L1-v2.dat",
        "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries),
    )
    options = ["--data-dir", tmp_path, "--out", tmp_path / "out", "--set", "train.epochs=4", "--json"]
    done = cli("train", f"lang8-{language}-bilstm", *options)
    assert done.status == 0, done.err
    assert json.loads(done.out.splitlines()[-1])["scores"]["detection"]["value"] == 1
    text = wrong.format(7)
    [span] = gec_hub.load(tmp_path / "out").detect(text).edits
    assert text[span.start : span.end] in ("を", "go")
    assert "Not trained by this project" in load_recipe(f"lang8-{language}-bilstm").card.summary


@pytest.mark.parametrize(("unit", "flagged"), [("char", "心"), ("word", "高心")])
def test_chinese_by_characters_or_words(make_recipe, write, tmp_path, unit, flagged):
    data = {
        "corpus": str(write("zh.tsv", "source\ttarget\n他很高心。\t他很高兴。\n他很高兴。\t他很高兴。\n"))
    }
    recipe = make_recipe(
        {"steps": 40}, language="zh", unit=unit, stages=[{"data": [data]}], validation={}, test=[]
    )
    train(recipe, tmp_path / "out")
    text = "他很高兴。" * 200 + "他很高心。"
    [span] = gec_hub.load(tmp_path / "out").detect(text).edits
    assert text[span.start : span.end].endswith(flagged) and span.end == len(text) - 1


def test_list_and_show(cli):
    assert [
        json.loads(line)["name"] for line in cli("train", "--list", "--json").out.splitlines()
    ] == shipped_recipes()
    assert "seed: 7" in cli("train", "fce-bilstm", "--show", "--set", "seed=7").out
    assert "fce-bilstm" in cli("train", "nothing", "--out", "x").err


def test_loading_says_what_is_wrong(detector, encoder, tmp_path):
    shutil.copytree(detector.folder, tmp_path / "cut")
    (tmp_path / "cut/model.safetensors").write_bytes(b"cut short")
    cases = {
        "is not a folder, a Hub id": ["nothing", {}],
        "cannot load nobody/nothing; check the name": ["nobody/nothing", {}],
        "it has no config.json": [tmp_path, {}],
        "is not a gec_hub model": [encoder, {}],
        "cannot load": [tmp_path / "cut", {}],
        "no option 'treshold'": [detector.folder, {"treshold": 0.1}],
        "must be a number": [detector.folder, {"threshold": float("nan")}],
        "precision should be .*, not .fp8.": [detector.folder, {"precision": "fp8"}],
        "cannot be used here": [detector.folder, {"device": "gpu"}],
    }
    for message, (name, options) in cases.items():
        with pytest.raises(InputError, match=message):
            gec_hub.load(name, **options)
    with pytest.raises(GecError, match="gec-hub train"):
        systems.default("zh")


def test_missing_weights_are_refused(detector, tmp_path):
    shutil.copytree(detector.folder, tmp_path / "deeper")
    config = detector.config
    config["encoder"]["num_hidden_layers"] += 1
    (tmp_path / "deeper/config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="has no weights for"):
        gec_hub.load(tmp_path / "deeper")


@pytest.mark.parametrize("lora", [None, {}])
def test_a_taggers_ngrams_are_saved_and_credited(make_recipe, encoder, lora, tmp_path):
    ngrams = {"data": [make_recipe.source("train") | {"name": "Toy text"}], "most": 300}
    model = {"encoder": encoder, "head_size": 16}
    train(make_recipe(family="tagger", model=model, ngrams=ngrams, lora=lora, test=[]), tmp_path / "out")
    counts = gec_hub.load(tmp_path / "out", precision="bf16").system.counts
    assert counts.shape == (300,) and (counts & 15).all() and list(counts) == sorted(counts)
    assert "| n-grams | Toy text |" in (tmp_path / "out/README.md").read_text()
    with pytest.raises(InputError, match="no use for them"):
        train(make_recipe(ngrams=ngrams), tmp_path / "detector")
