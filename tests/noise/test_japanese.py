import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import apply_edits
from gec_hub.noise import Noiser
from gec_hub.noise.japanese import CATEGORIES
from gec_hub.noise.japanese.kana import is_kana
from gec_hub.text.japanese import reading

SENTENCE = "この機械はデータを保証するために作られた。"


def typos(category):
    """Each (wrong, right) that one kind of typo gives, with the text before it."""
    noiser = Noiser(
        "ja", rate=0.001, clean=0, weights={other: 0 for other in CATEGORIES if other != category}
    )
    found = set()
    for example in noiser.examples([SENTENCE] * 120):
        for edit in example.references[0].edits:
            assert edit.type[2:] == category
            found.add((example.source[: edit.start], example.source[edit.start : edit.end], edit.replacement))
    assert len(found) > 5
    return found


@pytest.mark.parametrize(
    ("category", "holds"),
    [
        (
            "SUBSTITUTION",
            lambda _, wrong, right: len(wrong) == len(right) == 1 and is_kana(wrong) and is_kana(right),
        ),
        ("DELETION", lambda _, wrong, right: not wrong and len(right) == 1 and is_kana(right)),
        ("INSERTION_A", lambda _, wrong, right: not right and len(wrong) == 1 and is_kana(wrong)),
        ("INSERTION_B", lambda before, wrong, right: not right and len(wrong) > 1 and before.endswith(wrong)),
        (
            "TRANSPOSITION",
            lambda _, wrong, right: wrong == right[::-1] and len(wrong) == 2 and all(map(is_kana, wrong)),
        ),
    ],
)
def test_each_kind_is_as_jwtd_defines_it(category, holds):
    assert [typo for typo in typos(category) if not holds(*typo)] == []


def test_conversion_errors_have_the_same_reading_or_a_near_one():
    same = {typo[1:] for typo in typos("KANJI-CONVERSION_A")}
    assert {("機会", "機械"), ("保障", "保証")} <= same
    near = {wrong for _, wrong, right in typos("KANJI-CONVERSION_B") if right == "機械"}
    assert near and "きかい" not in map(reading, near)


def test_an_example_keeps_its_category():
    example = Noiser("ja", rate=0.001, clean=0).example(list(SENTENCE))
    assert example.metadata["category"] == example.references[0].edits[0].type[2:]


@given(line=st.text(SENTENCE + " \t\0ーッｶA1🙂\ud83d\u3000", max_size=20))
def test_the_edits_restore_the_line(line):
    (example,) = Noiser("ja", rate=0.3, clean=0).examples([line])
    assert apply_edits(example.source, example.references[0].edits) == line


@pytest.mark.parametrize(
    ("category", "clean", "wrong"),
    [("KANJI", "参照", "参象"), ("SHAPE", "入力", "入カ"), ("ENDING", "大きな静かな町", "大きな静かの町")],
)
def test_native_noise_has_the_kinds_that_jwtd_lacks(category, clean, wrong):
    others = {other: 0 for other in Noiser("ja", kind="native").rules.categories if other != category}
    noiser = Noiser("ja", kind="native", rate=0.001, clean=0, weights=others)
    assert wrong in {example.source for example in noiser.examples([clean] * 500)}
