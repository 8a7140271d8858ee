import argparse
import gzip
import re
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest

from gec_hub.cli import VERBS
from gec_hub.cli.writing import OutputFile
from gec_hub.formats.lines import read_lines
from gec_hub.formats.outputs import write_output


@pytest.fixture
def copy(cli, monkeypatch, tmp_path, write):
    """A verb that knows nothing of the rule but `OutputFile`. A list file names its input."""

    def add_arguments(parser):
        parser.add_argument("files", nargs="*")
        parser.add_argument("--list")
        parser.add_argument("--to", type=OutputFile)
        parser.add_argument("--out")

    def run(args):
        paths = read_lines(args.list) if args.list else args.files
        write_output(args.to, (f"{line}\n" for path in paths for line in read_lines(path)))
        print("copied")

    verb = SimpleNamespace(add_arguments=add_arguments, run=run, FAILURE_STATUS=2)
    monkeypatch.setitem(sys.modules, "gec_hub.cli.annotate", verb)
    monkeypatch.chdir(tmp_path)
    write("in.txt", "text\r\n")
    return lambda *arguments: cli("annotate", *arguments)


@pytest.mark.parametrize("name", ["in.txt", "./in.txt", "soft", "hard"])
@pytest.mark.parametrize("given", [["in.txt"], ["--list", "list"]])
def test_an_input_is_never_written_over(copy, write, tmp_path, name, given):
    write("list", "in.txt")
    (tmp_path / "soft").symlink_to("in.txt")
    (tmp_path / "hard").hardlink_to("in.txt")
    status, _, err = copy(*given, "--to", name)
    assert status == 2 and "also an input" in err
    assert (tmp_path / name).read_bytes() == b"text\r\n"
    assert len(list(tmp_path.iterdir())) == 4


def test_a_name_keeps_its_meaning(copy, tmp_path):
    assert copy("in.txt", "--to", "-") == (0, "text\n", "copied\n")
    for _ in range(2):
        assert copy("in.txt", "--to", "new/out.gz").status == 0
    assert gzip.decompress((tmp_path / "new/out.gz").read_bytes()) == b"text\n"
    assert not (tmp_path / "-").exists()


@pytest.mark.parametrize(
    "option, name, message",
    [
        ("--out", "-", "is a folder"),
        ("--out", "a.gz", "is a folder"),
        ("--to", ".", "is a folder"),
        ("--to", "new/", "is a folder"),
        ("--to", "a.xz", "end the name in .gz"),
    ],
)
def test_a_name_that_cannot_be_honoured_is_refused(copy, tmp_path, option, name, message):
    assert message in copy("in.txt", option, name).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def _arguments(parser):
    for action in parser._actions:
        if isinstance(action.choices, dict):
            yield from (own for command in action.choices.values() for own in _arguments(command))
        else:
            yield action


@pytest.mark.parametrize("verb", [verb for group in VERBS.values() for verb in group])
def test_every_verb_declares_what_it_writes(verb):
    """An output is an `OutputFile`, or else it is called `out` and is a folder."""
    import_module(f"gec_hub.cli.{verb}").add_arguments(parser := argparse.ArgumentParser())
    for action in _arguments(parser):
        if action.dest in ("out", "output") and action.type is not OutputFile:
            assert action.dest == "out"
            assert re.search("DIR|FOLDER|SITE|folder", f"{action.metavar} {action.help}")
