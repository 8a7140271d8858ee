import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gec_hub
from gec_hub.core import Detector, InputError
from gec_hub.ngram_detection import Sources, build, load, open_labelled
from gec_hub.ngram_detection.script import normalise

WORDS = "我 觉得 今天 很 热 冷 高兴 开心 喜欢 学习 中文 来 了 去 在 老师 难过"
FILES = {
    "small.txt": "".join(f"{word} 100 v\n" for word in WORDS.split()) + "小明 100 nr\n小红 100 nr\n",
    "large.txt": "".join(f"{word}\tv\t100\r\n" for word in [*WORDS.split(), "很热"])
    + "小明\tnr\t100\n小红\tnr\t100\n北京\tns\t100\n上海\tns\t100\n",
    "corpus.txt": "我觉得今天很热。我很高兴。\n我喜歡學習中文。小明来了。我去北京。\n",
    "added.txt": "今天很冷。\n",
    "pairs.tsv": "source\ttarget\n我今天很热觉得。\t觉得今天很热。\n我高兴很。\t很高兴。\n"
    "我中文学习喜欢。\t喜欢学习中文。\n",
}
CILIN = "Ga01A01= 高兴 开心\r\nGa01B01# 高兴 难过\r\n"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    (folder / "cilin.txt").write_bytes(CILIN.encode("gbk"))
    return folder


@pytest.fixture(scope="module")
def folder(files, tmp_path_factory):
    lexicons = [files / name for name in ("small.txt", "large.txt", "cilin.txt")]
    sources = Sources([files / "corpus.txt"], (), [files / "added.txt"], *lexicons)
    folder = tmp_path_factory.mktemp("detector")
    build(sources, folder, open_labelled(files / "pairs.tsv", "validation"), rule="unseen")
    return folder


@pytest.mark.parametrize(
    ("sentence", "passed_by"),
    [
        ("我觉得今天很热。", range(1, 10)),
        ("我覺得今天很熱。", range(1, 10)),
        ("我喜欢学习中文。", range(1, 10)),
        ("我今天很热觉得。", []),
        ("今天很冷。", [2, 6]),
        ("我很开心。", [3, 7]),
        ("我很难过。", []),
        ("小红来了。", [4, 8]),
        ("我去上海。", [8]),
        ("我很热。", [1, 2, 3, 4]),
    ],
)
def test_each_variant_accepts_what_it_is_meant_to(folder, sentence, passed_by):
    votes = load(folder).votes([sentence])["unseen"]
    assert [number for number, flags in votes.items() if not flags[0]] == list(passed_by)


def test_the_unseen_bigrams_are_marked_in_the_original_script(folder):
    text = "我很高興。\n\n我喜歡中文。"
    found = gec_hub.load(folder, members=[1]).detect(text)
    assert [(text[edit.start : edit.end], edit.type) for edit in found.edits] == [("喜歡中文", "UNSEEN")]
    assert isinstance(load(folder), Detector)


def test_explain_prints_the_papers_table_1(cli, folder):
    run = cli("ngram", "explain", folder, "--variants", 5, stdin="今天很熱覺得")
    assert run.out == "flagged  今天很熱覺得\n  5 x (今天,很熱):1 (很熱,覺得):0\n"


@pytest.mark.parametrize("rule", ["unseen", "smoothed"])
@pytest.mark.parametrize("votes", [1, 5, 9])
def test_spans_appear_exactly_where_enough_members_vote(folder, rule, votes):
    detector = load(folder, rule, range(1, 10), votes)
    texts = ["我很开心。", "", "我今天很热觉得。", "我", "我很热。", "我很高兴。", "<s>\0a"]
    expected = detector.ensemble.flags(detector.votes(texts)[rule]).tolist()
    spans = detector.detect([list(text) for text in texts])
    assert list(map(bool, spans)) == expected
    assert spans == [detector.detect([list(text)])[0] for text in texts]
    assert expected[2] and not expected[5]


def test_it_runs_through_detect_after_being_moved(cli, folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    run = cli("detect", "--model", moved, "--json", stdin="我很高兴。我高兴很。\n")
    assert [edit["start"] >= 5 for edit in json.loads(run.out)["edits"]] == [True]


def test_compare_reports_variants_choices_baseline_and_others(cli, files, folder):
    run = cli("ngram", "compare", folder, "--test", files / "pairs.tsv", "--beside", folder, "--json")
    rows = {(r["metadata"]["rule"], r["system"]): r["scores"] for r in map(json.loads, run.out.splitlines())}
    accuracy = {key: scores["sentence_detection"]["accuracy"] for key, scores in rows.items()}
    assert len(rows) == 3 * (9 + 3) + 3
    assert accuracy["", "flag everything"] == 0.5
    assert accuracy["unseen", "9 character trigrams"] == accuracy["", str(folder)] == 1


def test_sentences_are_taken_as_they_come(write):
    rows = "source\ttarget\n我高兴很。\t我很高兴。\n我来了。\t我来了。\n你来了。\t你来了。\n"
    assert open_labelled(write("essay.tsv", rows), "test").sources == ["我高兴很。", "我来了。", "你来了。"]


def test_no_development_or_test_sentence_is_counted(files, write, tmp_path):
    test = open_labelled(write("test.tsv", "source\ttarget\n我喜歡中文學習。\t我喜欢学习中文。\n"), "test")
    detector = build(Sources([files / "corpus.txt"]), tmp_path / "out", None, test, variants=[9])
    assert detector.votes(["我喜欢学习中文。", "我很高兴。"])["unseen"][9].tolist() == [True, False]


def test_the_length_rule_weighs_length_with_the_ngrams(files, write, tmp_path):
    """Every sentence has an odd n-gram here, and only the long ones are wrong."""
    short, long = "我热很{}。", "我觉得今天热很{}，小明喜欢去北京学习中文。"
    rows = [f"{short}\t{short}\n{long}\t{long[:-1]}了。\n".replace("{}", str(number)) for number in range(30)]
    dev = open_labelled(write("dev.tsv", "source\ttarget\n" + "".join(rows)), "validation")
    detector = build(Sources([files / "corpus.txt"]), tmp_path / "out", dev, variants=[9], rule="length")
    texts = [short.format(99), long.format(99)]
    assert detector.votes(texts)["unseen"][9].tolist() == [True, True]
    assert list(map(bool, detector.detect(texts))) == [False, True] and 7 < detector.long < 20


def test_the_curve_grows_to_the_whole_corpus(cli, files):
    pairs = files / "pairs.tsv"
    options = "--corpus", files / "corpus.txt", "--dev", pairs, "--test", pairs, "--variants", 9, "--json"
    rows = [json.loads(line) for line in cli("ngram", "curve", *options).out.splitlines()]
    assert [row["metadata"]["characters"] for row in rows[::3]] == [8, 8, 13, 31]


def test_essays_alone_make_a_detector(cli, files, tmp_path):
    run = cli("ngram", "build", "--essays", files / "pairs.tsv", "--variants", 9, "--out", tmp_path, "--json")
    assert json.loads(run.out)["members"] == [9]
    assert list(map(bool, load(tmp_path).detect(["很高兴。", "高兴很。"]))) == [False, True]
    with pytest.raises(InputError, match="--dev"):
        load(tmp_path, rule="smoothed")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--variants", 3], "needs --small-dictionary"),
        (["--variants", 10], "no variant 10"),
        (["--rule", "smoothed"], "--dev"),
        (["--votes", 4], "from 1 to the number of members, 3"),
        (["--thesaurus", "corpus.txt"], "line 1: expected Cilin"),
        (["--small-dictionary", "corpus.txt"], "line 1: expected a word"),
    ],
)
def test_bad_requests_leave_nothing_behind(cli, files, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(files)
    assert message in cli("ngram", "build", "--corpus", "corpus.txt", "--out", tmp_path / "out", *options).err
    assert not list(tmp_path.iterdir())


def test_both_scripts_are_spelled_alike():
    assert normalise("什麼？妳看著裡面") == normalise("什么?你看着里面") == "什么?你看着里面"


@given(st.text(st.sampled_from("著裡么乾隆½ﬁ㈠\0") | st.characters(exclude_categories=["Cs"])))
def test_normalising_keeps_offsets(text):
    assert len(normalise(text)) == len(text)
