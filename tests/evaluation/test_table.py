"""From a folder of runs to a results table."""

import csv
import json
import shutil
from statistics import mean, stdev

import pytest

import gec_hub
from gec_hub import sample
from gec_hub.core import percent
from gec_hub.evaluation.runs import score_runs
from gec_hub.metrics import paired_p
from gec_hub.tasks.benchmark import Benchmark

GOLD, SYSTEMS = sample.FOLDER / "en/gold.m2", sample.FOLDER / "en/systems"


@pytest.fixture
def runs(write, tmp_path):
    def fill(**files):
        for path, system in files.items():
            write(f"runs/{path}", (SYSTEMS / f"{system}.txt").read_text())
        return tmp_path / "runs"

    return fill


def score(system):
    return gec_hub.score(SYSTEMS / f"{system}.txt", gold=GOLD, bootstrap=1000).main


def figures(cli, *arguments):
    done = cli("table", *arguments, "--json")
    assert done.status == 0, done.err
    return {(row["row"], row["column"]): row for row in map(json.loads, done.out.splitlines())}


@pytest.mark.parametrize(
    ("path", "system", "seed"),
    [
        ("gold/GPT-3.5.txt", "GPT-3.5", None),
        ("t5/large/gold.m2.txt", "t5/large", None),
        ("t5/seed-7/gold.txt", "t5", "7"),
        ("gold/t5_seed12.out", "t5", "12"),
        ("t5.gold.seed1", "t5", "1"),
        ("goldfish/linseed3", "goldfish/linseed3", None),
    ],
)
def test_a_path_names_the_system_and_the_seed(runs, path, system, seed):
    [result] = score_runs(
        runs(**{path: "careful", "README.md": "timid", "conll2014/other": "timid"}), [str(GOLD)]
    )
    assert (result.system, result.metadata["seed"], result.task) == (system, seed, "gold.m2")


def test_seeds_are_averaged_the_best_is_marked_and_differences_are_tested(cli, runs):
    folder = runs(**{"best": "careful", "mixed.seed1": "eager", "mixed.seed2": "timid", "shy": "timid"})
    found = {row: figure for (row, _), figure in figures(cli, folder, "--task", GOLD).items()}
    values = [score("eager").value, score("timid").value]
    assert [found["mixed"][key] for key in ("mean", "deviation", "seeds")] == pytest.approx(
        [mean(values), stdev(values), 2]
    )
    assert [row for row in found if found[row]["best"]] == ["best"] and found["best"]["p"] is None
    assert found["shy"]["p"] == paired_p(score("timid"), score("careful"))
    assert found["best"]["interval"] == list(score("careful").interval)
    against = figures(cli, folder, "--task", GOLD, "--baseline", "shy")
    assert against["best", "M² F0.5"]["p"] == found["shy"]["p"] and against["shy", "M² F0.5"]["p"] is None


def test_every_format_has_the_figures_and_keeps_names_as_text(cli, runs, write):
    folder = runs(**{"=a_b&[c]": "careful"})
    write("runs/nothing", (sample.FOLDER / "en/source.txt").read_text())
    best = percent(score("careful").value)
    text, markdown, latex, table = (
        cli("table", folder, "--task", GOLD, "--format", form).out
        for form in ("text", "markdown", "latex", "csv")
    )
    assert f"*{best}" in text and "0.00‡" in text and "gold.m2: m2|" in text
    assert f"| =a\\_b\\&\\[c\\] | **{best}** |" in markdown
    assert f"=a\\_b\\&{{[}}c] & \\textbf{{{best}}} \\\\" in latex and r"0.00\textsuperscript{\ddag}" in latex
    first, _ = csv.DictReader(table.lstrip("\ufeff").splitlines())
    assert float(first["gold.m2 M² F0.5"]) == float(best) and not first["System"].startswith("=")


def test_a_breakdown_is_the_score_of_those_sentences_alone(cli, write, tmp_path):
    rows = [
        ("He go out .", "He goes out .", "A"),
        ("I has it .", "I have it .", "B"),
        ("We is in .", "We are in .", "B"),
    ]
    data = write("dev.tsv", "".join("\t".join(row) + "\n" for row in [("source", "target", "level"), *rows]))
    write("runs/mine", "He goes out .\nI has it .\nWe are in .\n")
    found = figures(cli, tmp_path / "runs", "--task", data, "--by", "cefr")
    assert (found["mine", "A"]["mean"], found["mine", "B"]["mean"]) == pytest.approx((1, 1.25 * 0.5 / 0.75))
    assert "it has type, level" in cli("table", tmp_path / "runs", "--task", data, "--by", "age").err


def test_types_and_the_vote(cli, runs):
    folder = runs(a="careful", b="careful", c="eager")
    found = figures(cli, folder, "--task", GOLD, "--vote", "--by", "type")
    assert found["Vote", "M² F0.5"]["mean"] == score("careful").value
    assert all(found[name, "a"]["mean"] == own["recall"] for name, own in score("careful").by_type.items())
    assert score("careful").by_type


def test_trained_models_bring_their_test_results(cli, tmp_path, pytestconfig):
    for card, name in {"typos-ja-1": "t5/seed1", "typos-ja-5": "t5/seed2", "typos-ja-7p": "dual"}.items():
        shutil.copytree(pytestconfig.rootpath / "model_cards" / card, tmp_path / name)
    rows = [json.loads(line) for line in cli("table", tmp_path, "--json").out.splitlines()]
    assert {(row["row"], row["seeds"]) for row in rows} == {("t5", 2), ("dual", 1)}
    assert "synthetic development" not in {row["task"] for row in rows}
    changed = [row for row in rows if row["column"] == "Correct sentences changed"]
    assert [row["best"] for row in sorted(changed, key=lambda row: row["mean"])] == [True, False]


def test_a_table_is_scored_again_only_when_something_has_changed(runs, write, monkeypatch):
    gold, calls, score_files = write("own.m2", GOLD.read_text()), [], Benchmark.score_files
    monkeypatch.setattr(
        Benchmark, "score_files", lambda *given, **more: calls.append(1) or score_files(*given, **more)
    )

    def value(system, **options):
        return score_runs(runs(mine=system), [str(gold)], bootstrap=10, **options)[0]

    first = value("careful")
    assert value("careful") == first and len(calls) == 1
    assert value("timid").main.value == score("timid").value
    assert value("chatty", as_is=True).main.value < value("chatty").main.value
    gold.write_text(GOLD.read_text().replace("|||REQUIRED", "x|||REQUIRED"))
    assert value("careful").main.value < first.main.value


def test_mistakes_are_named(cli, runs, write):
    folder = runs(**{"a.txt": "careful"})
    assert "no run was found" in cli("table", folder).err
    assert "no system 'b'" in cli("table", folder, "--task", GOLD, "--baseline", "b").err
    assert "name them so" in cli("table", runs(**{"a.out": "timid"}), "--task", GOLD).err
    short = write("runs/a.out", "One line .\n").rename(folder / "short")
    assert f"{short}" in cli("table", folder, "--task", GOLD).err


def test_t5_by_level_on_wi_dev(cli, shared, tmp_path):
    shutil.copy(shared / "data/en/outputs/wi-dev/T5-11B", tmp_path)
    found = figures(
        cli, tmp_path, "--task", "wi-dev", "--data-dir", shared / "data", "--by", "level", "--bootstrap", 0
    )
    assert [percent(found["T5-11B", level]["mean"]) for level in "ABC"] == ["57.81", "59.82", "57.99"]
