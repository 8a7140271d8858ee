"""Odd gold files, other languages, and options: each works or is refused."""

import json
from pathlib import Path

import pytest

import gec_hub
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Gold, Scorer
from gec_hub.sample import FOLDER

EN = FOLDER / "en"
OUTPUT, GOLD = EN / "systems/eager.txt", EN / "gold.m2"


def counts(score):
    return tuple(score.details[name] for name in ("tp", "fp", "fn"))


def test_a_blank_line_is_no_reference_where_another_file_has_one(write, cli):
    source = write("src", "He walk home every day .\nShe sing very well now .\nThey is late again .\n")
    lines = ["He walks home every day .", "She sings very well now .", "They are late again ."]
    deleting = [lines[0], "", lines[2]]
    files = [write("ref0", "\n".join(lines)), write("ref1", "\n".join(deleting))]
    given = {"sources": source, "references": files, "metric": ["gleu", "m2"]}
    result = gec_hub.score(lines, **given)
    assert [score.value for score in result.scores.values()] == [1, 1]
    assert "ref1, line 2: blank" in result.notes[0]
    assert gec_hub.score(deleting, **given).scores["m2"].value < 1
    assert float(cli("gleu", "-s", source, "-r", *files, "-o", files[0]).out.split()[1]) < 0.9
    blocks = cli("annotate", *files, "--source", source, "--lang", "de").out.split("\n\n")
    assert [block.count("|||1") for block in blocks[:3]] == [1, 0, 1]


def test_a_labelled_token_may_hold_a_space(write):
    gold, hypothesis = (write(name, f"all '\ti\nmare\tc\n\nsono\t{name}\n") for name in "ic")
    assert counts(gec_hub.score(hypothesis, gold=gold, metric="detection").main) == (1, 0, 1)


def test_m2_sources_may_differ_in_width_and_other_differences_are_shown(write, cli, m2):
    def compare(mark):
        files = [write(name, m2(f"他 说 {m} 高 心", (4, 5, "兴"))) for name, m in (("h", mark), ("r", ":"))]
        return cli("errant_compare", "-hyp", files[0], "-ref", files[1])

    assert "\n1\t0\t0\t" in compare("：").out
    assert "at token 3, with '，' for ':'" in compare("，").err


@pytest.mark.parametrize("token", ["||", "-NONE-", "a|||b"])
def test_a_correction_that_m2_cannot_hold(write, cli, tmp_path, token):
    source, reference = (
        write("s", "Gut .\nEs endet , wenn a b ist .\n"),
        write("r", f"Gut .\nEs endet , wenn a {token} b ist .\n"),
    )
    assert gec_hub.score(reference, sources=source, references=reference, metric="m2").main.value == 1
    run = cli("annotate", reference, "--source", source, "--lang", "de", "--out", tmp_path / "gold.m2")
    assert run.status == 1 and "line 2: M2 cannot hold" in run.err and not (tmp_path / "gold.m2").exists()


def test_annotate_never_writes_over_its_input(write, cli):
    source, reference = write("s", "雨がふた。\n"), write("r", "雨がふった。\n")
    assert cli("annotate", reference, "--source", source, "--out", reference).status == 1
    assert reference.read_text() == "雨がふった。\n"


def test_a_gold_with_other_types_is_typed_like_the_hypothesis(m2):
    gold = m2(
        "She have cat and two dog .", (1, 2, "has", "SVA"), (2, 2, "a", "ArtOrDet"), (5, 6, "dogs", "Nn")
    )
    score = gec_hub.score(["She have a cat and the two dogs ."], metric="errant", references=[gold]).main
    found = {kind: (row["tp"], row["fp"], row["fn"]) for kind, row in score.by_type.items()}
    assert found == {"M:DET": (1, 1, 0), "R:NOUN:NUM": (1, 0, 0), "R:VERB:SVA": (0, 0, 1)}
    gold = m2("我 常 了 喝 咖啡 。", (2, 3, "-NONE-", "R"), (4, 5, "茶", "S"))
    score = gec_hub.score(["我 喝 茶 。"], metric="errant", references=[gold]).main
    assert {kind: (row["tp"], row["fp"]) for kind, row in score.by_type.items()} == {"R": (1, 0), "U": (0, 1)}
    assert "cherrant" not in str(score.signature)


@pytest.mark.parametrize("second", ["goes", "went||goes"])
def test_a_duplicate_gold_edit_keeps_the_official_count_and_is_named(write, m2, second):
    result = gec_hub.score(["He goes ."], gold=write("g.m2", m2("He go .", (1, 2, "goes"), (1, 2, second))))
    assert counts(result.main) == (2, -1, 0) and "g.m2, line 3: a duplicate edit" in result.notes[0]


@pytest.mark.parametrize("metric", ["m2", "errant", "gleu", "char_f", "sentence_detection"])
def test_categories_break_down_any_metric(write, cli, metric):
    categories = write("levels", "A2\n" * 12 + "B1\n" * 12)
    run = cli("score", OUTPUT, "--gold", GOLD, "--metric", metric, "--categories", categories)
    assert [line.split()[0] for line in run.out.splitlines()[-2:]] == ["A2", "B1"]


def test_a_group_scores_as_its_sentences_alone():
    gold, lines = Gold.from_m2(GOLD), read_lines(OUTPUT)
    grouped = Scorer(gold, "m2").score(lines, groups={"half": ["odd", "even"] * 12}).main
    alone = Scorer(Gold.from_blocks(gold.blocks[1::2]), "m2").score(lines[1::2]).main
    assert grouped.by_group["half"]["even"] == pytest.approx(alone.value)
    assert type(grouped).from_dict(grouped.to_dict()) == grouped


@pytest.mark.parametrize("metric", ["m2", "errant"])
def test_the_listed_edits_are_those_that_were_counted(metric):
    scorer = Scorer(Gold.from_m2(GOLD), metric)
    checked = scorer.check(read_lines(OUTPUT))
    (result,) = scorer.score_checked([("eager", checked)], sentences=True, edits=True)
    for row, source, line in zip(result.main.sentences, scorer.gold.sources, read_lines(OUTPUT), strict=True):
        verdicts, tokens = [edit[3] for edit in row["edits"]], source.split()
        assert (verdicts.count(True), verdicts.count(False)) == (row["tp"], row["fp"])
        for start, end, replacement, _ in reversed(row["edits"]):
            tokens[start:end] = replacement.split()
        assert tokens == line.split()


def test_a_breakdown_in_latex(cli):
    out = cli("score", OUTPUT, "--gold", GOLD, "--by-type", "--latex").out
    assert out.count(r"\begin{table}") == 2 and "\nR:VERB:SVA & " in out


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--task", "conll2014", "--task", "jfleg-test"], "--task is given twice"),
        (["--gold", GOLD, "--gold", OUTPUT], "--gold is given twice"),
        (["--gold", GOLD, "--data-dir", EN], "give --task too"),
        (["--gold", GOLD, "--latex", "--sentences"], "leave out one of"),
        (["--gold", GOLD, "--metric", "gleu", "--by-type"], "give --categories"),
        (["--gold", GOLD, "--as-is", "--retokenize"], "opposite things"),
        (["--gold", GOLD, "--lang", "english"], "unknown language"),
        (["--task", "conll2014", "--lang", "de"], "the language of conll2014 is en"),
        (["--source", EN / "source.txt"], "gleu needs references"),
    ],
)
def test_an_option_that_cannot_work_is_refused(cli, arguments, message):
    run = cli("score", OUTPUT, *arguments)
    assert (run.status, run.out) == (1, "") and message in run.err


@pytest.mark.parametrize(
    "source, reference",
    [
        (
            "Ich habe ein Hund gekauft .\nWir gehen in der Schule .",
            "Ich habe einen Hund gekauft .\nWir gehen in die Schule .",
        ),
        (
            "Я купив нову стіл, бо старий зламався.\nМи йдемо до школа.",
            "Я купив новий стіл, бо старий зламався.\nМи йдемо до школи.",
        ),
    ],
)
def test_text_that_is_plainly_not_english_gets_neutral_types(write, cli, source, reference):
    source, reference = write("s", source), write("r", reference)
    score = gec_hub.score(reference, sources=source, references=reference, metric="errant").main
    assert (counts(score), list(score.by_type)) == ((2, 0, 0), ["R"])
    assert "types:neutral" in score.signature.comparable
    assert cli("annotate", reference, "--source", source).out.count("|||R|||") == 2


def test_the_language_can_be_named(cli):
    run = cli("score", OUTPUT, "--gold", GOLD, "--metric", "errant", "--lang", "sv", "--json")
    assert json.loads(run.out)["scores"]["errant"]["by_type"].keys() <= set("MRUW")


def test_the_gleu_stand_in_prints_as_the_official_scripts(cli):
    files = ["gleu", "-s", EN / "source.txt", "-r", EN / "ref0.txt"]
    run = cli(*files, "--hyp", EN / "ref0.txt")
    assert run.err == "Running GLEU...\n" and run.out.endswith(
        "no confidence interval is computed.\n1.000000\n"
    )
    lines = cli(*files, EN / "ref1.txt", "-o", OUTPUT, "-d").out.splitlines()
    assert lines[:3] == ["", "===== Sentence-level scores =====", "SID Mean Stdev 95%CI GLEU"]
    assert lines[27:30] == ["", "==== Overall score =====", "Mean Stdev 95%CI GLEU"] and len(lines) == 31
    flags = [[], ["-n", "4", "--iter", "500"], ["-n", "2"], ["--iter", "10"]]
    figures = [cli(*files, EN / "ref1.txt", "-o", OUTPUT, *own).out.split()[1] for own in flags]
    assert figures[0] == figures[1] == lines[30].split()[0] and len(set(figures)) == 3


def test_a_result_stored_by_an_earlier_release_opens_whole():
    record = json.loads((Path(__file__).parent / "stored/result-0.2.0.json").read_text())
    result = gec_hub.Result.from_dict(record)
    assert result.to_dict() == record
    now = gec_hub.score(OUTPUT, gold=GOLD, metric=list(result.scores), bootstrap=5, sentences=True)
    for name, score in result.scores.items():
        assert now.scores[name].signature.comparable == score.signature.comparable
        assert now.scores[name]._replace(signature=score.signature) == score
