import json

from gec_hub.core import Edit, apply_edits, apply_to_tokens
from gec_hub.formats.m2 import parse_m2, to_example

TEXT = "She doesn't like the books.\n\nWe have\ttwo cats.\n"
CLEAN = ["She does n't like the books .", "", "We have two cats ."]


def test_every_line_gives_one_pair(cli):
    run = cli("noise", "--clean", 0, stdin=TEXT)
    sources, targets = zip(*(line.split("\t") for line in run.out.splitlines()), strict=True)
    assert list(targets) == CLEAN
    assert [source != target for source, target in zip(sources, targets, strict=True)] == [True, False, True]
    assert cli("noise", "--clean", 0, "--format", "text", stdin=TEXT).out.splitlines() == list(sources)
    assert cli("noise", "--clean", 0, "--seed", 1, stdin=TEXT).out != run.out


def test_m2_gives_back_the_clean_text(cli):
    blocks = parse_m2(cli("noise", "--rate", 0.5, "--format", "m2", stdin=TEXT).out.splitlines())
    examples = [to_example(block, "") for block in blocks]
    assert [" ".join(apply_to_tokens(e.source.split(), e.references[0].edits)) for e in examples] == CLEAN


def test_chinese_is_recognised_and_its_json_is_in_code_points(cli):
    record = json.loads(cli("noise", "--json", "--clean", 0, stdin="请把 PDF 发给我的老师。\n").out)
    assert record["unit"] == "char" and record["edits"]
    assert (
        apply_edits(record["source"], [Edit(**edit) for edit in record["edits"]]) == "请把 PDF 发给我的老师。"
    )


def test_mistakes_get_a_message(cli):
    assert "needs a category" in cli("noise", "--weight", "PREP", stdin=TEXT).err
    assert "weights.PREP" in cli("noise", "--weight", "prep=many", stdin=TEXT).err
    run = cli("noise", "--weight", "PREP=2", stdin="これは日本語の文です。\n")
    assert run.status == 1 and "KANJI-CONVERSION_A" in run.err
