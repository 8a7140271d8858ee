import math
import random

import pytest

from gec_hub.core import InputError
from gec_hub.lm import NgramModel, load

ARPA = """Written by some toolkit.

\\data\\
ngram 1=4
ngram  2 = 2
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-7.5e-1 a -.25
-0.625\tb\t+0.125

\\2-grams:
-0.25\t<s> a\t-1E-1
-0.5\tb </s>

\\3-grams:
-0.125\t<s> a b

\\end\\
"""


def entries(text):
    rows = [line.split("\t") for line in text.split("\n") if "\t" in line]
    return {tuple(row[1].split(" ")): (float(row[0]), float(row[2]) if row[2:] else 0) for row in rows}


def backed_off(table, ngram):
    if ngram in table:
        return table[ngram][0]
    if len(ngram) == 1:
        return table["<unk>",][0]
    return table.get(ngram[:-1], (0, 0))[1] + backed_off(table, ngram[1:])


@pytest.mark.parametrize("saved", [ARPA, "\ufeff" + ARPA.replace("\n", " \r\n")])
def test_a_pruned_file_scores_by_back_off(write, saved):
    scores = load(write("model.arpa", saved)).score(["a b", "a a", "b b c"])
    expected = [-0.25, -0.125, -0.5, -0.25, -1.1, -1.25, -1.125, -0.5, -99.875, -1]
    assert scores.log10 == pytest.approx(expected)


@pytest.mark.parametrize(("order", "name"), [(1, "m.arpa"), (4, "m.arpa.gz"), (16, "m.arpa")])
def test_export_then_import_keeps_every_score(make_corpus, tmp_path, order, name):
    model, lines = NgramModel.build(make_corpus(0), tmp_path / "model", order), make_corpus(1, 50, 80)
    model.to_arpa(tmp_path / name)
    again = load(tmp_path / name)
    assert again.sizes == model.sizes
    assert again.score(lines).log10 == pytest.approx(model.score(lines).log10, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_any_pruning_scores_by_the_definition(make_corpus, tmp_path, write, seed):
    train, rng = make_corpus(seed), random.Random(seed)
    NgramModel.build(train, tmp_path / "model", 4).to_arpa(tmp_path / "whole.arpa")
    whole = entries((tmp_path / "whole.arpa").read_text("utf-8"))
    table = {ngram: values for ngram, values in whole.items() if len(ngram) == 1 or rng.random() < 0.5}
    sections = {
        n: [f"{p}\t{' '.join(ngram)}\t{b}\n" for ngram, (p, b) in table.items() if len(ngram) == n]
        for n in range(1, 5)
    }
    head = "".join(f"ngram {n}={len(rows)}\n" for n, rows in sections.items())
    body = "".join(f"\n\\{n}-grams:\n{''.join(rows)}" for n, rows in sections.items())
    model = load(write("pruned.arpa", f"\\data\\\n{head}{body}\n\\end\\\n"))
    rows = [("<s>", *line.split(), "</s>") for line in train]
    expected = [backed_off(table, row[max(0, i - 3) : i + 1]) for row in rows for i in range(1, len(row))]
    assert model.score(train).log10 == pytest.approx(expected, abs=1e-5)


def test_minus_infinity_is_read_as_a_very_low_probability(write):
    assert math.isfinite(load(write("m.arpa", ARPA.replace("-99", "-inf"))).score(["a"]).totals[0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("ngram 3=1", "ngram 3=2", "line 20: expected 3-gram 2 of 2"),
        ("ngram 1=4", "ngram 1=3", "line 12: expected .2-grams"),
        ("b </s>", "c </s>", "line 16: expected 2-gram 2"),
        ("-0.625", "-0,625", "line 12: expected 1-gram 4"),
        ("-0.625", "0.625", "line 12"),
        ("\\end\\", "", "expected .end"),
        ("<s>", "<S>", "lacks <s>"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(write, old, new, message):
    with pytest.raises(InputError, match=message):
        load(write("model.arpa", ARPA.replace(old, new)))


def test_kenlm_binaries_are_named(write):
    with pytest.raises(InputError, match="binary format"):
        load(write("model.bin", b"mmap lm http://kheafield.com/code format version 5\n\0\x80"))
