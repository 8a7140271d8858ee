import gzip
import json
import shutil
import subprocess

import pytest

from gec_hub import spelling
from gec_hub.cli import proofreading
from gec_hub.core import InputError
from gec_hub.documents import chunks, files, progress

TEXT = "\ufeff# Notes\r\n\r\nFine.\r\n🙂 She go home. We has `go`."
BROKEN = "She go.".encode("utf-16-le")
FIXED = "\ufeff# Notes\r\n\r\nFine.\r\n🙂 She goes home. We have `go`."


@pytest.fixture
def run(cli, english, monkeypatch, tmp_path):
    monkeypatch.setattr(proofreading, "_load", lambda args, language: english)
    monkeypatch.chdir(tmp_path)
    return cli


def test_text_comes_back_byte_for_byte(run, write):
    assert run("correct", stdin=TEXT).out == FIXED
    assert run("correct", write("a.txt.gz", gzip.compress(TEXT.encode()))).out == FIXED
    assert run("correct", stdin="") == (0, "", "")


def test_json(run):
    record = json.loads(run("correct", "--json", stdin=TEXT).out)
    assert record["text"] == FIXED
    assert record["edits"][0] == {
        **{"start": 25, "end": 27, "original": "go", "replacement": "goes"},
        **{"type": "RULE", "confidence": 0.75, "line": 4, "column": 7},
        "reason": "Another wording fits here.",
    }
    assert json.loads(run("correct", "--json").out) == {"file": "-", "text": "", "edits": []}


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_offsets_hold_across_chunks(run, separator):
    text = ("A café that is far, far away from all of us. " * 30 + "She go home." + separator) * 120
    assert len(text) > 2 * chunks.CHUNK
    edits = json.loads(run("correct", "--json", stdin=text).out)["edits"]
    lines = text.split("\n")
    assert [text[edit["start"] : edit["end"]] for edit in edits] == ["go"] * 120
    assert {lines[edit["line"] - 1][edit["column"] - 1 :][:7] for edit in edits} == {"go home"}


def test_m2_and_labels(run):
    m2 = "S We has `go` .\nA 1 2|||RULE|||have|||REQUIRED|||-NONE-|||0\n\n"
    assert run("correct", "--m2", stdin="We has `go`.").out == m2
    assert run("detect", "--tokenized", stdin="We has .\n").out == "We\tc\nhas\ti\n.\tc\n\n"


def test_detect_marks_spans(run):
    assert run("detect", stdin="She go.\n").out == "She [[go]].\n"
    assert run("detect", "--color", "always", stdin="She go.").out == "She \x1b[1;4;31mgo\x1b[0m."
    assert run("detect", "--check", stdin="She go.")[:2] == (1, '-:1:5: "go" RULE 0.75 This looks wrong.\n')
    assert run("detect", "--check", stdin="She goes.")[:2] == (0, "")


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_the_diff_is_a_patch(run, write):
    paths = [write("docs/my notes.md", TEXT + "\r\nHe go."), write("docs/b.md", "We has it.\n")]
    subprocess.run(["patch", "--binary", "-p0"], input=run("correct", "docs").out.encode(), check=True)
    assert [path.read_bytes().decode() for path in paths] == [FIXED + "\r\nHe goes.", "We have it.\n"]


def test_a_folder_in_place(run, write):
    wrong, right = write("docs/a/b.md", TEXT), write("docs/c.markdown", "Fine.")
    others = [write(name, TEXT) for name in ("docs/.git/d.md", "docs/node_modules/e.md", "docs/f.py", "g.md")]
    right.with_name("link.md").symlink_to(others[-1])
    broken = write("docs/a/a.md", BROKEN)
    wrong.chmod(0o640)
    before = right.stat()
    status, out, err = run("correct", "--in-place", "docs", wrong)
    assert status == 2 and "a.md, line 1: this is not text" in err
    assert out.splitlines() == [
        'docs/a/b.md:4:7: "go" -> "goes" RULE 0.75 Another wording fits here.',
        'docs/a/b.md:4:19: "has" -> "have" RULE 0.75 Another wording fits here.',
    ]
    assert wrong.read_bytes() == FIXED.encode() and wrong.stat().st_mode & 0o777 == 0o640
    assert right.stat().st_ino == before.st_ino
    assert broken.read_bytes() == BROKEN
    assert {path.read_bytes() for path in others} == {TEXT.encode()}
    assert sorted(path.name for path in wrong.parent.iterdir()) == ["a.md", "b.md"]


def test_in_place_refuses_what_it_should_not_replace(run, write, english):
    assert "plain text file" in run("correct", "-i", stdin="She go.").err
    path = write("a.md", "She go.")
    pending = files.rewrite(str(path), english.stream(["She go."]))
    next(pending)
    path.write_text("Saved in an editor.")
    with pytest.raises(InputError, match="changed while"):
        list(pending)
    assert path.read_text() == "Saved in an editor."
    path.chmod(0o444)
    assert "read-only" in run("correct", "-i", path).err


@pytest.mark.parametrize("shift", range(4))
def test_a_character_may_straddle_two_reads(write, shift):
    text = "a" * (chunks.CHUNK - shift) + "🙂🙂"
    assert "".join(files.read(str(write("a.txt", text)))) == text


def test_protect_file(run, write):
    words = write("words.txt", "\ufeffpreprint\r\n\r\n")
    assert (
        run("correct", "--protect-file", words, "--protect", "go", stdin="A preprint go.").out
        == "A preprint go."
    )


def test_a_saved_model_and_its_language(cli, tmp_path):
    spelling.build(["word"], tmp_path, min_count=1)
    assert cli("correct", "--model", tmp_path, stdin="The goverment.").out == "The government."
    assert "not ja" in cli("correct", "--model", tmp_path, "--lang", "ja").err


@pytest.mark.parametrize("verb", ["correct", "detect"])
def test_a_language_with_no_model_says_how_to_get_one(cli, verb):
    status, out, err = cli(
        verb, "--json", stdin="```\nmuch code here in English words\n```\nWir gehen in der Schule."
    )
    assert (status, out) == (2, "") and "--model" in err and "train" in err


@pytest.mark.parametrize("name", ["a.py", "a.js", "Makefile", "a.yaml", "a.csv", "a.docx"])
def test_other_kinds_of_file_are_refused(run, write, name):
    path = write(name, "She go home.")
    status, _, err = run("correct", "-i", path)
    assert status == 2 and "--syntax" in err and path.read_text() == "She go home."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<p>She go."),
        ("a.tex", "% go\nShe go."),
        ("a.rst", ".. go\n\nShe go."),
        ("a.src", "She go."),
    ],
)
def test_a_files_name_gives_its_syntax(run, write, name, text):
    assert run("correct", write(name, text)).out == text.replace("go.", "goes.")
    assert run("correct", "--check", name).status == 1


def test_a_failure_is_not_a_finding(run):
    assert run("correct", "--check", "missing.md").status == 2


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_file_keeps_its_encoding(run, write, encoding):
    text = "She go to the café, which isn’t far from the château.\r\n"
    path = write("a.txt", text.encode(encoding))
    assert run("correct", "-i", path).status == 0
    assert path.read_bytes() == text.replace("go", "goes").encode(encoding)


def test_a_heading_that_another_file_links_to_is_kept(run, write):
    write("docs/a.md", "# They go\n\n# We go\n")
    write("docs/b.md", "See [it](a.md#they-go).\n")
    assert [line[:14] for line in run("correct", "docs", "--format", "list").out.splitlines()] == [
        "docs/a.md:3:6:"
    ]


def test_an_edit_over_two_lines_is_two_hunks(run, monkeypatch, rules):
    monkeypatch.setattr(proofreading, "_load", lambda args, language: rules("[has went>is gone]"))
    hunks = run("correct", "--diff", stdin="He has\nwent home.\n").out.splitlines()[2:]
    assert hunks == ["@@ -1 +1 @@", "-He has", "+He is", "@@ -2 +2 @@", "-went home.", "+gone home."]


def test_english_that_quotes_dutch_is_english():
    dutch = "Wij gaan morgen met de trein naar het strand en komen pas laat terug.\n\n"
    assert files.with_language([f"My host wrote me a note.\n\n{dutch}I was glad."], None, False)[0] == "en"
    assert files.with_language([f"# Plan\n\n{dutch * 2}"], None, False)[0] == "nl"


def test_a_projects_settings(run, write, monkeypatch, english):
    settings = 'protect-file = ["words.txt"]\nexclude = ["old", "docs/CH*.md"]\nsetting = "learner"\n'
    write("pyproject.toml", f"[tool.gec-hub]\n{settings}")
    write("words.txt", "go")
    for name in ("a.md", "old/b.md", "CHANGES.md"):
        path = write(f"docs/{name}", "We has to go.")
    loaded = []
    monkeypatch.setattr(proofreading, "_load", lambda args, language: loaded.append(args.setting) or english)
    monkeypatch.chdir(path.parent)
    assert [line[:10] for line in run("correct", "--format", "list", ".").out.splitlines()] == ["a.md:1:4: "]
    assert run("correct", "--check", "CHANGES.md", "--setting", "other")[:2] == (0, "")
    assert run("correct", "a.md", "--setting", "other").out == "We have to go."
    assert run("correct", "a.md", "--no-config").out == "We have to goes."
    assert loaded == ["learner", "other", None]
    write("pyproject.toml", "[tool.gec-hub]\nprotect = 'go'")
    assert "must be a list of strings" in run("correct", "a.md").err


def test_a_long_run_reports_progress(run, write, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS", 0)
    err = run("correct", write("a.md", "Fine."), write("b.md", "Good.")).err
    assert "50% done" in err and "(file 2 of 2)" in err
