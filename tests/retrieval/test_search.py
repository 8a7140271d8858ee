from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gec_hub.core import Example, GecError, InputError, LimitError, Reference
from gec_hub.retrieval import Index, Searcher, build, tables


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


def fixed(answer):
    return [place.groups[0] for place in answer.places if place.fixed]


def test_the_examples_alone_fix_what_they_are_sure_of(sample):
    answer = Searcher(sample["en"]).search("Thank you for the informations.")
    assert [(fix.original, fix.correction) for fix in fixed(answer)] == [("informations", "information")]
    assert answer.checked == "examples" and "No corrector" in answer.note


def test_the_correctors_fix_is_the_answer(sample, fixes):
    (fix,) = fixed(Searcher(sample["en"], fixes("en", go="went")).search("They go there."))
    assert (fix.correction, fix.same_words, bold(fix.pairs[0].correction)) == ("went", True, ["went"])


def test_a_fix_gets_examples_of_its_kind_or_none(indexed, fixes):
    pairs = [("He walk home.", "He walks home."), ("My pen are red.", "My pens are red.")]
    pairs += [("We saw five book.", "We saw five books."), ("Then I eat it.", "Then I ate it.")]
    index = indexed(*pairs, ("It is a well known cat.", "It is a well-known cat."))

    def shown(query, error_type, **words):
        (fix,) = fixed(Searcher(index, fixes("en", error_type, **words)).search(query))
        assert not fix.same_words
        return [pair.source.text for pair in fix.pairs]

    assert shown("I have two cat.", "R:NOUN:NUM", cat="cats") == ["We saw five book.", "My pen are red."]
    assert shown("Yesterday I buy it.", "R:VERB:TENSE", buy="bought") == ["Then I eat it."]
    assert shown("It depends of you.", "R:PREP", of="on") == []


def test_a_doubtful_fix_is_not_the_answer(sample, fixes):
    answer = Searcher(sample["en"], fixes("en", confidence=0.3, traffic="cars")).search("There is traffic.")
    assert {place.kind for place in answer.places} == {"hint"} and "No sure mistake" in answer.note


def test_in_english_only_the_corrector_marks(sample, fixes):
    assert fixed(Searcher(sample["en"], fixes("en")).search("Thank you for the informations.")) == []


def test_japanese_gets_fixes_from_the_examples_too(sample, fixes):
    (fix,) = fixed(Searcher(sample["ja"], fixes("ja")).search("毎日日本語が勉強します。"))
    assert (fix.original, fix.correction) == ("が", "を")


@pytest.mark.parametrize(
    ("query", "change"), [("我们明天在见。", ("在", "再")), ("請你在說一遍。", ("在", "再"))]
)
def test_chinese_is_searched_in_either_script(sample, query, change):
    (fix,) = fixed(Searcher(sample["zh"]).search(query))
    assert change[0] in fix.original and change[1] in fix.correction
    assert query[fix.start : fix.end] == fix.original


def test_a_misspelt_chinese_word_is_marked_from_one_example(tmp_path):
    pairs = [("他因該走了。", "他應該走了。"), *([f"我們應該買{n}本書。"] * 2 for n in range(25))]
    build((Example("", wrong, (Reference(right),), "zh", "char") for wrong, right in pairs), tmp_path)
    searcher = Searcher(Index(tmp_path))
    for query, correction in [("你因該多說話。", "應該"), ("你因该多说话。", "应该")]:
        assert [fix.correction for fix in fixed(searcher.search(query))] == [correction]


@pytest.mark.parametrize(
    ("language", "query", "checked"),
    [
        ("en", "저는 학교에 갑니다.", "no"),
        ("en", "毎日日本語が勉強します。", "no"),
        ("ja", "She go to school.", "no"),
        ("en", "She goes home. Wij gaan morgen met de trein naar het strand.", "partly"),
    ],
)
def test_another_language_is_not_passed_as_correct(sample, fixes, language, query, checked):
    answer = Searcher(sample[language], fixes(language)).search(query)
    assert answer.checked == checked and "cannot be checked" in answer.note


def test_short_clean_examples_come_first(indexed, fixes):
    run_on = "She go to school and then " + "it were many thing and " * 8 + "so on."
    pairs = [(run_on, run_on.replace("go", "goes").replace("were", "was")), ("He go far.", "He goes far.")]
    (fix,) = fixed(Searcher(indexed(*pairs), fixes("en", go="goes")).search("She go to school."))
    assert fix.pairs[0].source.text == "He go far."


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
