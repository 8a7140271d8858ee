"""What every family must do."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, pipeline

import gec_hub
import gec_hub.hub.pipelines
from gec_hub.core import Corrector, InputError
from gec_hub.models import FAMILIES, get_family, saving
from gec_hub.models.family import Pair
from gec_hub.text import diff
from gec_hub.training.run import train

TEXT = "🙂 today he go to school. So now they go home.\n\nand then, she go there."


def edits(system, sentences):
    return system.run(sentences)[0]


def assert_same(first, second, tolerance=1e-5):
    assert [[edit[:4] for edit in own] for own in first] == [[edit[:4] for edit in own] for own in second]
    confidences = [[edit.confidence for own in side for edit in own] for side in (first, second)]
    assert confidences[0] and confidences[0] == pytest.approx(confidences[1], abs=tolerance)


def test_every_family_is_in_the_suite():
    files = Path(__file__).with_name("families").glob("*.py")
    assert {path.stem.replace("_", "-") for path in files} == set(FAMILIES) - {"impara"}


def test_it_learns_the_toy_task(trained):
    validation, test = trained.results
    assert (validation.metadata["role"], test.metadata["role"]) == ("validation", "test")
    assert test.main.value > 0.95


def test_tuned_thresholds_travel_with_the_model(trained, sentences):
    assert trained.config["thresholds"]["threshold"] == 0.4
    found = edits(gec_hub.load(trained.folder).system, sentences)
    assert sum(map(bool, found)) == sum(
        trained.results[1].scores["sentence_detection"].details[k] for k in ("tp", "fp")
    )
    assert not any(edits(gec_hub.load(trained.folder, threshold=1.0).system, sentences))


def test_it_survives_save_and_load(trained, sentences, tmp_path):
    model = AutoModel.from_pretrained(trained.folder)
    assert isinstance(model, PreTrainedModel) and type(model.config) is type(
        AutoConfig.from_pretrained(trained.folder)
    )
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(trained.folder).save_pretrained(tmp_path)
    assert edits(gec_hub.load(tmp_path).system, sentences) == edits(
        gec_hub.load(trained.folder).system, sentences
    )


def test_its_files_hold_no_pickle_and_no_local_path(trained, tmp_path_factory):
    files = [path for path in trained.folder.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} <= {
        ".json",
        ".jsonl",
        ".jinja",
        ".yaml",
        ".md",
        ".py",
        ".safetensors",
        ".gz",
        ".onnx",
        "",
    }
    assert not [path for path in files if str(tmp_path_factory.getbasetemp()).encode() in path.read_bytes()]


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-5), ("bf16", 0.05)])
def test_batching_changes_nothing(trained, sentences, precision, tolerance):
    system = gec_hub.load(trained.folder, precision=precision).system
    assert_same(edits(system, sentences), [edits(system, [one])[0] for one in sentences], tolerance)
    exact = edits(gec_hub.load(trained.folder, precision="fp32").system, sentences)
    assert_same(edits(system, sentences), exact, tolerance)


def test_the_loss_of_a_batch_is_the_weighted_mean_of_its_rows(trained, sentences):
    family = saving.load(get_family(trained.settings["family"]), trained.folder)
    targets = [[word.replace("goes", "go") for word in words] for words in sentences[:9]]
    rows = family.encode([Pair(a, b, diff(a, b)) for a, b in zip(sentences, targets, strict=False)])
    with torch.no_grad():
        whole = family.model(**family.collate(rows)).loss
        parts = [family.model(**family.collate([row])).loss * row.weight for row in rows]
    assert float(whole) == pytest.approx(float(sum(parts)) / sum(row.weight for row in rows), rel=1e-4)


def test_empty_odd_and_long_sentences(trained):
    system = gec_hub.load(trained.folder).system
    assert edits(system, []) == [] and edits(system, [[], []]) == [[], []]
    odd = ["[SEP]", "[PAD]", "\u200b", "\ud83d", "x" * 5000, "🙂"]
    assert all(0 <= edit.start <= edit.end <= len(odd) for edit in edits(system, [odd])[0])
    long = ["today", "he", "go", "to", "the", "big", "old", "market", "every", "day", "."] * 60
    everything = system.run([long], [{"threshold": -1.0}])[0][0]
    assert everything[0].start < 11 and len(long) - 11 < everything[-1].end <= len(long)


def test_the_pipelines_give_character_offsets(trained):
    loaded, detect = gec_hub.load(trained.folder), pipeline("gec-detection", model=str(trained.folder))
    spans = detect(TEXT)
    assert [(span["start"], span["end"]) for span in spans] == [
        edit[:2] for edit in loaded.detect(TEXT).edits
    ]
    assert (spans[0]["word"], spans[0]["start"]) == ("go", 11) and 0.4 < spans[0]["score"] <= 1
    assert detect([TEXT, ""]) == list(detect(iter([TEXT, ""]))) == [spans, []]
    if isinstance(loaded.system, Corrector):
        assert pipeline("gec-correction", model=str(trained.folder))(TEXT) == loaded.correct(TEXT).to_json()


def test_the_card_has_the_data_and_the_results(trained):
    card = ModelCard.load(trained.folder / "README.md")
    measured = {(one.dataset_split, one.metric_type): one.metric_value for one in card.data.eval_results}
    assert measured["test", "detection"] == round(100 * trained.results[1].main.value, 2)
    assert "| train.tsv | 289 | as in the data | CC0 |" in card.text
    assert f"family: {trained.settings['family']}" in card.text and "## Limits" in card.text


def test_a_newer_format_is_refused(trained, tmp_path):
    shutil.copytree(trained.folder, tmp_path / "new")
    (tmp_path / "new/config.json").write_text(json.dumps(trained.config | {"format_version": 2}))
    with pytest.raises(InputError, match="format 2; upgrade"):
        gec_hub.load(tmp_path / "new")


def test_an_adapter_loads_as_it_was_trained(trained, make_recipe, sentences, tmp_path, monkeypatch):
    before, save_adapter = [], saving.save_adapter
    low = [{"threshold": 0.0}]

    def spy(family, *rest):
        before.extend(family.run(sentences, low)[0])
        save_adapter(family, *rest)

    monkeypatch.setattr(saving, "save_adapter", spy)
    recipe = make_recipe({"validations": 0}, lora={"rank": 2}, test=[], **trained.settings)
    if not trained.pretrained:
        with pytest.raises(InputError, match="no linear layer"):
            train(recipe, tmp_path)
        return
    train(recipe, tmp_path)
    assert (tmp_path / "adapter/adapter_model.safetensors").exists()
    assert not (tmp_path / "model.safetensors").exists()
    assert_same(gec_hub.load(tmp_path).system.run(sentences, low)[0], before, 1e-4)
    assert pipeline("gec-detection", model=str(tmp_path), threshold=0.0)("he go home .")
