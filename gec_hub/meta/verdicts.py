"""What a metric makes of the outputs that people judged: one of ours, a function, or a file of scores."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.meta.judgments import Judgments
from gec_hub.meta.tables import number, read_entries
from gec_hub.metrics import Gold, Scorer
from gec_hub.metrics.base import Metric
from gec_hub.metrics.hypothesis import match_lines, without_blank_end
from gec_hub.metrics.registry import get_metric

ScoreFunction = Callable[[list[str], list[str]], Sequence[float]]
"""From sources and hypotheses to a score for each. Higher is better."""


class SystemScores(NamedTuple):
    corpus: float
    sentences: np.ndarray
    resample: Callable[[np.ndarray], np.ndarray]
    """The corpus score of each row of sentence numbers."""


class Verdicts(NamedTuple):
    """Higher is better."""

    label: str
    systems: Mapping[str, SystemScores]
    signature: str | None = None


def _judged(judgments: Judgments) -> dict[str, Sequence[str]]:
    return {name: judgments.outputs[name] for setting in judgments.settings for name in setting.human}


def sentence_values(metric: Metric, statistics: Any) -> np.ndarray:
    figures = metric.sentences(statistics)
    if "value" in figures[0]:
        return np.array([own["value"] for own in figures])
    # A corpus of one sentence takes that sentence's best reference.
    return metric.resample(statistics, np.arange(len(figures), dtype=np.int32)[:, None])


def _of_statistics(metric: Metric, statistics: Any) -> SystemScores:
    sign = 1 if metric.higher_is_better else -1
    value, sentences = metric.summarise(statistics).value, sentence_values(metric, statistics)
    return SystemScores(sign * value, sign * sentences, lambda rows: sign * metric.resample(statistics, rows))


def of_metric(name: str, options: Mapping[str, Any], judgments: Judgments) -> Verdicts:
    gold = judgments.references() if get_metric(name).needs_references else Gold(judgments.sources)
    scorer, outputs = Scorer(gold, {name: options}), _judged(judgments)
    metric = scorer.metrics[name]
    checked = {
        system: scorer.check(lines, system)[metric.hypothesis_kind] for system, lines in outputs.items()
    }
    metric.prepare(list(checked.values()))
    systems = {system: _of_statistics(metric, metric.statistics(own)) for system, own in checked.items()}
    return Verdicts(metric.label, systems, scorer.signatures[name])


def _of_means(label: str, scores: Mapping[str, Sequence[float]]) -> Verdicts:
    def system(values: np.ndarray) -> SystemScores:
        return SystemScores(float(values.mean()), values, lambda rows: values[rows].mean(axis=1))

    return Verdicts(label, {name: system(np.array(values, np.float64)) for name, values in scores.items()})


def of_function(function: ScoreFunction, judgments: Judgments) -> Verdicts:
    """The function is called once, and sees each distinct pair once."""
    sources, label = judgments.sources, getattr(function, "__name__", type(function).__name__)
    pairs = {
        name: list(zip(sources, match_lines(sources, lines, name), strict=True))
        for name, lines in _judged(judgments).items()
    }
    distinct = list(dict.fromkeys(pair for own in pairs.values() for pair in own))
    returned = function(*map(list, zip(*distinct, strict=True)))
    try:
        values = np.array(returned, np.float64)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape != (len(distinct),) or not np.isfinite(values).all():
        raise InputError(f"{label}(sources, hypotheses) must return one finite number for each hypothesis")
    known = dict(zip(distinct, values.tolist(), strict=True))
    return _of_means(label, {name: [known[pair] for pair in own] for name, own in pairs.items()})


def of_file(path: StrPath, judgments: Judgments) -> Verdicts:
    """A table with the columns sentence, system and score; or a folder of SYSTEM.txt with a score a line."""
    size, scores = len(judgments.sources), {}
    if Path(path).is_dir():
        for name in _judged(judgments):
            file = Path(path, f"{name}.txt")
            lines = enumerate(without_blank_end(read_lines(file)), 1)
            scores[name] = [number(text, file, line) for line, text in lines]
    else:
        entries = sorted(read_entries(path, judgments.outputs, size))
        for name in _judged(judgments):
            scores[name] = list(
                {entry.sentence: entry.value for entry in entries if entry.system == name}.values()
            )
    for name, values in scores.items():
        if len(values) != size:
            raise InputError(f"{name} has {len(values)} scores for {size} sentences; give one for each", path)
    return _of_means(Path(path).name, scores)
