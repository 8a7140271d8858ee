import csv
import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from markupsafe import escape

from gec_hub.leaderboard import build, submit

TEAMS = ["<script>x</script>", "=1+1", "../a", "a|b *c* [d](e)", r"\input{x} 100% & _", "@a;-b", "東京"]
QUOTED = "\n    quoted:\n    - {system: Famous, value: 99.9, source: Someone (2030)}"


@pytest.fixture
def exports(new_task, output, tmp_path, edit):
    task = new_task()
    edit(task / "task.yaml", "test_set: test", "test_set: test" + QUOTED)
    for team in TEAMS:
        submit(task, output("half"), team=team, system=team, training_data=[team])
    build(task, tmp_path / "site")
    return tmp_path / "site/exports"


def test_names_stay_text_in_the_page_and_the_file_system(exports, tmp_path):
    page = (exports.parent / "index.html").read_text()
    assert "<script>x" not in page and all(escape(team) in page for team in TEAMS)
    names = [path.name for path in (tmp_path / "task/submissions").iterdir()]
    assert len(names) == len(TEAMS) and all(re.fullmatch(r"[a-z0-9-]+", name) for name in names)
    assert {path.name for path in tmp_path.iterdir()} == {"gold.m2", "outputs", "site", "task"}


def test_json_keeps_names_and_sets_quoted_figures_apart(exports):
    record = json.loads((exports / "main.json").read_text())
    [table] = record["tables"]
    assert [row["metadata"]["team"] for row in table["results"]] == TEAMS
    assert {tuple(row["rank"]) for row in table["results"]} == {(1, 7)}
    assert table["p_values"] == [[1] * 7] * 7
    assert record["quoted_percentages"] == [{"system": "Famous", "value": 99.9, "source": "Someone (2030)"}]


def test_csv_holds_no_formula(exports):
    rows = list(csv.DictReader((exports / "main.csv").read_text("utf-8-sig").splitlines()))
    safe = {"=1+1": "'=1+1", "@a;-b": "'@a;'-b"}
    for column in ("team", "system", "training_data"):
        assert [row[column] for row in rows] == [safe.get(team, team) for team in TEAMS]
    assert float(rows[0]["m2_low"]) <= float(rows[0]["m2"]) == pytest.approx(5 / 6)


def test_markdown_renders_names_as_typed(exports):
    html = MarkdownIt().enable("table").render((exports / "main.md").read_text())
    assert all(f"<td>{escape(team)}</td>" in html for team in TEAMS)
    ranking, quoted = html.split("Quoted from papers")
    assert "Famous" in quoted and "Famous" not in ranking


def test_latex_escapes_commands(exports):
    text = (exports / "main.tex").read_text()
    assert r"1--7 & \textbackslash{}input\{x\} 100\% \& \_ & " in text
    assert r"\input" not in text and "100.00 & 50.00 & 83.33" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_within_a_column(exports):
    (exports / "table.tex").write_text((exports / "main.tex").read_text().replace("東京", "Tokyo"))
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    (exports / "paper.tex").write_text(start + r"\input{table}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=exports, capture_output=True, input=b""
    )
    assert done.returncode == 0 and b"Overfull" not in done.stdout
