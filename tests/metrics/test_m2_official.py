"""M² against the official scorer's counts, for every sentence and annotator."""

from functools import cache

from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Gold, Scorer, check_hypothesis

load = cache(Gold.from_m2)


def options(row):
    flag, _, value = row["flags"].removeprefix("--").partition(" ")
    typed = {"beta": float, "max_unchanged_words": int, "ignore_whitespace_casing": lambda _: True}
    return {"release": row["version"], **({flag: typed[flag](value)} if flag else {})}


def test_every_official_count(shared, golden):
    rows = golden("golden/m2/corpus.tsv")
    assert len(rows) > 50
    for row in rows:
        gold, lines = load(shared / row["gold_file"]), read_lines(shared / row["hypothesis"])
        metric = Scorer(gold, {"m2": options(row)}).metrics["m2"]
        counts = metric.statistics(check_hypothesis(gold.sources, lines, as_is=True))
        official = golden(row["sentences"])
        table, first = counts.table.tolist(), counts.first_candidate.tolist()
        for index, (ours, theirs) in enumerate(zip(metric.sentences(counts), official, strict=True)):
            every = {
                f"{counts.annotators[at]}:{tp},{tp + fp},{tp + fn}"
                for at, (tp, fp, fn) in enumerate(table[first[index] : first[index + 1]], first[index])
            }
            where = (row["name"], row["version"], row["flags"], index + 1)
            assert every == set(theirs["all_annotators(id:correct,proposed,gold)"].split()), where
            assert ours["annotator"] == int(theirs["annotator"]), where
        total = metric.summarise(counts).details
        ours = [total["tp"], total["tp"] + total["fp"], total["tp"] + total["fn"]]
        assert ours == [int(row[column]) for column in ("correct", "proposed", "gold")]


def test_real_outputs_need_no_flag(shared):
    data = shared / "data/en"
    sets = [
        (data / "conll2014/conll14st-test-data/noalt/official-2014.combined.m2", "outputs/conll2014/*/*"),
        (data / "wi/ABC.dev.m2", "outputs/wi-dev/*"),
        (shared / "golden/errant/jfleg-test.ref.m2", "outputs/jfleg/test.*"),
        (shared / "golden/errant/jfleg-test.ref.m2", "jfleg/test/*"),
        (data / "jfleg/dev.ref.m2", "outputs/jfleg/dev.*"),
        (shared / "data/zh/nlpcc2018/gold/gold.01", "../../golden/inputs/nlpcc18.synthetic-hyp"),
        (shared / "golden/inputs/ties.m2", "../../golden/inputs/ties.hyp"),
    ]
    for gold, pattern in sets:
        paths = list(data.glob(pattern))
        assert paths
        for path in paths:
            lines = read_lines(path)
            assert check_hypothesis(load(gold).sources, lines).hypotheses == lines, path


def test_stray_lines_are_scored_and_named(shared):
    gold = load(shared / "data/en/conll2014/conll14st-test-data/noalt/official-2014.combined.m2")
    result = Scorer(gold, "m2").score(read_lines(shared / "data/en/outputs/conll2014/teams/NTHU"))
    assert "lines 38-43, 165-167: out of step" in result.notes[0]
