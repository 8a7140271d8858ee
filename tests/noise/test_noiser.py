from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import InputError, LimitError, apply_edits, apply_to_tokens
from gec_hub.noise import Noiser, clean_sentences
from gec_hub.noise.english.lexicon import forms, halves, relatives
from gec_hub.noise.english.parts import parts_of_speech

ENGLISH = (
    "However , the teacher 's children have quickly bought a successful book about music and she likes it ."
)
CHINESE = "我昨天在图书馆看了一本很有意思的书，他也想买。"
ODD = "I n't ca ' - a- well-known İ ß U.S. 3 🙂 們 ? ; to"
NOISERS = {
    (language, kind): Noiser(language, kind=kind, rate=0.3, clean=0)
    for language in ("en", "ja", "zh")
    for kind in ("learner", "native", "random")
}


def only(category, language="en", **options):
    categories = Noiser(language, **options).rules.categories
    weights = {other: 0 for other in categories if other != category}
    return Noiser(language, rate=0.01, clean=0, weights=weights, **options)


def outputs(noiser, tokens, joint=" "):
    return {joint.join(noiser.corrupt(tokens, key)[0]) for key in range(300)}


@pytest.mark.parametrize("name", NOISERS)
@given(
    tokens=st.lists(
        st.sampled_from([*ENGLISH.split(), *CHINESE, *ODD.split()]),
        max_size=12,
    ),
    key=st.integers(),
)
def test_the_edits_restore_the_sentence(name, tokens, key):
    noised, edits = NOISERS[name].corrupt(tokens, key)
    assert apply_to_tokens(noised, edits) == tokens
    assert bool(edits) == (noised != tokens)
    assert bool(noised) == bool(tokens)
    assert all(edit.type[:2] in ("M:", "R:", "U:") for edit in edits)


@given(line=st.text(CHINESE + " \tAb們", max_size=20))
def test_chinese_keeps_its_spacing(line):
    (example,) = NOISERS["zh", "learner"].examples([line])
    assert apply_edits(example.source, example.references[0].edits) == line


def test_a_sentence_depends_on_seed_and_key_alone():
    tokens = ENGLISH.split()
    forward = [Noiser(seed=1).corrupt(tokens, key) for key in range(20)]
    noiser = Noiser(seed=1)
    assert [noiser.corrupt(tokens, key) for key in reversed(range(20))] == forward[::-1]
    assert [Noiser(seed=2).corrupt(tokens, key) for key in range(20)] != forward


def test_the_rate_and_the_clean_share_are_as_set():
    tokens, noiser = ENGLISH.split() * 2, Noiser(rate=0.15, clean=0.3)
    counts = [len(noiser.corrupt(tokens, key)[1]) for key in range(400)]
    noised = [count for count in counts if count]
    assert 1 - len(noised) / 400 == pytest.approx(0.3, abs=0.06)
    assert sum(noised) / len(noised) / len(tokens) == pytest.approx(0.15, abs=0.02)


@pytest.mark.parametrize(
    ("category", "clean", "wrong"),
    [
        ("DET", "The dog is here .", "Dog is here ."),
        ("DET", "Music is an art .", "The music is an art ."),
        ("DET", "Music is an art .", "Music is a art ."),
        ("PREP", "It depends on you .", "It depends of you ."),
        ("NOUN:NUM", "We have two cats .", "We have two cat ."),
        ("NOUN:INFL", "The children play .", "The childs play ."),
        ("NOUN:POSS", "The girl 's hat .", "The girls hat ."),
        ("VERB:SVA", "She goes home .", "She go home ."),
        ("VERB:FORM", "I want to swim .", "I want swimming ."),
        ("VERB:TENSE", "We bought it .", "We buy it ."),
        ("VERB:INFL", "We bought it .", "We buyed it ."),
        ("MORPH", "He ran quickly .", "He ran quick ."),
        ("WO", "I always walk .", "Always I walk ."),
        ("PUNCT", "However , it rains .", "However it rains ."),
        ("PUNCT", "It rains . We stay .", "It rains , we stay ."),
        ("ORTH", "Then I left .", "Then i left ."),
        ("SPELL", "A letter .", "A leter ."),
    ],
)
def test_english_errors_keep_their_type(category, clean, wrong):
    noiser = only(category)
    assert wrong in outputs(noiser, clean.split())
    assert {edit.type[2:] for edit in noiser.corrupt(clean.split())[1]} == {category}


@pytest.mark.parametrize(
    ("category", "clean", "wrong"),
    [
        ("OTHER", "We could have left .", "We could of left ."),
        ("OTHER", "You 're late .", "Your late ."),
        ("OTHER", "Read from it .", "Read form it ."),
        ("DET", "Send an email .", "Send a email ."),
        ("SPELL", "The end .", "Teh end ."),
    ],
)
def test_a_fluent_writers_slips(category, clean, wrong):
    assert wrong in outputs(only(category, kind="native"), clean.split())


def test_protected_tokens_stay():
    tokens = ["Call", "Foo", "now", "."]
    assert any("Foo" not in text.split() for text in outputs(Noiser(rate=0.5), tokens))
    assert all("Foo" in text.split() for text in outputs(Noiser(rate=0.5, protect=["Foo"]), tokens))


def test_a_language_without_rules_takes_random_noise_from_a_word_list(write):
    with pytest.raises(InputError, match="give it a word list"):
        Noiser("de")
    noiser = only("REPLACE", "de", kind="random", words=write("words.txt", "Haus\n"))
    assert outputs(noiser, ["Guten", "Tag"]) - {"Haus Haus"} == {"Haus Tag", "Guten Haus"}


@pytest.mark.parametrize(
    ("category", "clean", "wrong"),
    [
        ("SOUND", "事件", "时间"),
        ("SOUND", "再见", "在见"),
        ("SOUND", "時間", "是間"),
        ("SHAPE", "未来", "末来"),
        ("WORD", "我的书", "我书"),
        ("WORD", "我喜欢", "我喜欢了"),
        ("WO", "我喜欢", "喜欢我"),
    ],
)
def test_chinese_errors(category, clean, wrong):
    assert wrong in outputs(only(category, "zh"), list(clean), "")


def test_traditional_text_gets_traditional_errors():
    made = "".join(outputs(only("SOUND", "zh"), list("時間"), ""))
    assert "見" in made and "见" not in made


def test_random_noise_drops_masks_swaps_and_replaces(write):
    noiser = Noiser(kind="random", rate=0.2, clean=0, words=write("words.txt", "zebra 12\n"))
    made = [noiser.corrupt(ENGLISH.split(), key) for key in range(200)]
    types = Counter(edit.type for _, edits in made for edit in edits)
    assert set(types) == {"M:DROP", "R:MASK", "R:SWAP", "R:REPLACE"}
    assert {token for tokens, _ in made for token in tokens} == {*ENGLISH.split(), "<mask>", "zebra"}
    assert max(edit.end - edit.start for _, edits in made for edit in edits) == 5


def test_the_users_confusion_sets(write):
    shapes = {"SHAPE": write("shapes.txt", "\ufeff#字\t形近\r\n己\t已巳\r\n")}
    assert outputs(only("SHAPE", "zh", confusions=shapes), list("自己"), "") == {"自已", "自巳"}
    friends = {"FRIEND": write("friends.txt", "current actual\n")}
    assert outputs(only("FRIEND", confusions=friends), ["Current", "news"]) == {"Actual news"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": 2}, "rate"),
        ({"clean": float("nan")}, "clean"),
        ({"weights": {"PREPS": 1}}, "choose from DET"),
        ({"weights": {"PREP": -1}}, "weights.PREP"),
        ({"confusions": {"X": "no-such-file"}}, "cannot be read"),
        ({"words": "words.txt"}, "for random noise"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        Noiser(**options)


def test_an_endless_line_is_refused():
    with pytest.raises(LimitError, match="line 2"):
        list(Noiser().examples(["Fine .", "word " * 30_000]))


def test_the_lexicon():
    assert (forms("goed")["VBD"], forms("informations")["NN"], forms("the")) == ("went", "information", {})
    assert "successful" in relatives("success")["ADJ"]
    assert halves("alot") == ("a", "lot")
    tags = parts_of_speech(["The", "plans", "work", ",", "and", "she", "plans", "to", "work", "."])
    assert (tags[1], tags[2], tags[6], tags[8]) == ("NNS", "VBP", "VBZ", "VB")


def test_clean_sentences_undo_markup_and_skip_what_is_not_prose(write):
    lines = [
        " = = A heading = = ",
        " It is a well @-@ known fact that we don 't fly . ",
        "The <unk> was never found again .",
        "She said “go home” twice.\tanother column",
        "She said “go home” twice.",
        "The first of these is long enough. The second of them is long too.",
    ]
    found = [" ".join(tokens) for tokens in clean_sentences(write("a.txt", "\n".join(lines)), max_tokens=12)]
    assert found == [
        "It is a well-known fact that we do n't fly .",
        'She said " go home " twice .',
        "The first of these is long enough .",
        "The second of them is long too .",
    ]
