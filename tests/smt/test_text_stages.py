import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.smt.preprocessing import Preprocessor, join
from gec_hub.text.truecase import Truecaser

LINES = ["The cat saw the dog in Paris .", "Paris is where the cats are , I think .", '" The end . "']
STAGES = Preprocessor.train(LINES, 10)


@given(
    st.lists(st.lists(st.sampled_from(["the", "@", "@@", "<s>", "</s>", "<unk>", "猫", "🙂"]), min_size=1))
)
def test_pieces_join_into_the_words_they_came_from(parts):
    words = ["0", *map("".join, parts)]
    pieces = STAGES.encode(words)
    assert join(pieces) == words
    assert not {"<s>", "</s>", "<unk>"} & set(pieces)


def test_the_stages_are_saved(tmp_path):
    STAGES.save(tmp_path)
    words = ["The", "cats", "thinking"]
    pieces = Preprocessor.load(tmp_path).encode(words)
    assert pieces == STAGES.encode(words) and pieces[0] == "the" and len(pieces) > 3


@pytest.mark.parametrize(
    ("source", "cased", "correction", "restored"),
    [
        ("The cat", "the cat", "the cats", "The cats"),
        ("Cat sat", "cat sat", "a cat sat", "A cat sat"),
        ('" THE dog', '" the dog', '" the dog', '" THE dog'),
        ("Paris is", "Paris is", "in Paris is", "In Paris is"),
        ("the dog", "the dog", "dog", "dog"),
        ("...", "...", "...", "..."),
    ],
)
def test_truecasing(source, cased, correction, restored):
    assert STAGES.truecaser.apply(source.split()) == cased.split()
    assert Truecaser.restore(source.split(), correction.split()) == restored.split()


def test_existing_translations_are_tokenised_limited_and_made_distinct(cli, write, tmp_path):
    text = (
        f"He don't know it.\r\nNo.\r\n\r\nHe don't know it.\r\nIt is {'very ' * 80}long.\r\nWe go home.\r\n"
    )
    path, out = write("mt.txt", "\ufeff" + text), tmp_path / "learner.txt"
    assert "2 sentences" in cli("smt", "comparable", path, "--out", out).out
    assert out.read_text() == "He do n't know it .\nWe go home .\n"
    assert (
        cli("smt", "comparable", path, "--out", path).status == 1
        and path.read_text("utf-8-sig").count("\n") == 6
    )
    assert "looks like en" in cli("smt", "comparable", path, "--out", tmp_path / "zh", "--lang", "zh").err


def test_translation_resumes_where_it_stopped(cli, write, tmp_path, monkeypatch):
    calls = []

    def translate(texts):
        calls.append(len(texts))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return [f"This is the\nsentence {text}." for text in texts]

    module = SimpleNamespace(Translator=lambda name, source, target: translate)
    monkeypatch.setitem(sys.modules, "gec_hub.lm.translation", module)
    path, out = write("fi.txt", "".join(f"{number}\n" for number in range(600))), tmp_path / "learner.txt"
    command = ("smt", "comparable", path, "--out", out, "--model", "owner/fi-en")
    assert cli(*command).status == 130 and not out.exists()
    assert cli(*command).status == 0
    assert calls == [512, 88, 88]
    assert out.read_text().splitlines() == [f"This is the sentence {number} ." for number in range(600)]
