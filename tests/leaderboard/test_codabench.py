import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gec_hub.leaderboard import SharedTask, check, init
from gec_hub.leaderboard.codabench import export_bundle
from gec_hub.leaderboard.codabench_scorer import pack, unpack


@pytest.fixture
def export(cli, new_task, tmp_path):
    """Export and unpack a bundle, and return its folder."""

    def export(*options):
        task = new_task(metrics=["m2", "gleu"], quota=7, deadline="2999-03-01T12:00-12:00")
        assert cli("leaderboard", "codabench", task, "--out", tmp_path / "bundle.zip", *options).status == 0
        with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
            archive.extractall(tmp_path / "bundle")
        return tmp_path / "bundle"

    return export


def test_the_bundle_has_what_codabench_requires(export, output, contents):
    bundle = export()
    competition = yaml.safe_load((bundle / "competition.yaml").read_text())
    [task], [phase], [board] = (competition[key] for key in ("tasks", "phases", "leaderboards"))
    assert competition["version"] == 2 and competition["title"] and board["title"] and board["key"]
    pages = [competition["terms"], *(page["file"] for page in competition["pages"])]
    assert all((bundle / page).read_text() for page in pages)
    assert (bundle / competition["image"]).read_bytes().startswith(b"\x89PNG")
    assert (phase["tasks"], phase["end"]) == ([task["index"]], "2999-03-02 00:00:00")
    assert (phase["max_submissions"], phase["max_submissions_per_day"]) == (7, 7)
    assert "install.sh" in (bundle / task["scoring_program"] / "score.sh").read_text()
    assert competition["registration_auto_approve"] is True
    assert check(bundle / phase["starting_kit"], output("half")) == []
    secret = [name for name, data in contents(bundle).items() if b"splendiferous" in data]
    assert secret == [f"{task['reference_data']}/reference.json"]


ONLY_THESE = """
import sys

class Uninstalled:
    def find_spec(self, name, path, target=None):
        if not path and name[0] != "_" and name not in {{*{modules}, *sys.stdlib_module_names, "gec_hub"}}:
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Uninstalled())
"""


def modules_of(names):
    """What can be imported after installing these distributions."""
    installed, waiting = set(), list(names)
    while waiting:
        installed.add(canonicalize_name(name := waiting.pop()))
        waiting += [need.name for need in map(Requirement, requires(name) or ()) if not need.marker]
    owners = packages_distributions().items()
    return [module for module, names in owners if installed & set(map(canonicalize_name, names))]


def test_the_scoring_program_runs_in_codabenchs_layout(export, output, write, tmp_path):
    bundle, app = export("--docker-image", "mine/gec:1"), tmp_path / "app"
    shutil.copytree(bundle / "scoring_program", app / "program")
    shutil.copytree(bundle / "reference_data", app / "input/ref")
    write("app/input/res/__MACOSX/._out.txt", b"\0")
    write("app/input/res/metadata", "elapsedTime: null\nexitCode: null\n")
    wanted = re.findall(r"(\S+)==", (app / "program/install.sh").read_text())
    write("only/sitecustomize.py", ONLY_THESE.format(modules=modules_of(wanted)))
    command = yaml.safe_load((app / "program/metadata.yaml").read_text())["command"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(name):
        shutil.copy(output(name), app / "input/res/out.txt")
        arguments = [argument.replace("/app", str(app)) for argument in command.split(" ")]
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(tmp_path / "only")}
        return subprocess.run(arguments, cwd=app / "program", env=environment, capture_output=True, text=True)

    rejected = run("short")
    assert rejected.returncode == 1 and not (app / "output/scores.json").exists()
    assert rejected.stderr.startswith("Rejected: out.txt, line 3: there are 2 lines for 3 sentences")
    assert run("half").returncode == 0
    scores = json.loads((app / "output/scores.json").read_text())
    columns = yaml.safe_load((bundle / "competition.yaml").read_text())["leaderboards"][0]["columns"]
    assert (
        [column["key"] for column in columns] == list(scores) == ["m2", "gleu", "m2_precision", "m2_recall"]
    )
    assert (scores["m2"], scores["m2_recall"]) == (pytest.approx(250 / 3), 50)


def test_long_titles_fit_codabenchs_fields(new_task, edit, tmp_path):
    task = new_task(title="T" * 300)
    edit(task / "task.yaml", "test_set: test", f"test_set: test\n    title: {'long ' * 60}")
    export_bundle(SharedTask(task), tmp_path / "bundle.zip", approve_by_hand=True)
    competition = yaml.safe_load(zipfile.Path(tmp_path / "bundle.zip", "competition.yaml").read_text("utf-8"))
    [task], [phase], [board] = (competition[key] for key in ("tasks", "phases", "leaderboards"))
    assert list(map(len, [competition["title"], task["name"], phase["name"], board["title"]])) == [
        256
    ] * 3 + [64]
    assert competition["registration_auto_approve"] is False


def test_only_an_earlier_bundle_is_replaced(cli, export, write, tmp_path):
    export()
    assert cli("leaderboard", "codabench", tmp_path / "task", "--out", tmp_path / "bundle.zip").status == 0
    theirs = write("thesis.zip", "years of work")
    assert cli("leaderboard", "codabench", tmp_path / "task", "--out", theirs).status == 1
    assert theirs.read_text() == "years of work"


@pytest.mark.parametrize("name", ["nlpcc2018", "fce-detection", "cged2016-tocfl", "jfleg-dev"])
def test_a_named_task_keeps_its_signature_in_the_bundle(shared, tmp_path, monkeypatch, name):
    monkeypatch.setenv("GEC_HUB_DATA", str(shared / "data"))
    task = init(tmp_path / "task", task=name)
    judge = task.judge("main")
    assert unpack(json.loads(json.dumps(pack(judge)))).signatures == judge.signatures
    assert (task.folder / "kit/main/input.txt").exists() == (judge.test_set.language == "zh")


def test_a_chinese_bundle_installs_the_segmenter_that_retokenising_needs(write, tmp_path):
    task = init(tmp_path / "task", gold=write("gold.m2", "S 我们 明天 再 见\n"), metrics=["m2"])
    export_bundle(task, tmp_path / "bundle.zip")
    assert "jieba==" in zipfile.Path(tmp_path / "bundle.zip", "scoring_program/install.sh").read_text()
