import random
from collections import Counter
from functools import cache

import pytest

import gec_hub


def counts(source, hypothesis, reference):
    details = gec_hub.score(
        [hypothesis], metric="char_f", sources=[source], references=[reference]
    ).main.details
    return details["tp"], details["fp"], details["fn"]


@pytest.mark.parametrize(
    "source, hypothesis, reference, expected",
    [
        ("私は学校を行きます。", "私は学校に行きます。", "私は学校に行きます。", (1, 0, 0)),
        ("私は学校を行きます。", "私は学校へ行きます。", "私は学校に行きます。", (0, 1, 1)),
        ("本をを読む", "紙を読む", "本を読む", (1, 1, 0)),
        ("本をを読む", "本を書む", "本を読む", (1, 1, 0)),
        ("本をを読む", "本を読む", "本を書む", (1, 0, 1)),
        ("ＡＢＣがある", "ABCがある", "ＡＢＣがある", (0, 0, 0)),
        ("我們學習中文。", "我們學習中文。", "我們學習中文。", (0, 0, 0)),
        ("雨がふた", "雨がふりました", "雨がふりました", (3, 0, 0)),
        ("雨がふた", "", "雨がふった", (0, 4, 1)),
        ("I like it alot.", "I like it a lot.", "I liked it a lot.", (1, 0, 1)),
    ],
)
def test_counts(source, hypothesis, reference, expected):
    assert counts(source, hypothesis, reference) == expected


@cache
def scripts(source, target, at=0):
    """Every minimal edit script, as tuples of (position, operation, character)."""
    options = [] if source or target else [()]
    if source and target:
        step = () if source[0] == target[0] else ((at, "replace", target[0]),)
        options += [step + rest for rest in scripts(source[1:], target[1:], at + 1)]
    if source:
        options += [((at, "delete", ""), *rest) for rest in scripts(source[1:], target, at + 1)]
    if target:
        options += [((at, "insert", target[0]), *rest) for rest in scripts(source, target[1:], at)]
    return [script for script in options if len(script) == min(map(len, options))]


def test_counts_equal_a_search_over_all_minimal_scripts():
    rng = random.Random(0)
    triples = [["".join(rng.choices("あいう", k=rng.randint(1, 7))) for _ in range(3)] for _ in range(600)]
    sources, hypotheses, references = zip(*triples, strict=True)
    given = {"sources": sources, "references": references, "as_is": True, "sentences": True}
    for row, (s, h, r) in zip(
        gec_hub.score(hypotheses, metric="char_f", **given).main.sentences, triples, strict=True
    ):
        made, wanted = scripts(s, h), scripts(s, r)
        assert (row["tp"] + row["fp"], row["tp"] + row["fn"]) == (len(made[0]), len(wanted[0]))
        # Insertions at one position must also come in the same order, which a multiset does not see.
        ceiling = max((Counter(a) & Counter(b)).total() for a in made for b in wanted)
        repeats = any(len({edit[:2] for edit in script}) < len(script) for script in made)
        assert row["tp"] <= ceiling if repeats else row["tp"] == ceiling, (s, h, r)


def test_breakdown():
    given = {
        "sources": ["本をを読む", "雨がふた", "空が青ぃ"],
        "references": ["本を読む", "雨がふった", "空が青い"],
    }
    hypotheses = ["本を読む", "雨がふた", "空が青い"]
    derived = gec_hub.score(hypotheses, metric="char_f", **given).main
    assert derived.value == pytest.approx(0.8)
    assert {name: row["f"] for name, row in derived.by_type.items()} == {
        "extra": 1,
        "missing": 0,
        "replaced": 1,
    }
    named = gec_hub.score(hypotheses, metric="char_f", categories=list("aab"), **given).main
    assert {name: row["recall"] for name, row in named.by_type.items()} == {"a": 0.5, "b": 1}
