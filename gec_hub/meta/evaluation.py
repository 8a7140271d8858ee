"""`meta_evaluate`: one call from a metric and human judgments to their agreement."""

from functools import cache
from os import PathLike
from typing import Any, Literal

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.meta.agreement import Agreement, accuracies, correlations
from gec_hub.meta.judgments import Judgments
from gec_hub.meta.seeda import read_seeda
from gec_hub.meta.verdicts import ScoreFunction, SystemScores, of_file, of_function, of_metric
from gec_hub.metrics.significance import resamples


def _by_corpus(systems: list[SystemScores], rows: list[np.ndarray]) -> list[np.ndarray]:
    samples = [np.stack([system.resample(part) for system in systems], axis=1) for part in rows]
    return [np.array([[system.corpus for system in systems]]), *samples]


def _by_trueskill(systems: list[SystemScores], rows: list[np.ndarray]) -> list[np.ndarray]:
    from gec_hub.meta.trueskill import trueskill

    scores = np.stack([system.sentences for system in systems], axis=1).astype(np.float64)
    return [trueskill(scores, part) for part in (np.arange(len(scores), dtype=np.int32)[None], *rows)]


_AGGREGATES = {"corpus": _by_corpus, "trueskill": _by_trueskill}
"""Each gives the systems' scores on all sentences, and then on each resample."""


def meta_evaluate(
    metric: str | ScoreFunction | PathLike[str],
    judgments: Literal["seeda"] | Judgments = "seeda",
    *,
    data_dir: StrPath | None = None,
    aggregate: Literal["corpus", "trueskill"] = "corpus",
    bootstrap: int = 1000,
    **options: Any,
) -> list[Agreement]:
    """Measure how well a metric agrees with people, in each setting of their judgments.

    Args:
        metric: The name of one of our metrics; a function from a list of sources and a list of hypotheses
            to their scores, higher being better; or the `Path` of a table or folder of sentence scores.
        judgments: `"seeda"`, or what `read_judgments` or `read_seeda` returns.
        data_dir: A folder that holds SEEDA, and CoNLL-2014 for metrics with references. Otherwise they are
            downloaded.
        aggregate: A system's score is the metric's own `"corpus"` score, or its `"trueskill"` rating from
            sentence scores.
        bootstrap: The number of resamples behind the intervals, or 0 for none.
        options: The options of a named metric.
    """
    if aggregate not in _AGGREGATES:
        raise InputError(f"unknown aggregate {aggregate!r}; choose from {', '.join(_AGGREGATES)}")
    if not isinstance(judgments, Judgments):
        if judgments != "seeda":
            raise InputError(
                f"unknown judgments {judgments!r}; name seeda, or use `read_judgments` for your own"
            )
        judgments = read_seeda(data_dir)
    rows = list(resamples(len(judgments.sources), bootstrap))
    if isinstance(metric, str):
        verdicts = of_metric(metric, options, judgments)
    elif options:
        raise InputError(f"only a named metric takes options; leave out {', '.join(options)}")
    else:
        verdicts = of_function(metric, judgments) if callable(metric) else of_file(metric, judgments)

    @cache
    def aggregated(*names: str) -> np.ndarray:
        return np.concatenate(_AGGREGATES[aggregate]([verdicts.systems[name] for name in names], rows))

    sentences, agreements = {name: own.sentences for name, own in verdicts.systems.items()}, []
    for setting in judgments.settings:
        scores = aggregated(*setting.human)
        pearson, spearman = correlations(scores[0], scores[1:], np.array([*setting.human.values()]))
        accuracy, kendall, ties = accuracies(sentences, setting, judgments.later_wins_ties, bootstrap)
        points = {
            name: (score, setting.human[name])
            for name, score in zip(setting.human, scores[0].tolist(), strict=True)
        }
        figures = pearson, spearman, accuracy, kendall, len(setting.preferences), ties
        agreements.append(Agreement(verdicts.label, setting.name, *figures, points, verdicts.signature))
    return agreements
