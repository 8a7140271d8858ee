"""Hidden references stay hidden: from Git, from the site, and from a team that probes."""

import shutil
import subprocess

import pytest

from gec_hub.core import InputError
from gec_hub.leaderboard import SharedTask, build, init, submit
from gec_hub.leaderboard.codabench import export_bundle

SECRET = b"splendiferous"


def test_hidden_references_reach_neither_the_site_nor_the_replies(cli, new_task, output, site, contents):
    task = new_task(metrics=["m2", "gleu", "char_f"])
    runs = [
        cli("leaderboard", "submit", task, output(name), "--team", "A", *flag)
        for name in ("half", "short")
        for flag in ([], ["--json"])
    ]
    runs += [cli("leaderboard", "build", task, "--out", site, *flag) for flag in ([], ["--json"])]
    assert [run.status for run in runs] == [0, 0, 1, 1, 0, 0]
    replies = [(run.out + run.err).encode() for run in runs]
    for text in [*replies, *contents(site).values()]:
        assert not any(leak in text for leak in (SECRET, b"cats", b"two cat", b'"samples', b'"sentences'))
        assert not any(kind in text for kind in (b"by_type", b"SVA", b"Wci"))
    assert not any(SECRET in text or b"cats" in text for text in contents(task / "kit").values())


def test_references_can_be_shown_and_hidden_again(task, site, edit, contents):
    build(task, site)
    hidden = contents(site)
    edit(task / "task.yaml", "public_references: false", "public_references: true")
    build(task, site)
    assert any(SECRET in text for text in contents(site).values())
    edit(task / "task.yaml", "public_references: true", "public_references: false")
    build(task, site)
    assert contents(site) == hidden


def test_hidden_references_get_a_quota_unless_one_is_given(gold, tmp_path):
    choices = [{}, {"quota": 50}, {"daily_quota": 2}, {"public_references": True}]
    tasks = [init(tmp_path / str(number), gold=gold, **own) for number, own in enumerate(choices)]
    assert [task.config.quota.total for task in tasks] == [10, 50, None, None]


@pytest.mark.parametrize(
    "change",
    [("public_sources: false", "public_breakdown: true"), ("deadline: null", "deadline: 2026-03-01")],
)
def test_counts_by_type_appear_on_request_or_after_the_deadline(new_task, output, site, edit, change):
    task = new_task()
    assert submit(task, output("half"), team="A", received="2026-02-01").result.main.by_type == {}
    edit(task / "task.yaml", *change)
    assert build(task, site).tracks[0].rows[0].result.main.by_type["SVA"]["tp"] == 2
    assert "Recall by error type" in (site / "index.html").read_text()


@pytest.mark.parametrize(
    "out", [".", "..", "gold", "Gold/test/site", "kit", "kit/main", "results", "submissions/x", "../link"]
)
def test_the_site_cannot_go_among_the_tasks_files(task, tmp_path, contents, out):
    (tmp_path / "link").symlink_to(task / "gold/test")
    before = contents(task)
    with pytest.raises(InputError, match="give the site"):
        build(task, task / out)
    assert contents(task) == before


def test_the_site_cannot_go_beside_gold_that_is_kept_elsewhere(task, gold, edit, write, tmp_path):
    write("docs/data/gold.m2", gold.read_text())
    edit(task / "task.yaml", "gold/test/gold.m2", "../docs/data/gold.m2")
    for out in (tmp_path / "docs", init(tmp_path / "other", gold=gold).folder):
        with pytest.raises(InputError, match="would publish the gold"):
            build(task, out)


def test_a_bundle_cannot_go_into_the_site_or_a_kit(task, site):
    build(task, site)
    for folder in (site, task / "kit/main"):
        with pytest.raises(InputError, match="holds the references"):
            export_bundle(SharedTask(task), folder / "bundle.zip")


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
@pytest.mark.parametrize("ignored", [None, "*.pyc", "*.pyc\r\n!gold/\r\n"])
def test_git_stages_no_reference(gold, output, write, tmp_path, ignored):
    original = write("repo/my data/test[1].m2", gold.read_text())
    if ignored:
        write("repo/.gitignore", ignored)
    task = init(tmp_path / "repo", gold=original)
    task.submit(output("half"), team="A")
    export_bundle(task, task.folder / "bundle.zip")
    script = "git init -q && git add -A && git ls-files"
    staged = subprocess.check_output(script, shell=True, cwd=task.folder, text=True).splitlines()
    assert {name.partition("/")[0] for name in staged} == {".gitignore", "task.yaml", "kit", "submissions"}
    assert (task.folder / ".gitignore").read_bytes().startswith((ignored or "").encode())


@pytest.mark.parametrize(("metric", "text"), [("cged", "a, 5, 5, S\n"), ("sentence_detection", "1\n0\n")])
def test_gold_without_sentences_asks_for_the_sources(write, tmp_path, metric, text):
    with pytest.raises(InputError, match="add --source"):
        init(tmp_path / "task", gold=write("truth.txt", text), metrics=[metric])
    assert not (tmp_path / "task").exists()
