"""Folders that gec_hub 0.2.0 wrote. They must open in every later release, so never make them again."""

from pathlib import Path

import pytest

from gec_hub.lm import NgramCounts, load
from gec_hub.lm.surprisal import measure_lines

STORED = Path(__file__).parent / "stored"


def test_a_stored_model_scores_as_it_did():
    measures = measure_lines(load(STORED / "model"), ["the dog sat, home"])
    assert [column[0] for column in measures] == pytest.approx(
        [6, 15.056093, 2.509349, 0.830230, 0.147136], abs=1e-5
    )


def test_stored_counts_are_read():
    counts = NgramCounts(STORED / "counts")
    assert (counts["the cat"], counts["the"], counts["cat dog"]) == (2, 3, 0)
