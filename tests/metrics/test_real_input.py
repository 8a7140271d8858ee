"""Output as people really have it: untokenised, misaligned, or saved by another program."""

import gzip

import pytest

import gec_hub
from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import check_hypothesis
from gec_hub.sample import FOLDER

SOURCES = read_lines(FOLDER / "en/source.txt")
GOLD, OUTPUT = FOLDER / "en/gold.m2", FOLDER / "en/systems/eager.txt"


@pytest.mark.parametrize(
    "source, hypothesis, expected",
    [
        ("I do n't like well-known songs .", "I don't like well-known songs.", None),
        ("I can not see a well - known man .", "I cannot see a well-known man.", None),
        ("He said `` no '' , twice .", 'He said "no", twice.', None),
        ("I like it a lot , etc .", "I liked it alot, etc.", "I liked it alot , etc ."),
        (
            "She do n't know , he say .",
            "She doesn't know; he can't say.",
            "She does n't know ; he ca n't say .",
        ),
        ("Is it?I hope so .", "Is it? I hope so.", "Is it ? I hope so ."),
        ("我们 明天 在 见", "我们明天再见", "我们 明天 再 见"),
        ("请 把 PDF 发 给 我", "请把 PDF 发给他", "请 把 PDF 发 给 他"),
    ],
)
def test_projection(source, hypothesis, expected):
    checked = check_hypothesis([source], [hypothesis])
    assert (checked.hypotheses, checked.retokenised) == ([expected or source], True)
    assert check_hypothesis([source], [hypothesis], as_is=True).hypotheses == [hypothesis]


def test_retokenising_is_in_the_signature_but_does_not_stop_comparison(m2):
    gold = [m2("我们 明天 在 见", (2, 3, "再"))]
    raw, cut = (
        gec_hub.score([h], metric="m2", references=gold).main for h in ("我们明天再见", "我们 明天 再 见")
    )
    assert raw.details == cut.details and raw.details["tp"] == 1
    assert raw.signature.comparable == cut.signature.comparable
    assert "retokenised:yes" in raw.signature.provenance and "retokenised:no" in cut.signature.provenance


def test_another_segmenter_makes_no_edits():
    lines = read_lines(FOLDER / "zh/source.txt")
    by_character = [" ".join(line.replace(" ", "")) for line in lines]
    assert check_hypothesis(lines, by_character).hypotheses == lines


@pytest.mark.parametrize(
    "lines, message",
    [
        (SOURCES[:7] + SOURCES[8:], "line 8: there are 23 lines for 24 sentences"),
        ([*SOURCES[:7], "Here is the corrected text :", *SOURCES[7:]], "line 8: there are 25 lines for 24"),
        (SOURCES[:20], "line 21: there are 20 lines for 24"),
        ([*SOURCES[:7], *SOURCES[8:], ""], "line 8: the lines are shifted"),
        ([*SOURCES[:20], *SOURCES[21:], "The end ."], "line 21: the lines are shifted"),
        (["sentence", *SOURCES[:-1]], "line 1: the lines are shifted"),
        (sorted(SOURCES), "the lines are shifted"),
    ],
)
def test_misaligned_files_are_refused(lines, message):
    with pytest.raises(InputError, match=message):
        gec_hub.score(lines, gold=GOLD)
    if len(lines) == len(SOURCES):
        assert "out of step" in gec_hub.score(lines, gold=GOLD, as_is=True).notes[0]


def test_two_swapped_lines_are_scored_and_named():
    lines = [*SOURCES[:4], SOURCES[5], SOURCES[4], *SOURCES[6:]]
    assert gec_hub.score(lines, gold=GOLD).notes == (
        "lines 5-6: out of step with the sources; scored as given",
    )


def test_an_empty_last_line_deletes_its_sentence(write, m2):
    gold = write("gold.m2", m2("Fine .") + m2("Thanks", (0, 1, "-NONE-")))
    assert gec_hub.score(write("hyp", "Fine .\n\n"), gold=gold).main.details["tp"] == 1


SAVINGS = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "spaces": lambda data: data.replace(b"\n", b"  \n"),
    "unended": bytes.rstrip,
    "blank": lambda data: data + b"\n\n\n",
    "gz": gzip.compress,
}


@pytest.mark.parametrize("way", SAVINGS)
def test_files_as_people_save_them(write, way):
    def saved(path):
        return write(f"{path.name}.{way}", SAVINGS[way](path.read_bytes()))

    metrics = {"metric": ["m2", "gleu", "char_f"]}
    assert (
        gec_hub.score(saved(OUTPUT), gold=saved(GOLD), **metrics).scores
        == gec_hub.score(OUTPUT, gold=GOLD, **metrics).scores
    )
    source, reference = FOLDER / "en/source.txt", FOLDER / "en/ref0.txt"
    clean = gec_hub.score(OUTPUT, sources=source, references=[reference], **metrics)
    assert (
        gec_hub.score(saved(OUTPUT), sources=saved(source), references=[saved(reference)], **metrics).scores
        == clean.scores
    )


@pytest.mark.parametrize("separator", ["\u2028", "\x85", "\x1d"])
def test_unicode_separators_do_not_end_a_line(write, m2, separator):
    gold = write("gold.m2", m2(f"a{separator}b c", (2, 3, "d")))
    assert gec_hub.score(write("hyp", f"a{separator}b d\n"), gold=gold).main.value == 1


def test_untokenised_references_follow_the_sources():
    given = {"sources": ["He go , I go ."], "references": ["He goes, I go."], "metric": "m2"}
    assert gec_hub.score(["He goes , I go ."], **given).main.value == 1


def test_no_break_spaces_are_spaces():
    lines = read_lines(OUTPUT)
    odd = [line.replace(" ", "\xa0", 1) for line in lines]
    clean, fixed = (gec_hub.score(h, gold=GOLD, metric="gleu").main for h in (lines, odd))
    assert fixed.value == clean.value > gec_hub.score(odd, gold=GOLD, metric="gleu", as_is=True).main.value
