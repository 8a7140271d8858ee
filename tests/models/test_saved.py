"""What 0.2.0 saved and shipped still opens, and gives the edits that it gave then."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import gec_hub
from gec_hub.sample import FOLDER

HERE = Path(__file__).parent
SAVED = json.loads((HERE / "saved_edits.json").read_bytes())
SHIPPED = json.loads((HERE / "shipped_edits.json").read_bytes())


def assert_edits(found, expected):
    assert [list(edit[:4]) for edit in found] == [edit[:4] for edit in expected]
    assert [edit[-1] for edit in found] == pytest.approx([edit[-1] for edit in expected], abs=1e-3)


@pytest.fixture(scope="module")
def saved(unpack, tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("saved"))


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_system_gives_the_same_edits(saved, name, monkeypatch):
    monkeypatch.chdir(saved)
    system = gec_hub.load(name)
    run = system.detect if "detector" in name else system.correct
    assert_edits(run(SAVED[name]["text"]).edits, SAVED[name]["edits"])


RUN_SHIPPED = """
import json, sys, gec_hub
options = {"precision": "fp32"} if "tagger" in sys.argv[1] else {}
print(json.dumps(gec_hub.load(sys.argv[1], **options).system.correct(json.load(sys.stdin))))
"""


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_gives_its_stored_edits_in_fp32(name, users_environment):
    if "tagger" in name and not os.environ.get("GEC_HUB_TEST_HUB"):
        pytest.skip("downloads an encoder: set GEC_HUB_TEST_HUB=1")
    language = name.partition("-")[2]
    lines = (FOLDER / language / "source.txt").read_text("utf-8").splitlines()
    sentences = [line.split() if language == "en" else list(line.replace(" ", "")) for line in lines]
    command = [sys.executable, "-c", RUN_SHIPPED, name]
    output = subprocess.check_output(command, input=json.dumps(sentences), env=users_environment, text=True)
    for found, expected in zip(json.loads(output), SHIPPED[name], strict=True):
        assert_edits(found, expected)
