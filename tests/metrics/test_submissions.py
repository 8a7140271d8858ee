"""The one decision about what a file is, as a shared task makes it."""

import pytest

from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.formats.m2 import parse_m2
from gec_hub.metrics import Gold, Scorer, check_hypothesis
from gec_hub.sample import FOLDER

SOURCES = read_lines(FOLDER / "en/source.txt")
EDIT = "1 2|||R|||goes|||REQUIRED|||-NONE-|||0"


@pytest.mark.parametrize("source", ["He go to school .", "S go before T ."])
@pytest.mark.parametrize("before", [[], [""], ["  ", "\t"]])
@pytest.mark.parametrize("edit", [f"A {EDIT}", f"A  {EDIT}", f"A +{EDIT}", f"A 0_{EDIT}", f"A \t{EDIT}"])
def test_whatever_is_read_as_m2_is_refused_as_a_submission(source, before, edit):
    lines = [*before, f"S {source}", edit]
    assert check_hypothesis([source], lines).blocks
    with pytest.raises(InputError, match="this is an M2 file"):
        check_hypothesis([source], lines, submission=True)


@pytest.mark.parametrize(
    "write",
    [
        lambda source: "None",
        lambda source: ".",
        lambda source: "",
        lambda source: source.split()[0],
        lambda source: " ".join(source.split()[:4]),
        lambda source: "None" if SOURCES.index(source) > 12 else source,
        lambda source: "Error : the request timed out , so please try again later .",
        lambda source: "申し訳ありませんが、お手伝いできません。",
    ],
)
@pytest.mark.parametrize("submission", [False, True])
def test_a_file_that_does_not_answer_the_sources_is_refused(write, submission):
    lines = [SOURCES[0], *map(write, SOURCES[1:])]
    with pytest.raises(InputError, match="not an output for these sources") as caught:
        check_hypothesis(SOURCES, lines, submission=submission)
    assert ("--as-is" in str(caught.value)) != submission
    assert check_hypothesis(SOURCES, lines, as_is=True).hypotheses == lines


def test_a_few_failed_lines_are_named():
    checked = check_hypothesis(SOURCES, ["None", "None", *SOURCES[2:]], submission=True)
    assert checked.notes == ("lines 1-2: unrelated to the source; scored as given",)


def test_a_submission_takes_no_tokens_from_the_gold():
    gold, lines = (
        Gold.from_text(["He is famous , I know ."], ["He is well - known , I know ."]),
        ["He is well-known, I know."],
    )
    assert Scorer(gold, "m2").check(lines)["text"].hypotheses == gold.references[0]
    organiser = Scorer(gold, "m2", submission=True).check(lines)["text"]
    assert organiser == check_hypothesis(gold.sources, lines, submission=True)
    assert organiser.hypotheses == ["He is well-known , I know ."]


def test_without_spaces_every_submission_takes_the_gold_tokens(m2):
    gold = Gold.from_blocks(parse_m2(m2("我们 喜欢 喝 咖啡 。", (3, 4, "绿 茶")).split("\n")))
    scorer = Scorer(gold, "m2", submission=True)
    for line in ("我们喜欢喝绿茶。", "我们 喜欢 喝 绿茶 。"):
        result = scorer.score([line])
        assert result.main.value == 1
        assert result.notes == check_hypothesis(gold.sources, [line], submission=True).notes
