import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit, InputError, apply_edits, apply_to_tokens
from gec_hub.text import chinese, diff, get_language, identify_language
from gec_hub.text.japanese import reading

messy = st.text("ab N't.,?'’\"- \n\t\0\x1c\u3000\u2028é\u0301🙂１私はを学校。「」我们！", max_size=40)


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
    assert get_language("en").split(text) == words.split()


@pytest.mark.parametrize(
    "language, sentences",
    [
        (
            "en",
            ["Dr. Lee met J. Smith at 5 p.m. on Monday. ", '"Why?" she asked. ', "So did I. ", "It cost 3.5"],
        ),
        ("ja", ["「行こう。」と彼は言った。", "本当？", "はい"]),
        (
            "de",
            ["Am 3. Mai kam Dr. Weber z. B. mit dem Zug. ", "„Warum?“ fragte sie. ", "Über uns wohnt er."],
        ),
        ("uk", ["Це написав Т. Шевченко. ", "«Чому?» — спитала вона. ", "Їй ніхто не відповів."]),
        ("zh", ["他说：“我们再见。”", "好！"]),
    ],
)
def test_sentences(language, sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in get_language(language).sentences(text)] == [
        s.strip() for s in sentences
    ]
    assert identify_language(text).code == language


@pytest.mark.parametrize("language", ["en", "ja", "zh", "de", "th"])
@given(text=messy)
def test_tokens_and_sentences_cover_everything_but_white_space(language, text):
    tokens = get_language(language).tokenize(text)
    assert all(token.text == text[token.start : token.end] for token in tokens)
    # MeCab cannot be shown a NUL, so in Japanese it is no token.
    assert "".join(token.text for token in tokens).replace("\0", "") == "".join(text.split()).replace(
        "\0", ""
    )
    assert "".join("".join(text[a:b] for a, b in get_language(language).sentences(text)).split()) == "".join(
        text.split()
    )


@pytest.mark.parametrize(
    "code, text, words",
    [
        ("en", 'He said, "I can\'t pay $3 (yet)."', 'He said , " I ca n\'t pay $ 3 ( yet ) . "'),
        (
            "de",
            "Er sagt: „Das gibt's z.B. für 3,50 €.“ Gut.",
            "Er sagt : „ Das gibt's z.B. für 3,50 € . “ Gut .",
        ),
        ("uk", "Мій м’яч — «синьо-жовтий».", "Мій м’яч — « синьо-жовтий » ."),
        ("hi", "मैं हिन्दी सीखता हूँ।", "मैं हिन्दी सीखता हूँ ।"),
        ("ja", "本を読む。", "本 を 読む 。"),
    ],
)
def test_words_join_into_their_text(code, text, words):
    language = get_language(code)
    assert language.split(text) == words.split()
    assert language.join(words.split()) == text


def test_a_reversible_join_keeps_the_tokens():
    english, tokens = get_language("en"), ["face", "-", "to", "-", "face", "."]
    assert english.join(tokens) == "face-to-face."
    assert english.split(english.join(tokens, reversible=True)) == tokens


@pytest.mark.parametrize(
    "code, text",
    [
        ("nl", "Wij gaan morgen met de trein naar het strand."),
        ("de", "Ich habe ein Hund gekauft ."),
        ("fr", "Je ne sais pas."),
        ("ko", "저는 학교에 갑니다."),
        ("uk", "Я вчора купила нову книжку."),
        ("ja", "ﾃﾞｰﾀをJSONで送る。"),
        ("zh", "我因該早點睡覺。"),
        ("en", "Yesterday I buyed new fone , becuse old brokes \ud800\x07."),
        ("en", "María Luisa Castaneda del Acuna"),
        ("en", "The word 猫 means cat."),
    ],
)
def test_a_language_recognises_only_its_own_text(code, text):
    assert identify_language(text).code == code
    assert get_language(code).recognises(text)
    assert get_language("en").recognises(text) == (code == "en")
    assert not get_language(code).recognises("12 + 3")


def test_codes():
    assert [get_language(code).code for code in ("en-GB", "zh_Hant", "JA", "eng")] == ["en", "zh", "ja", "en"]
    assert (get_language("uk").name, get_language("uk").unit, get_language("th").unit) == (
        "Ukrainian",
        "word",
        "char",
    )
    for wrong in ("jp", "english", ""):
        with pytest.raises(InputError, match="ISO 639"):
            get_language(wrong)


def test_chinese_scripts():
    assert chinese.traditional("头发看着") == "頭髮看著"
    assert chinese.from_traditional("頭髮看著") == "头发看着"
    assert chinese.simplified("我應該 go") == "我应该 go"


def test_reading():
    assert reading("学校でPDF を読む") == "がっこうでPDF をよむ"


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_a_diff_rebuilds_its_target(source, target):
    assert apply_edits(source, diff(source, target)) == target
    assert apply_to_tokens(list(source), diff(list(source), list(target))) == list(target)


def test_a_repeated_token_is_deleted_at_its_first_place():
    assert diff("本をを読む", "本を読む") == [Edit(1, 2, "")]
