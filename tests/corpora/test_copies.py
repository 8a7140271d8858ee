"""Finding, downloading and unpacking corpora."""

import hashlib
import tarfile

import pytest

from gec_hub import GecError, InputError
from gec_hub.core import LimitError
from gec_hub.corpora import CORPORA, Report, archives, read
from gec_hub.corpora.corpus import Config, Download, Split
from gec_hub.corpora.readers import m2_examples, parallel_examples

M2 = "S He go .\nA 1 2|||Vform|||goes|||REQUIRED|||-NONE-|||0\n\n"
GOLD = "conll14st-test-data/noalt/official-2014.combined.m2"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 1\n"


def targets(*arguments, **options):
    return [example.references[0].text for example in read(*arguments, **options)]


@pytest.fixture
def served(server, monkeypatch):
    """Register a corpus `toy` whose one download is `body`, and return a function that reads it."""

    def serve(name, body, sha256=None):
        server.files[name] = body
        config = Config(
            "", {"test": Split(m2_examples, ("toy.m2",))}, (Download(f"{server.url}/{name}", sha256),)
        )
        monkeypatch.setitem(CORPORA, "toy", CORPORA["jfleg"]._replace(name="toy", configs={"all": config}))
        return lambda **options: targets("toy", **options)

    return serve


@pytest.mark.parametrize("kind", ["tar.gz", "zip", "m2"])
def test_a_corpus_downloads_once_with_a_progress_bar(served, server, pack, kind, capsys):
    body = M2.encode() if kind == "m2" else pack({"toy/data/toy.m2": M2}, kind)
    load = served(f"toy.{kind}", body, hashlib.sha256(body).hexdigest())
    assert load() == load() == ["He goes ."]
    assert server.requests == [f"/toy.{kind}"]
    assert "100%" in capsys.readouterr().err


def test_only_the_files_of_the_split_are_downloaded(server, monkeypatch):
    names = ["dev/dev.src", "dev/dev.ref0", "test/test.src"]
    server.files.update(dict.fromkeys(names, b"Hi .\n"))
    downloads = tuple(Download(f"{server.url}/{name}") for name in names)
    config = Config("", {"validation": Split(parallel_examples, ("dev.src", "dev.ref0"))}, downloads)
    monkeypatch.setitem(CORPORA, "toy", CORPORA["jfleg"]._replace(configs={"all": config}))
    assert targets("toy", split="dev") == ["Hi ."]
    assert server.requests == ["/dev/dev.src", "/dev/dev.ref0"]


@pytest.mark.parametrize("kind", ["tar.gz", "zip"])
@pytest.mark.parametrize("fault", ["Git LFS pointer", "HTML page", "truncated"])
def test_a_bad_download_is_named_and_not_cached(served, pack, cache, kind, fault):
    whole = pack({"toy.m2": M2 * 50}, kind)
    body = {
        "Git LFS pointer": POINTER,
        "HTML page": b"\n<!DOCTYPE html><p>",
        "truncated": whole[: len(whole) // 2],
    }
    with pytest.raises(InputError, match=fault):
        served(f"toy.{kind}", body[fault], hashlib.sha256(whole).hexdigest())()
    assert cache() == []
    assert len(served(f"toy.{kind}", whole)()) == 50


def test_a_wrong_checksum_a_dropped_connection_and_a_missing_file_cache_nothing(served, server, cache):
    with pytest.raises(InputError, match="SHA-256"):
        served("toy.m2", M2.encode(), "0" * 64)()
    load, server.extra = served("toy.m2", M2.encode()), 10
    with pytest.raises(GecError, match="truncated"):
        load()
    server.files.clear()
    with pytest.raises(GecError, match=r"404.*--data-dir"):
        load()
    assert cache() == []


def test_nothing_is_downloaded_offline_or_into_a_named_copy(served, server, tmp_path, monkeypatch):
    load = served("toy.m2", M2.encode())
    with pytest.raises(InputError, match=r"needs toy\.m2"):
        load(data_dir=tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(GecError, match="HF_HUB_OFFLINE"):
        load()
    assert server.requests == []


def test_the_environments_folder_comes_first_and_a_download_second(served, write, tmp_path, monkeypatch):
    load = served("toy.m2", M2.encode())
    monkeypatch.setenv("GEC_HUB_DATA", str(tmp_path))
    assert load() == ["He goes ."]
    write("en/toy.m2", M2.replace("goes", "went"))
    assert load() == ["He went ."]


@pytest.mark.parametrize("place", ["", "a", "a/conll14st-test-data/noalt", f"a/{GOLD}"])
def test_data_dir_is_the_file_or_any_folder_above_it(write, tmp_path, place):
    write(f"a/{GOLD}", M2)
    assert targets("conll2014", data_dir=tmp_path / place) == ["He goes ."]


def test_data_dir_may_be_an_archive_or_hold_one_and_is_left_alone(write, pack, tmp_path):
    archive = write("a/conll14st-test-data.tar.gz", pack({GOLD: M2}))
    assert targets("conll2014", data_dir=archive) == targets("conll2014", data_dir=tmp_path) == ["He goes ."]
    archive.write_bytes(pack({GOLD: M2.replace("goes", "went")}))
    assert targets("conll2014", data_dir=tmp_path) == ["He went ."]
    assert list(archive.parent.iterdir()) == [archive]


def test_two_different_copies_are_ambiguous(write, tmp_path):
    write(f"a/{GOLD}", M2)
    write(f"b/{GOLD}", M2)
    assert targets("conll2014", data_dir=tmp_path) == ["He goes ."]
    write(f"b/{GOLD}", M2 * 2)
    with pytest.raises(InputError, match="differ"):
        read("conll2014", data_dir=tmp_path)


def test_the_revised_annotation_never_passes_for_the_original(write):
    path = write("revised/data/official-preprocessed.m2", M2)
    with pytest.raises(InputError, match=r"This copy has the configs revised \(test\)"):
        read("conll2013", "official", data_dir=path.parent)


@pytest.mark.parametrize("kind", ["tar.gz", "zip"])
def test_a_member_outside_the_archive_is_refused(write, pack, cache, tmp_path, kind):
    for name in ["../outside.m2", str(tmp_path / "outside.m2")]:
        with pytest.raises(InputError, match="outside the archive"):
            read("conll2014", data_dir=write(f"corpus.{kind}", pack({GOLD: M2, name: M2}, kind)))
    assert cache() == []
    assert not (tmp_path / "outside.m2").exists()


def test_links_are_not_unpacked_and_size_is_limited(write, pack, cache, tmp_path, monkeypatch):
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    assert targets("conll2014", data_dir=write("a.tar.gz", pack({"link": link, "link/x": "", GOLD: M2})))
    assert not (tmp_path / "x").exists()
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(LimitError):
        read("conll2014", data_dir=write("b.tar.gz", pack({GOLD: M2})))


def test_a_gated_corpus_says_where_to_apply_and_what_to_pass():
    with pytest.raises(
        InputError, match=r"lang8\.train\.auto\.bea19\.m2.*apply.*naistlang8corpora.*data_dir="
    ):
        read("lang8", "bea")


def test_a_git_lfs_pointer_in_a_copy_is_named(write):
    with pytest.raises(InputError, match="Git LFS pointer"):
        read("lang8", "clang8", data_dir=write("clang8_source_target_en.spacy_tokenized.tsv", POINTER))


def test_a_short_copy_is_reported(write):
    report = Report()
    targets("conll2014", data_dir=write(GOLD, M2), report=report)
    assert report == {"rows missing from this copy, of 1,312": 1311}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["conll"], "the corpora are conll2013"),
        (["fce", "xml", "train"], "choose from m2"),
        (["jfleg", None, "train"], "choose from validation, test"),
        (["jfleg"], "name one"),
        (["jfleg", None, "test", "no/such/folder"], "does not exist"),
    ],
)
def test_wrong_names_list_the_right_ones(arguments, message):
    with pytest.raises(InputError, match=message):
        read(*arguments)
