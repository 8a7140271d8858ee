"""Batches, windows and spans."""

import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertTokenizer

from gec_hub.core import Edit
from gec_hub.models.batching import by_length
from gec_hub.models.splitter import Splitter
from gec_hub.models.windows import WordWindows, spans
from gec_hub.models.word_detector import flagged_spans


@given(st.lists(st.integers(1, 2000), max_size=60))
def test_prediction_batches_hold_each_row_once(lengths):
    assert sorted(i for batch in by_length(lengths, torch.device("cpu")) for i in batch) == list(
        range(len(lengths))
    )


@given(st.integers(6, 40).flatmap(lambda room: st.tuples(st.just(room), st.lists(st.integers(1, room // 2)))))
def test_windows_tile_the_sentence_within_the_limit(case):
    room, sizes = case
    windows = list(spans(sizes, room))
    assert [word for _, start, end, _ in windows for word in range(start, end)] == list(range(len(sizes)))
    assert all(
        left <= start < end <= right and sum(sizes[left:right]) <= room for left, start, end, right in windows
    )
    assert len(windows) <= 1 or sum(sizes) > room


def test_an_accelerators_batches_fit_its_free_memory(monkeypatch):
    for gigabytes, rows in [(0, 1), (1, 8), (16, 128)]:
        monkeypatch.setattr(torch.accelerator, "get_memory_info", lambda _, size=gigabytes: (size << 30, 0))
        assert max(map(len, by_length([32] * 500, torch.device("cuda")))) == rows


def test_each_word_is_read_at_its_first_subword():
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "mar", "##ket", "home"]
    tokenizer = BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    words = ["the", "market", "[SEP]", "\u200b", "home"] * 9
    windows = WordWindows(Splitter.of(tokenizer), 12, "en")([words, []])
    firsts = [pieces[window.input_ids[at]] for window in windows for at in window.positions]
    assert firsts == ["the", "mar", "[UNK]", "[UNK]", "home"] * 9
    assert tokenizer.encode("[SEP]", add_special_tokens=False) == [3]


def test_only_words_that_are_written_with_spaces_get_one():
    backend = Tokenizer(models.Unigram([("<unk>", 0), ("▁", -1), ("▁a", -1), ("a", -2), ("は", -1)], 0))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    assert [WordWindows(Splitter(backend), 16, code).pieces("a") for code in ("en", "de", "ja")] == [
        [2],
        [2],
        [3],
    ]


def test_neighbouring_flags_join_with_their_highest_probability():
    found = flagged_spans([0.9, 0.6, 0.5, 0.1, 0.7], 0.5)
    assert found == [Edit(0, 2, None, confidence=0.9), Edit(4, 5, None, confidence=0.7)]
