import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Result, Score, Signature
from gec_hub.leaderboard.site.plot import Axis, contour, label_texts
from gec_hub.leaderboard.standings import ALPHA, Entry, Row, rank, tables
from gec_hub.leaderboard.store import Submission
from gec_hub.metrics import paired_p


def entry(number, value, signature="a"):
    samples = tuple(value + np.random.default_rng(number).normal(0, 0.01, 200))
    score = Score("F0.5", value, Signature(signature, f"made {number}"), samples=samples)
    facts = {"track": "main", "received": "2026-03-01", "filename": "out.txt", "sha256": ""}
    submission = Submission.parse({"team": f"team {number}", "system": "output", **facts})
    return Entry(str(number), submission, Result(str(number), {"m2": score}))


def test_systems_that_cannot_be_separated_share_a_range():
    table = rank(entry(number, value) for number, value in enumerate([0.2, 0.501, 0.8, 0.5]))
    assert [(row.id, row.rank) for row in table.rows] == [("2", "1"), ("1", "2–3"), ("3", "2–3"), ("0", "4")]


@given(st.lists(st.floats(0.3, 0.45), min_size=1, max_size=7))
def test_a_range_holds_the_place_and_follows_the_paired_test(values):
    rows = rank(entry(number, value) for number, value in enumerate(values)).rows
    for place, row in enumerate(rows, 1):
        ties = sum(
            paired_p(row.result.main, other.result.main) >= ALPHA for other in rows if other is not row
        )
        assert row.best <= place <= row.worst
        assert row.worst - row.best == ties


def test_a_metric_may_be_better_when_lower():
    table = rank([entry(0, 0.8), entry(1, 0.2)], higher_is_better=False)
    assert [(row.id, row.rank) for row in table.rows] == [("1", "1"), ("0", "2")]


def test_a_result_without_resamples_is_placed_by_its_score():
    bare = entry(2, 0.5005)
    bare = bare._replace(result=Result("2", {"m2": bare.result.main._replace(samples=())}))
    table = rank([entry(0, 0.501), entry(1, 0.5), bare])
    assert [(row.id, row.rank) for row in table.rows] == [("0", "1–2"), ("2", "2"), ("1", "2–3")]
    assert np.isnan(table.p_values[1]).all()


def test_charts_tell_apart_systems_with_one_name_however_long():
    entries = [entry(number, 0.5) for number in range(3)]
    assert [row.name for row in rank(entries).rows] == [f"output (team {number})" for number in range(3)]
    rows = [Row(*entries[0], 1, 1, f"{'長い名前' * 6}{middle}{'x' * 30}") for middle in "ab"]
    assert [text[:3] for text in label_texts(rows)] == ["1. ", "2. "]


def test_different_signatures_are_never_ranked_together():
    entries = [entry(0, 0.9, "old"), entry(1, 0.1, "new"), entry(2, 0.5, "new")]
    for signatures in (("new",), None):
        grouped = [(table.current, [row.id for row in table.rows]) for table in tables(entries, signatures)]
        assert grouped == [(True, ["2", "1"]), (False, ["0"])]


@given(st.integers(1, 99), st.sampled_from([0.5, 1, 2]), st.integers(0, 40), st.integers(50, 100))
def test_a_contour_has_one_f_score_and_stays_in_the_frame(level, beta, low, high):
    axis = Axis(low, high, 10, low * 1000, high * 1000)
    for recall, precision in np.array(contour(level, beta, axis, axis).points) / 1000:
        assert low <= min(recall, precision) <= max(recall, precision) <= high
        score = (1 + beta**2) * precision * recall / (beta**2 * precision + recall)
        assert score == pytest.approx(level, abs=0.01)
