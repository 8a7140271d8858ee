"""`gec-hub data mine`, on repositories made here."""

import json
import runpy
import subprocess
from pathlib import Path

import pytest

from gec_hub import InputError, corpora
from gec_hub.mining import mine


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.git("init", "-q")

    def git(self, *arguments):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *map(str, arguments)], cwd=self.path, check=True, capture_output=True)

    def commit(self, subject, text, name="guide.md"):
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        self.git("add", "-A")
        self.git("commit", "-qm", subject)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "docs")


def pairs(repo, language="en", **options):
    return [fix[:2] for fix in mine(repo.path, language, **options).fixes]


def test_a_fix_is_one_sentence_without_markup(repo, cli, tmp_path):
    page = (
        "---\ntitle: It is {0} page.\n---\n# Read {0} heading\n\nIt is quick. Run `a.b()` on **{0}**\n"
        "[new file](x.md) first.\n\n```sh\n\nPrint {0} words here.\n\n```\n\n- Open {0} door now.\n"
    )
    repo.commit("Add a guide", page.format("teh"), "說明 1.MD")
    repo.commit("Fix typos", page.format("the").replace("\n", "\r\n"), "說明 1.MD")
    out, clean = tmp_path / "pairs.jsonl", tmp_path / "clean.txt"
    assert cli("data", "mine", repo.path, "--lang", "en", "--out", out, "--clean", clean).status == 0
    assert [(row.source, row.references[0].text) for row in corpora.read(out)] == [
        ("Run `a.b()` on teh new file first.", "Run `a.b()` on the new file first."),
        ("Open teh door now.", "Open the door now."),
    ]
    assert clean.read_text() == "It is quick.\nRun `a.b()` on the new file first.\nOpen the door now.\n"
    first = json.loads(cli("data", "mine", repo.path, "--lang", "en").out.splitlines()[0])
    assert (list(first), first["repo"]) == (["source", "reference", "repo", "commit"], "docs")


@pytest.mark.parametrize(
    ("language", "subject", "source", "reference", "kept"),
    [
        ("en", "Grammar", "It have a name.", "It has a name.", True),
        ("en", "Update the guide", "It have a name.", "It has a name.", False),
        ("en", "Fix typo", "Call `fo` to start.", "Call `foo` to start.", False),
        ("en", "Fix typo", "It takes 2 days.", "It takes 3 days.", False),
        ("en", "Fix typo", "We a b c d e now.", "We f g h i j now.", True),
        ("en", "Fix typo", "We a b c d e k now.", "We f g h i j l now.", False),
        ("de", "Tippfehler", "Das ist ein schöner Haus.", "Das ist ein schönes Haus.", True),
        ("ja", "更新", "この値をを返します。", "この値を返します。", True),
        ("ja", "更新", "この値が返します。", "この値を返します。", True),
        ("ja", "更新", "以外な値を返します。", "意外な値を返します。", True),
        ("ja", "更新", "この値を返します。", "この型を返します。", False),
        ("ja", "誤字を修正", "この値を返します。", "この型を返します。", True),
        ("ja", "typo", "これはRubiの値です。", "これはRubyの値です。", False),
        ("zh", "更新", "可以解决次问题。", "可以解决此问题。", True),
        ("zh", "更新", "可以解决解决此问题。", "可以解决此问题。", True),
        ("zh", "更新", "可以解决该问题。", "可以解决此问题。", False),
        ("zh", "错别字", "可以解决此问题。", "可以解决一二三四五问题。", False),
    ],
)
def test_the_rules(repo, language, subject, source, reference, kept):
    repo.commit("Add", source)
    repo.commit(subject, reference)
    assert pairs(repo, language) == [(source, reference)] * kept


def test_restructuredtext_is_mined_too(repo):
    page = "Title\n=====\n\nRun it::\n\n    Print {0} words here.\n\nIt is *{0}*\n:class:`Task` of ``end``.\n"
    repo.commit("Add", page.format("teh"), "index.rst")
    repo.commit("Typo", page.format("the"), "index.rst")
    assert pairs(repo) == [("It is teh `Task` of `end`.", "It is the `Task` of `end`.")]


def test_a_fix_that_was_changed_again_is_left_out(repo):
    repo.commit("Add", "It have a name.")
    repo.commit("Fix grammar", "It had a name.")
    repo.commit("Reword", "It has a name.")
    assert pairs(repo) == []
    assert pairs(repo, revision="HEAD~1") == [("It have a name.", "It had a name.")]


def test_a_large_commit_must_say_that_it_fixes_typos(repo):
    page = "".join(f"第{number}の値{{0}}返します。\n" for number in range(11))
    repo.commit("Add", page.format("が"))
    repo.commit("更新", page.format("を"))
    assert pairs(repo, "ja") == []


def test_a_folder_of_a_clone_and_a_bare_clone(repo, tmp_path):
    for folder in ("a", "b"):
        repo.commit("Add", f"Part {folder} have a name.", f"{folder}/x.md")
        repo.commit("Typo", f"Part {folder} has a name.", f"{folder}/x.md")
    repo.git("clone", "--bare", ".", tmp_path / "bare.git")
    assert len(mine(tmp_path / "bare.git", "en").fixes) == 2
    assert [fix.source for fix in mine(repo.path / "b", "en").fixes] == ["Part b have a name."]


def test_a_repository_runs_nothing_and_leads_nowhere(repo, tmp_path, write):
    (repo.path / "link.md").symlink_to(write("private.md", "This is not for anyone."))
    repo.commit("Add", "* diff=own filter=own\n", ".gitattributes")
    repo.commit("Add", bytes(range(256)), "binary.md")
    repo.commit("Add", "Far too long. " * 200_000, "long.md")
    repo.commit("Add", "It have a name.")
    repo.commit("Typo", "It has a name.")
    program = write("program", f"#!/bin/sh\ntouch {tmp_path / 'ran'}\n")
    program.chmod(0o755)
    for setting in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.own.textconv",
        "filter.own.smudge",
    ):
        repo.git("config", setting, program)
    assert mine(repo.path, "en").published == ["It has a name."]
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_is_never_completed(repo, tmp_path):
    repo.commit("Add", "It have a name.")
    repo.commit("Typo", "It has a name.")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.path.as_uri(), tmp_path / "partial")
    with pytest.raises(InputError, match="without --filter"):
        mine(tmp_path / "partial", "en")


def test_mistakes_are_named(repo, tmp_path):
    def refusal(path, language="en", revision="HEAD"):
        with pytest.raises(InputError) as caught:
            mine(path, language, revision)
        return str(caught.value)

    assert "git clone" in refusal("https://example.org/docs.git")
    assert "Git cannot read this" in refusal(tmp_path)
    assert "no commit 'HEAD'" in refusal(repo.path)
    repo.commit("Add", "It has a name.", "notes.txt")
    assert "no Markdown" in refusal(repo.path)
    repo.commit("Add", "It has a name.")
    assert "no sentence in Japanese" in refusal(repo.path, "ja")
    assert "no commit '--all'" in refusal(repo.path, revision="--all")


def test_doc_fixes_can_be_mined_anew(repo, tmp_path, write, monkeypatch):
    repo.commit("Add", "It have a name.")
    repo.commit("Typo", "It has a name.")
    sources = write("sources.tsv", "language\trepository\tcommit\tsplit\nen\tdocs\tHEAD\tdev\n")
    monkeypatch.setattr(
        "sys.argv", ["mine.py", str(tmp_path), str(tmp_path / "out"), "--sources", str(sources)]
    )
    runpy.run_path(Path(__file__).parents[2] / "dataset_scripts/doc_fixes/mine.py", run_name="__main__")
    read = [next(corpora.read("doc_fixes", name, "dev", tmp_path / "out")) for name in ("en", "en-published")]
    assert [example.source for example in read] == ["It have a name.", "It has a name."]
