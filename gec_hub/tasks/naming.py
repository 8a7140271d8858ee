"""Data named in one word, as commands, recipes and `gec_hub.evaluate` take it."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gec_hub.core import Example, InputError
from gec_hub.corpora import CORPORA, read
from gec_hub.corpora.corpus import Corpus
from gec_hub.corpora.loading import is_file, open_source
from gec_hub.corpora.own import format_of
from gec_hub.formats.lines import StrPath
from gec_hub.tasks import pairs
from gec_hub.tasks.benchmark import Benchmark, Metrics, needs_corrections
from gec_hub.tasks.registry import TASKS

logger = logging.getLogger(__name__)


def read_named(
    name: str,
    data_dir: StrPath | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
    usual: str | None = None,
    plain: bool = False,
    **options: Any,
) -> Iterator[Example]:
    """A task, `CORPUS[:CONFIG][:SPLIT]`, or a file, which with `plain` may be sentences without corrections.

    Where the name has no split, `split` is read; failing that the `usual` one, or the copy's only one.
    A file's `config` is its format.
    """
    corpus, *parts = name.split(":")
    if name in TASKS and not (config or split):
        return read(*TASKS[name].corpus, data_dir, **options)
    if corpus not in CORPORA:
        plain = (
            plain and is_file(name) and not options.get("references") and format_of(Path(name)) == "parallel"
        )
        return read(name, "parallel" if plain else config, **options)
    known = CORPORA[corpus]
    has_config = len(parts) > 1 or (parts and (parts[0] in known.configs or known.config_for(parts[0])))
    config = parts.pop(0) if has_config else config
    if split := ":".join(parts) or split:
        usual = None
    if not usual:
        return read(corpus, config, split, data_dir, **options)
    source = open_source(corpus, config, data_dir, **options)
    held = source.splits()
    return source.locate(held[0] if len(held) == 1 else usual).examples()


def is_named(name: str) -> bool:
    """Whether this is a task or a corpus, which wins over a file of that name."""
    return name in TASKS or name.partition(":")[0] in CORPORA


def corpus_of(name: str) -> Corpus | None:
    return CORPORA.get(TASKS[name].corpus[0] if name in TASKS else name.partition(":")[0])


def holds_markdown(name: str) -> bool:
    corpus = corpus_of(name)
    return corpus is not None and corpus.markdown


def short_name(name: str) -> str:
    """For tables, logs and cards, which never show the user's folders."""
    return Path(name).name


def read_annotated(name: str, data_dir: StrPath | None = None, **options: Any) -> list[Example]:
    """The examples of `read_named` that have a reference."""
    examples = list(read_named(name, data_dir, **options))
    annotated = [example for example in examples if example.references]
    if not annotated:
        raise InputError(f"{name} has no corrections; name data with sentences and their corrections")
    if left := len(examples) - len(annotated):
        logger.warning("%s: %d sentences have no correction, and are left out", name, left)
    return annotated


def _usual_metrics(name: str, examples: Sequence[Example]) -> Metrics:
    """Those of the corpus's tasks where they score corrections; failing that, M² or token detection."""
    if not any(pairs.correction(example) not in (None, example.source) for example in examples):
        return {"detection": {}}
    corpus = name.partition(":")[0]
    tasks = (task for task in TASKS.values() if task.corpus[0] == corpus)
    return next((task.metrics for task in tasks if needs_corrections(task.metrics)), {"m2": {}})


def open_benchmark(
    name: str,
    data_dir: StrPath | None = None,
    metrics: Sequence[str] = (),
    raw: bool | None = None,
    **options: Any,
) -> Benchmark:
    """Named data with its own metrics, or with `metrics`. `options` are those of `read_named`.

    By default it is `raw` if its sentences hold Markdown, which no system is meant to see.
    """
    raw = holds_markdown(name) if raw is None else raw
    if task := TASKS.get(name):
        return Benchmark.from_task(
            task, data_dir, {metric: task.metrics.get(metric, {}) for metric in metrics}, raw
        )
    examples = read_annotated(name, data_dir, **options)
    chosen = {metric: {} for metric in metrics} or _usual_metrics(name, examples)
    return Benchmark.from_examples(short_name(name), examples, chosen, raw=raw)
