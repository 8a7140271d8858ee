"""Chinese spelling check, in every variant."""

import csv
import re

import pytest

import gec_hub
from gec_hub.core import InputError

TOY = "data/zh/sighan2015/official/Tool/SIGHAN15_Toy_{}.txt"
SOURCES = ["我朋唷很高心。", "对不气。", "你 好吗？", "再见了。"]
REFERENCES = ["我朋友很高兴。", "对不起。", "你 好吗？", "再见了。"]


def counts(score):
    return [score.details[name] for name in ("tp", "fp", "fn")]


def test_every_variant_gives_its_own_programs_figures(shared):
    with (shared / "golden/sighan/counts.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 16
    for row in rows:
        path, _, variant, level = (row.pop(name) for name in ("hypothesis", "unit", "variant", "level"))
        task = "sighan2015" if "official" in path else "sighan2015-simplified"
        variant = variant.replace("standard", "character")
        score = gec_hub.score(
            shared / path, task=task, data_dir=shared / "data/zh", variant=variant, level=level
        ).main
        expected = {name: float(value) for name, value in row.items() if value}
        assert {name: round(score.details[name], 4) for name in expected} == expected
        assert f"variant:{variant}|level:{level}" in score.signature.comparable


def test_a_result_file_scores_as_its_text_does(shared):
    text, result = (
        gec_hub.score(
            shared / f"golden/sighan/official.hyp{end}", task="sighan2015", data_dir=shared / "data/zh"
        )
        for end in (".txt", ".result.txt")
    )
    assert (text.main.details, counts(text.main)) == (result.main.details, [312, 83, 238])


def test_the_official_toy_files_need_no_sources(shared):
    score = gec_hub.score(
        shared / TOY.format("Result"), metric="sighan", gold=shared / TOY.format("Truth")
    ).main
    rates = [
        row[name] for row in score.by_type.values() for name in ("accuracy", "precision", "recall", "f1")
    ]
    official = re.findall(r" = ([\d.]+) \(", (shared / TOY.format("Evaluation")).read_text("utf-8"))
    assert [round(rate, 4) for rate in (score.details["false_positive_rate"], *rates)] == list(
        map(float, official)
    )


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("official", [2, 1, 0]),
        ("pycorrector", [1, 1, 1]),
        ("strict", [1, 2, 1]),
        ("character", [1, 3, 2]),
        ("wang2019", [1, 2, 0]),
    ],
)
def test_swapped_corrections_pass_only_officially(variant, expected):
    lines = ["我朋兴很高友。", "对 不 起 。", "你好吗？", "在见了。"]
    score = gec_hub.score(
        lines, metric="sighan", sources=SOURCES, references=REFERENCES, variant=variant
    ).main
    assert counts(score) == expected


def test_an_added_character_is_a_wrong_change_and_is_named():
    lines = [REFERENCES[0], "对不起啊。", *SOURCES[2:]]
    result = gec_hub.score(lines, metric="sighan", sources=SOURCES, references=REFERENCES, variant="strict")
    assert counts(result.main) == [1, 1, 1]
    assert "line 2: characters added or removed" in result.notes[0]


def test_a_truth_file_takes_its_sources_by_id(write):
    truth, sources = (
        write("truth", "B-1, 3, 起\nA-2, 0 \n"),
        write("input", "(pid=A-2)\t你好。\n(pid=B-1)\t对不气。\n"),
    )
    assert gec_hub.score(["对不起。", "你好。"], metric="sighan", gold=truth, sources=sources).main.value == 1
    with pytest.raises(InputError, match="needs its sources"):
        gec_hub.score(["对不起。", "你好。"], metric="sighan", gold=truth)
    with pytest.raises(InputError, match="the first being A-2; write `ID, 0`"):
        gec_hub.score(["B-1, 0"], metric="sighan", gold=truth)


def test_a_gold_may_be_pairs_between_tabs(write):
    gold = write("test.tsv", "".join(map("{}\t{}\n".format, SOURCES, REFERENCES)))
    assert counts(gec_hub.score(REFERENCES, metric="sighan", gold=gold).main) == [2, 0, 0]
