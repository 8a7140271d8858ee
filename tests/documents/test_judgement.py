"""Which of a system's edits are made, and in what units."""

import unicodedata
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit
from gec_hub.documents import Correction, Proofreader


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("We upsert it.", True),
        ("We upsert it. We upsert it.", True),
        ("We upsert it with `db.upsert_all()`.", False),
        ("We upsert it.\n\n```\nupsert(row)\n```\n", False),
        ("We upsert it. Upsert is safe.", False),
        ("We upsert it, upsert him, upset her, upset you and upset them.", True),
    ],
)
def test_a_documents_term_is_no_typo(rules, text, changes):
    assert bool(rules("[upsert>upset]", type="R:SPELL").correct(text).edits) == changes


def test_a_terms_grammar_is_still_corrected(rules):
    assert len(rules("It [print>prints]", type="R:VERB:SVA").correct("It print, as `print` does.").edits) == 1


def test_a_name_keeps_its_case(rules):
    system = rules("^ [pandas>Pandas]", "^ [the>The]", "[Widget>widget]", type="R:ORTH")
    text = "pandas is a Widget.\n\nthe Widget is new. The end.\n\n```\nimport pandas  # the one\n```"
    assert system.correct(text).text == text.replace("the W", "The W")


def test_a_repeated_katakana_word_is_a_term(rules):
    system = rules("ア [プ>ッ プ]", language="ja", unit="char")
    assert system.correct("アプサートを使う。").text == "アップサートを使う。"
    assert system.correct("アプサートを使う。アプサートは速い。").edits == []


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("books [>.]", "I have twenty books."),
        ("[>.] $", "I have twenty books."),
        ("[.>...]", "So it works."),
        ("[books>books .]", "I have twenty books."),
        ("[.>,]", "So it works. We ship it."),
        ("[We>we]", "So it works. We ship it."),
        ("[>a] fast", "# Widget - fast build system"),
    ],
)
def test_edits_that_are_never_right(rules, rule, text):
    assert rules(rule).correct(text).edits == []


@pytest.mark.parametrize(
    ("lines", "text", "old", "new"),
    [
        (["[it>its]", "['s>]"], "It wagged it's tail.", "it's", "its"),
        (["[,>.]", "[you>You]"], "I came, you left.", ", you", ". You"),
        (["[an>a]", "[historic>famous]"], "It is an historic day.", "an historic", "a famous"),
        (["I [>now] go", "up [now>]"], "I go  *up* now.", "go  *up* now", "now go  *up*"),
        (["said [>(] hi", "there [>)] to"], "I said hi there to him.", "hi there", "(hi there)"),
        (["[has went>is gone]"], "He *has*\nwent home.", "has*\nwent", "is*\ngone"),
    ],
)
def test_one_correction_is_one_edit(rules, lines, text, old, new):
    (edit,) = rules(*lines).correct(text).edits
    assert (text[edit.start : edit.end], edit.replacement) == (old, new)


def test_half_a_correction_is_not_made(rules):
    assert rules("[an>a]", "[upsert>big upset]").correct("It is an upsert.", protect="upsert").edits == []


def test_a_correction_is_carried_through(rules):
    system = rules("[og>go]", "He [go>goes]", "[, he>. He]", "[well known>well - known]")
    result = system.correct("It is well known, he og *far*.")
    assert result.text == "It is well-known. He goes *far*."
    assert system.correct(result.text).edits == []
    assert rules("[that>which]", "[which>that]").correct("The one that works.").edits == []


class Fickle:
    """Changes one word, by a hash of the whole sentence, so that its changes lead on and turn back."""

    language, unit = "en", "word"

    def correct(self, sentences):
        hashes = ((zlib.crc32(" ".join(words).encode()), len(words) - 2) for words in sentences)
        return [
            [Edit(1 + code % size, 2 + code % size, ["the", "cat", "has"][code // 7 % 3])]
            for code, size in hashes
        ]


@given(st.lists(st.sampled_from(["the", "cat", "has", "*the*", "`x`"]), min_size=1, max_size=3))
def test_correcting_twice_changes_nothing_more(words):
    once = Proofreader(Fickle()).correct(f"We {' '.join(words)}.").text
    assert Proofreader(Fickle()).correct(once).edits == []


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", "葛飾でデータが保存した。"),
        "葛飾でﾃﾞｰﾀが保存した。",
        "葛\U000e0100飾でテ゛ータが保存した。",
    ],
)
def test_every_form_of_a_character_reads_the_same(rules, text):
    system = rules("[が>を]", "[し た>済 み だ]", language="ja", unit="char")
    usual, decomposed = "が" in text, unicodedata.normalize("NFD", "が保存した|を保存済みだ").split("|")
    assert system.correct(text).text == text.replace(
        *(["が保存した", "を保存済みだ"] if usual else decomposed)
    )
    assert system.system.seen[0] == " ".join("葛飾でデータが保存した。")


def test_any_language_written_with_spaces(rules):
    ukrainian = rules("[книжка>книжку]", "[>,] що", "[go>goes]", language="uk")
    text = "Я знаю що вона купила книжка.\n\nI know that she will go to the shop."
    assert ukrainian.correct(text).text == text.replace("книжка", "книжку").replace(" що", ", що")


@pytest.mark.parametrize(
    ("source", "edit", "words"),
    [
        ("it's", Edit(0, 4, "its", "OTHER"), "apostrophe"),
        ("a egg", Edit(0, 1, "an", "R:DET"), "vowel"),
        ("to to go", Edit(0, 3, "", "U:PREP"), "twice"),
        ("to go", Edit(0, 3, "", "U:PREP"), "This preposition is not needed"),
        ("cat", Edit(0, 0, "the ", "M:DET"), "An article or determiner is missing"),
        ("go", Edit(0, 2, "goes", "R:VERB:SVA"), "agree"),
        ("every day", Edit(0, 9, "everyday"), "one word"),
        ("本読む", Edit(1, 1, "を"), "A character is missing"),
    ],
)
def test_reasons(source, edit, words):
    assert words in Correction(source, [edit]).reason(edit)
