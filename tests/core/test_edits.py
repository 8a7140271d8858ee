import pytest

from gec_hub.core import Edit, InputError, apply_edits, apply_to_tokens, token_labels


def test_edits_apply_in_any_order_and_flags_change_nothing():
    edits = [Edit(14, 16, "goes"), Edit(0, 9, None), Edit(3, 5, "goes")]
    assert apply_edits("He go and she go.", edits) == "He goes and she goes."


def test_insertions_at_one_point_keep_their_order():
    edits = [Edit(1, 2, ""), Edit(1, 1, "x y"), Edit(1, 1, "z")]
    assert apply_to_tokens(["a", "b", "c"], edits) == ["a", "x", "y", "z", "c"]


@pytest.mark.parametrize("bad", [Edit(1, 3, "y"), Edit(3, 4, "y"), Edit(3, 2, "y")])
def test_impossible_edits_are_refused_unless_lenient(bad):
    with pytest.raises(InputError, match="overlaps another or lies outside"):
        apply_to_tokens("abc", [Edit(0, 2, "x"), bad])
    assert apply_to_tokens("abc", [Edit(0, 2, "x"), bad], lenient=True) == ["x", "c"]


def test_an_omission_marks_the_next_token_or_the_last():
    assert token_labels(4, [Edit(1, 1, "x"), Edit(4, 4, ".")]) == [False, True, False, True]
    assert token_labels(0, [Edit(0, 0, "x")]) == []
