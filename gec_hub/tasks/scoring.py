"""`gec_hub.score`: one call from a system's output to its Result."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from gec_hub.core import InputError, Result
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.metrics import Gold, Scorer, load_gold
from gec_hub.metrics.gold_input import make_gold
from gec_hub.metrics.scorer import default_metric, share_options
from gec_hub.tasks import get_task


def task_scorer(
    name: str, data_dir: StrPath | None, metrics: Sequence[str], options: Mapping[str, Any], as_is: bool
) -> Scorer:
    """A scorer on a named task's gold, with its official metrics unless others are named."""
    task = get_task(name)
    chosen = {metric: task.metrics.get(metric, {}) for metric in metrics} or task.metrics
    return Scorer(task.gold(data_dir), share_options(chosen, options), as_is, task.remarks)


def _gold(metric: str, gold: Any, sources: Any, references: Any, as_is: bool) -> Gold:
    if (gold is None) == (references is None):
        raise InputError("give one of `gold=`, `references=` with `sources=`, or `task=`")
    if isinstance(gold, Gold):
        return gold
    if isinstance(gold, str | PathLike):
        return load_gold(metric, gold)
    if gold is not None:
        return Gold.from_examples(gold)
    if isinstance(sources, str | PathLike):
        paths = [references] if isinstance(references, str | PathLike) else references
        return load_gold(metric, None, sources, paths, as_is)
    return make_gold(metric, sources, references, as_is)


def score(
    hypotheses: StrPath | Iterable[Any],
    *,
    metric: str | Sequence[str] = (),
    gold: Any = None,
    sources: StrPath | Sequence[str] | None = None,
    references: Any = None,
    task: str | None = None,
    data_dir: StrPath | None = None,
    categories: Sequence[str] | None = None,
    as_is: bool = False,
    bootstrap: int = 0,
    sentences: bool = False,
    system: str | None = None,
    **options: Any,
) -> Result:
    """Score a file, or a list with one hypothesis for each sentence.

    Score against one of:
    - `task`, a benchmark's name, which also decides the metric;
    - `gold`, the path of an M2, label or CGED file, a `Gold`, or Examples;
    - `sources` and `references`, as lists with one entry for each sentence, or as paths.

    `metric` defaults to M² with `gold`, and to GLEU+ with `references`. `options` go to the metrics.
    """
    names = [metric] if isinstance(metric, str) else list(metric)
    if task is not None:
        if not (gold is None and references is None):
            raise InputError("a task has its own gold; give `task=` alone")
        scorer = task_scorer(task, data_dir, names, options, as_is)
    else:
        names = names or [default_metric(gold is not None)]
        metrics = share_options({name: {} for name in names}, options)
        scorer = Scorer(_gold(names[0], gold, sources, references, as_is), metrics, as_is)
    if categories is not None:
        scorer.gold.categorise(categories)
    if isinstance(hypotheses, str | PathLike):
        system, hypotheses = system or Path(hypotheses).name, read_lines(hypotheses)
    lines: Any = hypotheses if isinstance(hypotheses, Mapping) else list(hypotheses)
    return scorer.score(lines, system or "hypothesis", bootstrap, sentences)._replace(task=task)
