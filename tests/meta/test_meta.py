import csv
import json

import numpy as np
import pytest
from scipy import stats

from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.meta import meta_evaluate, read_judgments, read_seeda
from gec_hub.meta.agreement import correlations
from gec_hub.sample import FOLDER

SETTINGS = {"E base": ("base", "edit"), "E +fluency": ("+fluency", "edit")}
SETTINGS |= {"S base": ("base", "sent"), "S +fluency": ("+fluency", "sent")}


def official(shared, name, keys):
    rows = list(csv.reader(read_lines(shared / f"golden/seeda/{name}.tsv"), delimiter="\t"))[1:]
    return {tuple(row[:keys]): [float(cell) for cell in row[keys:]] for row in rows}


@pytest.mark.parametrize("aggregate", ["corpus", "trueskill"])
@pytest.mark.parametrize(("human", "code"), [("trueskill", "TS"), ("expected_wins", "EW")])
def test_seedas_own_figures(shared, aggregate, human, code):
    found = meta_evaluate("green", read_seeda(shared / "data", human), aggregate=aggregate, bootstrap=20)
    assert [agreement.pairs for agreement in found] == [7708, 12172, 9381, 15289]
    for agreement in found:
        systems, kind = SETTINGS[agreement.setting]
        expected = official(shared, "system", 3)[systems, aggregate, f"{code}_{kind}"]
        assert [agreement.pearson.value, agreement.spearman.value] == pytest.approx(expected, abs=1e-5)
        expected = official(shared, "sentence", 2)[systems, kind]
        assert [agreement.accuracy.value, agreement.kendall.value] == pytest.approx(expected, abs=1e-6)
        if aggregate == "trueskill":
            skills = official(shared, "trueskill", 2)
            for name, (skill, _) in agreement.systems.items():
                assert [skill] == pytest.approx(skills[systems, name], abs=1e-5)


def test_correlations_are_scipys_and_their_intervals_hold_them():
    rng = np.random.default_rng(0)
    human = rng.integers(6, size=14).astype(float)
    scores = (human + rng.normal(size=14)).round()
    found = correlations(scores, scores + rng.normal(scale=0.1, size=(300, 14)), human)
    for estimate, test in zip(found, (stats.pearsonr, stats.spearmanr), strict=True):
        assert estimate.value == pytest.approx(test(scores, human).statistic)
        assert estimate.interval[0] < estimate.value < estimate.interval[1]


RANKS = "sentence,system,rank,judge\n1,a,1,x\n1,b,2,x\n1,c,3,x\n2,a,1,x\n2,b,1,x\n2,c,2,x\n1,b,1,y\n1,a,2,y\n"


@pytest.fixture
def own(write):
    """Six preferences: a and b beat each other once, and c twice each. Lengths get 2 right and tie 2."""
    texts = {"a": "s 1 a a\ns 2\n", "b": "s 1 b\ns 2\n", "c": "s 1 c c c\ns 2\n"}
    outputs = [write(f"{name}.txt", text) for name, text in texts.items()]
    return write("ranks.csv", RANKS), outputs, write("source.txt", "s 1\ns 2\n")


def shortness(sources, hypotheses):
    return [-len(text) for text in hypotheses]


def test_own_rankings_and_function(own):
    (found,) = meta_evaluate(shortness, read_judgments(*own))
    assert found.systems == {"a": (-5, 0.75), "b": (-4, 0.75), "c": (-6, 0)}
    assert (found.pairs, found.accuracy.value, found.ties) == pytest.approx((6, 4 / 6, 2 / 6))
    assert found.pearson.value == pytest.approx(stats.pearsonr([-5, -4, -6], [0.75, 0.75, 0]).statistic)


def test_a_constant_metric_has_no_correlation_and_is_right_by_chance(own):
    (found,) = meta_evaluate(lambda sources, hypotheses: [1] * len(sources), read_judgments(*own))
    assert (found.pearson, found.accuracy.value) == ((None, None), 0.5)


def test_the_command_takes_a_function_a_table_and_a_folder_alike(own, cli, write, tmp_path):
    ranks, outputs, source = own
    code = write("mine.py", "def short(sources, hypotheses):\n    return [-len(h) for h in hypotheses]\n")
    rows = "".join(
        f"{name}\t2\t-3\n{name}\t1\t{score},0\n" for name, score in zip("cab", (-9, -7, -5), strict=True)
    )
    table = write("scores.tsv", f"\ufeffSystem\tSentence\tScore\r\n{rows}")
    for name, score in zip("cab", (-9, -7, -5), strict=True):
        write(f"scores/{name}.txt", f"{score}\n-3\n\n")
    given = ["meta", *outputs, "--judgments", ranks, "--source", source, "--metric", f"{code}:short"]
    run = cli(
        *given, "--scores", table, "--scores", tmp_path / "scores", "--json", "--plot", tmp_path / "p.svg"
    )
    first, *others = (json.loads(line) | {"metric": None} for line in run.out.splitlines())
    assert others == [first, first]
    assert first["accuracy"] == pytest.approx(4 / 6)
    assert "r = 0.866" in (tmp_path / "p.svg").read_text()
    assert "0.866" in cli(*given).out


def test_our_metrics_take_their_options_and_direction(cli, write):
    outputs = [FOLDER / f"en/{name}.txt" for name in ("ref0", "systems/timid", "source")]
    rows = "".join(f"{n},{path.stem},{rank}\n" for n in range(1, 21) for rank, path in enumerate(outputs))
    ranks = write("ranks.csv", f"sentence,system,rank\n{rows}")
    given = ["meta", *outputs, "--judgments", ranks, "--gold", FOLDER / "en/gold.m2", "--json"]
    m2, gleu, changed = map(
        json.loads, cli(*given, "--metric", "m2,gleu,changed", "--beta", 2).out.splitlines()
    )
    assert "beta:2" in m2["signature"]
    assert [own["spearman"] for own in (m2, gleu, changed)] == pytest.approx([1, 1, -1])
    assert min(m2["accuracy"], gleu["accuracy"]) > 0.7 > 0.3 > changed["accuracy"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rank", "place", "expected a header"),
        ("2,c,2", "2,d,2", "line 7: there is no system 'd'"),
        ("2,c,2", "0,c,2", "line 7: `sentence` must be a line number from 1 to 2"),
        ("2,c,2", "2,c,", "line 7: expected a number"),
        (",y", ",x", "line 8: b is listed twice"),
    ],
)
def test_a_faulty_table_is_refused_by_its_line(own, write, old, new, message):
    write("ranks.csv", RANKS.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_judgments(*own)


def test_missing_scores_and_references_are_named(own, write):
    judgments = read_judgments(*own)
    with pytest.raises(InputError, match="a has 1 scores for 2 sentences"):
        meta_evaluate(write("scores.csv", "sentence,system,score\n1,a,3\n"), judgments)
    with pytest.raises(InputError, match="one finite number for each"):
        meta_evaluate(lambda sources, hypotheses: [1], judgments)
    with pytest.raises(InputError, match="needs references"):
        meta_evaluate("gleu", judgments)
