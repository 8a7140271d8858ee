"""The real files load whole, with the counts that their owners give."""

from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from gec_hub.core import apply_edits
from gec_hub.corpora import Report, detection_labels, find_overlap, read
from gec_hub.corpora.splitting import SPLITS, match_key


@pytest.fixture(scope="module")
def load(shared):
    @cache
    def load(name, config=None, split=None):
        report = Report()
        return list(read(name, config, split, shared / "data", report=report)), report

    return load


def edits(examples):
    return [
        edit for example in examples for reference in example.references for edit in reference.edits or ()
    ]


@pytest.mark.parametrize(
    ("name", "rows", "edit_count"),
    [
        ("conll2013 official", 1381, 3462),
        ("conll2013 revised", 1381, 3506),
        ("conll2013 5types", 1381, 1643),
        ("conll2013 5types-revised", 1381, 1683),
        ("conll2013 5types-alternatives", 1381, 2402),
        ("conll2013 essays", 50, 3470),
        ("conll2014 official", 1312, 5598),
        ("conll2014 alternatives", 1312, 7157),
        ("conll2014 ten", 1312, 37667),
        ("conll2014 essays", 50, 5728),
        ("jfleg official dev", 754, 0),
        ("jfleg spellchecked test", 747, 0),
        ("jfleg official test", 747, 0),
        ("wi_locness ABC train", 34308, 63683),
        ("wi_locness ABC dev", 3396, 6682),
        ("wi_locness essays train", 3000, 67005),
        ("wi_locness essays dev", 300, 6996),
        ("fce essays train", 2116, 44853),
        ("fce essays dev", 159, 3569),
        ("fce essays test", 194, 4836),
        ("fce detection train", 28357, 42899),
        ("fce detection dev", 2191, 3460),
        ("lang8 raw-en", 24, 0),
        ("nlpcc2018 official test", 2000, 4371),
        ("tocfl all-essays", 2837, 33836),
        ("mucgec official dev", 1137, 0),
        ("cged 2014 train", 5607, 6433),
        ("cged 2014 test", 1750, 1012),
        ("cged 2015 train", 2205, 2205),
        ("cged 2015 test", 1000, 500),
        ("cged 2016-tocfl train", 10693, 24831),
        ("cged 2016-tocfl test", 3528, 4103),
        ("cged 2016-hsk train", 10072, 24784),
        ("cged 2016-hsk test", 3011, 3695),
        ("cged 2018 train", 402, 1067),
        ("cged 2018 test", 3549, 5040),
        ("cged 2020 test", 1457, 3660),
        ("jwtd v2 test", 59, 0),
        ("teacher_corpus all", 6336, 0),
        ("sighan2015 official train", 2339, 3143),
        ("sighan2015 official test", 1100, 715),
        ("sighan2015 simplified train", 2338, 0),
        ("ua_gec gec-only train", 31037, 0),
        ("falko_merlin detection train", 19239, 46220),
        ("doc_fixes en train", 8678, 0),
        ("doc_fixes zh-published train", 49183, 0),
    ],
)
def test_every_row_and_edit_is_kept_or_counted(load, name, rows, edit_count):
    examples, report = load(*name.split())
    dropped = sum(count for reason, count in report.items() if reason.startswith("edits dropped"))
    assert (len(examples), len(edits(examples)) + dropped) == (rows, edit_count)


def test_known_damage_is_reported(load):
    assert load("tocfl", "all-essays")[1]["edits dropped: impossible span"] == 5
    assert load("tocfl", "all-essays")[1]["edits kept: no type"] == 3
    assert load("nlpcc2018", "official", "test")[1]["edits dropped: impossible span"] == 1
    unclear = Counter(
        edit.replacement is None for edit in edits(load("conll2014", "official")[0]) if edit.type == "Um"
    )
    assert unclear == {True: 50, False: 4}


def test_the_jwtd_record_is_placed(shared, write):
    record = (shared / "data/ja/jwtd/one_full_record.quoted.jsonl").read_bytes()
    (example,) = read("jwtd", "v2", "train", write("jwtd_v2.0/train.jsonl", record))
    assert example.references[0].edits[0][:4] == (13, 14, "", "insertion_a")


@pytest.mark.parametrize("name", [("wi_locness", "dev"), ("fce", "dev"), ("conll2014", "test")])
def test_sentences_stand_where_their_offsets_say(load, name):
    essays = {essay.id: essay for essay in load(name[0], "essays", name[1])[0]}
    sentences = load(name[0], "sentences", name[1])[0]
    assert len(edits(sentences)) == len(edits(essays.values()))
    for sentence in sentences:
        assert essays[sentence.metadata["document"]].source.startswith(
            sentence.source, sentence.metadata["offset"]
        )
        assert all(apply_edits(sentence.source, own.edits) == own.text for own in sentence.references)


@pytest.mark.parametrize(
    ("name", "config", "split"),
    [("conll2013", "official", "test"), ("conll2014", "official", "test"), ("wi_locness", "ABC", "dev")],
)
def test_character_offsets_give_the_corrections_of_the_m2_files(load, name, config, split):
    corrected = match_key("".join(essay.references[0].text for essay in load(name, "essays", split)[0]))
    first = [example.references[0] for example in load(name, config, split)[0]]
    found = [match_key(own.text) in corrected for own in first if own.edits and own.annotator == 0]
    assert sum(found) / len(found) > 0.97


def test_fce_labels_match_the_published_count(load):
    labels = [label for example in load("fce", "detection", "dev")[0] for label in detection_labels(example)]
    assert (len(labels), sum(labels)) == (34748, 3460)


def test_the_teacher_split_is_fixed_and_shares_no_sentence(load):
    splits = [load("teacher_corpus", "split", split)[0] for split in SPLITS]
    assert list(map(len, splits)) == [5071, 629, 636]
    keys = [{match_key(text) for e in split for text in (e.source, e.references[0].text)} for split in splits]
    assert not any(one & other for one, other in combinations(keys, 2))


def test_the_tocfl_split_is_fixed_by_essay_and_keeps_cged_out_of_training(load):
    splits = [load("tocfl", "sentences", split)[0] for split in SPLITS]
    assert list(map(len, splits)) == [29421, 3693, 4479]
    documents = [{example.metadata["document"] for example in split} for split in splits]
    assert not any(one & other for one, other in combinations(documents, 2))
    cged = [example for year in ("2014", "2015", "2016-tocfl") for example in load("cged", year, "test")[0]]
    assert find_overlap(splits[0] + splits[1], cged) == []
    assert len(find_overlap(splits[2], cged)) > 100
