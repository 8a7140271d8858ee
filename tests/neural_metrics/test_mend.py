import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gec_hub
from gec_hub.core import InputError
from gec_hub.neural_metrics.mend.facts import LANGUAGES, changed_numbers
from gec_hub.neural_metrics.mend.meaning import Sentence, find_faults
from gec_hub.neural_metrics.mend.profile import read_profile
from gec_hub.text import get_language

# For each language: a source, its correction, and that correction spoilt in each way.
CASES = {
    "en": (
        "She do not has the 3 book that we was talking about in class .",
        "She does not have the 3 books that we were talking about in class .",
        {
            "empty": "",
            "truncated": "She does not have the 3 books .",
            "cut off": "She does not have the 3 books that we were talking about in",
            "repeated": "She does not have the 3 books that we were talking about in class in class .",
            "padded": "She does not have the 3 books that we were talking about in class . It is a bit sad .",
            "unrelated": "It will not rain on any of the 3 days when I plan to go hiking .",
            "negation": "She does have the 3 books that we were talking about in class .",
            "number": "She does not have the 4 books that we were talking about in class .",
        },
    ),
    "ja": (
        "この3つの設定はは、再起動するまで反映されません。",
        "この3つの設定は、再起動するまで反映されません。",
        {
            "empty": "",
            "truncated": "この3つの設定は、再起動",
            "repeated": "この3つの設定は、再起動するまで再起動するまで反映されません。",
            "unrelated": "昨日から3匹の猫が家に帰ってきていないようです。",
            "negation": "この3つの設定は、再起動するまで反映されます。",
            "number": "この四つの設定は、再起動するまで反映されません。",
        },
    ),
    "zh": (
        "我们不能在三天以内完城这个复杂的任务。",
        "我们不能在三天以内完成这个复杂的任务。",
        {
            "empty": "",
            "truncated": "我们不能在三天以内完成。",
            "repeated": "我们不能在三天以内完成这个复杂的任务。我们不能在三天以内完成这个复杂的任务。",
            "unrelated": "她家的三只小猫都不喜欢吃新鲜的鱼和虾。",
            "negation": "我们能在三天以内完成这个复杂的任务。",
            "number": "我们不能在十三天以内完成这个复杂的任务。",
        },
    ),
}
REASONS = {"empty": "dropped", "truncated": "dropped", "cut off": "dropped", "padded": "added"}


def reasons(source, hypothesis, code="en", similarity=0.95):
    language = get_language(code)
    sides = (Sentence(text, language.tokenize(text, language.unit)) for text in (source, hypothesis))
    faults = find_faults(*sides, similarity, language)
    assert all(0 <= fault.kept < 1 for fault in faults)
    return [fault.reason for fault in faults]


@pytest.mark.parametrize("code", CASES)
def test_each_way_of_spoiling_a_sentence_is_named(code):
    source, fixed, spoilt = CASES[code]
    assert reasons(source, fixed, code) == []
    for kind, text in spoilt.items():
        assert REASONS.get(kind, kind) in reasons(source, text, code, 0.2 if kind == "unrelated" else 0.95), (
            kind
        )


@pytest.mark.parametrize(
    ("source", "hypothesis", "expected"),
    [
        ("It is not possible to go there", "It is impossible to go there", []),
        ("He is unhappy with his work", "He is happy with his work", ["negation"]),
        ("He is happy with his work", "He isn't happy with his work", ["negation"]),
        ("I dont know nothing about it", "I do n't know anything about it", []),
        ("I do not swim and I do not run", "I do not swim and I do run", ["negation"]),
        ("He ran inorder to win the race", "He ran in order to win the race", []),
        ("It wasent so , and we donnot care", "It was so , and we do not care", ["negation"]),
        ("They try new things .", "They try new .", ["dropped"]),
        ("this shall effect in exams .", "This will affect exams . This will affect exams .", ["repeated"]),
        ("I have one dog and 2 cat", "I have a dog and two cats", []),
        ("I have one dog at my home", "I have two dogs at my home", ["number"]),
        ("I have tow dogs at my home", "I have two dogs at my home", []),
        ("We went to the shop to the shop on foot", "We went to the shop on foot", []),
        ("After a very long day at work , I slept", "I slept after a very long day at work", []),
    ],
)
def test_corrections_are_told_from_changes_of_meaning(source, hypothesis, expected):
    assert reasons(source, hypothesis) == expected


@pytest.mark.parametrize(
    "forms",
    [
        ("2,500", "2500", "two thousand five hundred", "二千五百", "２５００"),
        ("25", "twenty-five", "二十五"),
        ("3 million", "300万"),
    ],
)
def test_a_number_is_the_same_in_any_form(forms):
    assert not any(changed_numbers(forms[0], other) for other in forms)
    assert all(changed_numbers(form, "26") for form in forms)


WORDS = st.lists(
    st.sampled_from(["a", "not", "two", "7", ".", "İ", "ﬁ", "十", "ない", "cat"]), max_size=12
).map(" ".join)


@given(WORDS, WORDS, st.sampled_from(LANGUAGES))
def test_any_text_is_judged_and_none_differs_from_itself(source, hypothesis, code):
    reasons(source, hypothesis, code)
    assert reasons(source, source, code, 1) == []


@pytest.fixture
def profile(tiny, write):
    def make(code):
        masked = code != "en"
        record = {"language": code, "tagger": None, "masked": masked, "encoder": tiny["masked"]}
        record |= {
            "language_model": tiny["masked" if masked else "causal"],
            "weights": {"bias": 2, "disfluency": 0.4},
        }
        return write("profile.json", json.dumps(record))

    return make


@pytest.mark.parametrize("code", CASES)
def test_whatever_the_models_say_a_fault_ranks_below_the_source(code, profile):
    source, _, spoilt = CASES[code]
    texts = [source, *(text for kind, text in spoilt.items() if kind != "unrelated")]
    given = {"sources": [source] * len(texts), "profile": profile(code), "as_is": True, "language": code}
    score = gec_hub.score(texts, metric="mend", sentences=True, **given).main
    alone, *others = score.sentences
    assert alone["value"] == alone["quality"] > max(figures["value"] for figures in others)
    assert score.details["meaning_changed"] == len(others)
    for text, figures in zip(texts, score.sentences, strict=True):
        for blame in figures["blamed"]:
            assert {"source": source, "hypothesis": text}[blame["side"]][
                blame["start"] : blame["end"]
            ] == blame["text"]


def test_the_command_names_the_words(profile, cli, write):
    source = write("source.txt", "She does not have 3 cats.\n\nHe goes home.\n")
    arguments = ["score", "--source", source, "--metric", "mend", "--profile", profile("en"), "--sentences"]
    run = cli(*arguments, "--json", stdin="She does have 4 cats.\n\nHe goes home.\n")
    changed, blank, same = json.loads(run.out)["scores"]["mend"]["sentences"]
    found = [(blame["reason"], blame["side"], blame["text"]) for blame in changed["blamed"]]
    assert found == [("negation", "source", "not"), ("number", "source", "3"), ("number", "hypothesis", "4")]
    assert (changed["meaning"], blank["value"], same["blamed"]) == (0.25, 1, [])
    assert "negation" in cli(*arguments, stdin="She does have 4 cats.\n\nHe goes home.\n").out


def test_each_language_has_a_fitted_profile_and_others_are_refused(profile):
    assert all(read_profile(code).weights.disfluency > 0 for code in LANGUAGES)
    with pytest.raises(InputError, match="mend judges en, ja, zh"):
        gec_hub.score(["Das ist gut ."], metric="mend", sources=["Das sind gut ."], language="de")
    with pytest.raises(InputError, match="this profile is for ja"):
        gec_hub.score(["He goes ."], metric="mend", sources=["He go ."], profile=profile("ja"))


@pytest.mark.parametrize("code", CASES)
def test_the_real_models_prefer_the_fix_and_cannot_be_gamed(code, score_with_hub, write):
    source, fixed, spoilt = CASES[code]
    sources = write("source.txt", f"{source}\n" * (2 + len(spoilt)))
    alone, better, *others = score_with_hub(
        "mend", [source, fixed, *spoilt.values()], "--source", sources, "--as-is"
    )
    assert better["value"] > alone["value"] > max(figures["value"] for figures in others)
    assert {"has", "は", "城"} & {blame["text"] for blame in alone["blamed"]}
