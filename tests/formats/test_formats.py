import shutil
import stat
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit, InputError
from gec_hub.formats.atomic import atomic_file, atomic_folder, write_atomic
from gec_hub.formats.folders import Manifest
from gec_hub.formats.labels import format_labels, parse_labels
from gec_hub.formats.m2 import Annotation, Block, format_block, parse_m2, to_example

words = st.lists(st.sampled_from(["a", "|", "S", "A", "を", "-NONE-", '"']), max_size=4).map(" ".join)
spans, kinds = st.integers(-1, 9), st.sampled_from(["X", "noop"])
annotations = st.tuples(spans, spans, kinds, words, st.integers(0, 11)).map(
    lambda fields: Annotation(*fields)
)
blocks = st.tuples(st.tuples(words), st.lists(annotations, max_size=4).map(tuple)).map(
    lambda own: Block(*own)
)


@given(st.lists(blocks, max_size=4))
def test_m2_is_lossless(written):
    text = "".join(map(format_block, written))
    read = list(parse_m2(text.split("\n")))
    assert [[line[:5] for line in block.annotations] for block in read] == [
        [line[:5] for line in block.annotations] for block in written
    ]
    assert "".join(map(format_block, read)) == text


@given(st.lists(st.text("SAIT 01-|x", max_size=24), max_size=5))
def test_any_text_is_m2_or_an_error_with_a_line(lines):
    try:
        assert all(block.sources for block in parse_m2(lines))
    except InputError as error:
        assert 1 <= error.line <= len(lines)


def test_unclear_edits_never_delete_text():
    lines = [Annotation(0, 1, "Um", ""), Annotation(1, 2, "UNK", "b"), Annotation(2, 3, "X", "-NONE-||d")]
    (reference,) = to_example(Block(("a b c",), tuple(lines)), "1").references
    assert reference.edits == (Edit(0, 1, None, "Um"), Edit(1, 2, None, "UNK"), Edit(2, 3, "", "X", ("d",)))


def test_labels_round_trip():
    (sentence,) = parse_labels(format_labels(['"', "go"], [False, True]).split("\n"))
    assert sentence[:2] == (['"', "go"], [False, True])


def test_a_failed_write_changes_nothing(write, tmp_path):
    file = write("folder/file", "old")
    with pytest.raises(KeyboardInterrupt), atomic_file(file) as partial:
        partial.write_text("new")
        raise KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt), atomic_folder(file.parent):
        raise KeyboardInterrupt
    assert sorted(tmp_path.rglob("*")) == [file.parent, file] and file.read_text() == "old"


@pytest.mark.parametrize("atomic", [atomic_file, atomic_folder])
def test_any_librarys_failure_on_a_full_disk_names_the_cause(atomic, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(InputError, match="the disk is full"), atomic(tmp_path / "out"):
        raise RuntimeError("unexpected position")
    assert not any(tmp_path.iterdir())


def test_a_write_keeps_permissions_and_links(write, tmp_path):
    file, link = write("file", "old"), tmp_path / "link"
    file.chmod(0o600)
    link.symlink_to(file)
    write_atomic(link, "new")
    assert (link.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, "new", 0o600)


def test_only_a_folder_of_our_own_files_is_replaced(write, tmp_path):
    manifest, files = Manifest("kind", "make"), {"config.json", "a", "b"}

    def make(overwrite):
        with manifest.replacing(tmp_path / "out", files, overwrite) as folder:
            manifest.write(folder, {"overwritten": overwrite})

    make(False)
    with pytest.raises(InputError, match="--overwrite"):
        make(False)
    make(True)
    notes = write("out/notes.txt", "mine")
    with pytest.raises(InputError, match="name a new folder"):
        make(True)
    assert notes.exists()
    assert manifest.read(tmp_path / "out") == {"model_type": "kind", "format": 1, "overwritten": True}
