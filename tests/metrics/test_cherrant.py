"""ChERRANT: its own M2 files and counts, and its rules on small tables."""

import random

import pytest

import gec_hub
from gec_hub.core import InputError, LimitError, apply_to_tokens
from gec_hub.corpora import read
from gec_hub.formats.lines import read_lines
from gec_hub.metrics.cherrant import extraction, tables
from gec_hub.metrics.cherrant.extraction import Extractor
from gec_hub.metrics.cherrant.files import parallel_to_m2
from gec_hub.tasks import get_task

GOLDEN, MUCGEC = "golden/cherrant", "data/zh/mucgec"
PREDICTION = f"{MUCGEC}/example_pred_dev.txt"


def counts(result):
    return [result.main.details[name] for name in ("tp", "fp", "fn")]


@pytest.fixture
def small_tables(monkeypatch):
    small = tables.Tables({"猫": "Bi05A01=", "狗": "Bi06A01="}, {"未": "末"})
    monkeypatch.setattr(extraction, "load_tables", lambda data_dir: small)


@pytest.mark.parametrize(
    ("parallel", "m2", "flags"),
    [
        (f"{GOLDEN}/generated.para", "generated", []),
        (f"{GOLDEN}/generated.para", "generated.first", ["-s", "first"]),
        (f"{GOLDEN}/traditional.para", "traditional", ["-g", "char", "-b", "64"]),
        (f"{GOLDEN}/traditional.para", "traditional.no_simplified", ["--no_simplified"]),
        (f"{GOLDEN}/traditional-hyp.para", "traditional-hyp", []),
        (f"{MUCGEC}/MuCGEC_dev.txt", "mucgec-dev.ref", []),
        (PREDICTION, "mucgec-dev.example_pred.hyp", []),
    ],
)
def test_the_stand_in_writes_the_official_files(cli, shared, tmp_path, parallel, m2, flags):
    out = tmp_path / "out.m2"
    cli("parallel_to_m2", "-f", shared / parallel, "-o", out, "--data-dir", shared / "data/zh", *flags)
    assert out.read_bytes() == (shared / GOLDEN / f"{m2}.m2").read_bytes()


@pytest.mark.parametrize("name", ["default", "cse", "ds", "dt", "cat1"])
def test_the_stand_in_prints_the_official_tables(cli, shared, name):
    flags = {"default": [], "cat1": ["-cat", 1]}.get(name, [f"-{name}"])
    hypothesis, gold = (shared / GOLDEN / f"mucgec-dev.{side}.m2" for side in ("example_pred.hyp", "ref"))
    run = cli("compare_m2_for_evaluation", "-hyp", hypothesis, "-ref", gold, *flags)
    assert run.out == (shared / GOLDEN / f"mucgec-dev.example_pred-{name}.txt").read_text()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "2\t0\t0"),
        (["--max_answer_num", 1], "1\t1\t1"),
        (["--reference_num", 2], "1\t0\t0"),
        (["--start", 0, "--end", 1, "--max_answer_num", 1], "0\t1\t1"),
    ],
)
def test_the_stand_in_selects_sentences_and_annotators(cli, write, small_tables, flags, expected):
    def m2(name, text):
        return write(f"{name}.m2", "".join(parallel_to_m2(write(name, text), Extractor())))

    gold = m2("gold", "1\t很高心\t很开心\t很高兴\n2\t我是是\t我是\n")
    hypothesis = m2("out", "1\t很高心\t很高兴\n2\t我是是\t我是\n")
    assert f"\n{expected}\t" in cli("compare_m2_for_evaluation", "-hyp", hypothesis, "-ref", gold, *flags).out


def test_every_form_of_mucgec_gives_the_official_score(shared):
    data, lines = shared / "data", [line.split("\t")[2] for line in read_lines(shared / PREDICTION)]
    rows = list(read("mucgec", split="dev", data_dir=data))
    columns = {
        "sources": [r.source for r in rows],
        "references": [[t for t, *_ in r.references] for r in rows],
    }
    m2 = shared / GOLDEN / "mucgec-dev.example_pred.hyp.m2"
    results = [
        gec_hub.score(lines, task="mucgec-dev", data_dir=data),
        gec_hub.score(lines, metric="cherrant", data_dir=data, **columns),
        gec_hub.score(m2, metric="cherrant", gold=shared / GOLDEN / "mucgec-dev.ref.m2"),
    ]
    assert [counts(result) for result in results] == [[1084, 1635, 3003]] * 3
    assert len({result.main.signature.comparable for result in results}) == 1
    assert "|pypinyin:" in results[0].main.signature.provenance


def test_traditional_output_is_simplified(shared, write):
    gold = write("gold.txt", "\n".join(read_lines(shared / MUCGEC / "MuCGEC_dev.txt")[:200]))
    lines = [line.split("\t")[2] for line in read_lines(shared / GOLDEN / "traditional-hyp.para")]
    assert counts(gec_hub.score(lines, metric="cherrant", gold=gold, data_dir=shared / "data")) == [
        164,
        289,
        590,
    ]


def test_nlpccs_references_score_100_without_simplifying(shared):
    data = shared / "data"
    rows = list(read("nlpcc2018", "cherrant", "test", data))
    assert [row.source for row in rows] == get_task("nlpcc2018-char").source_lines(data)
    lines = [row.references[0].text for row in rows]
    assert gec_hub.score(lines, task="nlpcc2018-char", data_dir=data, simplified=False).main.value == 1


def test_edits_that_are_not_cherrants_are_extracted_again(small_tables, write):
    gold = write("gold.m2", "S 我 很 高心\nA 2 3|||S|||高兴|||REQUIRED|||-NONE-|||0\n")
    result = gec_hub.score(gold, metric="cherrant", gold=gold, sentences=True)
    assert counts(result) == counts(gec_hub.score(["我很高興"], metric="cherrant", gold=gold)) == [1, 0, 0]
    assert "gold_edits:extracted|hypothesis_edits:extracted" in result.main.signature.provenance


def test_every_list_of_edits_rebuilds_its_target(small_tables):
    rng = random.Random(0)
    texts = ["".join(rng.choices("猫狗未末他她，。a", k=rng.randint(1, 9))) for _ in range(400)]
    sources, targets = texts[::2], texts[1::2]
    for sentence, target in zip(Extractor().extract(sources, [[t] for t in targets]), targets, strict=True):
        for version in sentence.versions:
            edits = [
                gec_hub.Edit(a.start, a.end, a.corrections[0]) for a in version.annotations if a.start >= 0
            ]
            assert "".join(apply_to_tokens(sentence.source.split(), edits)) == target


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("aba你好吗" * 20, "bab你好吗" * 20, "alignments"),
        ("你好", "你好" * 600, "limit is 1,000"),
    ],
)
def test_too_much_work_is_refused_by_its_line(small_tables, source, line, message):
    sources = ["我很高兴，也很感谢你们。" * 5, source]
    with pytest.raises(LimitError, match=f"line 2: .*{message}"):
        gec_hub.score(
            [sources[0], line], metric="cherrant", sources=sources, references=sources, language="zh"
        )


def test_a_file_of_costly_lines_is_refused_too(small_tables):
    sources = [f"{number}" + "aba你好吗" * 10 for number in range(100)]
    with pytest.raises(LimitError, match="the lines up to this one"):
        Extractor().extract(sources, [[source.replace("aba", "bab")] for source in sources])


def test_only_chinese_is_scored():
    with pytest.raises(InputError, match="scores Chinese"):
        gec_hub.score(["He goes."], metric="cherrant", sources=["He go."], references=["He goes."])


def test_other_tables_are_refused_and_missing_ones_named(write, tmp_path, monkeypatch):
    monkeypatch.delenv("GEC_HUB_DATA", raising=False)
    with pytest.raises(gec_hub.GecError, match=r"cilin\.txt is not cached.*--data-dir"):
        tables.load_tables(tmp_path)
    write("cilin.txt", "Aa01A01= 人")
    write("confusion_dict.txt", "人 入")
    with pytest.raises(InputError, match="not ChERRANT's table"):
        tables.load_tables(tmp_path)
