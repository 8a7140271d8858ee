import pytest

from gec_hub.core import Edit, GecError, InputError, apply_edits
from gec_hub.documents import Proofreader, chunks


def spans(correction):
    return [edit[:3] for edit in correction.edits]


@pytest.mark.parametrize("filler", ["The door is open. " * 300, "door " * 2000])
def test_the_end_is_treated_like_the_start(english, filler):
    assert english.correct(f"She go {filler}She go home.").text == f"She goes {filler}She goes home."
    assert max(len(seen.split()) for seen in english.system.seen) <= 80


@pytest.mark.parametrize("length", [79, 80, 81, 139, 140, 141, 500])
def test_windows_neither_lose_nor_double_an_edit(rules, length):
    assert rules("[a>b]").correct("a " * length).text == "b " * length
    assert rules("[>b] a").correct("a " * length).text == "b a " * length


@pytest.mark.parametrize("indented_code", [False, True])
def test_every_other_byte_is_kept(english, indented_code):
    result = english.correct("Dear {name},\n\n\tWe has news.", indented_code=indented_code)
    assert result.text == "Dear {name},\n\n\tWe have news."


def test_offsets_are_code_points(english):
    assert english.correct("🙂 She go home.").edits == [Edit(6, 8, "goes", "RULE", (), 0.75)]
    assert english.system.seen == ["She go home .", "She goes home ."]


def test_any_subset_applies(english):
    result = english.correct("He go and she go.")
    assert spans(result) == [(3, 5, "goes"), (14, 16, "goes")]
    assert apply_edits(result.source, result.edits[1:]) == "He go and she goes."


def test_protected_words(english):
    text = "The preprint is online. We has to go far."
    assert english.correct(text, protect=["Preprint", "to  go"]).text == text.replace("has", "have")
    assert english.correct("They go and go.", protect="g").text == "They goes and goes."


def test_a_batch_gives_each_text_its_own_result(english):
    texts = ["She go home.", "", "```\ngo\n```", "We has tea."]
    assert english.correct(texts) == [english.correct(text) for text in texts]


def test_chinese_keeps_quotes_spaces_and_latin(rules):
    chinese = rules("[在>再]", "[P D F>文 件]", "L [>的] o", "[和>跟]", language="zh", unit="char")
    assert spans(chinese.correct("他说：“我们在见。”", quotations=True)) == [(6, 7, "再")]
    assert chinese.correct("请把 PDF 和 Logo 发给我。").text == "请把 PDF 跟 Logo 发给我。"


def test_japanese_words_join_across_a_wrapped_line(rules):
    japanese = rules("学校 [を>に]", "[>は] 学校", language="ja")
    assert japanese.correct("私学校\nを行きます。").text == "私は学校\nに行きます。"


def test_other_languages_are_not_shown_to_the_system(english):
    assert english.correct("我们明天再见 go 了。\n\nShe go home.").text.count("goes") == 1


def test_tokenized_lines_map_to_tokenized_lines(rules):
    system = rules("[go>does n't go]", "[>,] but", "[the>]", "[`>']")
    text = "He go but the ` .\r\n\n    the cat\u2028go"
    expected = "He does n't go , but ' .\r\n\n    cat\u2028does n't go"
    assert system.correct(text, tokenized=True).text == expected


@pytest.mark.parametrize(("text", "expected"), [("我们 在 见", "我们俩 再 见"), ("我 们 在", "我 们 俩 再")])
def test_tokenized_characters_keep_their_segmentation(rules, text, expected):
    chinese = rules("[们>们 俩]", "[在>再]", language="zh", unit="char")
    assert chinese.correct(text, tokenized=True).text == expected


def test_a_corrector_detects_and_marks_an_omission_on_the_next_word(rules):
    result = rules("[go>goes]", "to [>the] shop").detect("He go to **shop** now.")
    assert spans(result) == [(3, 5, None), (11, 15, None)]
    assert result.text == result.source


class Everything:
    language, unit = "en", "word"

    def detect(self, sentences):
        return [[Edit(0, len(words), None, confidence=0.5)] for words in sentences]


def test_a_detector_flags_nothing_protected_and_cannot_correct():
    detector = Proofreader(Everything())
    assert spans(detector.detect("Run `ls` now.")) == [(0, 3, None), (9, 13, None)]
    with pytest.raises(GecError, match="cannot correct"):
        detector.correct("Run.")


def test_a_verbatim_system_writes_whole_lines():
    class Upper:
        language, unit, verbatim, correct = "en", "word", True, list

        def rewrite_lines(self, lines):
            return [line.upper() for line in lines]

    long = "a " * 200
    assert Proofreader(Upper()).correct(f"{long}\r\n\n`b`", protect="a").text == f"{long.upper()}\r\n\n`B`"


def test_a_paid_system_reads_once(english):
    english.system.reads_once = True
    assert (english.correct("She go home.").text, len(english.system.seen)) == ("She goes home.", 1)


def test_token_lists_are_refused(english):
    with pytest.raises(InputError, match=r"\.system"):
        english.correct([["She", "go"]])


@pytest.mark.parametrize(
    "block",
    [
        "She go home.\n\n```\ngo\n\nShe go home.\n```\n\n<!-- We has\n\nShe go home. -->\n\n",
        "- She go home.\n\n    We has tea.\n",
        "She go home and `she go`. ",
        "She go home.\n",
        "they go and ",
        "\tWe has news.\n\n",
    ],
)
def test_a_long_document_is_read_in_chunks_with_the_same_result(english, block, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK", 1 << 13)
    count = 3 * chunks.CHUNK // len(block)
    parts = list(english.stream([block] * count))
    assert len(parts) > 1
    assert max(len(part.source) for part in parts) < 2.5 * chunks.CHUNK
    assert "".join(part.text for part in parts) == english.correct(block).text * count
