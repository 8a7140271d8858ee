import math
import pickle
from collections import Counter, defaultdict
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from gec_hub.core import InputError
from gec_hub.formats.lines import iter_lines
from gec_hub.lm import Encoder, NgramCounts, NgramModel
from gec_hub.lm.arcs import Numbering
from gec_hub.lm.automaton import step
from gec_hub.lm.perplexity import perplexity
from gec_hub.lm.vocabulary import END, UNKNOWN, Vocabulary


def plain_counts(lines, order):
    rows = [("<s>", *line.split(), "</s>") for line in lines if line]
    return Counter(
        row[i : i + n] for row in rows for n in range(1, order + 1) for i in range(len(row) - n + 1)
    )


def plain_kneser_ney(lines, order):
    """Chen and Goodman's equations on dictionaries."""
    counts = plain_counts(lines, order)
    preceded = Counter(ngram[1:] for ngram in counts if len(ngram) > 1)
    adjusted = {ngram: preceded[ngram] or count for ngram, count in counts.items() if ngram != ("<s>",)}
    following, discounts = defaultdict(dict), {}
    for ngram, count in adjusted.items():
        following[ngram[:-1]][ngram[-1]] = count
    for length in range(order):
        n = Counter(count for ngram, count in adjusted.items() if len(ngram) == length + 1)
        found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] if n[k] else 0 for k in (1, 2, 3)]
        discounts[length] = [0, *found] if min(found) > 0 else [0, 0.5, 1, 1.5]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / (len(following[()]) + 1)
        seen, discount = following.get(context), discounts[len(context)]
        if not seen:
            return lower
        freed, count = sum(discount[min(other, 3)] for other in seen.values()), seen.get(word, 0)
        return (count - discount[min(count, 3)] + freed * lower) / sum(seen.values())

    return probability


@njit
def walk(model, ids):
    state, scores = model.begin, np.empty(len(ids))
    for index, word in enumerate(ids):
        scores[index], state = step(model, state, word)
    return scores


@pytest.mark.parametrize("order", [1, 2, 3, 5, 9])
def test_scores_follow_the_equations_in_batches_and_from_compiled_code(make_corpus, tmp_path, order):
    train = make_corpus(order)
    lines = [*make_corpus(99, 40, vocabulary=80), *train[:20]]
    model, probability = NgramModel.build(train, tmp_path, order), plain_kneser_ney(train, order)
    rows = [("<s>", *line.split(), "</s>") for line in lines]
    expected = [
        math.log10(probability(row[max(0, i - order + 1) : i], row[i]))
        for row in rows
        for i in range(1, len(row))
    ]
    assert model.score(lines).log10 == pytest.approx(expected, abs=1e-5)
    stepped = [walk(model.automaton, model.encoder.ids(row[1:])) for row in rows]
    assert np.concatenate(stepped) == pytest.approx(expected, abs=1e-5)


def test_probabilities_sum_to_one(make_corpus, tmp_path):
    train = make_corpus(0)
    model = NgramModel.build(train, tmp_path, 4)
    words = [word for word in model.encoder.symbols.words() if word != "<s>"]
    for context in [line.split()[:4] for line in train[:10]]:
        total = sum(10 ** walk(model.automaton, model.encoder.ids([*context, word]))[-1] for word in words)
        assert total == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_counts_equal_a_counter(make_corpus, tmp_path, order):
    lines = make_corpus(order)
    counts = NgramCounts.build(lines, tmp_path, order)
    expected = {" ".join(ngram): count for ngram, count in plain_counts(lines, order).items()}
    assert dict(counts.items()) == expected
    assert {ngram: counts[ngram] for ngram in expected} == expected
    assert counts[" ".join(["unseen", "w0", "w0"][:order])] == 0


def test_numbering_survives_growth():
    prefixes, words = np.random.default_rng(0).integers(0, 70, (2, 9000), dtype=np.uint32)
    known = {}
    expected = [known.setdefault(pair, len(known)) for pair in zip(prefixes, words, strict=True)]
    assert Numbering(1).add(prefixes, words, np.zeros(9000, bool)).tolist() == expected


@given(st.lists(st.text("ab \t\n\r\0\xa0字", max_size=30), max_size=20))
def test_words_end_at_ascii_white_space_only(lines):
    vocabulary = Vocabulary()
    ids = vocabulary.encode(lines, grow=True)
    expected = [word.decode() for line in lines for word in [*line.encode().split(), b"</s>"]]
    assert [vocabulary.words()[index] for index in ids] == expected
    assert len(vocabulary) == len({*expected, "<unk>", "<s>", "</s>"})


def test_sentence_markers_in_the_text_change_nothing(tmp_path):
    plain = NgramModel.build(["a b", "b"], tmp_path / "plain", 2)
    marked = NgramModel.build(["<s> a b </s>", "<s> b </s>"], tmp_path / "marked", 2)
    assert marked.score(["<s> b a </s>"]).log10.tolist() == plain.score(["b a"]).log10.tolist()
    assert marked.tokens("<s> b a </s>") == ["b", "a", "</s>"]


def test_a_class_model_equals_a_word_model_of_the_classes(make_corpus, tmp_path):
    lines = make_corpus(1)
    classes = {word: f"C{len(word)}" for line in lines for word in line.split() if word != "w0"}
    mapped = [" ".join(classes.get(word, "<unk>") for word in line.split()) for line in lines]
    model = NgramModel.build(lines, tmp_path / "classes", 9, Encoder(classes=classes))
    expected = NgramModel.build(mapped, tmp_path / "words", 9).score(mapped).log10
    assert pickle.loads(pickle.dumps(model)).score(lines).log10 == pytest.approx(expected, abs=1e-6)


def test_characters_and_raw_text_are_split_as_the_model_was_built(tmp_path):
    characters = NgramModel.build(["今日は　晴れ"], tmp_path / "char", 3, Encoder("char"))
    assert characters.tokens("晴れ　か") == ["晴", "れ", "か", "</s>"]
    assert characters.score(["晴れ　か"]).ids.tolist()[2:] == [UNKNOWN, END]
    words = NgramModel.build(["It doesn't rain."], tmp_path / "word", 3, Encoder(language="en"))
    assert words.tokens("It doesn't.") == ["It", "does", "n't", ".", "</s>"]


def test_unsegmented_text_is_not_taken_for_words(tmp_path):
    with pytest.raises(InputError, match="--lang zh"):
        NgramModel.build(["我觉得今天很热，所以不想出门。"] * 3, tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_an_empty_batch_has_no_scores(tmp_path):
    assert NgramModel.build(["a"], tmp_path).score([]).totals.tolist() == []


def test_lmplz_counts_and_perplexity(shared, tmp_path):
    data = shared / "data/en"
    lines = chain(iter_lines(data / "mono/tatoeba.en.txt"), iter_lines(data / "mono/wmt-news.en.txt"))
    model = NgramModel.build(lines, tmp_path, 5)
    assert model.sizes == [175_445, 1_194_350, 2_397_400, 2_942_554, 2_955_894]
    result = perplexity(model, iter_lines(data / "jfleg/dev/dev.ref0"))
    assert (result.tokens, round(result.perplexity, 2), round(result.log10, 2)) == (14_994, 309.92, -37353.77)


def test_a_model_of_split_text_refuses_a_raw_corpus_but_not_a_stray_line(tmp_path):
    model = NgramModel.build(["今日 は 晴れ です 。"], tmp_path)
    assert model.score(["今日はとてもよい天気です。"]).lengths.tolist() == [2]
    with pytest.raises(InputError, match="--lang ja"):
        model.score(["今日はとてもよい天気です。"] * 20)
