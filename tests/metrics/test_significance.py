import json

import numpy as np
import pytest

from gec_hub.core import InputError, Result
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import METRICS, Gold, Scorer, check_hypothesis, paired_p
from gec_hub.sample import FOLDER

GOLD = Gold.from_m2(FOLDER / "zh/gold.m2")
OUTPUT = read_lines(FOLDER / "zh/systems/eager.txt")


@pytest.mark.parametrize(
    "name", [name for name in METRICS if name not in ("cged", "cherrant") and not METRICS[name].needs_model]
)
def test_a_resample_scores_like_the_corpus_that_it_describes(name):
    # GLEU+ draws references by position, so only with one reference is a reordered corpus the same.
    blocks = [
        b._replace(annotations=tuple(b.by_annotator()[0])) if name in ("gleu", "green", "sighan") else b
        for b in GOLD.blocks
    ]
    metric = Scorer(Gold.from_blocks(blocks), name).metrics[name]
    statistics = metric.statistics(check_hypothesis(GOLD.sources, OUTPUT, metric.hypothesis_kind))
    rows = np.random.default_rng(0).integers(len(OUTPUT), size=(8, len(OUTPUT)), dtype=np.int32)
    for row, value in zip(rows, metric.resample(statistics, rows), strict=True):
        scorer = Scorer(Gold.from_blocks(blocks[i] for i in row), name, as_is=True)
        assert value == pytest.approx(scorer.score([OUTPUT[i] for i in row]).main.value)


def test_paired_tests_separate_only_what_differs():
    scorer = Scorer(GOLD, "m2")
    perfect, eager, again, idle = (
        scorer.score(lines, bootstrap=500).main
        for lines in (read_lines(FOLDER / "zh/ref0.txt"), OUTPUT, OUTPUT, GOLD.sources)
    )
    assert eager.interval[0] < eager.value < eager.interval[1]
    assert paired_p(eager, again) == 1
    assert paired_p(perfect, idle) == paired_p(idle, perfect) == 2 / 501


def test_incomparable_scores_are_refused():
    first, second = (
        Scorer(GOLD, {"m2": {"beta": beta}}).score(OUTPUT, bootstrap=10).main for beta in (0.5, 1)
    )
    with pytest.raises(InputError, match="cannot be compared"):
        paired_p(first, second)


def test_the_signature_follows_the_gold_and_not_its_source():
    assert Scorer(Gold.from_examples(GOLD.examples()), "m2").signatures == Scorer(GOLD, "m2").signatures
    first, *rest = GOLD.blocks
    altered = Gold.from_blocks([first._replace(annotations=first.annotations[1:]), *rest])
    assert Scorer(altered, "m2").signatures != Scorer(GOLD, "m2").signatures


def test_a_result_survives_json():
    result = Scorer(GOLD, ["m2", "gleu", "sentence_detection"]).score(OUTPUT, bootstrap=20, sentences=True)
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    with pytest.raises(InputError, match="upgrade gec_hub"):
        Result.from_dict({**result.to_dict(), "format": 2})
