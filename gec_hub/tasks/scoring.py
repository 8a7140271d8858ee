"""`gec_hub.score`: one call from a system's output to its Result."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from os import PathLike
from pathlib import Path

from gec_hub.core import Example, InputError, Result
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.metrics import Gold, Scorer, load_gold
from gec_hub.metrics.gold_input import gold_of_rows, make_gold
from gec_hub.metrics.hypothesis import without_blank_end
from gec_hub.metrics.registry import metric_options, share_options
from gec_hub.metrics.scorer import default_metric
from gec_hub.text import language_code

OptionValue = bool | int | float | str | StrPath | Sequence[str] | None
GivenGold = StrPath | Gold | Iterable[Example] | Iterable[Mapping[str, object]]


def _gold(
    metric: str,
    gold: GivenGold | None,
    sources: StrPath | Sequence[str] | None,
    references: StrPath | Sequence[object] | None,
    as_is: bool,
    language: str | None,
) -> Gold:
    if gold is not None and references is not None:
        raise InputError("give one of --gold and --ref (`gold=` and `references=` in Python), not both")
    if isinstance(gold, Gold):
        return copy(gold).in_language(language)
    if gold is not None and not isinstance(gold, str | PathLike):
        return gold_of_rows(metric, gold, language)
    source = sources if isinstance(sources, str | PathLike) else None
    if gold is not None:
        return load_gold(metric, gold, source, (), as_is, language)
    if isinstance(references, str | PathLike):
        return load_gold(metric, None, source, [references], as_is, language)
    if isinstance(sources, str | PathLike) or (sources is None and references is None):
        paths = [path for path in references or () if isinstance(path, str | PathLike)]
        if len(paths) != len(references or ()):
            raise InputError("give the sources and the references both as paths, or both as lists")
        return load_gold(metric, None, source, paths, as_is, language)
    if references is None:
        return Gold(sources or (), language=language)
    return make_gold(metric, sources, references, as_is, language)


def make_scorer(
    metrics: Sequence[str],
    options: Mapping[str, OptionValue],
    *,
    gold: GivenGold | None = None,
    sources: StrPath | Sequence[str] | None = None,
    references: StrPath | Sequence[object] | None = None,
    task: str | None = None,
    data_dir: StrPath | None = None,
    language: str | None = None,
    categories: StrPath | Sequence[str] | None = None,
    as_is: bool = False,
    retokenize: bool = False,
    column: str | int | None = None,
) -> Scorer:
    """The scorer that the arguments of `score`, or of its command, ask for."""
    chosen: Mapping[str, Mapping[str, OptionValue]]
    if task is None:
        chosen, remarks = {name: {} for name in metrics or [default_metric(gold is not None)]}, None
        loaded = _gold(next(iter(chosen)), gold, sources, references, as_is, language)
    else:
        if not (gold is None and sources is None and references is None):
            raise InputError("a task has its own gold; leave out the gold, the sources and the references")
        from gec_hub.tasks import get_task  # Only a task needs the corpora.

        named = get_task(task)
        if language and language_code(language) != named.language:
            raise InputError(f"the language of {task} is {named.language}; leave out --lang")
        chosen, remarks = (
            {name: named.metrics.get(name, {}) for name in metrics} or named.metrics,
            named.remarks,
        )
        loaded = named.gold(data_dir).in_language(named.language)
    if data_dir is not None and any("data_dir" in metric_options(name) for name in chosen):
        options = {**options, "data_dir": data_dir}
    elif data_dir is not None and task is None:
        raise InputError("--data-dir says where a task's corpus is; give --task too, or leave it out")
    if isinstance(categories, str | PathLike):
        categories = without_blank_end(read_lines(categories))
    if categories is not None:
        loaded.categorise(categories)
    return Scorer(
        loaded,
        share_options(chosen, options),
        as_is,
        remarks,
        retokenize=retokenize,
        column=None if column is None else str(column),
    )


def score_files(
    scorer: Scorer, paths: Sequence[str], task: str | None = None, bootstrap: int = 0, sentences: bool = False
) -> list[Result]:
    """Each file's result, under the file's own name unless two files share one."""
    results = scorer.score_all([(path, read_lines(path)) for path in paths], bootstrap, sentences)
    short = [Path(path).name for path in paths]
    names = short if len(set(short)) == len(short) else paths
    return [result._replace(system=name, task=task) for result, name in zip(results, names, strict=True)]


def score(
    hypotheses: StrPath | Iterable[object],
    *,
    metric: str | Sequence[str] = (),
    gold: GivenGold | None = None,
    sources: StrPath | Sequence[str] | None = None,
    references: StrPath | Sequence[object] | None = None,
    task: str | None = None,
    data_dir: StrPath | None = None,
    language: str | None = None,
    categories: StrPath | Sequence[str] | None = None,
    as_is: bool = False,
    retokenize: bool = False,
    column: str | int | None = None,
    bootstrap: int = 0,
    sentences: bool = False,
    system: str | None = None,
    **options: OptionValue,
) -> Result:
    """Score one system's output against a task, a gold file, or sources with references.

    Args:
        hypotheses: a file of lines, JSON, JSON Lines, CSV or essays; or a list with one string or record
            for each sentence. For detection, a hypothesis may be a list of token labels, or one flag.
        metric: one metric's name, or several. The default is the task's, M² with `gold`, and GLEU+ with
            `references`.
        gold: the path of an M2, label or CGED file, a `Gold`, Examples, or a split from `load_dataset`.
        sources: the uncorrected sentences, or their file. A metric without references needs nothing else.
        references: one entry for each sentence; or, if `sources` is a file, the reference files. An entry
            is a reference, a list of them, each annotator's edits, an M2 block, token labels or a flag.
        task: a benchmark's name, in place of `gold`, `sources` and `references`.
        data_dir: your copy of the task's corpus, or of the tables that a metric would download.
        language: the text's ISO 639 code. By default it is told from the sources.
        categories: each sentence's category, or a file of them. They then make up `by_type`.
        as_is: take the hypotheses exactly as they stand, as the official tools do.
        retokenize: respace every line like its source, and not only those that plainly need it.
        column: the name or number of the output's column in a table, if several could be it.
        bootstrap: the number of resamples for a 95% interval and paired tests, such as 1000.
        sentences: whether to add each sentence's figures.
        system: the name in the result. The default is the file's.
        **options: the metrics' own options, such as `beta`.

    Returns:
        A score for each metric. `main` is the first, and `notes` has what the scorer noticed.

    Raises:
        InputError: if the hypotheses do not answer the sources, or a file or option is wrong.
    """
    scorer = make_scorer(
        [metric] if isinstance(metric, str) else list(metric),
        options,
        gold=gold,
        sources=sources,
        references=references,
        task=task,
        data_dir=data_dir,
        language=language,
        categories=categories,
        as_is=as_is,
        retokenize=retokenize,
        column=column,
    )
    if isinstance(hypotheses, str | PathLike):
        system, hypotheses = system or Path(hypotheses).name, read_lines(hypotheses)
    given = hypotheses if isinstance(hypotheses, Mapping) else list(hypotheses)
    return scorer.score(given, system or "hypothesis", bootstrap, sentences)._replace(task=task)
