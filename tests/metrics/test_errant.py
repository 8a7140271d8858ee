import json

import pytest

import gec_hub
from gec_hub.core import InputError, LimitError
from gec_hub.formats.lines import read_lines


def test_every_official_comparison(shared, golden, cli):
    rows = golden("golden/errant/corpus.tsv")
    assert len(rows) == 55
    for row in rows:
        files = ["-hyp", shared / row["hypothesis_m2"], "-ref", shared / row["gold_file"]]
        run = cli("errant_compare", *files, *row["flags"].split())
        assert run.out == (shared / row["stdout"]).read_text(), (row["name"], row["flags"], run.err)


@pytest.mark.parametrize("name", ["default", "cse", "ds", "dt", "cat1"])
def test_cherrant_files(shared, cli, name):
    folder, flags = shared / "golden/cherrant", {"default": [], "cat1": ["-cat", "1"]}.get(name, [f"-{name}"])
    files = ["-hyp", folder / "mucgec-dev.example_pred.hyp.m2", "-ref", folder / "mucgec-dev.ref.m2"]
    run = cli("errant_compare", *files, *flags)
    assert run.out == (folder / f"mucgec-dev.example_pred-{name}.txt").read_text(), run.err


def test_extraction_equals_errant_parallel(shared, cli, tmp_path):
    test, out = shared / "data/en/jfleg/test", tmp_path / "out.m2"
    cli("errant_parallel", "-orig", test / "test.src", "-cor", *sorted(test.glob("test.ref?")), "-out", out)
    assert out.read_text() == (shared / "golden/errant/jfleg-test.ref.m2").read_text()


def test_text_gets_the_official_counts(shared, golden):
    rows = [row for row in golden("golden/errant/corpus.tsv") if not row["flags"]]
    for row in (row for row in rows if row["name"] in ("wi-dev.T5-11B", "conll14.T5-11B")):
        score = gec_hub.score(
            shared / row["hypothesis"], metric="errant", gold=shared / row["gold_file"]
        ).main
        assert [score.details[name] for name in ("tp", "fp", "fn")] == [
            int(row[n]) for n in ("tp", "fp", "fn")
        ]


def test_english_edits_have_errant_types(m2):
    gold = m2("She have two cat .", (1, 2, "has", "R:VERB:SVA"), (3, 4, "cats", "R:NOUN:NUM"))
    score = gec_hub.score(["She has the two cat ."], metric="errant", references=[gold]).main
    found = {kind: (row["tp"], row["fp"], row["fn"]) for kind, row in score.by_type.items()}
    assert found == {"R:VERB:SVA": (1, 0, 0), "M:DET": (0, 1, 0), "R:NOUN:NUM": (0, 0, 1)}
    assert "en_core_web_sm:" in score.signature.provenance


def test_an_m2_hypothesis_on_other_sources_is_refused(m2, write, cli):
    gold = write("gold.m2", m2("Fine .") + m2("Cats likes fish .", (1, 2, "like")))
    hypothesis = write("hyp.m2", m2("Fine .") + m2("We likes tea .", (1, 2, "like")))
    with pytest.raises(InputError, match="line 3: the source of sentence 2 differs"):
        gec_hub.score(hypothesis, metric="errant", gold=gold)
    assert "sentence 2 differs" in cli("errant_compare", "-hyp", hypothesis, "-ref", gold).err


def test_chinese_deletions_match_however_the_gold_spells_them(m2):
    gold = m2("我 常 了 喝 咖啡 。", (2, 3, "-NONE-", "R"), (4, 5, "绿 茶", "S"))
    details = gec_hub.score(["我常喝绿茶。"], metric="errant", references=[gold]).main.details
    assert (details["tp"], details["fp"], details["fn"]) == (2, 0, 0)


@pytest.mark.parametrize(
    "source, target, flags, edits",
    [
        ("私は学校を行きます。", "私は学校に行きます。", [], [[4, 5, "に", "R"]]),
        ("私は学校を行きます。", "私は学校に行きます。", ["--unit", "word"], [[3, 4, "に", "R"]]),
        ("我們學習中文。", "我們學習中文。", [], []),
        ("我学习在北京。", "我在北京学习。", [], [[1, 6, "在 北 京 学 习", "W"]]),
        ("他是是学生", "他是学生。", [], [[1, 2, "", "U"], [5, 5, "。", "M"]]),
        ("She go home.", "She goes home.", [], [[1, 2, "goes", "R:VERB:SVA"]]),
    ],
)
def test_annotate(cli, write, source, target, flags, edits):
    run = cli("annotate", "--source", write("s", source), "--ref", write("t", target), "--json", *flags)
    assert [list(edit.values()) for edit in json.loads(run.out)["edits"][0]] == edits


def test_annotated_gold_scores_its_own_reference_perfectly(cli, write, tmp_path):
    source, target = (
        write("s", "私は学校を行きます。\n雨がふた。\n"),
        write("t", "私は学校に行きます。\n雨がふった。\n"),
    )
    cli("annotate", target, "--source", source, "--out", tmp_path / "gold.m2")
    result = gec_hub.score(read_lines(target), metric=["m2", "errant"], gold=tmp_path / "gold.m2")
    assert [(score.value, score.details["tp"]) for score in result.scores.values()] == [(1, 2), (1, 2)]


@pytest.mark.parametrize(
    "length, options, what", [(400, {}, "this line"), (40, {"total_budget": 1000}, "the file")]
)
def test_unrelated_lines_that_would_take_minutes_are_refused(m2, length, options, what):
    source, hypothesis = (" ".join(f"{letter}{n}" for n in range(length)) for letter in "sh")
    with pytest.raises(LimitError, match=f"line 2: aligning {what}"):
        gec_hub.score(["a", hypothesis], metric="errant", references=[m2("a"), m2(source)], **options)
