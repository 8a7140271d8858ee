import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gec_hub.core import Edit
from gec_hub.documents import Proofreader, as_read
from gec_hub.documents.syntaxes import get_syntax
from gec_hub.text import get_language


@pytest.mark.parametrize(
    "text",
    [
        "Run `git go` and they GO far.",
        "See https://a.example/go/go?go=go and <http://a.example/go>, and GO.",
        "We GO.\n\n```sh\nWe go.\n```\n\n~~~\ngo\n\ngo\n~~~\n",
        "- We GO.\n\n  ```\n  We go.\n  ```\n",
        "Try this:\n\n    go(x)\n    go = 1\n\nWe GO.",
        "\ufeff---\ntitle: We go home.\n---\nWe GO.\n\n---\n\nWe GO.\n\n---\n",
        "+++\r\ntitle = 'We go home.'\r\n+++\r\n\r\n# We GO {#go}\r\n",
        "\ufeff# We GO\r\n\r\n> We\r\n> GO **far** and *GO* on.\r\n",
        "We GO.\r\r```\rgo\r```\r",
        "| We GO | `go` |\n| --- | --- |\n| GO \\| on | x |\n",
        '[We GO](go "go") and [GO][go] or [go] ![go](go.png) [[go]].\n\n[go]: go "go"\n',
        "We GO on [go] and [GO][elsewhere] [1][^2] on.",
        "We GO[^go] on.\n\n[^go]: We GO.\n",
        "<div>\nWe go.\n</div>\n\nWe <b>GO</b> on <code>go on</code> <!-- go --> <go>.",
        "We GO: $go$, {go}, {{ go }}, $go, --go, go.py, a/go/b, go_on, go(), @go, #go, :go:, go@go.example",
        "We GO &amp; g\xado and g**o** on.",
        "- [ ] We GO\n- [x] GO\n  1. GO",
        "We GO \ud800 \0 on.",
    ],
)
def test_only_prose_is_corrected(english, text):
    """GO marks the places to correct."""
    assert english.correct(text.replace("GO", "go")).text == text.replace("GO", "goes")


def test_four_spaces_are_code_only_in_markdown_files(english):
    text = "Hello.\n\n    We has news and\nshe go home.\n"
    assert english.correct(text).text == "Hello.\n\n    We have news and\nshe goes home.\n"
    assert "We has" in english.correct(text, indented_code=True).text


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (
            "> A sentence that is wrapped goes on\n> here. Next.",
            ["A sentence that is wrapped goes on here .", "Next ."],
        ),
        ("I **don’t** like [“it”](x).", ['I do n\'t like " it " .']),
        ("Use `a`. Then `b`'s end.", ["Use Foo .", "Then Foo 's end ."]),
        ("A \x1b[1mcafe\u0301\x1b[0m here.", ["A caf\xe9 here ."]),
        ("it is one.\nit is two.", ["it is one .", "it is two ."]),
        ("Best regards,\nAnna", ["Best regards ,", "Anna"]),
        ("I met Mr.\nLi and\nAnna.", ["I met Mr. Li and Anna ."]),
        ("It is, e.g. in the U.S., and/or 3.5 km.", ["It is , e.g. in the U.S. , and / or 3.5 km ."]),
    ],
)
def test_what_the_system_reads(english, text, seen):
    english.correct(text)
    assert sorted(english.system.seen) == sorted(seen)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("[the>]", "See [the](x) cat."),
        ("[the>]", "See **the** cat."),
        ("[the>]", "We all see\nthe\ncat."),
        ("[one>1 .]", "one apple is here"),
        ("[>.] $", "# This is a title\n\n- this is an item\n\n| this is a cell |\n| - |\n"),
        ("[this>This]", "- this is an item"),
        ("[an>a]", "It is an `int` here."),
        ("[>the] Foo", "Then call `f` here."),
        ("[are>is]", "So `items` are here."),
        ("[SmolLM2>smollm2]", "So SmolLM2 is here."),
        ("[&>and]", "You &amp; me too."),
        ("[(>]", "It is \\( here."),
    ],
)
def test_edits_that_would_harm_structure_are_dropped(rules, rule, text):
    result = rules(rule, "[go>goes]").correct(f"She go.\n\n{text}\n\nHe go.")
    assert result.text == f"She goes.\n\n{text}\n\nHe goes."
    assert sum(len(edits) for _, edits in result.sentences) == 2


def test_training_text_is_read_as_documents_are():
    english = get_language("en")
    assert as_read("- Don’t run *the* `ls` on my.txt.", english) == "Don't run the Foo on Foo."
    assert as_read("Don’t pass --all.", english) == "Don't pass Foo."


class Vandal:
    language, unit = "en", "word"

    def __init__(self, random):
        self.random = random

    def correct(self, sentences):
        return [list(self._edits(len(words))) for words in sentences]

    def _edits(self, length):
        start = self.random.randrange(2)
        while start <= length:
            end = min(length, start + self.random.randrange(3))
            words = self.random.choices(
                ["a", "cat", ",", "n't", '"', "*", "-", "1", "."], k=self.random.randrange(3)
            )
            yield Edit(start, end, " ".join(words))
            start = end + self.random.randrange(start == end, 3)


PIECES = [
    "can't",
    "cat",
    "A",
    " ",
    " ",
    " ",
    ",",
    ". ",
    "\n",
    "\r\n",
    "\n\n",
    "*",
    "**",
    "`x y`",
    "[",
    "](u)",
]
PIECES += [
    "- ",
    "> ",
    "# ",
    "|",
    "\t",
    "é",
    "🙂",
    "&amp;",
    "\\*",
    "<b>",
    '"',
    "\n```\n",
    " http://a.example/b ",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.randoms(use_true_random=False))
def test_no_system_can_break_a_document(text, random):
    result = Proofreader(Vandal(random)).correct(text)
    markdown = get_syntax("markdown")
    front = markdown.preamble(text)
    before, after = (markdown.outline(markdown.prepare(each[front:])) for each in (text, result.text))
    assert before == after
    assert all(a.end <= b.start for a, b in zip(result.edits, result.edits[1:], strict=False))
    for kept in ("\n", "\r", "🙂", "`x y`", "http://a.example/b", "&amp;"):
        assert result.text.count(kept) == text.count(kept)
