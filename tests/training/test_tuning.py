"""Held-out sentences, limits and named settings."""

import json

import pytest

from gec_hub import cards
from gec_hub.core import Edit, InputError
from gec_hub.training.data import RunData
from gec_hub.training.recipe import Evaluation
from gec_hub.training.run import train
from gec_hub.training.sources import Reader
from gec_hub.training.tuning import Criterion, choose

CHANGED = {"metrics": {"sentence_detection": {}}, "figure": "false_positive_rate"}


def test_no_stage_and_no_ngram_holds_a_held_out_sentence(make_recipe, toy, write):
    held = [
        row.split("\t")
        for name in ("dev", "test")
        for row in (toy / f"{name}.tsv").read_text().splitlines()[1:]
    ]
    prose = [f"It was as late as ever. {target.capitalize()}" for _, target in held]
    text = {"text": str(write("text.txt", "\n".join([*prose, "They all stay here."])))}
    everything = write("all.tsv", (toy / "train.tsv").read_text() + "".join(f"{a}\t{b}\n" for a, b in held))
    recipe = make_recipe(stages=[{"data": [{"corpus": str(everything)}]}], ngrams={"data": [text]})
    data = RunData(recipe, None, corrects=False)
    assert [(len(pairs), pairs.overlap) for _, _, pairs in data.uses()] == [(289, 71), (1, len(set(prose)))]


def test_overlap_that_a_recipe_keeps_is_on_the_card(make_recipe, tmp_path):
    data = [make_recipe.source("test", overlap="keep"), make_recipe.source("train")]
    train(make_recipe({"steps": 1}, stages=[{"data": data}], validation={}), tmp_path)
    assert (
        "0 training sentences matched one and were left out, and 40 matched but were kept"
        in (tmp_path / "README.md").read_text()
    )


def test_training_on_the_test_set_alone_is_refused(make_recipe, tmp_path):
    with pytest.raises(InputError, match="is also in a validation or test set"):
        train(make_recipe(stages=[{"data": [make_recipe.source("test")]}]), tmp_path)


class Sure:
    """Flags the sentence `word N` below the threshold N / 10."""

    language, unit = "en", "word"

    def run(self, sentences, settings):
        return [
            [[Edit(0, 1, None)] * (int(words[1]) / 10 > each["threshold"]) for words in sentences]
            for each in settings
        ]


@pytest.mark.parametrize(
    ("limit", "threshold", "kept"),
    [({"weight": 0}, 0.2, True), ({"at_most": 0.25}, 0.6, True), ({"at_most": 0.0}, 0.6, False)],
)
def test_limits_come_before_the_score(write, limit, threshold, kept):
    def criterion(name, label, numbers, **spec):
        path = write(name, "".join(f"word\t{label}\n{number}\tc\n\n" for number in numbers))
        return Criterion(Evaluation(corpus=str(path), **spec), Reader("en", "word", None))

    sets = [
        criterion("wrong.tsv", "i", [3, 5, 7, 9], metrics={"detection": {}}),
        criterion("right.tsv", "c", [1, 3, 5, 9], **CHANGED, **limit),
    ]
    choice = choose(Sure(), sets, {"threshold": [0.2, 0.4, 0.6, 0.8]})
    assert choice.thresholds == {"threshold": threshold} and bool(choice.missed) != kept


def test_named_settings_are_tuned_saved_and_tested(make_recipe, tmp_path):
    source, detection = make_recipe.source, {"metrics": {"detection": {}}}
    validation = {
        "sets": [source("dev", **detection), source("dev", **CHANGED, at_most=0)],
        "thresholds": {"threshold": [0.0, 1.0]},
        "settings": {
            "eager": {"sets": [source("dev", **detection, figure="recall")]},
            "impossible": {
                "sets": [source("test", **detection, at_least=1)],
                "thresholds": {"threshold": [1]},
            },
        },
    }
    tests = [source("test", **detection, setting="eager"), source("test", **detection)]
    results = train(make_recipe({"steps": 1}, validation=validation, test=tests), tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["thresholds"] == {"threshold": 1.0}
    assert config["settings"] == {"eager": {"threshold": 0.0}, "impossible": {"threshold": 1.0}}
    assert [(r.metadata.get("setting"), r.main.details["recall"]) for r in results[-2:]] == [
        ("eager", 1),
        (None, 0),
    ]
    card = (tmp_path / "README.md").read_text()
    assert card == cards.render(*cards.read(tmp_path))
    assert "| test | test.tsv (eager) |" in card and "The setting `eager` has `threshold` 0.0." in card
    assert "No thresholds kept the limits of the impossible setting" in card
    assert "40 of the 40 sentences of test.tsv are also in validation data" in card


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"test": [{"task": "conll2014", "setting": "bold"}]}, "names the setting 'bold'"),
        ({"validation": {"sets": [{"task": "conll2013", "at_most": 3}]}}, "3% is 0.03"),
        ({"validation": {"settings": {"bold": {"sets": [{"task": "conll2013"}]}}}}, "needs thresholds"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(make_recipe, changes, message):
    with pytest.raises(ValueError, match=message):
        make_recipe(**changes)


def test_synthetic_typos_are_scored_by_category(write):
    lines = ["この機械はデータを保証するために作られた。", "猫が庭を走っている。", "雨の町に住んだ。"]
    metrics = {"char_f": {}, "gleu": {"unit": "char", "nfkc": True}}
    spec = Evaluation(
        text=str(write("clean.txt", "\n".join(lines))), noise={"rate": 0.001, "clean": 0}, metrics=metrics
    )
    reader = Reader("ja", "char", None)
    gold = [list(example.references[0].edits) for example in reader.examples(spec)]
    benchmark = Criterion(spec, reader).benchmark
    result = benchmark.score(benchmark.outputs(gold, "char"))
    assert [score.value for score in result.scores.values()] == pytest.approx([1, 1])
    assert set(result.main.by_type) == {edits[0].type[2:] for edits in gold}
