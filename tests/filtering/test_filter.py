import gzip
import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from gec_hub.filtering import Fluency, filter_corpus, run, selection
from gec_hub.filtering.verdicts import VERDICT, Judge
from gec_hub.lm import load
from gec_hub.lm.surprisal import measure_lines

CRAWL = [
    ("kept", 'a.ac.uk\ta.jp\t0.700\t"Yes," he said.\t「はい」と言った。'),
    ("en_period", "a.uk\ta.jp\t0.8\tHello\tこんにちは。"),
    ("ja_period", "a.uk\ta.jp\t0.8\tHello.\tこんにちは"),
    ("ja_space", "a.uk\ta.jp\t0.8\tHello.\tこん　にちは。"),
    ("ja_space", "a.uk\ta.jp\t0.8\tHello.\tこん にちは。"),
    ("score", "a.uk\ta.jp\t0.699\tHello.\tこんにちは。"),
    ("domain", "uk.com\ta.uk\t0.8\tHello.\tこんにちは。"),
    ("domain", "a.campus\ta.uk\t0.8\tHello.\tこんにちは。"),
    ("kept", "http://MIT.EDU:80/a.html\ta.jp\t0.8\tHello.\tこんにちは。"),
    ("duplicate", "b.gov\tb.jp\t0.9\tHello. \tこんにちは。"),
    ("empty", "a.uk\ta.jp\t0.8\t\tこんにちは。"),
    ("empty", ""),
    ("malformed", "a.uk\ta.jp\thigh\tHello.\tこんにちは。"),
    ("malformed", "Hello.\tこんにちは。"),
]
TEXT = "".join(f"{line}\n" for _, line in CRAWL)


def results(folder):
    return [(folder / name).read_text("utf-8") for name in ("kept.tsv", "dropped.tsv")]


@pytest.fixture
def corpus(pairs, write):
    rows = random.Random(0).choices(pairs, k=300)
    return write("corpus.tsv", "".join(f"{en}\t{ja}\n" for en, ja in rows))


@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_each_line_is_kept_or_dropped_with_its_reason(cli, tmp_path, saved):
    counts = json.loads(cli("filter", "--out", tmp_path, "--domains", "--json", stdin=saved).out)["counts"]
    kept = "".join(f"{line}\n" for reason, line in CRAWL if reason == "kept")
    dropped = "".join(f"{n}\t{why}\t{line}\n" for n, (why, line) in enumerate(CRAWL, 1) if why != "kept")
    assert results(tmp_path) == [kept, dropped]
    assert (counts["kept"], counts["ja_space"], sum(counts.values())) == (2, 2, len(CRAWL))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.json", "dropped.tsv", "kept.tsv"]


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("", "{en}\t{ja}", []),
        ("", "{ja}\t{en}", []),
        ("", '"a.uk"\t"0.9"\t"{en}"\t"{ja}"', []),
        ("", '"""Oh,"" {en}"\t{ja}', []),
        ("", "id7\t{en}\t{ja}", []),
        ("", "a.uk\t0.9\t{en}\t{ja}", ["--domains", "uk"]),
        ("", "{en}\t{ja}\t0.9", ["--columns", "en,ja,score"]),
        ("Japanese\tnote\tEnglish\n", "{ja}\tx\t{en}", []),
    ],
)
def test_layouts(cli, write, tmp_path, header, row, options):
    good, bad = (row.format(en=en, ja="こんにちは。") + "\n" for en in ("Hello.", "Hello"))
    path = write("corpus.tsv.gz", gzip.compress(f"{header}{good}{bad}".encode()))
    assert cli("filter", path, "--out", tmp_path / "out", *options).status == 0
    assert gzip.decompress((tmp_path / "out/kept.tsv.gz").read_bytes()).decode() == header + good


def test_a_spreadsheets_quoting_is_not_text(cli, tmp_path):
    text = '"Yes, I will go."\tはい、行きます。\nIt is late.\t遅いです。\n"Two\nlines."\t二行です。\n'
    cli("filter", "--out", tmp_path, stdin=text)
    assert results(tmp_path) == [text, ""]


def test_a_folder_serves_one_run(cli, corpus, write, tmp_path, monkeypatch):
    out, errors = tmp_path / "out", []

    def meanwhile(self, lines):
        errors.append(cli("filter", corpus, "--out", out).err)
        raise KeyboardInterrupt

    monkeypatch.setattr(Judge, "__call__", meanwhile)
    cli("filter", corpus, "--out", out)
    assert "another run is using this folder" in errors[0]
    assert "has another corpus" in cli("filter", write("b/corpus.tsv", "Hi.\tやあ。\n"), "--out", out).err


def test_rules_can_be_skipped(cli, tmp_path):
    cli("filter", "--out", tmp_path, "--skip", "en_period", "duplicate", stdin="Hi\tやあ。\n" * 2)
    assert results(tmp_path) == ["Hi\tやあ。\n" * 2, ""]


def test_duplicates_are_found_across_blocks_and_buckets(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "BLOCK", 7)
    monkeypatch.setattr(selection, "IN_MEMORY", 20)
    filter_corpus(corpus, tmp_path / "out")
    assert results(tmp_path / "out")[0].splitlines() == list(
        dict.fromkeys(corpus.read_text("utf-8").splitlines())
    )


def test_the_least_fluent_share_is_dropped(cli, pairs, models, write, tmp_path):
    path = write("corpus.tsv", "".join(f"{en}\t{ja}\n" for en, ja in pairs))
    slor = measure_lines(load(models[1]), [ja for _, ja in pairs]).slor
    for name, options, expected in [
        ("share", ["--drop", 0.25], np.sort(slor.argsort()[:30])),
        ("minimum", ["--min-ja-fluency", 0], np.flatnonzero(slor < 0)),
    ]:
        cli("filter", path, "--out", tmp_path / name, "--ja-model", models[1], *options)
        dropped = [line.split("\t")[:2] for line in results(tmp_path / name)[1].splitlines()]
        assert dropped == [[str(index + 1), "ja_fluency"] for index in expected] != []


def test_a_large_corpus_gives_its_quantile_from_evenly_spaced_pairs(monkeypatch):
    monkeypatch.setattr(selection, "IN_MEMORY", 100)
    verdicts = np.zeros(5000, VERDICT)
    verdicts["ja"] = np.arange(5000)
    assert selection.fluency_quantile(np.array_split(verdicts, 71), "ja", 0.3) == pytest.approx(1500, abs=32)


def test_a_run_resumes_without_repeating_work_and_notices_changes(cli, corpus, models, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "BLOCK", 50)
    judged, judge = [], Judge.__call__

    def interrupted(self, lines):
        judged.append(lines)
        if len(judged) == 4:
            raise KeyboardInterrupt
        return judge(self, lines)

    monkeypatch.setattr(Judge, "__call__", interrupted)
    command = "filter", corpus, "--ja-model", models[1], "--out"
    assert cli(*command, tmp_path / "out").status == 130
    assert not (tmp_path / "out/kept.tsv").exists()
    assert "has other rules" in cli(*command, tmp_path / "out", "--skip", "ja_space").err
    corpus.write_bytes(corpus.read_bytes().replace(b" .\t", b"\t", 1))
    assert cli(*command, tmp_path / "out").status == 0
    assert len(judged) == 4 + 1 + 3
    cli(*command, tmp_path / "fresh")
    assert results(tmp_path / "out") == results(tmp_path / "fresh")
    assert "already exists" in cli(*command, tmp_path / "out").err


SHARDED = """
import os, sys
from gec_hub.filtering import Fluency, filter_corpus, run
from gec_hub.filtering.verdicts import Judge
run.BLOCK, judge = 50, Judge.__call__
Judge.__call__ = lambda self, lines: (os.write(1, b"block\\n"), judge(self, lines))[1]
filter_corpus(sys.argv[1], sys.argv[2], fluency={"ja": Fluency(sys.argv[3])})
"""


def test_two_processes_share_the_work_and_give_the_same_files(corpus, models, write, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node", "2", "--standalone"]
    arguments = ["--local-addr", "127.0.0.1", write("shard.py", SHARDED), corpus, tmp_path / "two", models[1]]
    environment = os.environ | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {})
    done = subprocess.run([*launch, *arguments], env=environment, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout.count("block\n")) == (0, 6), done.stderr
    filter_corpus(corpus, tmp_path / "one", fluency={"ja": Fluency(models[1])})
    assert results(tmp_path / "two") == results(tmp_path / "one")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\n", [], "no sentence pairs"),
        ("Hello.,こんにちは。\n", [], "save it as TSV"),
        ("Hello.\tBonjour.\n", [], "--columns"),
        ("Hello.\tやあ。\n", ["--domains"], "no domain column"),
        ("Hello.\tやあ。\n", ["--columns", "en,fr"], "need en and ja"),
        ("Hello.\tやあ。\n", ["--skip", "period"], "cannot skip"),
        ("Hello.\tやあ。\n", ["--drop", 0.5], "need a model"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_folder(cli, tmp_path, text, options, message):
    assert message in cli("filter", "--out", tmp_path / "out", *options, stdin=text).err
    assert not (tmp_path / "out").exists()


def test_the_real_jparacrawl_layout(shared, tmp_path):
    path = shared / "data/ja/jparacrawl/en-ja.bicleaner05.head10.transcribed.txt"
    counts = filter_corpus(path, tmp_path)["counts"]
    assert (sum(counts.values()), counts["malformed"]) == (10, 0)
