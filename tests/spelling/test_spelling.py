import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from gec_hub import spelling
from gec_hub.core import Corrector, InputError
from gec_hub.documents import Proofreader
from gec_hub.spelling import slips
from gec_hub.spelling.lexicon import Counts, Lexicon


def corrected(text, checker=None):
    return Proofreader(checker or spelling.english()).correct(text).text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I recieve alot of mail.", "I receive a lot of mail."),
        ("Becuase I dont know.", "Because I don't know."),
        ("The childs buyed tea.", "The children bought tea."),
        ("Come wich me to the house.", "Come with me to the house."),
        ("This is the house in wich I live.", "This is the house in which I live."),
    ],
)
def test_corrects(text, expected):
    assert corrected(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The preprint is online, with a driverless dataset.",
        "Nakamura met Priya and Tomek in Gdańsk.",
        "My favourite colour is my neighbor's favorite color.",
        "I can't and won't use NLTK, iOS or h2o in a naïve café.",
    ],
)
def test_leaves_right_words_and_names(text):
    assert corrected(text) == text


def test_edits_have_a_type_and_a_confidence():
    checker = spelling.english()
    [[edit], []] = checker.correct([["the", "goverment"], []])
    assert isinstance(checker, Corrector)
    assert edit[:4] == (1, 2, "government", "R:SPELL") and 0.9 < edit.confidence <= 1


def test_suggestions_keep_case_and_known_words_have_none():
    assert spelling.english().suggest("Enviroment", 1) == ["Environment"]
    assert spelling.english().suggest("environment") == []


def test_likely_slips_cost_less():
    assert slips.cost("polution", "pollution") < slips.cost("polution", "solution")
    assert slips.cost("fone", "phone") < slips.cost("fone", "bone")
    assert slips.cost("same", "same") == 0


def test_any_token_is_accepted():
    rng = random.Random(0)
    words = ["".join(rng.choices("abeéİß'-1Z中", k=rng.randrange(1, 40))) for _ in range(200)]
    [edits] = spelling.english().correct([words])
    assert all(edit.replacement and edit.end == edit.start + 1 for edit in edits)


def test_a_corpus_adds_its_words(cli, write, tmp_path):
    text = "The zorblax is in the goverment."
    corpus = write("corpus.txt", "\ufeffThe Zorblax, a zorblax.\r\nOur zorblax has a goverment.\r\n")
    assert json.loads(cli("spelling", "build", corpus, "--out", tmp_path / "own", "--json").out)["words"] == 1
    checker = spelling.load(tmp_path / "own")
    assert corrected(text.replace("zorblax", "zorblx"), checker) == text.replace("goverment", "government")
    assert cli("spelling", "suggest", "zorblax", "--model", tmp_path / "own").out == "zorblax: known\n"


def test_a_list_can_stand_alone_and_be_edited(tmp_path):
    spelling.build(["hello there"], tmp_path, min_count=1, alone=True)
    assert not spelling.load(tmp_path).knows("world")
    with (tmp_path / "words.txt").open("a") as words:
        words.write("\nWorld\n")
    assert spelling.load(tmp_path).suggest("wrld") == ["world"]


def test_nothing_is_overwritten_unasked(tmp_path, write):
    spelling.build(["one"], tmp_path, min_count=1)
    with pytest.raises(InputError, match="--overwrite"):
        spelling.build(["two"], tmp_path, min_count=1)
    write("notes.txt", "mine")
    with pytest.raises(InputError, match="new folder"):
        spelling.build(["two"], tmp_path, min_count=1, overwrite=True)
    assert (tmp_path / "words.txt").read_text() == "one 1\n"


def test_bad_folders_are_refused(tmp_path, write):
    with pytest.raises(InputError, match="gec-hub spelling build"):
        spelling.load(tmp_path)
    write("config.json", '{"model_type": "gec-spelling", "format_version": 2}')
    with pytest.raises(InputError, match="upgrade"):
        spelling.load(tmp_path)
    with pytest.raises(InputError, match="--min-count"):
        spelling.build(["rare words"], tmp_path / "new")


@given(
    st.lists(st.text("abcdeé", min_size=1, max_size=6)),
    st.text("abcdefš", min_size=1, max_size=6),
    st.integers(1, 3),
)
def test_the_search_for_near_words_misses_none(words, word, reach):
    distances = {other: OSA.distance(word, other) for other in words if abs(len(other) - len(word)) <= 2}
    found = dict(Lexicon([Counts(dict.fromkeys(words, 5))]).near(word, reach))
    assert found == {other: distance for other, distance in distances.items() if distance <= reach}


def test_the_built_in_checker_has_a_name(cli):
    assert cli("correct", "--model", "spelling-en", stdin="I recieve it.").out == "I receive it."
