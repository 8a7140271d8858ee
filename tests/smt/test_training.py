import json
import shutil

import pytest
from huggingface_hub import ModelCard

import gec_hub
from gec_hub.cli import main
from gec_hub.core import InputError

SMALL = ["dimensions=16", "classes=8", "min_count=2", "epochs=2", "neighbours=30", "nbest=10", "rounds=2"]
SMALL += ["iterations=1", "beam=10", "synthetic=150", "vocabulary=[100,300,50]"]
SETTINGS = [argument for setting in SMALL for argument in ("--set", setting)]


@pytest.fixture(scope="module")
def data(make_pairs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    files = {
        "clean.txt": [target for _, target in make_pairs(1500, 3)],
        "translated.txt": [source for source, _ in make_pairs(1500, 4)],
        **{
            f"{name}.tsv": map("\t".join, make_pairs(size, size))
            for name, size in [("pairs", 300), ("tune", 40), ("test", 41)]
        },
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return folder


def training(data, out, *more):
    fixed = ["--clean", data / "clean.txt", "--tune", data / "tune.tsv", "--stages", data / "stages"]
    return [str(argument) for argument in ("smt", "train", *fixed, "--out", out, *SETTINGS, *more)]


@pytest.fixture(scope="module")
def forward(data):
    assert main(training(data, data / "forward", "--translated", data / "translated.txt")) == 0
    return data / "forward"


def scores(cli, data, *systems):
    run = cli("smt", "compare", *systems, "--test", data / "test.tsv", "--json")
    rows = map(json.loads, run.out.splitlines())
    return {(row["system"], row["metadata"]["spelling"]): row["scores"]["m2"]["value"] for row in rows}


def test_forward_and_supervised_systems_correct_held_out_sentences(cli, data, forward):
    supervised = ["--method", "supervised", "--pairs", data / "pairs.tsv", "--metric", "gleu"]
    assert cli(*training(data, data / "supervised", *supervised, "--lm-text", data / "clean.txt")).status == 0
    found = scores(cli, data, forward, f"pairs={data / 'supervised'}")
    assert found.pop(("No edit", False)) == found.pop(("Spell checker", True)) == 0
    # A CPU's rounding acts as a seed does. Each floor is under the worst of ten seeds.
    floors = {"forward, iteration 0": 0.45, "forward, iteration 1": 0.45, "pairs": 0.9}
    assert list(found) == [(name, spelling) for name in floors for spelling in (True, False)]
    assert all(value > floors[name] for (name, _), value in found.items()), str(found)


def test_backward_refinement_learns_from_the_errors_in_its_translations(cli, data, make_pairs, write):
    """The baseline has the same clean text, tuning set and seed, but its translations have no errors."""
    # An error generator learns only errors that are commoner than the right form.
    pairs = make_pairs(1500, 5, rate=0.8)
    options = ["--method", "backward", "--set", "iterations=2"]
    options += ["--tune", write("faulty.tsv", "\n".join(map("\t".join, pairs[:40])))]
    for side, name in enumerate(["backward", "baseline"]):
        translated = write(f"{name}.txt", "\n".join(pair[side] for pair in pairs[40:]))
        assert cli(*training(data, data / name, *options, "--translated", translated)).status == 0
    found = scores(cli, data, data / "backward", data / "baseline")
    ours, baseline = (
        [found[f"{name}, iteration {n}", False] for n in (1, 2)] for name in ("backward", "baseline")
    )
    assert ours[0] > max(baseline) + 0.25 and ours[1] > max(baseline) + 0.1, str(found)


def test_the_table_has_a_column_for_each_figure(cli, data, forward):
    tests = ["--test", data / "test.tsv", "--test", data / "tune.tsv"]
    lines = cli("smt", "compare", f"ours={forward},{forward}", *tests).out.splitlines()
    assert lines[0].split() == [
        "System",
        "test.tsv",
        "P",
        "R",
        "M²",
        "F0.5",
        "tune.tsv",
        "P",
        "R",
        "M²",
        "F0.5",
    ]
    assert lines[3].startswith("ours, iteration 0, after spelling ")
    assert len(lines) == 1 + 6 + 3 and lines[-1].startswith("tune.tsv: m2|")
    assert "one for each" in cli("smt", "compare", f"{forward},{forward}", *tests[:2]).err


def test_a_saved_system_corrects_documents_after_its_spell_checker(cli, forward, tmp_path):
    folder = shutil.copytree(forward, tmp_path / "moved")
    text, fixed = "The cats follows a techer today.\n", "The cats follow a teacher today.\n"
    assert (
        gec_hub.load(folder).correct(text).text == cli("correct", "--model", folder, stdin=text).out == fixed
    )
    assert (
        type(gec_hub.load(folder, spelling=False, iteration=0, beam=3).system).__name__ == "PhraseCorrector"
    )
    card = ModelCard.load(folder / "README.md")
    assert card.data.eval_results[0].dataset_name == "tune.tsv, iteration 0"
    assert json.loads((folder / "training.json").read_text())["data"][0]["left_out"] > 0
    assert "translated.txt" in card.text and str(forward.parent) not in card.content


def test_n_best_lists(cli, forward):
    run = cli("smt", "nbest", forward, "-n", 3, "--json", stdin="The cats follows a dog .\n\n")
    *first, empty = map(json.loads, run.out.splitlines())
    assert (
        first[0]["text"] == "The cats follow a dog ."
        and len({row["text"] for row in first}) == len(first) > 1
    )
    assert [row["score"] for row in first] == sorted((row["score"] for row in first), reverse=True)
    assert (empty["sentence"], empty["text"]) == (1, "")
    assert cli("smt", "nbest", forward, stdin="The dog .").out.count(" ||| phrase= ") >= 1


def test_only_missing_stages_are_made_and_they_come_out_the_same(cli, data, forward, tmp_path):
    stages = shutil.copytree(data / "stages", tmp_path / "stages")
    for stage in [*stages.glob("embeddings-*"), *stages.glob("mapping-*"), *stages.glob("induced-table-*")]:
        shutil.rmtree(stage)
    run = cli(
        *training(data, tmp_path / "again", "--translated", data / "translated.txt", "--stages", stages)
    )
    assert run.err.splitlines() == ["Stage embeddings", "Stage mapping", "Stage induced-table"]
    for name in ("config.json", "table-0/scores.npy"):
        assert (tmp_path / "again" / name).read_bytes() == (forward / name).read_bytes()


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--set", "beams=3"], "beams: no such setting"),
        (["--set", "beam"], "KEY=VALUE"),
        (["--set", "noise={rate: 7}"], "noise: rate"),
        (["--lang", "zh"], "is in en, not zh"),
        (["--translated", "missing.txt"], "check the path"),
        (["--set", "min_count=100000"], "give more text"),
        (["--set", "length=[50,60]"], "no whole sentence"),
    ],
)
def test_bad_requests_leave_no_folder(cli, data, tmp_path, more, message):
    run = cli(*training(data, tmp_path / "out", *more))
    assert run.status == 1 and message in run.err and not list(tmp_path.iterdir())


def test_folders_are_never_replaced_and_bad_ones_are_named(cli, data, forward, tmp_path):
    assert "already exists" in cli(*training(data, forward)).err
    folder = shutil.copytree(forward, tmp_path / "copy")
    with pytest.raises(InputError, match="choose from 0, 1"):
        gec_hub.load(folder, iteration=5)
    (folder / "table-1" / "scores.npy").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        gec_hub.load(folder, iteration=1)
    (folder / "config.json").write_text('{"model_type": "gec-smt", "format": 2}')
    with pytest.raises(InputError, match="upgrade"):
        gec_hub.load(folder)


def test_chinese_learns_from_noised_text(cli, write, tmp_path):
    people, things = (
        ["老师", "学生", "朋友", "医生", "妈妈", "哥哥"],
        ["电脑", "衣服", "苹果", "地图", "汽车"],
    )
    lines = [
        f"我的{a}{when}给{b}买了{c}。"
        for a in people
        for b in people
        for c in things
        for when in ("昨天", "今天")
    ]
    faults = [("买了", "买"), ("我的", "我地"), ("买了", "买了")]
    tune = [f"{line.replace(*faults[number % 3])}\t{line}" for number, line in enumerate(lines[::11])]
    files = ["--clean", write("clean.txt", "\n".join(lines)), "--tune", write("tune.tsv", "\n".join(tune))]
    for method in ("forward", "supervised"):
        options = ["--method", method, "--set", "synthetic=360", "--stages", tmp_path / "stages", "--json"]
        run = cli("smt", "train", *files, *SETTINGS, *options, "--out", tmp_path / method)
        assert max(json.loads(line)["scores"]["m2"]["value"] for line in run.out.splitlines()) > 0.5, run.err
        correction = gec_hub.load(tmp_path / method).correct("我地老师今天给学生买地图。")
        assert correction.text == "我的老师今天给学生买了地图。"

    # Gold with word boundaries of its own, as NLPCC-2018 has, serves for testing and for tuning.
    block = "S 我地 老师 今天 给 学生 买了 地图 。\nA 0 1|||S|||我的|||REQUIRED|||-NONE-|||0\n\n"
    gold = write("gold.m2", block * 3)
    run = cli("smt", "compare", tmp_path / "supervised", "--test", gold, "--json")
    assert [json.loads(line)["scores"]["m2"]["value"] for line in run.out.splitlines()] == [0, 1], run.err
    run = cli("smt", "train", *files, *SETTINGS, *options, "--tune", gold, "--out", tmp_path / "segmented")
    assert json.loads(run.out)["task"] == "gold.m2, by characters"


def test_sentences_without_a_correction_are_left_out_of_a_test_set(cli, write):
    rows = [
        {"source": "He go home .", "references": ["He goes home ."]},
        {"source": "Unclear it .", "references": []},
    ]
    run = cli("smt", "compare", "--test", write("set.jsonl", "\n".join(map(json.dumps, rows))), "--json")
    assert json.loads(run.out.splitlines()[0])["metadata"]["sentences"] == 1 and "left out" in run.err
