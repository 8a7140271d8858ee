import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gec_hub.core import InputError
from gec_hub.leaderboard import SharedTask, build, init, submit
from gec_hub.leaderboard.codabench_scorer import pack, unpack
from gec_hub.leaderboard.upload import Upload


def test_the_board_rebuilds_from_the_task_and_its_submissions(task, site, contents):
    assert build(task, site).rescored == 0
    before = contents(site)
    for folder in (site, task / "results", task / "kit"):
        shutil.rmtree(folder)
    assert build(task, site).rescored == 2
    assert contents(site) == before


KILLED = """
import os, pathlib, sys
from gec_hub.leaderboard import build

replace = pathlib.Path.replace
def die_on_the_second(self, target):
    if list(target.parent.glob("[!.]*.json")):
        os._exit(9)
    return replace(self, target)

pathlib.Path.replace = die_on_the_second
build(*sys.argv[1:])
"""


def test_a_killed_build_resumes_to_the_same_board(task, site, tmp_path, contents):
    build(task, tmp_path / "expected")
    shutil.rmtree(task / "results")
    assert subprocess.run([sys.executable, "-c", KILLED, task, site]).returncode == 9
    assert build(task, site).rescored == 1
    assert contents(site) == contents(tmp_path / "expected")


def test_only_what_changed_is_scored_again(task, site, output):
    store = SharedTask(task).store
    half, wild = store.submissions()
    (task / "submissions/.0a1b.partial").mkdir()
    (task / f"results/{half}.json").write_text('{"system": "ha')
    assert build(task, site).rescored == 1
    shutil.copy(output("copy"), store.received(wild))
    board = build(task, site)
    assert (board.rescored, board.tracks[0].rows[1].result.main.value) == (1, 0)
    shutil.rmtree(task / "submissions" / wild)
    board = build(task, site)
    assert (board.rescored, [row.id for row in board.tracks[0].rows]) == (0, [half])


def test_new_references_rescore_or_set_apart_every_old_result(task, site, edit):
    store = SharedTask(task).store
    half, wild = store.submissions()
    store.received(wild).unlink()
    edit(task / "gold/test/gold.m2", "|||like|||", "|||liked|||")
    current, old = build(task, site).tracks[0].tables
    assert [(row.id, row.result.main.details["tp"]) for row in current.rows] == [(half, 1)]
    assert ([row.id for row in old.rows], current.current, old.current) == ([wild], True, False)
    assert "not comparable" in (site / "index.html").read_text()


def test_submissions_that_no_longer_fit_are_named_and_never_ranked(task, site):
    with (task / "gold/test/gold.m2").open("a") as gold:
        gold.write("\nS One more .\n")
    [standings] = build(task, site).tracks
    assert (standings.rows, len(standings.unscored)) == ([], 2)
    assert "Not ranked" in (site / "index.html").read_text()


def test_the_site_leaves_other_files_alone(task, site, write, tmp_path):
    kept, theirs = write("site/CNAME", "example.org"), write("blog/index.html", "mine")
    build(task, site)
    with pytest.raises(InputError, match="did not write this"):
        build(task, theirs.parent)
    assert (kept.read_text(), theirs.read_text()) == ("example.org", "mine")


@pytest.mark.parametrize("pattern", ["task.yaml", "submissions/*/submission.json", "results/*.json"])
def test_a_newer_format_is_refused_and_kept(task, site, edit, pattern):
    path = next(task.glob(pattern))
    edit(path, *(("format: 1", "format: 2") if path.suffix == ".yaml" else ('"format": 1', '"format": 2')))
    before = path.read_bytes()
    with pytest.raises(InputError, match="format 2; upgrade"):
        build(task, site)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("deadline: null", "deadline: soon", "deadline"),
        ("deadline: null", "deadline: 2030", "write a date"),
        ("deadline: null", "deadline: 2030-02-31", "not valid YAML"),
        ("deadline: null", "dedline: 2030-01-01", "dedline"),
        ("deadline: null", "deadline: 2030-03-01\ndeadline: null", "deadline is given twice"),
        ("deadline: null", "deadline: [", r"line \d+: not valid YAML"),
        ("test_set: test", "test_set: dev", "dev, which is not defined"),
        ("  main:", "  ../main:", "should match pattern"),
        ("m2: {}", "bleu: {}", "bleu"),
        ("m2: {}", "m2: {colour: red}", "colour"),
    ],
)
def test_mistakes_in_the_settings_are_named(task, site, edit, old, new, message):
    edit(task / "task.yaml", old, new)
    with pytest.raises(InputError, match=message):
        build(task, site)


def test_init_replaces_nothing_and_leaves_nothing_on_failure(task, gold, write, tmp_path):
    with pytest.raises(InputError, match="a task here already"):
        init(task, gold=gold, metrics=["m2"])
    with pytest.raises(InputError, match="is this M2"):
        init(tmp_path / "other", gold=write("plain.m2", "Just text .\n"), metrics=["m2"])
    assert not (tmp_path / "other").exists()


ESSAYS = (
    "### essay_id = a\nIch habe {} Katze.\n\nSie ist sehr klein.\n\n### essay_id = b\nWir gehen nach Hause.\n"
)
KINDS = {
    "japanese": (
        {"source": "私は学校を行きます。\n雨です。\n", "ref": "私は学校に行きます。\n雨です。\n"},
        ("char_f", "私は学校に行きます。\n雪です。\n", 2 / 3),
        [[4, 5, "に", True]],
    ),
    "chinese": (
        {"gold": "S 我们 明天 在 见\nA 2 3|||S|||再|||REQUIRED|||-NONE-|||0\n"},
        ("m2", "我们明天再见\n", 1),
        [[2, 3, "再", True]],
    ),
    "labels": (
        {"gold": "We\tc\nlikes\ti\ntea\tc\n\nOk\tc\n"},
        ("detection", "We\tc\nlikes\ti\ntea\ti\n\nOk\tc\n", 5 / 9),
        [[1, 2, None, True], [2, 3, None, False]],
    ),
    "flags": (
        {"gold": "1\n0\n", "source": "We likes tea\nOk\n"},
        ("sentence_detection", "1\n1\n", 2 / 3),
        [[0, 3, None, True]],
    ),
    "cged": (
        {"gold": "a, 5, 5, S\nb, correct\n", "source": "(sid=b)\t你好\n(sid=a)\t我们明天在见\n"},
        ("cged", "a, 5, 5, S\nb, correct\n", 1),
        [[4, 5, None, True, "S"]],
    ),
    "spelling": (
        {"gold": "a, 5, 再\nb, 0\n", "source": "(pid=a)\t我们明天在见\n(pid=b)\t你好\n"},
        ("sighan", "a, 5, 再\nb, 0\n", 1),
        [[4, 5, "再", True]],
    ),
    "n-grams": (
        {"source": "We likes green tea .\n", "ref": "We like green tea .\n"},
        ("green", "We like green tea .\n", 1),
        [[1, 2, "like", True]],
    ),
    "no references": (
        {"source": "We like green tea .\nIt is hot .\n"},
        ("changed", "We like green teas .\nIt is hot .\n", 0.5),
        [[3, 4, "teas", None]],
    ),
    "essays": (
        {"source": ESSAYS.format("ein"), "ref": ESSAYS.format("eine")},
        ("errant", ESSAYS.format("eine"), 1),
        [[2, 3, "eine", True]],
    ),
}


@pytest.mark.parametrize(("files", "scoring", "edits"), KINDS.values(), ids=KINDS)
def test_each_kind_of_gold_reaches_the_site_and_codabench(cli, tmp_path, write, site, files, scoring, edits):
    (metric, text, value), task = scoring, tmp_path / "task"
    options = [part for name, content in files.items() for part in (f"--{name}", write(name, content))]
    assert cli("leaderboard", "init", task, *options, "--metric", metric, "--public-references").err == ""
    assert cli("leaderboard", "check", task / "kit/main", write("system.txt", text)).status == 0
    receipt = submit(task, tmp_path / "system.txt", team="A")
    assert receipt.result.main.value == pytest.approx(value)
    build(task, site)
    scripts = [path.read_text().partition("=")[2].rstrip(";\n") for path in site.rglob(f"{receipt.id}.js")]
    assert [json.loads(script)["sentences"][0][0] for script in scripts] == [edits]
    judge = SharedTask(task).judge("main")
    travelled = unpack(json.loads(json.dumps(pack(judge))))
    assert travelled.score(Upload("system.txt", text.encode()), "system")[0] == receipt.result


def test_without_references_there_is_no_quota_and_lower_may_be_better(output, tmp_path, site):
    task = init(tmp_path / "task", source=output("copy"), metrics=["changed"])
    for name in ("half", "copy"):
        assert task.submit(output(name), team=name).remaining is None
    assert [row.name for row in task.build(site).tracks[0].rows] == ["copy", "half"]
    with pytest.raises(InputError, match="m2 needs references"):
        init(tmp_path / "other", source=output("copy"), metrics=["changed", "m2"])


PROJECT = Path(__file__).parents[2] / "leaderboard"


def test_the_projects_board_builds_from_its_results_alone(tmp_path, site):
    task = shutil.copytree(
        PROJECT, tmp_path / "task", ignore=shutil.ignore_patterns("received.*", "kit", "site")
    )
    board = {standings.name: standings for standings in build(task, site).tracks}
    assert all(len(standings.tables) == 1 and not standings.unscored for standings in board.values())
    scores = {row.submission.system: row.result.main.value for row in board["conll2014"].rows}
    assert len(scores) >= 19 and round(scores["CAMB"], 4) == 0.3733
    detectors = board["fce-detection"]
    assert [row.submission.system for row in detectors.rows] == ["fce-roberta", "fce-bilstm"]
    assert (
        json.loads((site / "exports/fce-detection.json").read_text())["tables"][0]["p_values"][0][1] is None
    )
    assert "Recall by error type" in (site / "index.html").read_text()


def test_the_script_gives_the_conll_teams_their_official_order(shared, tmp_path, site):
    task = init(tmp_path / "task", task="conll2014", data_dir=shared / "data/en/conll2014").folder
    teams = shared / "data/en/outputs/conll2014/teams"
    subprocess.run([sys.executable, PROJECT / "score_submissions.py", task, teams, site], check=True)
    [table] = json.loads((site / "exports/main.json").read_text())["tables"]
    rows = [(row["system"], round(row["scores"]["m2"]["value"], 4)) for row in table["results"]]
    assert (len(rows), rows[:3]) == (12, [("CAMB", 0.3733), ("CUUI", 0.3679), ("AMU", 0.3501)])
    assert table["results"][0]["rank"][0] == table["results"][1]["rank"][0] == 1
