import csv
import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.combination import combine, vote
from gec_hub.combination.mbr import least_risk
from gec_hub.core import Edit, apply_to_tokens
from gec_hub.text import get_language


def one(source, *outputs, **options):
    return combine([source], [[output] for output in outputs], **options)[0]


def test_the_published_vote_at_every_threshold(cli, shared):
    gold = shared / "data/en/conll2014/conll14st-test-data/noalt/official-2014.combined.m2"
    outputs = list((shared / "data/en/outputs/conll2014/recent").iterdir())
    with (shared / "golden/vote/conll14.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            out = cli("combine", *outputs, "--source", gold, "--min-votes", row["minimum_votes"]).out
            assert hashlib.sha256(out.encode()).hexdigest() == row["sha256"]


@pytest.mark.parametrize(
    ("outputs", "min_votes", "expected"),
    [
        (["x b c d", "x b c y", "a b c z"], None, "x b c d"),
        (["x b c d", "y b c d", "y b c z"], 1, "y b c z"),
        (["a x d", "a b y c d"], 1, "a x d"),
        (["a b y c d", "a x d"], 1, "a b y c d"),
        (["a x b c d", "a y b c d"], 1, "a x b c d"),
        (["a x c d", "a y b c d"], 1, "a y x c d"),
    ],
    ids=["majority", "more votes", "inside a span", "earlier system", "one place", "at a boundary"],
)
def test_conflicts(outputs, min_votes, expected):
    assert one("a b c d", *outputs, min_votes=min_votes, as_is=True) == expected


sentences = st.lists(st.sampled_from("abcd"), max_size=6)


@given(sentences, st.lists(sentences, min_size=1, max_size=4), st.integers(1, 4))
def test_any_vote_can_be_applied_and_a_majority_of_copies_wins(source, outputs, min_votes):
    apply_to_tokens(source, vote(source, outputs, min(min_votes, len(outputs))))
    packed = [*outputs, *[outputs[0]] * len(outputs)]
    assert apply_to_tokens(source, vote(source, packed)) == outputs[0]


@pytest.mark.parametrize("options", [{}, {"method": "mbr", "search": "votes"}])
@pytest.mark.parametrize(
    ("language", "source", "outputs", "expected"),
    [
        (
            "de",
            "Er  haben ein Buch (neu) gelest, oder?",
            [
                "Er haben ein Buch (neu) gelesen, oder?",
                "Er haben ein Buch (neu) gelesen, oder nicht?",
                "Er haben ein Buch (neu) gelest, oder nicht?",
            ],
            "Er  haben ein Buch (neu) gelesen, oder nicht?",
        ),
        (
            "zh",
            "他跑的很快，买了两个书。",
            ["他跑得很快，买了两个书。", "他跑得很快，买了两本书。", "他跑的很快，买了两本书。"],
            "他跑得很快，买了两本书。",
        ),
    ],
)
def test_ordinary_text_in_any_language_keeps_its_spacing(language, source, outputs, expected, options):
    assert one(source, *outputs, language=language, **options) == expected


texts = st.lists(st.sampled_from(["Ja", " gut", " das", ",", " (", "."]), min_size=1, max_size=8).map("".join)


@given(st.lists(texts, min_size=2, max_size=3))
def test_edits_to_ordinary_text_never_run_words_together(outputs):
    source, split = "Ja, das gut.", get_language("de").split
    outputs = [" ".join(output.replace("Ja", " Ja").split()) for output in outputs]
    voted = apply_to_tokens(split(source), vote(split(source), list(map(split, outputs)), 1))
    found = one(source, *outputs, min_votes=1, language="de", as_is=True)
    assert [word for word in split(found) if word.isalpha()] == [word for word in voted if word.isalpha()]


A, B, C = (Edit(at, at + 1, "x") for at in range(3))


@pytest.mark.parametrize(
    ("proposals", "search", "expected"),
    [
        ([[A], [A, B], [B], [A, B, C]], "outputs", [A, B]),
        ([[A], [B]], "outputs", [A]),
        ([[A], [], []], "outputs", []),
        ([[A, B], [A, C], [B, C]], "outputs", [A, B]),
        ([[A, B], [A, C], [B, C]], "votes", [A, B, C]),
        ([[A, B], [A, B], [A, B], [A, C]], "greedy", [A, B]),
    ],
)
def test_minimum_bayes_risk(proposals, search, expected):
    assert [edit[:3] for edit in least_risk("abc", proposals, search)] == [edit[:3] for edit in expected]


def test_the_command(cli, write):
    gold = write("gold.m2", "S He go home .\nA 1 2|||X|||goes|||REQUIRED|||-NONE-|||0\n")
    outputs = [write(f"{n}.txt", f"He {verb} home .\n") for n, verb in enumerate(["went", "goes", "goes"])]
    command = "combine", *outputs, "--source", gold
    assert cli(*command) == (0, "He goes home .\n", "")
    record = json.loads(cli(*command, "--json").out)
    assert record == {"source": "He go home .", "hypothesis": "He goes home ."}
    assert "ask for 1 to 3" in cli(*command, "--min-votes", 4).err
    assert "--search is for" in cli(*command, "--search", "votes").err
    assert "also an input" in cli(*command, "--out", outputs[0]).err
    assert "at least two" in cli("combine", outputs[0], "--source", gold).err
    assert "long.txt" in cli("combine", outputs[0], write("long.txt", "a\nb\n"), "--source", gold).err


def test_live_systems_vote_and_are_saved_as_one(cli, write, tmp_path):
    source, output = write("src.txt", "I recieve a letter.\n"), write("a.txt", "I receive a letter!\n")
    live = "--model", "spelling-en"
    assert cli("combine", output, *live, "--source", source).out == "I receive a letter.\n"
    assert cli("combine", *live, *live, "--save", tmp_path / "vote").status == 0
    assert cli("correct", source, "--model", tmp_path / "vote").out == "I receive a letter.\n"
    assert "only --model" in cli("combine", output, *live, "--save", tmp_path / "other").err
