import hashlib
import json

import pytest

import gec_hub
from gec_hub.core import InputError, LimitError
from gec_hub.metrics.gold import digest
from gec_hub.metrics.m2.encoding import annotator_order


def counts(result):
    return [result.main.details[name] for name in ("tp", "fp", "fn")]


@pytest.mark.parametrize(
    "source, hypothesis, edits, options, expected",
    [
        ("a b c", "x y a b c", [(0, 0, "x y")], {}, [0, 1, 1]),
        ("a b c", "x y a b c", [(0, 0, "x y")], {"release": "master"}, [1, 0, 0]),
        ("a b c", "a x c", [(1, 2, "x"), (1, 2, "x")], {}, [2, -1, 0]),
        ("a b c d e", "a x c y e", [(3, 4, "y"), (1, 2, "x")], {}, [1, 1, 1]),
        ("a b c d e", "a x c y e", [], {}, [0, 1, 0]),
        ("a b c d e", "a x c y e", [], {"max_unchanged_words": 0}, [0, 2, 0]),
        ("a b c", "", [(0, 1, "-NONE-")], {}, [1, 1, 0]),
        ("a b c", "a y c", [(1, 2, "x||y")], {}, [1, 0, 0]),
        ("a b c", "a x c", [(5, 6, "z"), (1, 2, "x")], {}, [1, 0, 0]),
        ("a b c", "A bc", [], {"ignore_whitespace_casing": True}, [0, 0, 0]),
        ("İ", "i", [], {"ignore_whitespace_casing": True}, [0, 0, 0]),
    ],
)
def test_small_cases(m2, source, hypothesis, edits, options, expected):
    assert (
        counts(gec_hub.score([hypothesis], metric="m2", references=[m2(source, *edits)], **options))
        == expected
    )


def test_recall_by_type(m2):
    gold = m2("She have two cat .", (1, 2, "has", "SVA"), (3, 4, "cats", "Nn"))
    result = gec_hub.score(["She has two cat ."], metric="m2", references=[gold])
    assert counts(result) == [1, 0, 1]
    assert result.main.value == pytest.approx(5 / 6)
    assert {kind: row["recall"] for kind, row in result.main.by_type.items()} == {"SVA": 1, "Nn": 0}


def test_a_looping_line_is_scored_and_named(m2):
    gold = m2("The bus come late .", (2, 3, "comes"))
    result = gec_hub.score(["The bus comes late" + " and late" * 200 + " ."], metric="m2", references=[gold])
    assert counts(result) == [1, 1, 0]
    assert "line 1: degenerate" in result.notes[0]


@pytest.mark.parametrize(
    "hypothesis, options, message",
    [
        (" ".join(f"h{n}" for n in range(40)), {"budget": 10_000}, "more than 10,000 M² lattice entries"),
        (" ".join(f"h{n}" for n in range(40)), {"total_budget": 10_000}, "limit of 10,000"),
        ("a " * 5001, {}, "5,001 tokens"),
        ("a" * 100_001, {}, "100,000 characters"),
    ],
    ids=["sentence", "file", "tokens", "characters"],
)
def test_limits_name_the_line(m2, hypothesis, options, message):
    gold = [m2("a b"), m2(" ".join(f"s{n}" for n in range(40)))]
    with pytest.raises(LimitError, match=f"mine, line 2: .*{message}"):
        gec_hub.score(["a b", hypothesis], metric="m2", references=gold, system="mine", **options)


def test_many_batches_keep_their_order_and_name_their_lines(m2):
    gold = [m2(f"a b {n}", (1, 2, "x")) for n in range(500)]
    lines = [f"a {'y' if n % 7 else 'x'} {n}" for n in range(500)]
    result = gec_hub.score(lines, metric="m2", references=gold, sentences=True)
    assert [row["tp"] for row in result.main.sentences] == [n % 7 == 0 for n in range(500)]
    lines[250] = lines[450] = "a " * 5001
    with pytest.raises(LimitError, match="line 251: "):
        gec_hub.score(lines, metric="m2", references=gold)


@pytest.mark.parametrize("content", [[], [["é", n] for n in range(401)], {"a": 1}, ([1], [2])])
def test_the_golds_hash_is_that_of_its_whole_json(content):
    whole = json.dumps(content, separators=(",", ":")).encode()
    assert digest(content) == hashlib.sha256(whole).hexdigest()[:12]


def test_reference_text_gives_extracted_edits():
    given = {
        "sources": ["She have cat .", "I ran ."],
        "references": [["She has cats ."], ["I ran .", "I run ."]],
    }
    result = gec_hub.score(["She has cat .", "I run ."], metric="m2", **given)
    assert counts(result) == [2, 0, 1]
    assert "gold_edits:extracted" in result.main.signature.comparable


def test_ordinary_text_is_tokenised():
    english = gec_hub.score(
        ["He goes, I go."], metric="m2", sources=["He go, I go."], references=["He goes; I go."]
    )
    assert counts(english) == [1, 0, 1]
    japanese = {"sources": ["学校を行きまう。"], "references": ["学校に行きます。"]}
    assert counts(gec_hub.score(["学校に行きまう。"], metric="m2", **japanese)) == [1, 0, 1]


def test_annotators_come_in_python_2_order():
    assert annotator_order([3, 0, 7]) == [0, 3, 7]
    assert annotator_order([1, 8, 3]) == [8, 1, 3]


@pytest.mark.parametrize(
    "options", [{"beta": -1}, {"release": "4"}, {"max_unchanged_words": -1}, {"betta": 1}]
)
def test_bad_options_are_refused(m2, options):
    with pytest.raises(InputError):
        gec_hub.score(["a"], metric="m2", references=[m2("a")], **options)


@pytest.mark.parametrize(
    "source, edit, hypothesis",
    [("She go home.", (4, 6, "goes"), "She goes home."), ("学校 を行く。", (3, 4, "に"), "学校に行く。")],
)
def test_gold_edits_on_ordinary_text_count_code_points(source, edit, hypothesis):
    assert counts(gec_hub.score([hypothesis], metric="m2", sources=[source], references=[[edit]])) == [
        1,
        0,
        0,
    ]
