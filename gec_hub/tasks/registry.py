"""Every task, by name."""

from collections.abc import Iterator
from functools import partial

from gec_hub.core import InputError
from gec_hub.tasks import golds
from gec_hub.tasks.task import Task

_TOKENISED = "tokenised corrections"
_UNSEGMENTED = "unsegmented corrections"
_AS_WRITTEN = "corrections as ordinary text"
_ONLY_JSON = "With only the JSON files, use the task fce-json-test, whose scores are not comparable."

# The kinds of task. Each takes a name, a language, a split, and the split's size and digest.
_m2 = partial(Task, read_gold=golds.m2, metrics={"m2": {}}, hypothesis=_TOKENISED)
_errant = partial(Task, read_gold=golds.m2, metrics={"errant": {}}, hypothesis=_TOKENISED)
_gleu = partial(Task, read_gold=golds.parallel, metrics={"gleu": {"unit": "word"}}, hypothesis=_TOKENISED)
_detection = partial(
    Task,
    read_gold=partial(golds.one_file, "detection"),
    metrics={"detection": {}},
    hypothesis="a label for each token",
)
_cged = partial(
    Task,
    read_gold=partial(golds.truth, "cged"),
    metrics={"cged": {}},
    hypothesis="`ID, start, end, type` or `ID, correct`",
)
_cherrant = partial(
    Task, read_gold=partial(golds.one_file, "cherrant"), metrics={"cherrant": {}}, hypothesis=_UNSEGMENTED
)
_jwtd = partial(
    Task,
    read_gold=golds.jwtd,
    metrics={"char_f": {}, "gleu": {"unit": "char", "nfkc": True}},
    hypothesis=_UNSEGMENTED,
    size_is_verified=False,
)
_fixes = partial(Task, read_gold=golds.pairs, metrics={"m2": {}}, hypothesis=_AS_WRITTEN)
_published = partial(Task, read_gold=golds.pairs, metrics={"changed": {}}, hypothesis=_AS_WRITTEN)

_DOC_FIXES = {
    ("en", "dev"): ((780, "e4d77b8ecf6afcdb"), (1998, "95b6a754accb776d")),
    ("en", "test"): ((1090, "65cdc3a7bb909c6d"), (2000, "91c5c9c11efaee47")),
    ("ja", "dev"): ((321, "22e46143f08900f5"), (1997, "40f303ce62da393f")),
    ("ja", "test"): ((346, "7db2b3536355aafa"), (2000, "17390fb18859d0bd")),
    ("zh", "dev"): ((214, "8181e2e808396606"), (1380, "3b7ce332f57c995a")),
    ("zh", "test"): ((313, "a96bef9fbe8da4c7"), (2000, "68ef5aab850464db")),
}


def _doc_fixes() -> Iterator[Task]:
    for (code, part), (pairs, published) in _DOC_FIXES.items():
        split = "validation" if part == "dev" else part
        yield _fixes(f"doc-fixes-{code}-{part}", code, ("doc_fixes", code, split), *pairs)
        yield _published(
            f"published-{code}-{part}", code, ("doc_fixes", f"{code}-published", split), *published
        )


_TASKS = (
    _m2("conll2013", "en", ("conll2013", "official", "test"), 1381, "8ad8f0f16c526ec2"),
    _m2("conll2014", "en", ("conll2014", "official", "test"), 1312, "c44e4b58dfc7d892"),
    _m2(
        "conll2014-ten",
        "en",
        ("conll2014", "ten", "test"),
        1312,
        "1d69b6c7e341a7c8",
        read_gold=golds.annotators,
    ),
    _gleu("jfleg-dev", "en", ("jfleg", "official", "validation"), 754, "6ad2e6383c27b0c4"),
    _gleu("jfleg-test", "en", ("jfleg", "official", "test"), 747, "08ca1389a6372645"),
    _errant(
        "bea2019-dev",
        "en",
        ("wi_locness", "ABCN", "validation"),
        4384,
        if_missing="Without level N, use the task wi-dev, whose scores are not BEA-2019 scores.",
    ),
    _errant("wi-dev", "en", ("wi_locness", "ABC", "validation"), 3396, "58d8355a3c6a7d18"),
    _errant("fce-test", "en", ("fce", "m2", "test"), 2695, size_is_verified=False, if_missing=_ONLY_JSON),
    _errant(
        "fce-json-test", "en", ("fce", "tokenized", "test"), 2706, "3f768910a0dee745", read_gold=golds.pairs
    ),
    _detection("fce-detection", "en", ("fce", "detection", "validation"), 2191, "4eed3d57f324101e"),
    _m2(
        "nlpcc2018",
        "zh",
        ("nlpcc2018", "segmented", "test"),
        2000,
        "05c38b8a15c0b51c",
        hypothesis=_UNSEGMENTED,
        remarks={"pkunlp": "no"},
        unsegmented=True,
    ),
    _cherrant(
        "nlpcc2018-char", "zh", ("nlpcc2018", "cherrant", "test"), 2000, "8ba916c567036e22", unsegmented=True
    ),
    _cherrant("mucgec-dev", "zh", ("mucgec", "official", "validation"), 1137, "3f80815ba9b80458"),
    Task(
        "sighan2015",
        "zh",
        ("sighan2015", "official", "test"),
        1100,
        "938546df309cc000",
        read_gold=partial(golds.truth, "sighan"),
        metrics={"sighan": {"variant": "official"}},
        hypothesis="corrected passages, or `ID, position, character` and `ID, 0`",
    ),
    Task(
        "sighan2015-simplified",
        "zh",
        ("sighan2015", "simplified", "test"),
        1100,
        "9ecd091fbc5d32b2",
        read_gold=golds.pairs,
        metrics={"sighan": {"variant": "strict"}},
        hypothesis="corrected passages",
    ),
    Task(
        "tocfl-detection",
        "zh",
        ("tocfl", "sentences", "test"),
        4479,
        "b9490f037c70d09c",
        read_gold=golds.tocfl_flags,
        metrics={"sentence_detection": {}},
        hypothesis="a label for each sentence",
    ),
    _cged("cged2016-tocfl", "zh", ("cged", "2016-tocfl", "test"), 3528, "3a6bd6b813c7c32a"),
    _cged("cged2016-hsk", "zh", ("cged", "2016-hsk", "test"), 3011, "f0751cae230ea575"),
    _cged("cged2018", "zh", ("cged", "2018", "test"), 3549, "0bba5d1dfd499dd9"),
    _cged("cged2020", "zh", ("cged", "2020", "test"), 1457, "e0c586d9d5a6b09f", gold_files=2),
    _jwtd("jwtd-test", "ja", ("jwtd", "v2", "test"), 5440),
    _jwtd("jwtd-gold", "ja", ("jwtd", "v2", "gold"), 1127),
    _errant(
        "ua-gec-test",
        "uk",
        ("ua_gec", "gec-only", "test"),
        2862,
        "fa86358b9d185483",
        metrics={"errant": {"classifier": "english"}},
        remarks={"stanza": "no"},
    ),
    _m2("falko-merlin-dev", "de", ("falko_merlin", "m2", "validation"), 2503, "32230bd8eaa4f019"),
    _m2("falko-merlin-test", "de", ("falko_merlin", "m2", "test"), 2337, "e4ef84f564f8a48e"),
    _detection(
        "falko-merlin-detection", "de", ("falko_merlin", "detection", "validation"), 2503, "bb2a32d36cf0f5ad"
    ),
    *_doc_fixes(),
)
TASKS = {task.name: task for task in _TASKS}


def get_task(name: str) -> Task:
    """A benchmark, with its `language`, `size` and `metrics`, its `gold()` and its `source_lines()`.

    Args:
        name: A task, such as `conll2014`. `gec-hub data list` names them all.
    """
    if name not in TASKS:
        raise InputError(f"unknown task {name!r}; choose from {', '.join(TASKS)}")
    return TASKS[name]
