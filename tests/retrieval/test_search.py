from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gec_hub.core import Edit, GecError, InputError, LimitError
from gec_hub.retrieval import Searcher, tables


def bold(marked):
    return [marked.text[start:end] for start, end in marked.spans]


def changes(place):
    return [(group.original, group.correction) for group in place.groups]


@pytest.mark.parametrize(
    ("language", "query", "word", "correction"),
    [
        ("en", "She go to work.", "go", "goes"),
        ("ja", "日本語が勉強する。", "が", "を"),
        ("zh", "我想在喝一杯水。", "在", "再"),
    ],
)
def test_an_error_finds_its_correction(sample, flags, language, query, word, correction):
    answer = Searcher(sample[language], flags(language, word)).search(query)
    [place] = [place for place in answer.places if place.kind == "error"]
    group = place.groups[0]
    assert query[place.start : place.end] == query[group.start : group.end] == word
    assert (group.original, group.correction) == (word, correction)
    assert (bold(group.pairs[0].source), bold(group.pairs[0].correction)) == ([word], [correction])


def test_context_outranks_frequency_and_orders_the_pairs(indexed, flags):
    pairs = [(f"We meet in day {n}.", f"We meet on day {n}.") for n in range(6)]
    pairs += [("I stay in home.", "I stay at home."), ("He is good in maths.", "He is good at maths.")]
    searcher = Searcher(indexed(*pairs), flags("en", "in"))
    first, second = searcher.search("She is good in art.").places[0].groups[:2]
    assert (first.correction, first.count, first.count_in_context) == ("at", 2, 1)
    assert (second.correction, second.count, second.count_in_context) == ("on", 6, 0)
    assert [pair.source.text for pair in first.pairs] == ["He is good in maths.", "I stay in home."]
    assert changes(searcher.search("in").places[0])[:2] == [("in", "on"), ("in", "at")]


def test_a_missed_word_can_be_picked(sample, flags):
    place = Searcher(sample["en"], flags("en")).search("I like listening jazz.", word=3).places[0]
    group = place.groups[0]
    assert (place.kind, place.text) == ("picked", "jazz")
    assert (group.original, group.correction, group.start, group.end) == ("", "to", 17, 17)
    assert bold(group.pairs[0].source) == [""]


def test_the_index_doubts_a_word_with_no_detector(sample):
    places = Searcher(sample["en"]).search("Thank you for the informations.").places
    places = [place for place in places if place.kind != "hint"]
    assert [(place.kind, changes(place)[0]) for place in places] == [
        ("doubt", ("informations", "information"))
    ]


def test_a_correctors_own_correction_comes_first(sample):
    class Past:
        language, unit = "en", "word"

        def correct(self, sentences):
            return [[Edit(1, 2, "went")] for _ in sentences]

    assert changes(Searcher(sample["en"], Past()).search("They go there.").places[0])[0] == ("go", "went")


def test_correct_examples_start_with_the_longest_match_and_cover_the_rest(indexed):
    texts = [f"The cat sat on box {n}." for n in range(60)] + ["A big red mat.", "The cat sat on the sofa."]
    searcher = Searcher(indexed(*((text, text) for text in texts)))
    ours, paper = (
        searcher.search("The cat sat on the red mat", algorithm=a).usages for a in ("grouped", "paper")
    )
    assert [bold(usage.sentence) for usage in ours[:2]] == [["The cat sat on the"], ["red mat"]]
    assert [bold(usage.sentence) for usage in paper] == [["The cat sat on the"]] + [["The cat sat on"]] * 9


def test_the_papers_algorithm_ranks_sentences_with_the_word_by_cosine(sample, flags):
    answer = Searcher(sample["en"], flags("en", "go")).search(
        "Yesterday we go to the beach.", algorithm="paper"
    )
    [place] = answer.places
    assert not answer.usages and not place.groups and len(place.pairs) == 10
    assert all("go" in pair.source.text.split() for pair in place.pairs)
    assert place.pairs[0].source.text == "Yesterday we go to the beach."


def test_a_hub_encoder_reranks(indexed, flags, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "go", "a", "b", "c"]
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(tmp_path)
    texts = ["go a a a a a", "go b", "go c c c"]
    searcher = Searcher(indexed(*((text, "a") for text in texts), encoder=str(tmp_path)), flags("en", "go"))
    for text in texts:
        assert searcher.search(text, algorithm="paper").places[0].pairs[0].source.text == text


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*'"*():^-\0\n🙂が', "go", " ", "NEAR", " OR ", "w0", "the "]), max_size=12).map(
        "".join
    )
)
def test_any_query_is_only_text(sample, flags, query):
    for language in ("en", "ja"):
        answer = Searcher(sample[language], flags(language, "go", "が")).search(query)
        assert answer.query == query
        assert all(query[place.start : place.end] == place.text for place in answer.places)


def test_bad_requests_are_refused(sample, flags):
    searcher = Searcher(sample["en"])
    with pytest.raises(LimitError, match="1000 characters"):
        searcher.search("a" * 1001)
    for options in ({"word": 2}, {"word": -1}, {"examples": 0}, {"algorithm": "other"}):
        with pytest.raises(InputError):
            searcher.search("She go", **options)
    with pytest.raises(GecError, match="must agree"):
        Searcher(sample["en"], flags("ja"))


def test_tables_agree_with_counters():
    first, second = np.random.default_rng(0).integers(0, 12, (2, 500))
    expected = Counter(zip(first.tolist(), second.tolist(), strict=True))
    table = tables.count_table([tables.key(2, first, second)])
    asked = np.indices((13, 13)).reshape(2, -1)
    assert tables.counts(table, tables.key(2, *asked)).tolist() == [expected[a, b] for a, b in asked.T]
    _, values = tables.lists(tables.list_table([(tables.key(1, first), second, 3)]), tables.key(1, [5]))
    assert [expected[5, value] for value in values] == sorted(
        (expected[5, b] for b in range(12)), reverse=True
    )[:3]
