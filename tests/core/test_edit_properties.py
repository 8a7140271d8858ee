"""What holds for any edits and any alignment."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from gec_hub.core import Edit, Example, Reference, apply_edits, apply_to_tokens, token_labels
from gec_hub.text import diff
from gec_hub.text.align import distance

TEXT = st.text("abc猫😀", max_size=12)


@st.composite
def edited(draw):
    source = draw(TEXT)
    cuts = sorted(draw(st.sets(st.integers(0, len(source)))))
    spans = [
        (start, draw(st.integers(start, end - 1)))
        for start, end in zip(cuts, [*cuts[1:], len(source) + 1], strict=False)
    ]
    return source, [Edit(*span, draw(st.none() | TEXT)) for span in spans]


@given(edited(), st.randoms())
def test_edits_apply_alike_in_any_order_one_by_one_and_on_tokens(case, random):
    source, edits = case
    expected = source
    for start, end, replacement, *_ in reversed(edits):
        expected = expected if replacement is None else expected[:start] + replacement + expected[end:]
    assert apply_edits(source, random.sample(edits, len(edits))) == expected
    spaced = tuple(
        edit._replace(replacement=edit.replacement and " ".join(edit.replacement)) for edit in edits
    )
    assert apply_to_tokens(list(source), spaced) == list(expected)
    assert Example("", " ".join(source)).corrected(Reference(None, spaced)) == " ".join(expected)


@given(edited())
def test_every_edit_labels_a_token(case):
    source, edits = case
    labels = token_labels(len(source), edits)
    assert len(labels) == len(source) and any(labels) == bool(source and edits)
    assert all(all(labels[edit.start : edit.end]) for edit in edits)


@given(TEXT, TEXT)
def test_an_alignment_keeps_all_that_can_be_kept_and_its_edits_stand_apart(source, target):
    edits = diff(source, target)
    assert distance(source, target) == len(source) + len(target) - 2 * LCSseq.similarity(source, target)
    assert all(first.end < second.start for first, second in pairwise(edits))
    assert all(source[edit.start : edit.end] != edit.replacement for edit in edits)
