from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit, apply_to_tokens
from gec_hub.leaderboard.sentences import split_by_agreement
from gec_hub.text import diff

words = st.lists(st.sampled_from("abcd"), max_size=7)


def test_a_right_edit_is_parted_from_a_wrong_one_that_touches_it():
    gold = [Edit(1, 2, "has")]
    assert split_by_agreement(Edit(1, 3, "has a kitty"), gold.__contains__) == [*gold, Edit(2, 3, "a kitty")]


def test_a_replacement_gets_no_credit_for_a_gold_deletion():
    assert split_by_agreement(Edit(1, 2, "a"), [Edit(1, 2, "")].__contains__) == [Edit(1, 2, "a")]


@given(words, words, words)
def test_the_parts_still_give_the_hypothesis(source, hypothesis, reference):
    agrees = diff(source, reference).__contains__
    parts = [part for edit in diff(source, hypothesis) for part in split_by_agreement(edit, agrees)]
    assert apply_to_tokens(source, parts) == hypothesis
