import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import LANGUAGES, Edit, apply_edits, apply_to_tokens
from gec_hub.text import diff, guess_language, split_sentences, tokenize
from gec_hub.text.japanese import reading

messy = st.text("ab N't.,?'’\"- \n\t\0\u3000\u2028é\u0301🙂１私はを学校。「」我们！", max_size=40)


@pytest.mark.parametrize(
    "text, words",
    [
        ("Mr. O'Neil can't pay $3.50, he's broke.", "Mr. O'Neil ca n't pay $ 3.50 , he 's broke ."),
        ("I do n't like well-known U.S. songs ...", "I do n't like well-known U.S. songs ..."),
        ("See https://a.example/b?c=1, or me@a.example.", "See https://a.example/b?c=1 , or me@a.example ."),
        ("Rene\u0301's cafe\u0301-bar", "Rene\u0301 's cafe\u0301-bar"),
        ("The girls' café isn’t 'open'", "The girls ' café is n’t ' open '"),
    ],
)
def test_english_words(text, words):
    assert [token.text for token in tokenize(text, "en")] == words.split()


@pytest.mark.parametrize(
    "language, sentences",
    [
        (
            "en",
            ["Dr. Lee met J. Smith at 5 p.m. on Monday. ", '"Why?" she asked. ', "So did I. ", "It cost 3.5"],
        ),
        ("ja", ["「行こう。」と彼は言った。", "本当？", "はい"]),
        ("zh", ["他说：“我们再见。”", "好！"]),
    ],
)
def test_sentences(language, sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text, language)] == [
        s.strip() for s in sentences
    ]
    assert guess_language(text) == language


@pytest.mark.parametrize("language", LANGUAGES)
@given(text=messy)
def test_tokens_and_sentences_cover_everything_but_white_space(language, text):
    tokens = tokenize(text, language)
    assert all(token.text == text[token.start : token.end] for token in tokens)
    # MeCab cannot be shown a NUL, so in Japanese it is no token.
    assert "".join(token.text for token in tokens).replace("\0", "") == "".join(text.split()).replace(
        "\0", ""
    )
    assert "".join("".join(text[a:b] for a, b in split_sentences(text, language)).split()) == "".join(
        text.split()
    )


def test_reading():
    assert reading("学校でPDF を読む") == "がっこうでPDF をよむ"


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_a_diff_rebuilds_its_target(source, target):
    assert apply_edits(source, diff(source, target)) == target
    assert apply_to_tokens(list(source), diff(list(source), list(target))) == list(target)


def test_a_repeated_token_is_deleted_at_its_first_place():
    assert diff("本をを読む", "本を読む") == [Edit(1, 2, "")]
