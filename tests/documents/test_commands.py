import gzip
import json
import shutil
import subprocess

import pytest

from gec_hub import spelling
from gec_hub.cli import proofreading
from gec_hub.core import InputError
from gec_hub.documents import chunks, files

TEXT = "\ufeff# Notes\r\n\r\nFine.\r\n🙂 She go home. We has `go`."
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
    assert run("detect", "--check", stdin="She go.")[:2] == (1, '-:1:5: "go" RULE 0.75\n')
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
    broken = write("docs/a/a.md", b"She go.\ncaf\xe9")
    wrong.chmod(0o640)
    before = right.stat()
    status, out, err = run("correct", "--in-place", "docs", wrong)
    assert status == 1 and "a.md, line 2: this is not UTF-8" in err
    assert out.splitlines() == [
        'docs/a/b.md:4:7: "go" -> "goes" RULE 0.75',
        'docs/a/b.md:4:19: "has" -> "have" RULE 0.75',
    ]
    assert wrong.read_bytes() == FIXED.encode() and wrong.stat().st_mode & 0o777 == 0o640
    assert right.stat().st_ino == before.st_ino
    assert broken.read_bytes() == b"She go.\ncaf\xe9"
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
    status, out, err = cli(verb, "--json", stdin="```\nmuch code here in English words\n```\n我们在见。")
    assert (status, out) == (1, "") and "--model" in err and "train" in err
