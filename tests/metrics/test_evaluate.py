import json
import re
from pathlib import Path
from types import SimpleNamespace

import evaluate
import pytest

import gec_hub
from gec_hub.core import Edit, InputError, Reference
from gec_hub.formats.lines import read_lines
from gec_hub.hub.evaluate_registry import MODULES, space_files
from gec_hub.metrics.registry import METRICS as CLASSES
from gec_hub.sample import FOLDER

METRICS = Path(__file__).parents[2] / "metrics"
PLAIN = [name for name, metric in MODULES.items() if not CLASSES[metric].needs_model and metric != "cherrant"]
"""Those that download nothing."""


def load(name):
    return evaluate.load(str(METRICS / name))


@pytest.mark.parametrize("name", MODULES)
def test_each_folder_is_a_static_space_that_asks_for_no_package(name):
    files = {path.name: path.read_text() for path in (METRICS / name).iterdir() if path.is_file()}
    assert "\nsdk: static\n" in files.pop("README.md")
    assert files == space_files(name)
    assert evaluate.loading.get_imports(str(METRICS / name / f"{name}.py")) == []


@pytest.mark.parametrize("name", PLAIN)
def test_registered_names_load_anywhere_and_agree_with_score(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("register")
    sources, predictions, *columns = (
        read_lines(FOLDER / f"zh/{n}.txt") for n in ("source", "systems/eager", "ref0", "ref1")
    )
    given = {
        "sources": sources,
        "references": columns[0] if name == "gec_sighan" else list(zip(*columns, strict=True)),
    }
    module = evaluate.load(name)
    assert module.name == name
    expected = gec_hub.score(predictions, metric=MODULES[name], **given).main.to_dict()
    assert module.compute(predictions=predictions, by_type=True, **given) == expected
    module.add_batch(predictions=predictions, **given)
    assert module.compute(by_type=True) == expected


def test_a_trainer_can_log_and_save_any_result(capsys):
    from transformers.trainer_pt_utils import log_metrics

    given = {"sources": ["a x", "c x"], "predictions": ["a b", "c e"], "references": ["a b", "c d"]}
    assert all(isinstance(value, float | int | str) for value in load("gec_m2").compute(**given).values())
    result = load("gec_m2").compute(**given, bootstrap=10, sentences=True, by_type=True)
    log_metrics(SimpleNamespace(is_world_process_zero=lambda: True), "eval", result)
    assert re.search(r"value += +0.5\n", capsys.readouterr().out)
    assert json.loads(json.dumps(result))["by_type"]["R"]["tp"] == 1


def test_ragged_references_are_never_split_into_characters():
    given = {"sources": ["a x", "c x"], "predictions": ["a b", "c d"], "references": [["a b"], "c d"]}
    result = load("gec_m2").compute(**given)
    assert (result["value"], result["tp"]) == (1, 2)


@pytest.mark.parametrize(
    "references",
    [
        [[{"start": 1, "end": 2, "replacement": "has"}, {"start": 3, "end": 4, "replacement": "cats"}]],
        [(1, 2, "has"), (3, 4, "cats")],
        [Reference(edits=(Edit(1, 2, "has"), Edit(3, 4, "cats")))],
        "S She have two cat .\nA 1 2|||X|||has|||REQUIRED|||-NONE-|||0\n"
        "A 3 4|||X|||cats|||REQUIRED|||-NONE-|||0",
    ],
)
def test_gold_edits(references):
    result = load("gec_m2").compute(
        sources=["She have two cat ."], predictions=["She has two cat ."], references=[references]
    )
    assert (result["tp"], result["fp"], result["fn"]) == (1, 0, 1)
    assert "gold_edits:given" in result["signature"]


def test_batches_add_up_and_options_pass():
    module = load("gec_m2")
    module.add(source="a x", prediction="a b", reference="a b")
    module.add_batch(sources=["c x"], predictions=["c x"], references=[["c d", "c e"]])
    assert module.compute(beta=1)["value"] == pytest.approx(2 / 3)


def test_detection_tells_tokens_from_sentences():
    module = load("gec_detection")
    assert module.compute(predictions=[[0, 1], [1]], references=[[0, 1], [0]])["precision"] == 0.5
    assert module.compute(predictions=[1, 0], references=[1, 1])["accuracy"] == 0.5
    assert module.compute(predictions=[[(1, 1, "S")]], references=[[(1, 1, "S")]], unit="cged")["value"] == 1


def test_mistakes_are_explained_and_leave_the_module_usable():
    module = load("gec_gleu")
    with pytest.raises(InputError, match="the sources are needed"):
        module.compute(predictions=["a b c d"], references=["a b c d"])
    with pytest.raises(InputError, match="1 sources, 2 predictions"):
        module.add_batch(sources=["a"], predictions=["a", "b"], references=["a"])
    assert module.compute(sources=["a"], predictions=["a b c d"], references=["a b c d"])["value"] == 1


def test_official_score_from_a_file_a_task_and_a_dataset(shared):
    module, data = load("gec_m2"), shared / "data/en"
    predictions = read_lines(data / "outputs/conll2014/teams/CAMB")
    test = gec_hub.load_dataset("conll2014", split="test", data_dir=data)
    for given in (
        {"references": data / "conll2014/conll14st-test-data/noalt/official-2014.combined.m2"},
        {"task": "conll2014", "data_dir": data},
        {"sources": test["source"], "references": test["edits"]},
        {"references": test},
    ):
        result = module.compute(predictions=predictions, **given)
        assert (result["tp"], result["fp"], result["fn"]) == (772, 1172, 1793), given.keys()


def test_mucgecs_rows_give_its_official_score(shared):
    data = shared / "data"
    rows = gec_hub.load_dataset("mucgec", split="validation", data_dir=data)
    given = {"sources": rows["source"], "references": rows["references"], "data_dir": data}
    result = load("gec_cherrant").compute(predictions=data / "zh/mucgec/example_pred_dev.txt", **given)
    assert (result["tp"], result["fp"], result["fn"]) == (1084, 1635, 3003)


def test_records_and_whole_essays_are_read():
    sources, references = (read_lines(FOLDER / f"en/{name}.txt") for name in ("source", "ref0"))
    records = [{"source": s, "output": r} for s, r in zip(sources, references, strict=True)][::-1]
    for predictions in (records, [" ".join(references[:12]), " ".join(references[12:])]):
        assert (
            load("gec_m2").compute(predictions=predictions, sources=sources, references=references)["value"]
            == 1
        )


@pytest.mark.parametrize("name", PLAIN)
def test_the_cards_example_prints_what_it_says(name, cli, capsys):
    cli("register")
    code = (METRICS / name / "README.md").read_text().split("```python\n")[1].split("```")[0]
    exec(code)
    assert capsys.readouterr().out == code.rpartition("# ")[2]
