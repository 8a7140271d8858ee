import json
import subprocess
import sys

import pytest

from gec_hub.cli import VERBS
from gec_hub.sample import FOLDER

EN = FOLDER / "en"
SYSTEMS = sorted((EN / "systems").glob("*.txt"))


def test_json_keeps_the_order_given_and_the_table_ranks(cli):
    records = list(
        map(json.loads, cli("score", *SYSTEMS, "--gold", EN / "gold.m2", "--json").out.splitlines())
    )
    assert [record["system"] for record in records] == [path.name for path in SYSTEMS]
    assert records[0]["scores"]["m2"].keys() >= {
        "value",
        "precision",
        "recall",
        "tp",
        "fp",
        "fn",
        "signature",
    }
    run = cli("score", *SYSTEMS, "--gold", EN / "gold.m2", "--bootstrap", "--by-type")
    ranked = sorted(records, key=lambda record: -record["scores"]["m2"]["value"])
    assert [line.split()[1] for line in run.out.splitlines()[1:5]] == [record["system"] for record in ranked]
    assert "R:VERB:SVA" in run.out and "chatty.txt: not tokenised" in run.err


def test_standard_input_and_several_metrics(cli):
    files = ["--source", EN / "source.txt", "--ref", EN / "ref0.txt", "--ref", EN / "ref1.txt"]
    run = cli(
        "score", *files, "--metric", "m2,char_f", "--beta", "2", "--json", stdin=(EN / "ref1.txt").read_text()
    )
    scores = json.loads(run.out)["scores"].values()
    assert [(score["label"], score["value"]) for score in scores] == [("M² F2", 1), ("Character edit F2", 1)]


def test_the_twelve_teams_rank_officially(cli, shared):
    teams = sorted((shared / "data/en/outputs/conll2014/teams").iterdir())
    rows = cli("score", *teams, "--task", "conll2014", "--data-dir", shared / "data").out.splitlines()
    assert [row.split()[1:3] for row in rows[1:4]] == [["CAMB", "37.33"], ["CUUI", "36.79"], ["AMU", "35.01"]]


def test_m2scorer_prints_the_official_lines(cli, write, m2):
    gold = write("gold.m2", m2("She have two cat .", (1, 2, "has"), (3, 4, "cats")))
    run = cli("m2scorer", write("hyp", "She has two cat .\n"), gold)
    assert run.out == "Precision   : 1.0000\nRecall      : 0.5000\nF_0.5       : 0.8333\n"
    assert "Precision   : 0.5000" in cli("m2scorer", write("raw", "She has two cat.\n"), gold).out


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["missing.txt", "--gold", EN / "gold.m2"], "missing.txt: cannot be read"),
        ([SYSTEMS[0], "--gold", EN / "source.txt"], "line 1: an M2 block must start"),
        ([SYSTEMS[0], "--ref", EN / "ref0.txt"], "the sources are needed"),
        ([SYSTEMS[0]], "give one of --gold"),
        ([SYSTEMS[0], "--gold", EN / "gold.m2", "--metric", "bleu"], "unknown metric 'bleu'"),
        ([SYSTEMS[0], "--gold", EN / "gold.m2", "--unit", "char"], "m2 has no option 'unit'"),
        ([SYSTEMS[0], "--gold", EN / "gold.m2", "--bootstrap", "-1"], "bootstrap samples"),
    ],
)
def test_mistakes_get_a_message(cli, arguments, message):
    run = cli("score", *arguments)
    assert (run.status, run.out) == (1, "") and message in run.err


def test_check_names_each_fault_with_its_line(cli, write, m2):
    blocks = [
        m2("a b c", (5, 6, "x"), (0, 1, "y", "X", 1)),
        m2("a b c", (0, 2, "x"), (1, 3, "y"), (1, 3, "y")),
        m2("a b c", (2, 3, "x"), (0, 1, "y"), (2, 1, "z", "X", 1)),
    ]
    run = cli("check", write("gold.m2", "".join(blocks)), "--metric", "m2", "--json")
    found = [(finding["line"], finding["kind"]) for finding in json.loads(run.out)["findings"]]
    assert run.status == 1
    assert found == [
        (2, "out of range"),
        (5, "absent annotator"),
        (7, "overlap"),
        (8, "duplicate"),
        (12, "unsorted"),
        (13, "reversed"),
    ]


def test_check_prints_the_ceiling(cli, write, m2):
    gold = m2("She have two cat .", (1, 4, "has two cats")) + m2("He go .", (1, 2, "goes"))
    run = cli("check", write("gold.m2", gold))
    assert run.status == 0
    assert "M² F0.5 100.00" in run.out and "ERRANT F0.5 35.71" in run.out


@pytest.mark.parametrize("verb", [verb for group in VERBS.values() for verb in group])
def test_every_verb_has_help(cli, verb):
    run = cli(verb, "--help")
    assert run.status == 0 and run.out.startswith(f"usage: gec-hub {verb}")


@pytest.mark.parametrize("flags, imported", [([], "False"), (["--beta", "1"], "True"), (["--sent"], "True")])
def test_other_metrics_are_imported_only_for_their_flags(flags, imported):
    script = "import sys; from gec_hub.cli import main; print(main(), 'gec_hub.metrics.green' in sys.modules)"
    arguments = ["score", SYSTEMS[0], "--gold", EN / "gold.m2", *flags]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert done.stdout.split()[-2:] == ["0", imported]


def test_scoring_imports_no_deep_learning_library():
    script = (
        "import sys, gec_hub; gec_hub.score(sys.argv[1], gold=sys.argv[2], metric=['m2', 'gleu']);"
        "print(*{'torch', 'transformers', 'datasets', 'evaluate', 'spacy'} & set(sys.modules))"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", script, SYSTEMS[0], EN / "gold.m2"],
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        == "\n"
    )


def test_a_latex_table_keeps_names_as_text(cli, write):
    gold = write("my_gold.m2", "S He go .\nA 1 2|||R|||goes|||REQUIRED|||-NONE-|||0\n")
    systems = [write("no_edit", "He go .\n"), write("R&D 100%", "He goes .\n")]
    lines = cli("score", *systems, "--gold", gold, "--metric", "m2,char_f", "--latex").out.splitlines()
    assert lines[1].startswith("% m2|version:")
    assert r"System & P & R & M\textsuperscript{2} F0.5 & " in lines[lines.index(r"\toprule") + 1]
    assert lines[lines.index(r"\midrule") + 1].startswith(r"no\_edit & 100.00 & 0.00 & 0.00 & ")
    assert r"R\&D 100\% & 100.00 & 100.00 & 100.00 & 100.00 \\" in lines
    assert r"\caption{my\_gold.m2}" in lines
