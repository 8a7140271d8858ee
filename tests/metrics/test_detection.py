import re

import pytest

import gec_hub
from gec_hub.core import InputError
from gec_hub.metrics import load_gold

CGED = "data/zh/cged"
Y2016 = "cged2016/nlptea16cged_release1.0"
TOY = "cged20{0}/nlptea{0}{1}/Tool/NLPTEA{0}_Toy_{2}.txt"


@pytest.mark.parametrize(
    "run, truth, report",
    [
        [f"{Y2016}/Evaluation/HSK_{name}.txt" for name in ("OutputFile", "Truth", "Evaluation")],
        [
            "cged2016/system_outputs/YNU-HPCC.HSK.txt",
            f"{Y2016}/Test/CGED16_HSK_Test_Truth.txt",
            "cged2016/system_outputs/YNU-HPCC.HSK.expected_jar2016.txt",
        ],
        [TOY.format(14, "cfl_release1.1", name) for name in ("Result", "Truth", "Evaluation")],
        [TOY.format(15, "cged_release1.0", name) for name in ("Result", "Truth", "Evaluation")],
    ],
)
def test_official_cged_results(shared, run, truth, report):
    score = gec_hub.score(shared / CGED / run, metric="cged", gold=shared / CGED / truth).main
    official = re.findall(r" = ([\d.]+) \(", (shared / CGED / report).read_text(errors="replace"))
    rates = [
        row[name] for row in score.by_type.values() for name in ("accuracy", "precision", "recall", "f1")
    ]
    assert [round(rate, 4) for rate in (score.details["false_positive_rate"], *rates)] == list(
        map(float, official)
    )


def test_a_cged_run_that_lacks_an_id_is_refused(shared):
    truth = shared / CGED / Y2016 / "Test/CGED16_TOCFL_Test_Truth.txt"
    with pytest.raises(InputError, match="no answer for"):
        gec_hub.score(shared / CGED / "cged2016/system_outputs/YNU-HPCC.TOCFL.txt", metric="cged", gold=truth)


def test_cged_in_memory():
    score = gec_hub.score(
        [[(1, 2, "S"), (4, 4, "M")], []], metric="cged", references=[[(1, 2, "S")], []]
    ).main
    assert (score.details["detection_f1"], score.value) == (1, pytest.approx(2 / 3))


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_cged_id_without_a_diagnosis_is_named_and_left_out(write, encoding):
    truth = "101,\t3,\t3,\tS,\t得到,\t获得了\r\n102,\t\r\n103,\tcorrect\r\n104,\t2,\t2,\tM,\t我们的\r\n"
    run = ["101, 3, 3, S", "102, 1, 1, R", "103, correct", "104, correct"]
    result = gec_hub.score(run, metric="cged", gold=write("truth.txt", truth.encode(encoding)))
    assert [result.main.details[name] for name in ("tp", "fp", "fn", "tn")] == [1, 0, 1, 1]
    assert "line 2: an ID without a diagnosis" in result.notes[0]


@pytest.mark.parametrize(
    ("first", "options", "expected"),
    [
        ("得, 的", {}, [2, 1, 1]),
        ("得 地", {}, [3, 0, 0]),
        ("的, 得", {"candidates": 1}, [1, 1, 2]),
        ("", {}, [1, 0, 2]),
    ],
)
def test_cged_counts_every_candidate_correction(write, first, options, expected):
    truth = write("truth.txt", "1,\t3,\t3,\tS,\t得,\t地 \r\n2,\tcorrect\r\n3,\t5,\t5,\tM,\t了\r\n3, 1, 1, R")
    run = [f"1, 3, 3, S, {first}", "2, correct", "3, 5, 5, M, 了", "3, 1, 1, R"]
    score = gec_hub.score(run, metric="cged", gold=truth, level="correction", **options).main
    assert [score.details[name] for name in ("tp", "fp", "fn")] == expected
    assert score.details["overall"] == pytest.approx((3 + score.value) / 4)
    default = gec_hub.score(run, metric="cged", gold=truth, **options).main
    assert (default.value, default.details["correction_f1"]) == (1, score.value)


@pytest.mark.parametrize(
    ("year", "truth", "items"), [(2018, "test_truth0", 3548), (2020, "truth_2020-m", 2563)]
)
def test_the_truth_of_later_years_answers_its_own_task(shared, year, truth, items):
    run = shared / CGED / f"cged{year}/{truth}.txt"
    for gold in ({"task": f"cged{year}", "data_dir": shared / CGED}, {"gold": run}):
        score = gec_hub.score(run, metric="cged", level="correction", **gold).main
        assert (score.value, score.details["tp"]) == (1, items)


def test_cged_sources_are_matched_by_id_or_else_by_order(write):
    truth = write("truth", "2, correct\n1, 1, 1, R\n")
    for text in ("(sid=1)\t了好\n(sid=2)\t对\n", "\n1\t了好\n2\t对\n", "对\n了好\n"):
        assert load_gold("cged", truth, write("input", text)).sources == ["对", "了好"]
    with pytest.raises(InputError, match="lack 1 of the gold's IDs"):
        load_gold("cged", truth, write("input", "(sid=1)\t了好\n"))


@pytest.mark.parametrize(
    "hypothesis",
    ["She\tc\ngo\ti\nhome\ti\n\nFine\tc\n.\tc\n", "She goes house\nFine .\n"],
    ids=["labels", "corrected text"],
)
def test_token_detection(write, m2, hypothesis):
    labels = write("gold.tsv", "She\ti\ngo\ti\nhome\tc\n\nFine\tc\n.\ti\n")
    edits = write("gold.m2", m2("She go home", (0, 2, "They go")) + m2("Fine .", (1, 1, "thanks")))
    for gold in (labels, edits):
        score = gec_hub.score(write("hyp", hypothesis), metric="detection", gold=gold).main
        assert [score.details[name] for name in ("tp", "fp", "fn")] == [1, 1, 2]
        assert score.value == pytest.approx(5 / 11)


def test_labels_for_other_tokens_are_refused(write):
    with pytest.raises(InputError, match="line 3: the tokens of sentence 2 differ"):
        gec_hub.score(write("h", "a\tc\n\nb\tc\n"), metric="detection", gold=write("g", "a\tc\n\nc\ti\n"))


def test_sentence_detection(write):
    from_files = gec_hub.score(
        write("h", "1\n1\n0\n0\n1\n"), metric="sentence_detection", gold=write("g", "i\nc\nc\ni\ni\n")
    )
    in_memory = gec_hub.score([1, 1, 0, 0, 1], metric="sentence_detection", references=[1, 0, 0, 1, 1])
    assert from_files.scores == in_memory.scores
    details = in_memory.main.details
    assert (details["accuracy"], details["false_positive_rate"], details["f1"]) == (0.6, 0.5, 2 / 3)
