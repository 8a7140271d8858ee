"""The shortcuts of English ERRANT change no edit, and its store is safe."""

import random
import sqlite3

import pytest

import gec_hub
from gec_hub.formats.cache import cache_folder
from gec_hub.formats.lines import read_lines
from gec_hub.metrics.errant import english, store
from gec_hub.sample import FOLDER

EN = FOLDER / "en"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))


def test_edits_equal_those_of_the_errant_package():
    generator, sources = random.Random(0), read_lines(EN / "source.txt")
    odd = ["the", "The", "a", ",", "there", "is", "ai", "n't", "gon", "na", "let", "'s", "go", "goes"]
    pairs = [*zip(sources, read_lines(EN / "ref1.txt"), strict=True), ("Thanks", ""), ("", "Thanks")]
    for _ in range(150):
        source = generator.choice([generator.choice(sources).split(), generator.choices(odd[:5], k=7)])
        target = list(source)
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(target) + 1)
            span = target[start : start + generator.randrange(4)]
            new = generator.choice([span[::-1], generator.choices(odd, k=generator.randrange(3))])
            target[start : start + len(span)] = new
        pairs.append((" ".join(source), " ".join(target)))
    annotator = english._load().annotator
    for (source, target), edits in english.annotate_english(pairs).items():
        theirs = annotator.annotate(annotator.parse(source), annotator.parse(target))
        assert [edit[:4] for edit in edits] == [(e.o_start, e.o_end, e.c_str, e.type) for e in theirs]


def score():
    return gec_hub.score(EN / "systems/eager.txt", gold=EN / "gold.m2", metric="errant")


def test_a_second_run_parses_nothing_and_no_text_is_kept(monkeypatch):
    first = score()
    monkeypatch.setattr(english, "_load", None)
    assert score() == first
    path = cache_folder() / "errant.sqlite"
    assert b"bakery" not in path.read_bytes() and path.stat().st_mode & 0o077 == 0


def alter_edits(path):
    with sqlite3.connect(path) as database:
        database.execute("UPDATE pairs SET edits = ?", [b"[]"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: (path.unlink(), path.mkdir()),
        alter_edits,
    ],
)
def test_a_damaged_store_changes_no_score(damage):
    first = score()
    damage(cache_folder() / "errant.sqlite")
    assert score() == first


def test_the_store_forgets_the_oldest(monkeypatch):
    monkeypatch.setattr(store, "MAX_PAIRS", 2)
    keys = [store.key_of(number) for number in range(3)]
    store.keep(dict.fromkeys(keys, ()))
    assert store.recall(keys).keys() == set(keys[1:])
