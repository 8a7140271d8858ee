"""Every task, by name."""

from typing import Any

from gec_hub.core import InputError
from gec_hub.tasks import golds
from gec_hub.tasks.task import Task

_M2: dict[str, dict[str, Any]] = {"m2": {}}
_ERRANT: dict[str, dict[str, Any]] = {"errant": {}}
_GLEU = {"gleu": {"unit": "word"}}
_CGED: dict[str, dict[str, Any]] = {"cged": {}}
_JWTD: dict[str, dict[str, Any]] = {"char_f": {}, "gleu": {"unit": "char", "nfkc": True}}

_TOKENISED = "tokenised corrections"
_UNSEGMENTED = "unsegmented corrections"
_DIAGNOSES = "`ID, start, end, type` or `ID, correct`"

_TASKS = (
    Task(
        "conll2013",
        "en",
        ("conll2013", "official", "test"),
        golds.m2,
        _M2,
        _TOKENISED,
        1381,
        "8ad8f0f16c526ec2",
    ),
    Task(
        "conll2014",
        "en",
        ("conll2014", "official", "test"),
        golds.m2,
        _M2,
        _TOKENISED,
        1312,
        "c44e4b58dfc7d892",
    ),
    Task(
        "jfleg-dev",
        "en",
        ("jfleg", "official", "validation"),
        golds.parallel,
        _GLEU,
        _TOKENISED,
        754,
        "6ad2e6383c27b0c4",
    ),
    Task(
        "jfleg-test",
        "en",
        ("jfleg", "official", "test"),
        golds.parallel,
        _GLEU,
        _TOKENISED,
        747,
        "08ca1389a6372645",
    ),
    Task(
        "bea2019-dev",
        "en",
        ("wi_locness", "ABCN", "validation"),
        golds.m2,
        _ERRANT,
        _TOKENISED,
        4384,
        if_missing="Without level N, use the task wi-dev, whose scores are not BEA-2019 scores.",
    ),
    Task(
        "wi-dev",
        "en",
        ("wi_locness", "ABC", "validation"),
        golds.m2,
        _ERRANT,
        _TOKENISED,
        3396,
        "58d8355a3c6a7d18",
    ),
    Task(
        "fce-detection",
        "en",
        ("fce", "detection", "validation"),
        golds.token_labels,
        {"detection": {}},
        "a label for each token",
        2191,
        "4eed3d57f324101e",
    ),
    Task(
        "nlpcc2018",
        "zh",
        ("nlpcc2018", "segmented", "test"),
        golds.m2,
        _M2,
        _UNSEGMENTED,
        2000,
        "05c38b8a15c0b51c",
        remarks={"pkunlp": "no"},
        unsegmented=True,
    ),
    Task(
        "tocfl-detection",
        "zh",
        ("tocfl", "sentences", "test"),
        golds.tocfl_flags,
        {"sentence_detection": {}},
        "a label for each sentence",
        4479,
        "b9490f037c70d09c",
    ),
    Task(
        "cged2016-tocfl",
        "zh",
        ("cged", "2016-tocfl", "test"),
        golds.diagnoses,
        _CGED,
        _DIAGNOSES,
        3528,
        "3a6bd6b813c7c32a",
    ),
    Task(
        "cged2016-hsk",
        "zh",
        ("cged", "2016-hsk", "test"),
        golds.diagnoses,
        _CGED,
        _DIAGNOSES,
        3011,
        "f0751cae230ea575",
    ),
    Task("jwtd-test", "ja", ("jwtd", "v2", "test"), golds.pairs, _JWTD, _UNSEGMENTED, 5440),
    Task("jwtd-gold", "ja", ("jwtd", "v2", "gold"), golds.pairs, _JWTD, _UNSEGMENTED, 1127),
)
TASKS = {task.name: task for task in _TASKS}


def get_task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f"unknown task {name!r}; choose from {', '.join(TASKS)}")
    return TASKS[name]
