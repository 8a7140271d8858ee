import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Gold, Scorer

CONLL = "data/en/conll2014/conll14st-test-data/noalt/official-2014.combined.m2"
FILES = {
    "conll14": ("data/en/outputs/conll2014/INPUT", "golden/green/conll14.ref0", "golden/green/conll14.ref1"),
    "jfleg-test": ("data/en/jfleg/test/test.src", *(f"data/en/jfleg/test/test.ref{n}" for n in range(4))),
    "seeda": (
        "data/en/seeda/outputs/subset/INPUT.txt",
        *(f"data/en/seeda/references/REF{n}.txt" for n in range(2)),
    ),
}


@pytest.fixture(scope="module")
def golds(shared):
    columns = {name: [read_lines(shared / path) for path in paths] for name, paths in FILES.items()}
    return {
        name: Gold.from_text(first, zip(*rest, strict=True), as_is=True)
        for name, (first, *rest) in columns.items()
    }


def test_every_official_score_and_count(shared, golden, golds):
    rows = golden("golden/green/corpus.tsv")
    assert len(rows) == 26
    for row in rows:
        scorer = Scorer(golds[row["set"]], {"green": {"unit": row["unit"], "beta": float(row["beta"])}})
        score = scorer.score(read_lines(shared / row["hypothesis"]), sentences=True).main
        for count in ("tp", "fp", "fn"):
            assert ",".join(str(order[count]) for order in score.by_type.values()) == row[count.upper()], row
        assert f"{100 * score.value:.6f}" == row["corpus"]
        mean = sum(figures["value"] for figures in score.sentences) / len(score.sentences)
        assert f"{100 * mean:.6f}" == row["sentence_mean"]


def test_an_m2_file_gives_the_published_references(shared, golds):
    assert (
        Scorer(Gold.from_m2(shared / CONLL), "green").signatures
        == Scorer(golds["conll14"], "green").signatures
    )


def by_definition(source, reference, hypothesis, order):
    precision = recall = 1
    for n in range(1, order + 1):
        grams = [
            Counter(text[i : i + n] for i in range(len(text) - n + 1))
            for text in (source, reference, hypothesis)
        ]
        tp = fp = fn = 0
        for s, r, h in ([counts[gram] for counts in grams] for gram in set().union(*grams)):
            tp += min(s, r, h) + max(s - max(r, h), 0) + max(min(r, h) - s, 0)
            fp += max(min(s, r) - h, 0) + max(h - max(s, r), 0)
            fn += max(min(s, h) - r, 0) + max(r - max(s, h), 0)
        precision *= tp / (tp + fp) if tp + fp else 1
        recall *= tp / (tp + fn) if tp + fn else 0
    return (
        precision
        and recall
        and 1 / (0.2 / math.pow(precision, 1 / order) + 0.8 / math.pow(recall, 1 / order))
    )


TEXT = st.text("abc", max_size=8)


@given(st.lists(st.tuples(TEXT, st.lists(TEXT, min_size=1, max_size=3), TEXT), min_size=1, max_size=4))
def test_a_sentence_takes_its_best_reference(rows):
    sources, references, hypotheses = zip(*rows, strict=True)
    scorer = Scorer(
        Gold.from_text(sources, references, as_is=True), {"green": {"unit": "char", "order": 2}}, as_is=True
    )
    found = [figures["value"] for figures in scorer.score(hypotheses, sentences=True).main.sentences]
    assert found == pytest.approx([max(by_definition(s, r, h, 2) for r in own) for s, own, h in rows])


@pytest.mark.parametrize(
    "options", [{"beta": 0}, {"order": 0}, {"order": 2.5}, {"unit": "byte"}, {"beta": "2"}]
)
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Scorer(Gold.from_text(["a"], ["b"]), {"green": options})
