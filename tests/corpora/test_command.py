"""`gec-hub data`, and the committed cards."""

import json
from pathlib import Path

import pytest

from gec_hub.corpora import CORPORA
from gec_hub.corpora.card import render_card, usage
from gec_hub.tasks import TASKS

SCRIPTS = Path(__file__).parents[2] / "dataset_scripts"


def test_list_names_every_corpus_and_task(cli):
    records = map(json.loads, cli("data", "list", "--json").out.splitlines())
    assert [record.get("corpus") or record["task"] for record in records] == [*CORPORA, *TASKS]
    assert all(name in cli("data", "list").out for name in ("teacher_corpus", "jwtd-gold"))


def test_show_describes_a_corpus_and_the_local_copy(cli, write, tmp_path):
    write("A.dev.gold.bea19.m2", "S Hi .\n")
    out = cli("data", "show", "wi_locness", "--data-dir", tmp_path).out
    assert "Your copy has `A` (validation)." in out
    assert "not transferable" in out
    assert cli("data", "show", "wi_locness:A:dev", "--data-dir", tmp_path).out == "A.dev.0\tHi .\n\tHi .\n"
    assert "metrics: errant" in cli("data", "show", "wi-dev").out


def test_show_prints_a_files_rows_as_they_will_be_read(cli):
    run = cli("data", "show", "-", "--json", stdin="Original,Corrected,Class\nHe go.,He goes.,4b\n")
    assert json.loads(run.out) == {
        "id": "0",
        "language": "en",
        "unit": "char",
        "source": "He go.",
        "references": ["He goes."],
        "edits": [None],
        "annotators": [0],
        "metadata": {"Class": "4b"},
    }


def test_an_export_replaces_only_that_of_the_same_file(cli, write, tmp_path):
    first, second = (write(f"{name}/pairs.csv", f"{name} go home.,{name} goes home.\n") for name in "ab")
    assert cli("data", "export", first, tmp_path / "out").status == 0
    assert "another pairs.csv" in cli("data", "export", second, tmp_path / "out").err
    first.write_bytes(second.read_bytes())
    assert cli("data", "export", first, tmp_path / "out").status == 0


def test_overlap_between_plain_files(cli, write):
    files = [
        "--train",
        write("train.txt", "他很高心。\n"),
        "--test",
        write("test.txt", "你好\n他很高心 。\n"),
    ]
    assert cli("data", "overlap", *files).out.startswith("1 of the 2 rows")
    assert json.loads(cli("data", "overlap", *files, "--json").out)["matches"][0]["row"] == 2


def test_mucgec_dev_is_free_of_nlpcc_test_sentences(cli, shared):
    run = cli("data", "overlap", "--train", "mucgec", "--test", "nlpcc2018", "--data-dir", shared / "data")
    assert run.out.startswith("0 of the 2,000 rows")


def test_a_mistake_is_a_message(cli):
    run = cli("data", "sources", "conll")
    assert (run.status, "choose from conll2013" in run.err) == (1, True)


@pytest.mark.parametrize("name", CORPORA)
def test_the_committed_card_is_current(name):
    """To refresh one: `gec-hub data show NAME > dataset_scripts/NAME/README.md`, with no GEC_HUB_DATA."""
    assert (SCRIPTS / name / "README.md").read_text("utf-8") == render_card(
        CORPORA[name], usage(CORPORA[name])
    )
    assert f'"{name}"' in (SCRIPTS / name / "build.py").read_text("utf-8")
