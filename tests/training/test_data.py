"""Sources, pairs and batches."""

import tracemalloc
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit, Example, InputError, Reference, token_labels
from gec_hub.corpora.overlap import HeldOut
from gec_hub.models.family import Pair, Row
from gec_hub.tasks.pairs import aligned
from gec_hub.training import spool
from gec_hub.training.loop import share
from gec_hub.training.recipe import Source, Stage
from gec_hub.training.sources import Pairs, Reader
from gec_hub.training.stream import Stream


@pytest.mark.parametrize(
    ("language", "unit", "source", "reference", "wrong"),
    [
        ("en", "word", "I went school.", Reference("I went to school."), ["school"]),
        ("en", "word", "I went", Reference("I went."), ["went"]),
        ("ja", "word", "私は学校を行きます。", Reference("私は学校に行きます。"), ["を"]),
        ("ja", "word", "私学校に行く。", Reference("私は学校に行く。"), ["学校"]),
        ("zh", "char", "他 很高心。", Reference(None, (Edit(4, 5, "兴"),)), ["心"]),
        ("zh", "word", "我们明天去学校", Reference(None, (Edit(3, 4, None),)), ["明天"]),
    ],
)
def test_labels_come_from_alignment(language, unit, source, reference, wrong):
    pair = Pair(*aligned(Example("0", source, (reference,), language, "char"), reference, unit))
    labels = token_labels(len(pair.source), pair.edits)
    assert [word for word, label in zip(pair.source, labels, strict=True) if label] == wrong


def test_parts_are_disjoint_and_keep_documents_whole(write):
    rows = "".join(f"line {i}\tLine {i}\t{i // 4}\n" for i in range(400))
    path = write("essays.tsv", "source\ttarget\tdocument\n" + rows)
    reader = Reader("en", "word", path.parent)
    held, rest = (reader.examples(Source(corpus=path.name, part=part)) for part in ((0, 0.2), (0.2, 1)))
    assert len(held) + len(rest) == 400 and 40 < len(held) < 130
    assert not {e.metadata["document"] for e in held} & {e.metadata["document"] for e in rest}


def test_a_line_of_text_is_in_one_part_however_it_is_cut(write):
    lines = [f"今日は{n}番の猫を見た。それから{n}番の家に帰った。" for n in range(100, 300)]
    path, reader = str(write("text.txt", "\n".join(lines))), Reader("ja", "char", None)
    held = reader.examples(Source(text=path, max_tokens=16, part=(0, 0.3)))
    rest = reader.examples(Source(text=path, max_tokens=200, part=(0.3, 1)))
    assert len(held) + 2 * len(rest) == 400 and 80 < len(held) < 160
    assert not any(short.source in long.source for short in held for long in rest)


@pytest.mark.parametrize(
    ("line", "shared"),
    [
        ("She doesn't go there.", True),
        ("SHE DOES N'T GO THERE !", True),
        ("It was late. She doesn't go there. Why not?", True),
        ("I see the sea.", True),
        ("Yes.", False),
        ("She doesn't go there often.", False),
    ],
)
def test_a_held_out_sentence_is_found_however_it_is_written(line, shared):
    assert HeldOut(["She does n't go there .", "Yes. I see the sea."]).shares(line) == shared


def test_sentences_stay_on_disk(write, monkeypatch):
    monkeypatch.setattr(spool, "_IN_MEMORY", 1000)
    lines = [f"他在第{n}天{'很' * 60}高兴。" for n in range(3000)]
    source = Source(text=str(write("text.txt", "\n".join(lines))))
    Reader("zh", "char", None).pairs(source)
    tracemalloc.start()
    pairs = Reader("zh", "char", None).pairs(source)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 50 * len(lines)
    assert ["".join(pairs.draw(index, "").target) for index in (2999, 0)] == [lines[2999], lines[0]]


def test_corrected_sentences_balance_the_wrong_ones(make_recipe):
    examples = Reader("en", "word", None).examples(
        Source(**make_recipe.source("train", keep="wrong", limit=20, corrected=True))
    )
    assert Counter(e.source == e.references[0].text for e in examples) == {True: 20, False: 20}


def test_flagged_sentences_are_never_taken_for_correct_ones(write):
    path = write("labels.tsv", "he\tc\ngo\ti\n.\tc\n\nwe\tc\ngo\tc\n\n")
    assert len(Reader("en", "word", None).pairs(Source(corpus=str(path), corrected=True))) == 2


def test_an_empty_source_is_named(make_recipe):
    with pytest.raises(InputError, match="has no annotated sentence"):
        Reader("en", "word", None).pairs(Source(**make_recipe.source("train", min_tokens=99)))


class Lengths:
    def encode(self, pairs):
        return [Row(len(pair.source), 1, pair.source[0]) for pair in pairs]


def stream(sizes, weights=None, **settings):
    data = [{"text": "x", "weight": weight} for weight in weights or [None] * len(sizes)]
    sources = [Pairs([Pair([(s, i)] * (1 + i % 30), [], []) for i in range(n)]) for s, n in enumerate(sizes)]
    return Stream(Stage(data=data, **settings), sources, 0)


def test_each_epoch_holds_each_sentence_once_with_little_padding():
    batches = list(stream([9000, 1234], epochs=2).batches(Lengths()))
    assert Counter(Counter(row.features for batch in batches for row in batch.rows).values()) == {2: 10234}
    padded = sum(len(batch.rows) * batch.rows[-1].length for batch in batches)
    assert padded < 1.02 * sum(row.length for batch in batches for row in batch.rows)
    assert batches[-1].epochs == 2


def test_weights_set_the_mix_and_tokens_bound_a_batch():
    batches = list(stream([900, 100], [1, 3], batch_tokens=64).batches(Lengths()))
    assert Counter(row.features[0] for batch in batches for row in batch.rows) == {0: 250, 1: 750}
    assert max(len(batch.rows) * batch.rows[-1].length for batch in batches) <= 64


def test_a_stream_goes_on_from_any_position():
    batches = list(stream([70], epochs=2.5, batch_size=16).batches(Lengths()))
    for index, batch in enumerate(batches, 1):
        assert (
            list(stream([70], epochs=2.5, batch_size=16).batches(Lengths(), batch.following))
            == batches[index:]
        )


@given(st.integers(1, 40), st.integers(1, 5), st.integers(1, 5))
def test_shares_hold_each_row_once(rows, processes, pieces):
    shares = [share(range(rows), process, processes, pieces) for process in range(processes)]
    assert sorted(row for own in shares for piece in own for row in piece) == list(range(rows))
    assert max(map(len, shares)) <= pieces
