import json
import subprocess
import sys

import pytest

from gec_hub import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.formats.m2 import format_block, read_m2
from gec_hub.metrics import METRICS, Gold, Scorer
from gec_hub.tasks import TASKS, get_task

ABSENT = ("bea2019-dev", "fce-test", "jwtd-test", "jwtd-gold")


@pytest.fixture(autouse=True)
def no_default_corpora(monkeypatch):
    monkeypatch.delenv("GEC_HUB_DATA", raising=False)


def score(name, hypothesis, data_dir):
    task = get_task(name)
    return Scorer(task.gold(data_dir), task.metrics, remarks=task.remarks).score(hypothesis)


@pytest.mark.parametrize("name", [name for name in TASKS if name not in ABSENT])
def test_a_task_gives_its_sources_one_a_line(cli, shared, name):
    run = cli("data", "sources", name, "--data-dir", shared / "data")
    assert (run.status, run.out.count("\n")) == (0, TASKS[name].size)
    assert set(TASKS[name].metrics) <= set(METRICS)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("conll2014", "en/outputs/conll2014/INPUT"),
        ("wi-dev", "en/outputs/wi-dev/INPUT"),
        ("nlpcc2018", "zh/nlpcc2018/source.reconstructed.txt"),
    ],
)
def test_sources_are_what_systems_were_given(shared, name, path):
    expected = [line.strip() for line in (shared / "data" / path).read_text("utf-8").splitlines()]
    assert get_task(name).source_lines(shared / "data") == expected


@pytest.mark.parametrize("name", ABSENT)
def test_a_partial_copy_never_passes_for_the_benchmark(shared, name):
    with pytest.raises(InputError, match=r"use the task (wi-dev|fce-json-test)|fetch the whole release"):
        get_task(name).gold(shared / "data")


def test_wi_dev_under_the_name_of_bea_dev_is_refused(write):
    path = write("ABCN.dev.gold.bea19.m2", "S a\n\n" * 3396)
    with pytest.raises(InputError, match="has 3,396 sentences, and bea2019-dev has 4,384"):
        get_task("bea2019-dev").gold(path)
    assert len(get_task("bea2019-dev").gold(write(path.name, "S a\n\n" * 4384)).sources) == 4384


def test_altered_gold_is_refused_but_line_endings_do_not_matter(shared, write):
    original = shared / "data/en/conll2014/conll14st-test-data/noalt/official-2014.combined.m2"
    data, task = original.read_bytes(), get_task("conll2014")
    assert (
        task.gold(write(original.name, data.replace(b"\n", b"\r\n"))).sources == task.gold(original).sources
    )
    with pytest.raises(InputError, match="not the official data"):
        task.gold(write(original.name, data.replace(b"|||diseases|||", b"|||disease|||", 1)))


def test_conll2014_gives_the_published_score(shared):
    output = (shared / "data/en/outputs/conll2014/teams/CAMB").read_text("utf-8").splitlines()
    assert round(score("conll2014", output, shared / "data").main.value, 4) == 0.3733


def test_ten_annotators_include_those_who_left_a_sentence_alone(shared):
    gold = get_task("conll2014-ten").gold(shared / "data")
    assert {len(block.by_annotator()) for block in gold.blocks} == {10}
    assert sum(line.type != "noop" for block in gold.blocks for line in block.annotations) == 37667


def test_ukrainian_is_scored_as_unlp_2023_scores_it(shared):
    """On the first sentences, against the edits that the task's own script extracted."""
    task, golden = get_task("ua-gec-test"), shared / "golden/unlp"
    scorer = Scorer(Gold.from_blocks(task.gold(shared / "data").blocks[:150]).in_language("uk"), task.metrics)
    official = "".join(map(format_block, list(read_m2(golden / "test.synthetic-hyp.m2"))[:150]))
    ours, theirs = (
        scorer.score(read_lines(golden / "test.synthetic-hyp")[:150]),
        scorer.score(official.split("\n")),
    )
    assert ours.main.details == theirs.main.details
    assert ours.main.details["fp"] > 0


def test_nlpcc_takes_unsegmented_output_and_unrepaired_gold(shared):
    result = score("nlpcc2018", get_task("nlpcc2018").source_lines(shared / "data"), shared / "data")
    assert (result.main.details["tp"], result.main.details["fp"]) == (0, 0)
    assert "pkunlp:no" in str(result.main.signature)
    blocks = get_task("nlpcc2018").gold(shared / "data").blocks
    assert sum(len(block.annotations) for block in blocks) == 4371


def test_tocfl_gold_is_the_same_from_its_cache(shared):
    first, second = (get_task("tocfl-detection").gold(shared / "data") for _ in range(2))
    assert (first.sources, first.flags) == (second.sources, second.flags)
    assert sum(first.flags) == 1917


def test_jwtd_scores_characters_after_nfkc_by_category(write):
    diffs = [{"pre_str": "を", "post_str": "", "category": "insertion_a"}]
    row = json.dumps({"pre_text": "２本の力をを出す。", "post_text": "２本の力を出す。", "diffs": diffs})
    result = score("jwtd-gold", ["2本の力を出す。"] * 1127, write("jwtd_v2.0/gold.jsonl", f"{row}\n" * 1127))
    assert [one.value for one in result.scores.values()] == pytest.approx([1, 1])
    assert list(result.main.by_type) == ["insertion_a"]


def test_an_unverified_size_refuses_nothing(write, caplog):
    row = json.dumps({"pre_text": "力をを出す。", "post_text": "力を出す。"})
    assert score("jwtd-test", ["力を出す。"], write("jwtd_v2.0/test.jsonl", row)).main.value == 1
    assert "unverified count" in caplog.text


@pytest.mark.parametrize(("language", "tokens"), [("en", "en"), ("ja", "char"), ("zh", "char")])
def test_doc_fixes_is_scored_by_words_in_english_and_characters_otherwise(shared, language, tokens):
    name = f"doc-fixes-{language}-dev"
    references = [text for (text,) in get_task(name).gold(shared / "data").references]
    main = score(name, references, shared / "data").main
    assert main.value > 0.99
    assert f"gold_edits:extracted|tokens:{tokens}" in main.signature.comparable


def test_published_sentences_count_as_changed_when_their_tokens_are(shared):
    lines = get_task("published-en-test").source_lines(shared / "data")
    lines[:3] = [f"So {lines[0]}", lines[1].replace(" ", "  "), lines[2].upper()]
    main = score("published-en-test", lines, shared / "data").main
    assert (main.value, main.details["changed"]) == (0.001, 2)


def test_importing_tasks_is_light():
    heavy = "{'datasets', 'torch', 'pydantic', 'numba', 'pyarrow'}"
    code = f"import sys, gec_hub.tasks.registry; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
