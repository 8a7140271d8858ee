"""Repairs, sentences, filters and overlap."""

from hypothesis import given
from hypothesis import strategies as st

from gec_hub import Edit, Example, Reference
from gec_hub.core import apply_edits, apply_to_tokens
from gec_hub.corpora import ARAI, Report, detection_labels, find_overlap, prepare, sentences, tokenized
from gec_hub.corpora.repair import repair


def pair(source, *targets, language="en"):
    return Example(source, source, tuple(map(Reference, targets)), language, "char")


def essay(text, *edit_lists):
    references = tuple(Reference(None, tuple(edits), n) for n, edits in enumerate(edit_lists))
    return repair(Example("e", text, references, "en", "char"), Report())


offset = st.integers(-1, 40)
edit = st.builds(Edit, offset, offset, st.sampled_from([None, "", "x", " y ", "."]))
short_edit = st.builds(lambda e, width: e._replace(end=e.start + width), edit, st.integers(0, 3))
text = st.lists(st.sampled_from(["He go", "It", ". ", "? ", " ", "\n", "\n\n"]), max_size=14).map("".join)
essays = st.builds(
    essay, text.map("A".__add__), st.lists(edit | short_edit, max_size=5), st.lists(short_edit, max_size=3)
)


def test_of_overlapping_corrections_the_widest_is_applied_and_the_other_flags():
    (reference,) = essay(
        "abcd", [Edit(1, 2, "x"), Edit(1, 3, "y"), Edit(1, 1, "z"), Edit(1, 1, "z")]
    ).references
    assert reference[:2] == ("azyd", (Edit(1, 1, "z"), Edit(1, 2, None), Edit(1, 3, "y")))


def test_two_quotation_marks_inserted_at_one_point_both_stay():
    assert essay("ab", [Edit(1, 1, '"')] * 2).references[0].text == 'a""b'


@given(essays)
def test_sentences_keep_every_edit_and_rebuild_the_corrected_essay(whole):
    parts = list(sentences(whole))
    for number, reference in enumerate(whole.references):
        replacements = []
        for part in parts:
            start = part.metadata["offset"]
            assert whole.source[start : start + len(part.source)] == part.source
            replacements.append(Edit(start, start + len(part.source), part.references[number].text))
        assert apply_edits(whole.source, replacements) == reference.text
        assert sum(len(part.references[number].edits) for part in parts) == len(reference.edits)


def test_an_edit_across_a_sentence_end_joins_the_sentences():
    parts = sentences(essay("I ran. And fell. It hurt\nBye", [Edit(5, 10, " and"), Edit(24, 24, ".")]))
    assert [part.references[0].text for part in parts] == ["I ran and fell.", "It hurt.", "Bye"]


@given(essays)
def test_token_edits_rebuild_the_tokenised_correction(whole):
    example = tokenized(whole)
    for reference in example.references:
        assert apply_to_tokens(example.source.split(), reference.edits) == reference.text.split()


def test_tokenising_keeps_types_and_flags():
    example = tokenized(essay("He go, quickly.", [Edit(5, 5, "es", "AGV"), Edit(7, 14, None, "Y")]))
    assert example.references[0].edits == (Edit(1, 2, "goes", "AGV"), Edit(3, 4, None, "Y"))
    assert detection_labels(example) == [False, True, False, True, False]


def test_labels_come_from_alignment_where_there_are_no_gold_edits():
    assert detection_labels(pair("学校を行く", "学校に行く")) == [False, False, True, False, False]


def test_each_filter_reports_what_it_dropped():
    good, report = pair("He go.", "He goes."), Report()
    examples = [good, pair("Fine.", "Fine."), good, pair("Gone.", ""), pair("Unmarked.")]
    assert list(prepare(examples, drop_unchanged=True, deduplicate=True, report=report)) == [good]
    assert report == {
        f"pairs dropped: {why}": 1 for why in ("unchanged", "duplicate", "empty", "not annotated")
    }


def test_arai_counts_characters_in_japanese_and_words_in_english():
    def kept(*example, **language):
        return [len(e.references) for e in prepare([pair(*example, **language)], **ARAI)]

    assert kept("あ" * 100, "あ" * 93, "あ" * 92, language="ja") == [1]
    assert kept("あ" * 101, "あ" * 100, language="ja") == []
    assert kept("word " * 100, "word " * 93, "word " * 92) == [1]
    assert kept("word " * 101, "word " * 100) == []


def test_overlap_ignores_spacing_and_looks_inside_essays_and_references():
    train = [pair("他很高心。", language="zh"), pair("Hello. I don't knows it.", "Hello. I like green tea.")]
    test = [
        pair("他很高心 。"),
        pair("Other."),
        pair("i do n't knows it ."),
        pair("Why? I like green tea!"),
        pair("…"),
    ]
    found = find_overlap(train, test)
    assert [(overlap.row, overlap.side) for overlap in found] == [
        (1, "source"),
        (3, "source"),
        (4, "reference"),
    ]
