import json

import pytest

from gec_hub.core import Example, InputError, Reference
from gec_hub.retrieval import Index, Searcher, build, building


def pair(wrong, right, language="en", unit="char"):
    return Example("", wrong, (Reference(right),), language, unit)


def test_own_pairs_are_indexed_and_searched(cli, write, tmp_path):
    pairs = write(
        "my pairs.csv",
        '\ufeffsource,target\r\n"Yes, she go.","Yes, she goes."\r\n\x1b[2J go,\x1b[2J goes\r\n',
    )
    folder = tmp_path / "an index?#%"
    assert json.loads(cli("examples", "index", pairs, "--out", folder, "--json").out)["pairs"] == 2
    search = ("examples", "search", "--index", folder, "--no-model")
    out = cli(*search, "go", "--examples", 2).out
    assert "go → goes, 2 times" in out and "✗ Yes, she [go].\n    ✓ Yes, she [goes].\n" in out
    assert "\x1b" not in out
    answers = cli(*search, "--json", stdin="go\n\nshe goes\n").out.splitlines()
    assert [json.loads(answer)["query"] for answer in answers] == ["go", "she goes"]


def test_the_sample_is_searched_with_no_index(cli):
    assert "が → を, 5 times" in cli("examples", "search", "が", "--no-model").out


def test_m2_keeps_its_gold_edits_and_is_shown_as_text(cli, write, tmp_path):
    edits = ["1 2|||V|||does", "2 3|||C|||not", "0 1|||UNK|||He"]
    m2 = 'S He do n\'t say " hi " .\n' + "".join(f"A {edit}|||REQUIRED|||-NONE-|||0\n" for edit in edits)
    cli("examples", "index", write("a.m2", m2), "--out", tmp_path / "index")
    [group] = [g for g in Searcher(Index(tmp_path / "index")).search("do").places[0].groups if g.original]
    assert (group.correction, group.pairs[0].source.text) == ("does", 'He don\'t say "hi".')


def test_segmented_chinese_is_segmented_as_queries_are(tmp_path):
    build([pair("我 们 很 高 心", "我 们 很 高 兴", "zh", "word")], tmp_path)
    assert Index(tmp_path).targets.words(0) == ["我们", "很", "高兴"]


def test_an_interrupted_build_leaves_the_old_index(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    build([pair("a go", "a goes")], tmp_path / "index")
    monkeypatch.setattr(building, "_vectors", interrupt)
    with pytest.raises(KeyboardInterrupt):
        build([pair("b", "c")], tmp_path / "index", overwrite=True)
    assert Index(tmp_path / "index").targets.words(0) == ["a", "goes"]
    assert [path.name for path in tmp_path.iterdir()] == ["index"]


def test_an_open_index_outlives_a_rebuild(tmp_path):
    build([pair("a go", "a goes")], tmp_path / "index")
    searcher = Searcher(Index(tmp_path / "index"))
    build([pair("b", "c")], tmp_path / "index", overwrite=True)
    assert searcher.search("a goes").usages[0].sentence.text == "a goes"


def test_nothing_is_overwritten_unasked(tmp_path, write):
    build([pair("a", "b")], tmp_path)
    with pytest.raises(InputError, match="--overwrite"):
        build([pair("c", "d")], tmp_path)
    notes = write("notes.txt", "mine")
    with pytest.raises(InputError, match="new folder"):
        build([pair("c", "d")], tmp_path, overwrite=True)
    assert notes.exists()


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "no pair"),
        ([Example("", "a")], "no pair"),
        ([pair("a", "b"), pair("あ", "い", "ja")], "one language"),
    ],
)
def test_unusable_corpora_are_refused(tmp_path, examples, message):
    with pytest.raises(InputError, match=message):
        build(examples, tmp_path / "index")
    assert not list(tmp_path.iterdir())


def test_bad_folders_are_refused(tmp_path, write):
    with pytest.raises(InputError, match="gec-hub examples index"):
        Index(tmp_path)
    manifest = build([pair("a", "b")], tmp_path)
    write("edits.npy", "cut short")
    with pytest.raises(InputError, match="damaged"):
        Index(tmp_path)
    write("index.json", json.dumps(manifest | {"format_version": 2}))
    with pytest.raises(InputError, match="upgrade"):
        Index(tmp_path)
