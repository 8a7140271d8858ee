import json
import os
import pickle
import runpy
import sys
from pathlib import Path

import datasets
import pytest

import gec_hub
from gec_hub import InputError
from gec_hub.corpora import detection_labels, read, to_example
from gec_hub.hub.datasets_builder import SplitBuilder
from gec_hub.hub.datasets_export import MANIFEST, export
from gec_hub.hub.datasets_schema import FEATURES

M2 = (
    "S He go .\nA 1 2|||Vform|||goes||went|||REQUIRED|||-NONE-|||0\n"
    "A 0 1|||UNK|||He|||REQUIRED|||-NONE-|||1\n\n"
    "S Fine .\n\n"
)


@pytest.fixture
def copy(write, tmp_path):
    """Level A of W&I, and no other."""
    write("wi/A.train.gold.bea19.m2", M2 * 2)
    write("wi/A.dev.gold.bea19.m2", M2)
    return tmp_path / "wi"


@pytest.mark.parametrize("streaming", [False, True])
def test_rows_hold_everything_that_examples_do(copy, streaming):
    splits = gec_hub.load_dataset("wi_locness", "A", data_dir=copy, streaming=streaming)
    assert isinstance(splits, datasets.IterableDatasetDict if streaming else datasets.DatasetDict)
    assert list(splits) == ["train", "validation"]
    assert splits["train"].features == FEATURES
    rows = list(pickle.loads(pickle.dumps(splits["validation"])))
    assert list(map(to_example, rows)) == list(read("wi_locness", "A", "dev", copy))
    assert (rows[0]["references"], rows[0]["metadata"]) == (["He goes .", "He go ."], {"level": "A"})


def test_splits_slice_and_join(copy):
    def size(split):
        return len(gec_hub.load_dataset("wi_locness", "A", split, copy))

    assert (size("dev"), size("train[:25%]"), size("train[1:]+validation")) == (2, 1, 5)
    assert list(map(len, gec_hub.load_dataset("wi_locness", "A", ["train", "dev"], copy))) == [4, 2]


def test_all_corpora_and_files_share_one_schema(copy, write):
    own = gec_hub.load_dataset(write("a.jsonl", '{"source": "あ", "target": "", "n": [1]}\n'), split="train")
    joined = datasets.concatenate_datasets([own, gec_hub.load_dataset("wi_locness", "A", "dev", copy)])
    assert (joined[0]["references"], joined[0]["metadata"], joined[1]["language"]) == ([], {"n": [1]}, "en")


def test_a_second_load_uses_the_cache_and_repeats_the_report(copy, monkeypatch, caplog):
    gec_hub.load_dataset("wi_locness", "A", "dev", copy)
    caplog.clear()
    monkeypatch.setattr(SplitBuilder, "_generate_tables", None)
    assert "1,035 rows missing" in gec_hub.load_dataset("wi_locness", "A", "dev", copy).info.description
    assert "1,035 rows missing" in caplog.text


def test_an_edited_file_gives_its_new_rows_even_with_its_old_size_and_time(write):
    path = write("a.tsv", "He go.\tHe goes.\n")
    before = path.stat()
    assert gec_hub.load_dataset(path)["train"][0]["references"] == ["He goes."]
    path.write_text("He go.\tHe went.\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert gec_hub.load_dataset(path)["train"][0]["references"] == ["He went."]
    assert gec_hub.load_dataset(path, tokenized=True)["train"][0]["unit"] == "word"


def test_filters_leave_evaluation_splits_whole_unless_named(copy):
    filters = {"data_dir": copy, "drop_unchanged": True, "deduplicate": True}
    assert gec_hub.load_dataset("wi_locness", "A", **filters).num_rows == {"train": 1, "validation": 2}
    assert len(gec_hub.load_dataset("wi_locness", "A", "dev", **filters)) == 1


def test_labels_and_readings(write):
    (row,) = gec_hub.load_dataset(
        write("a.tsv", "学校を行く\t学校に行く\n"), split="train", labels=True, readings=True
    )
    assert row["labels"] == [[False, False, True, False, False]]
    assert (row["reading"], row["reference_readings"]) == ("がっこうをいく", ["がっこうにいく"])


def test_a_partial_copy_serves_the_splits_that_it_has(shared):
    assert list(gec_hub.load_dataset("wi_locness", data_dir=shared / "data", streaming=True)) == ["train"]
    with pytest.raises(InputError, match=r"needs N\.dev"):
        gec_hub.load_dataset("wi_locness", split="validation", data_dir=shared / "data")


def test_a_readers_error_reaches_the_user_unwrapped(write):
    with pytest.raises(InputError, match="line 2: malformed edit"):
        gec_hub.load_dataset(write("a.m2", "S a\nA 0\n"))
    with pytest.raises(InputError, match="no rows"):
        gec_hub.load_dataset(write("b.m2", "S a\n"), drop_unchanged=True)


def test_an_export_opens_with_plain_datasets_and_is_never_stale(cli, copy, tmp_path):
    out = tmp_path / "out"
    assert cli("data", "export", "wi_locness", out, "--data-dir", copy).status == 0
    plain = datasets.load_dataset(str(out), "A")
    assert list(plain["train"]) == list(gec_hub.load_dataset("wi_locness", "A", "train", copy))
    (out / "notes.txt").write_text("mine")
    (copy / "A.train.gold.bea19.m2").write_text("S New .\n")
    export("wi_locness", out, ["A"], copy)
    assert datasets.load_dataset(str(out), "A")["train"][:]["source"] == ["New ."]
    assert len(list((out / "data").iterdir())) == 2
    assert (out / "notes.txt").read_text() == "mine"


def test_another_config_is_kept_until_its_raw_files_change(copy, write, tmp_path):
    def configs_after(config):
        export("wi_locness", tmp_path / "out", [config], copy)
        return list(json.loads((tmp_path / "out" / MANIFEST).read_text())["configs"])

    for level in "BC":
        write(f"wi/{level}.dev.gold.bea19.m2", M2)
    assert (configs_after("ABC"), configs_after("A")) == (["ABC"], ["ABC", "A"])
    write("wi/A.dev.gold.bea19.m2", "S New .\n")
    assert configs_after("A") == ["A"]


def test_a_dataset_script_builds_the_same_folder(copy, tmp_path, monkeypatch):
    script = Path(__file__).parents[2] / "dataset_scripts/wi_locness/build.py"
    monkeypatch.setattr(sys, "argv", ["build.py", str(tmp_path / "out"), "--data-dir", str(copy)])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(script), run_name="__main__")
    assert datasets.load_dataset(str(tmp_path / "out")).num_rows == {"train": 4, "validation": 2}


def test_an_export_replaces_nothing_of_the_users(copy, write, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(InputError, match="not empty"):
        export("wi_locness", copy, data_dir=copy)
    export("wi_locness", out, data_dir=copy)
    with pytest.raises(InputError, match="holds an export of wi_locness"):
        export(write("a.m2", M2), out)
    before = sorted(out.rglob("*"))
    write("wi/A.dev.gold.bea19.m2", "broken")
    with pytest.raises(InputError, match="M2"):
        export("wi_locness", out, data_dir=copy)
    assert sorted(out.rglob("*")) == before
    write("out/README.md", "mine")
    with pytest.raises(InputError, match="has been edited"):
        export("wi_locness", out, data_dir=copy)
    write(f"out/{MANIFEST}", json.dumps({"format": 2}))
    with pytest.raises(InputError, match="upgrade"):
        export("wi_locness", out, data_dir=copy)


@pytest.mark.parametrize(
    ("name", "metric", "column"),
    [
        ("conll2014 official test[:40]", "m2", "edits"),
        ("jfleg official test[:40]", "gleu", "references"),
        ("fce detection validation[:40]", "detection", "edits"),
        ("nlpcc2018 segmented test[:40]", "m2", "edits"),
        ("nlpcc2018 official test[:40]", "cherrant", "edits"),
        ("mucgec official validation[90:110]", "cherrant", "references"),
        ("sighan2015 official test[:40]", "sighan", "references"),
        ("cged 2018 test[100:140]", "cged", "edits"),
        ("jwtd v2 test", "char_f", "references"),
        ("falko_merlin m2 validation[:40]", "m2", "edits"),
        ("doc_fixes ja validation[:40]", "m2", "references"),
    ],
)
def test_rows_feed_their_metric_as_they_are(shared, monkeypatch, name, metric, column):
    """MuCGEC's and CGED's slices each hold a row that is not annotated."""
    monkeypatch.setenv("GEC_HUB_DATA", str(shared / "data"))
    rows = gec_hub.load_dataset(*name.split())
    examples = list(map(to_example, rows))
    if metric == "cged":
        perfect = [edits[0] if edits else [] for edits in rows["edits"]]
    elif metric == "detection":
        perfect = list(map(detection_labels, examples))
    else:
        perfect = [e.references[0].text if e.references else e.source for e in examples]
    whole = gec_hub.score(perfect, metric=metric, gold=rows).main
    columns = gec_hub.score(perfect, metric=metric, sources=rows["source"], references=rows[column]).main
    assert whole.value == columns.value > (0.6 if metric == "gleu" else 0.95)
