"""Ranking across several test sets."""

import json

import numpy as np
import pytest

from gec_hub.core import InputError
from gec_hub.leaderboard import build, init

GERMAN = "S Ich habe ein Katze .\nA 2 3|||DET|||eine|||REQUIRED|||-NONE-|||0\n\nS Wir gehen nach Hause .\n"
RIGHT = "Ich habe eine Katze .\nWir gehen nach Hause .\n"
WRONG = "Ich habe ein Katze .\nWir gehen zu Hause .\n"


@pytest.fixture
def golds(gold, write):
    return [write("en.m2", gold.read_text()), write("de.m2", GERMAN)]


def test_systems_are_ranked_by_their_mean_over_the_tracks(cli, golds, output, write, tmp_path, site):
    task = tmp_path / "task"
    options = ["--gold", golds[0], "--lang", "en", "--gold", golds[1], "--lang", "de"]
    assert cli("leaderboard", "init", task, *options).status == 0
    half, wild = output("half").read_text(), output("wild").read_text()
    files = {"blue/en/big": half, "blue/de/big": WRONG, "blue/en/small": wild}
    for name, text in (files | {"red/en/english": wild, "red/de/deutsch": RIGHT}).items():
        write(f"inbox/{name}.txt", text)
    assert cli("leaderboard", "submit", task, tmp_path / "inbox").status == 0
    board = build(task, site)
    [overall] = board.overall
    means = [(row.submission.system, row.result.main.value) for row in overall.rows]
    assert means == [("red", pytest.approx((0.625 + 1) / 2)), ("big", pytest.approx(5 / 12))]
    assert [(one.system, why) for one, why in overall.unscored] == [("small", "it is not ranked in de")]
    parts = [
        row.result.main.samples for one in board.tracks for row in one.rows if row.submission.team == "red"
    ]
    assert overall.rows[0].result.main.samples == pytest.approx(np.mean(parts, axis=0))
    assert "| red | red | 81.25 |" in (site / "exports/overall.md").read_text()
    assert "Mean M² F0.5" in (site / "index.html").read_text()
    assert "sources in German" in (site / "track-de.html").read_text()
    assert len(json.loads((site / "exports/overall.json").read_text())["tables"][0]["p_values"]) == 2


def test_each_named_track_spans_every_test_set(golds, tmp_path):
    config = init(tmp_path / "task", gold=golds, tracks=["minimal", "fluency"]).config
    assert config.overall["fluency"].tracks == ("fluency-en", "fluency-de")
    assert (len(config.tracks), list(config.test_sets)) == (4, ["en", "de"])


def test_mistakes_are_named(golds, tmp_path, edit, site):
    with pytest.raises(InputError, match="give a language for each"):
        init(tmp_path / "task", gold=golds, language=["en", "de", "uk"])
    with pytest.raises(InputError, match="language"):
        init(tmp_path / "task", gold=golds, language="german")
    task = init(tmp_path / "task", gold=golds).folder
    edit(task / "task.yaml", "- de", "- fr")
    with pytest.raises(InputError, match="must name different tracks of en, de"):
        build(task, site)
