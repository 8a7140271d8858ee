"""Finding, downloading and unpacking corpora."""

import hashlib
import re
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


@pytest.mark.parametrize("kind", ["tar.gz", "zip", "m2"])
@pytest.mark.parametrize("checksum", [True, False])
def test_passing_faults_are_tried_again_and_a_cut_reply_is_never_kept(
    served, server, pack, cache, kind, checksum
):
    body = (M2 * 50).encode() if kind == "m2" else pack({"toy.m2": M2 * 50}, kind)
    load = served(f"toy.{kind}", body, hashlib.sha256(body).hexdigest() if checksum else None)
    server.faults = ["cut"] * 4
    with pytest.raises(InputError, match="truncated"):
        load()
    assert cache() == []
    server.faults = [503, "cut", 429]
    assert (len(load()), len(server.requests)) == (50, 8)


def test_a_reply_without_a_length_is_kept_if_its_checksum_is_right(served, server):
    server.faults = ["no length"]
    assert served("toy.m2", M2.encode(), hashlib.sha256(M2.encode()).hexdigest())() == ["He goes ."]
    assert len(server.requests) == 1


def test_an_archive_is_checked_before_it_is_unpacked(served, server, pack):
    with pytest.raises(InputError, match="SHA-256"):
        served("toy.zip", pack({"../toy.m2": M2}, "zip"), "0" * 64)()
    assert len(server.requests) == 1


def test_every_download_from_github_names_a_commit():
    urls = {one.url for corpus in CORPORA.values() for c in corpus.configs.values() for one in c.downloads}
    assert [url for url in urls if "github" in url and not re.search(r"/[0-9a-f]{40}\b", url)] == []


def test_cged_2016_is_downloaded_whole(server, pack, monkeypatch):
    release = "cged_datasets/cged2016/nlptea16cged_release1.0"
    unit = '<DOC>\n<TEXT id="1">\n好。\n</TEXT>\n</DOC>\n'
    files = {
        f"{release}/Training/CGED16_HSK_TrainingSet.txt": unit,
        f"{release}/Test/CGED16_HSK_Test_Input.txt": "(sid=2)\t对。\n",
        f"{release}/Test/CGED16_HSK_Test_Truth.txt": "2, correct\n",
    }
    server.files["cged.zip"] = pack(files, "zip")
    configs = CORPORA["cged"].configs
    served = configs["2016-hsk"]._replace(downloads=(Download(f"{server.url}/cged.zip"),))
    monkeypatch.setitem(configs, "2016-hsk", served)
    assert [targets("cged", "2016-hsk", split) for split in ("train", "test")] == [["好。"], ["对。"]]


def test_a_repositorys_zip_may_hold_the_archive(write, pack):
    data = pack({"Data/training/train.txt": "1\t1\t很高心。\t很高兴。\n"}, "zip")
    path = write("NLPCC2018_GEC-master.zip", pack({"NLPCC2018_GEC-master/Data.zip": data}, "zip"))
    assert targets("nlpcc2018", "official", "train", path.parent) == ["很高兴。"]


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
