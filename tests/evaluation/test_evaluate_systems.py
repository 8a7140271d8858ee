"""Running correctors and detectors on benchmarks."""

import json
import subprocess
import sys

import pytest

import gec_hub
from gec_hub import sample
from gec_hub.core import Edit, InputError
from gec_hub.evaluation import evaluate
from gec_hub.metrics import Gold
from gec_hub.tasks.benchmark import Benchmark
from gec_hub.text import get_language

GOLD = sample.FOLDER / "en/gold.m2"


class Replacer:
    """Replaces whole tokens, and remembers what it was given."""

    def __init__(self, changes, language="en", unit="word"):
        self.changes, self.language, self.unit, self.seen = changes, language, unit, []

    def correct(self, sentences):
        self.seen += map(list, sentences)
        return [
            [Edit(at, at + 1, self.changes[word]) for at, word in enumerate(words) if word in self.changes]
            for words in sentences
        ]


class Flagger:
    def __init__(self, *arguments):
        replacer = Replacer(*arguments)
        self.language, self.unit, self._find = replacer.language, replacer.unit, replacer.correct

    def detect(self, sentences):
        return [[edit._replace(replacement=None) for edit in edits] for edits in self._find(sentences)]


def counts(result):
    return tuple(result.main.details[name] for name in ("tp", "fp", "fn"))


@pytest.fixture
def pairs(write):
    rows = [
        "He go home, doesn't he?\tHe goes home, doesn't he?",
        "They go on.\tThey go on.",
        "I has it.\tI have it.",
    ]
    return write("pairs.tsv", "source\ttarget\n" + "\n".join(rows))


@pytest.mark.parametrize("raw", [False, True])
def test_the_score_is_that_of_the_output_which_is_kept(cli, tmp_path, write, raw):
    blocks = ["I recieve it , do n't I ?\nA 1 2|||R|||receive", "It are teh end .\nA 1 2|||R|||is"]
    gold = write("gold.m2", "".join(f"S {block}|||REQUIRED|||-NONE-|||0\n\n" for block in blocks))
    result = evaluate("spelling-en", gold, raw=raw, out=tmp_path / "runs", bootstrap=20)
    kept = tmp_path / "runs/spelling-en/gold.m2.txt"
    assert kept.read_text().splitlines()[0] == (
        "I receive it, don't I?" if raw else "I receive it , do n't I ?"
    )
    scored = gec_hub.score(kept, gold=gold, bootstrap=20)
    assert (result.system, result.task, counts(result)) == ("spelling-en", "gold.m2", (1, 1, 1))
    assert result.main._replace(signature=None) == scored.main._replace(signature=None)
    assert result.main.signature.comparable == scored.main.signature.comparable
    assert ("input:raw" in result.main.signature.provenance) == raw


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("metric", ["m2", "detection", "sentence_detection"])
def test_untokenised_pairs_serve_every_kind_of_metric(pairs, metric, raw):
    assert counts(evaluate(Replacer({"go": "goes"}), pairs, metric=metric, raw=raw)) == (1, 1, 1)
    if metric != "m2":
        assert counts(evaluate(Flagger({"go": "goes"}), pairs, metric=metric, raw=raw)) == (1, 1, 1)


def test_only_the_raw_path_spares_code(write):
    data = write("docs.tsv", "source\ttarget\nHe go to run `let go` now.\tHe goes to run `let go` now.\n")
    assert counts(evaluate(Replacer({"go": "goes"}), data, raw=True)) == (1, 0, 0)
    assert counts(evaluate(Replacer({"go": "goes"}), data)) == (1, 1, 0)


@pytest.mark.parametrize(("unit", "change"), [("char", {"地": "的"}), ("word", {"我地": "我的", "地": "的"})])
@pytest.mark.parametrize("metric", ["m2", "detection"])
def test_a_system_never_sees_the_golds_word_boundaries(write, unit, change, metric):
    gold = write("gold.m2", "S 我地 老师今 天 来 了 。\nA 0 1|||S|||我的|||REQUIRED|||-NONE-|||0\n\n")
    system = Replacer(change, "zh", unit)
    result = evaluate(system, gold, metric=metric)
    assert system.seen == [get_language("zh").split("我地老师今天来了。", unit)]
    assert metric == "detection" or counts(result) == (1, 0, 0)
    assert result.main.details["fp"] == 0


def test_a_corrector_gives_cged_diagnoses():
    from gec_hub.formats.cged import Diagnosis

    truth = {"1": [Diagnosis(2, 2, "S"), Diagnosis(4, 4, "R")], "2": []}
    gold = Gold.from_cged(truth, ["我地书了。", "你好。"])
    benchmark = Benchmark("cged", "zh", gold.sources, False, (), {"cged": gold}, {"cged": {}})
    assert evaluate(Replacer({"地": "的", "了": ""}, "zh", "char"), benchmark).main.value == 1


def test_rubbish_is_scored_and_never_refused(pairs):
    words = ["He", "go", "home", ",", "does", "n't", "he", "?", "They", "on", ".", "I", "has", "it"]
    assert evaluate(Replacer(dict.fromkeys(words, "None")), pairs).main.value == 0


def test_each_system_runs_on_the_tasks_in_its_language(pairs):
    systems = {"ours": Replacer({}), "中文": Replacer({}, "zh", "char")}
    results = evaluate(systems, [pairs, sample.FOLDER / "zh/gold.m2", GOLD])
    assert [(r.system, r.metadata["sentences"]) for r in results] == [("ours", 3), ("ours", 24), ("中文", 14)]


@pytest.mark.parametrize(
    ("system", "options", "message"),
    [
        (Flagger({}), {}, "only detects errors"),
        (Replacer({}, "ja"), {}, "no test set is in it"),
        ([Replacer({}), Replacer({})], {}, "two systems are called Replacer"),
        (Replacer({}), {"threshold": 0.5}, "this one is loaded"),
        (len, {}, "a system is a name"),
        ("spelling-en", {"metric": "bleu"}, "unknown metric"),
    ],
)
def test_mistakes_are_named(system, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(system, GOLD, **options)


def test_the_command_needs_no_torch(pairs):
    code = (
        "import sys; from gec_hub.cli import main; main(sys.argv[1:]);"
        "assert not {'torch', 'transformers', 'datasets'} & set(sys.modules)"
    )
    command = ["evaluate", "mine=spelling-en", "--task", GOLD, "--task", pairs, "--json"]
    done = subprocess.run([sys.executable, "-c", code, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = [(row["system"], row["task"]) for row in map(json.loads, done.stdout.splitlines())]
    assert rows == [("mine", "gold.m2"), ("mine", "pairs.tsv")]
