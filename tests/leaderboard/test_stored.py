"""A task folder that gec_hub 0.2.0 wrote keeps opening. Never make the archive again with a later release.

It holds the bundled sample. Blue replaced its first file with a zip; Red's second file was withdrawn by
removing its folder; Green's file is gone and only its Result is left; and one team has an invisible name
and a time in 1970, which 0.2.0 took.
"""

import shutil
import zipfile
from pathlib import Path

import pytest

from gec_hub import sample
from gec_hub.leaderboard import build, check, submit

COUNTS = {
    "en": {"Blue": (25, 2, 11), "Red": (34, 7, 3)},
    "ja": {"東京": (13, 0, 2), "Green": (14, 5, 1), "\u200b": (4, 0, 11)},
}


@pytest.fixture
def task(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("task-0.2.0.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "task"


def counts(standings):
    rows = (row for table in standings.tables for row in table.rows)
    return {row.submission.team: tuple(map(row.result.main.details.get, ("tp", "fp", "fn"))) for row in rows}


def test_it_builds_with_the_same_figures_and_its_records_unchanged(task, tmp_path, contents):
    records = contents(task / "submissions"), (task / "task.yaml").read_bytes()
    board = build(task, tmp_path / "site")
    assert {standings.name: counts(standings) for standings in board.tracks} == COUNTS
    assert [row.submission.team for row in board.tracks[0].rows] == ["Blue", "Red"]
    assert "86.81" in (tmp_path / "site/index.html").read_text()
    assert (contents(task / "submissions"), (task / "task.yaml").read_bytes()) == records


def test_its_results_can_be_made_again(task, tmp_path):
    shutil.rmtree(task / "results")
    assert counts(build(task, tmp_path / "site").tracks[0]) == COUNTS["en"]


def test_its_kit_and_quota_still_hold(task):
    file = sample.FOLDER / "en/systems/timid.txt"
    assert check(task / "kit/en", file, training_data=["FCE"]) == []
    declared = {"team": "blue", "system": "main", "track": "en", "training_data": ["FCE"]}
    receipt = submit(task, file, received="2026-03-05", **declared)
    assert (receipt.repeated, receipt.remaining) == (False, 2)
