"""Output that is spaced otherwise than its sources, in whole or in part."""

import random
import re

import pytest

import gec_hub
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Gold, Scorer, check_hypothesis
from gec_hub.sample import FOLDER
from gec_hub.text import get_language

CONLL = "data/en/conll2014/conll14st-test-data/noalt/official-2014.combined.m2"
SOURCES = read_lines(FOLDER / "en/source.txt")


def detokenize(line):
    line = re.sub(r" (?=[.,;:!?)%](?!\w)|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ", "", " ".join(line.split()))
    return re.sub(r'" (.*?) "', r'"\1"', line)


def some(share, change):
    def apply(lines):
        chosen = set(random.Random(1).sample(range(len(lines)), round(share * len(lines))))
        return [change(line) if index in chosen else line for index, line in enumerate(lines)]

    return apply


PARTLY = {
    "a few lines": some(0.005, detokenize),
    "5%": some(0.05, detokenize),
    "half": some(0.5, detokenize),
    "all": some(1, detokenize),
    "final stops": some(1, lambda line: re.sub(r" \.$", ".", line.strip())),
    "commas": some(1, lambda line: line.replace(" ,", ",")),
    "clitics": some(1, lambda line: re.sub(r" (?=n't\b|'s\b)", "", line)),
    "brackets": some(1, lambda line: line.replace("( ", "(").replace(" )", ")")),
}


@pytest.mark.parametrize("way", ["5%", "half", "all", "final stops", "commas"])
def test_partly_tokenised_output_is_read_as_the_tokenised(way):
    lines = read_lines(FOLDER / "en/systems/eager.txt")
    assert check_hypothesis(SOURCES, PARTLY[way](lines)).hypotheses == lines


@pytest.mark.parametrize(
    "gold, outputs, ways",
    [
        (CONLL, "data/en/outputs/conll2014/*/T5*", PARTLY.values()),
        (CONLL, "data/en/outputs/conll2014/*/[AC]*", [PARTLY["all"]]),
        ("data/en/wi/ABC.dev.m2", "data/en/outputs/wi-dev/T*", [PARTLY["5%"], PARTLY["all"]]),
        (
            "data/zh/nlpcc2018/gold/gold.01",
            "golden/inputs/nlpcc18.synthetic-hyp",
            [some(share, lambda line: line.replace(" ", "")) for share in (0.05, 1)],
        ),
    ],
)
def test_detokenising_barely_moves_the_score(shared, gold, outputs, ways):
    scorer, paths = Scorer(Gold.from_m2(shared / gold), "m2"), list(shared.glob(outputs))
    assert paths
    for path in paths:
        lines = read_lines(path)
        values = [scorer.score(way(lines)).main.value for way in ways]
        assert values == pytest.approx([scorer.score(lines).main.value] * len(ways), abs=0.003), path.name


def test_only_the_untokenised_lines_are_touched():
    sources = ["She go home , now .", "He have a well-known cat , too ."]
    checked = check_hypothesis(sources, ["She goes home, now.", "He has a well - known cat , too ."])
    assert checked.hypotheses == ["She goes home , now .", "He has a well - known cat , too ."]
    assert checked.notes[0].startswith("line 1: not tokenised like the sources")


def test_edits_that_only_move_spaces_are_counted_and_named(m2):
    gold = [m2("We meet face-to-face and talks .", (4, 5, "talk"))]
    lines = ["We meet face - to - face and talk ."]
    official = gec_hub.score(lines, metric="m2", references=gold)
    assert official.main.details["fp"] == 1
    assert "1 edit only moves spaces" in official.notes[0] and "--retokenize" in official.notes[0]
    (note,) = check_hypothesis([gold[0].split("\n")[0][2:]], lines, submission=True).notes
    assert "1 edit only moves spaces" in note and "--retokenize" not in note
    projected = gec_hub.score(lines, metric="m2", references=gold, retokenize=True)
    assert (projected.main.value, projected.notes) == (1, ())


@pytest.mark.parametrize(
    "source, line, expected",
    [
        ("私は学校を行きます。", "私 は 学校 に 行き ます 。", "私は学校に行きます。"),
        ("请把 PDF 发给他，好吗？", "请 把 PDF 发给 我 ， 好 吗 ？", "请把 PDF 发给我，好吗？"),
        ("She don't like it, he say.", "She does n't like it ; he says .", "She doesn't like it; he says."),
        (
            'I cannot see "him" - a well-known man.',
            "I can not see `` her '' - a well - known man .",
            'I cannot see "her" - a well-known man.',
        ),
        (
            "It cost $5 (or 50mm), alot.",
            "It costs $ 5 ( or 50 mm ) , a lot .",
            "It costs $5 (or 50mm), a lot.",
        ),
    ],
)
def test_tokenised_output_is_spaced_like_ordinary_sources(source, line, expected):
    assert check_hypothesis([source], [line]).hypotheses == [expected]
    for hypothesis, reference in ((line, expected), (expected, line)):
        result = gec_hub.score([hypothesis], sources=[source], references=[reference], metric="char_f")
        assert result.main.value == 1


@pytest.mark.parametrize("code", ["en", "ja", "zh"])
def test_tokenising_does_not_change_a_score_against_ordinary_text(code):
    def read(name):
        return [get_language(code).join(line.split()) for line in read_lines(FOLDER / code / name)]

    given = {
        "sources": read("source.txt"),
        "references": read("ref0.txt"),
        "metric": ["gleu", "char_f", "m2"],
    }
    ordinary = gec_hub.score(read("systems/eager.txt"), **given)
    tokenised = gec_hub.score(
        [" ".join(get_language(code).split(h)) for h in read("systems/eager.txt")], **given
    )
    assert [s.value for s in tokenised.scores.values()] == [s.value for s in ordinary.scores.values()]


@pytest.mark.parametrize(
    "source, line, expected",
    [
        ("The 5 G lens is 50 mm wide .", "The 5G lens is 50mm wide.", None),
        ("I m not gon na , I do nt care .", "Im not gonna, I dont care.", None),
        ("It is my 2 nd go , every day .", "It is my 2nd go, everyday.", "It is my 2nd go , everyday ."),
        ("The lens is 50mm wide .", "The lens is 50 mm wide.", "The lens is 50 mm wide ."),
        ("Ich weiß , dass er „ kommt “ .", "Ich weiß, dass er „kommt“.", None),
    ],
)
def test_a_word_that_the_gold_cuts_inside_is_no_edit(source, line, expected):
    assert check_hypothesis([source], [line]).hypotheses == [expected or source]


def test_respacing_never_changes_a_letter():
    generator = random.Random(0)
    pieces = [
        "a",
        "can",
        "not",
        "n't",
        "do",
        "nt",
        "50",
        "mm",
        ",",
        ".",
        "-",
        "(",
        ")",
        "'s",
        "é",
        " ",
        " ",
        " ",
    ]
    for _ in range(300):
        source, line = ("".join(generator.choices(pieces, k=generator.randrange(14))) for _ in range(2))
        for end in (" , x .", ", x."):
            (respaced,) = check_hypothesis([source + end], [line], aligned=True, retokenize=True).hypotheses
            assert "".join(respaced.split()) == "".join(line.split())
