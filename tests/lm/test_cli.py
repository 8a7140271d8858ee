import json

import pytest

TEXT = "the cat sat\nthe cat ran\na dog sat\n"


@pytest.fixture
def model(cli, tmp_path):
    run = cli("lm", "build", "--order", 2, "--out", tmp_path / "model", "--json", stdin=TEXT)
    assert json.loads(run.out)["ngrams"] == [9, 9]
    return tmp_path / "model"


def test_count_prints_ngrams(cli):
    lines = cli("lm", "count", "--order", 2, stdin=TEXT).out.splitlines()
    assert {"the cat\t2", "<s> a\t1", "sat\t2"} < set(lines)


def test_perplexity_is_the_same_through_arpa(cli, model, tmp_path):
    cli("lm", "export", model, "--out", tmp_path / "m.arpa")
    cli("lm", "import", tmp_path / "m.arpa", "--out", tmp_path / "again")
    names = [model, tmp_path / "m.arpa", tmp_path / "again"]
    first, *others = [json.loads(cli("lm", "perplexity", n, "--json", stdin="a cow sat").out) for n in names]
    assert (first["tokens"], first["unknown"]) == (4, 1)
    assert others == [pytest.approx(first)] * 2


def test_classes_come_from_a_file(cli, write):
    classes = write("classes", "the D\r\na\tD\n\ncat N\ndog N\n")
    assert "D N\t3" in cli("lm", "count", "--classes", classes, stdin=TEXT).out
    assert "line 2" in cli("lm", "count", "--classes", write("bad", "a D\na N\n"), stdin=TEXT).err


def test_nothing_is_overwritten(cli, model, write):
    mine = write("mine/notes.txt", "keep")
    for out in (mine, mine.parent, model):
        assert "already exists" in cli("lm", "build", "--out", out, stdin=TEXT).err
    assert "also an input" in cli("lm", "export", model, "--out", model / "config.json").err
    assert mine.read_text() == "keep"


def test_bad_input_is_explained(cli, tmp_path):
    assert "no text" in cli("lm", "build", "--out", tmp_path / "m", stdin="\n").err
    assert "from 1 to 16" in cli("lm", "build", "--out", tmp_path / "m", "--order", 0, stdin=TEXT).err


def test_newer_and_damaged_folders_are_refused(cli, model):
    (model / "arcs.npy").write_bytes((model / "arcs.npy").read_bytes()[:200])
    assert "damaged" in cli("lm", "perplexity", model, stdin=TEXT).err
    config = model / "config.json"
    config.write_text(config.read_text().replace('"format": 1', '"format": 2'))
    assert "upgrade gec_hub" in cli("lm", "perplexity", model, stdin=TEXT).err
