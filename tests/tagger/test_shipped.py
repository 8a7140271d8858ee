"""The shipped correctors on their real encoders, as a user runs them."""

import os
import subprocess
import sys

import pytest

ENGLISH = "# Notes\n\nShe have two cat. Run `he go` in [the shell](a.md).\n"
JAPANESE = "# 概要\n\nこの機能はは設定画面から利用することができる。`はは`と入力する。\n"


@pytest.mark.skipif(not os.environ.get("GEC_HUB_TEST_HUB"), reason="downloads 1.2 GB: set GEC_HUB_TEST_HUB=1")
def test_a_folder_in_two_languages_is_corrected_in_place(write, tmp_path, users_environment):
    english, japanese = write("docs/en.md", ENGLISH), write("docs/ja.md", JAPANESE)
    command = [sys.executable, "-m", "gec_hub", "correct", tmp_path / "docs", "--in-place"]
    done = subprocess.run(command, env=users_environment, capture_output=True, text=True)
    if "check the name, the files and the network" in done.stderr and "connect" in done.stderr:
        pytest.skip("the Hub cannot be reached")
    assert done.returncode == 0, done.stderr
    assert english.read_text() == ENGLISH.replace("have two cat", "has two cats")
    assert japanese.read_text("utf-8") == JAPANESE.replace("はは", "は", 1)
