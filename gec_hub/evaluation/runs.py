"""A folder of runs: which system, benchmark and seed each file belongs to, and its Results."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

from gec_hub.core import InputError, Result
from gec_hub.evaluation.comparison import BY_TYPE
from gec_hub.evaluation.remembered import remembered
from gec_hub.evaluation.running import RESULT_SUFFIX, file_name
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.metrics.hypothesis import check_hypothesis
from gec_hub.tasks import TASKS
from gec_hub.tasks.benchmark import Benchmark, Reading, needs_corrections
from gec_hub.tasks.naming import open_benchmark, read_annotated, short_name

logger = logging.getLogger(__name__)

VOTE = "Vote"
_MODEL_RESULTS = "results.jsonl"
_SUFFIXES = re.compile(r"(\.(txt|out|hyp|pred|tok|m2|jsonl?|csv|tsv|gz))+$", re.IGNORECASE)
_SEED = re.compile(r"(?:^|[/._-])seed[-_=]?(\d+)(?=$|[/._-])", re.IGNORECASE)
_NOT_A_RUN = re.compile(r"\.(md|log|ya?ml|py|sh|tex|pdf|png)$", re.IGNORECASE)
_KEYS = {"cefr": "level", "l1": "first_language"}


class Run(NamedTuple):
    """`data` is the benchmark as `naming.open_benchmark` takes it."""

    path: Path
    system: str
    data: str
    seed: str | None


def _files(folder: Path) -> Iterator[Path]:
    """A trained model's folder counts as its results alone."""
    if (folder / "training.json").exists() or (folder / "config.json").exists():
        yield from folder.glob(_MODEL_RESULTS)
        return
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            yield from _files(path) if path.is_dir() else [path]


def _without_seed(name: str) -> tuple[str, str | None]:
    seed = _SEED.search(name)
    return _SEED.sub("", name).strip("/._-"), seed and seed[1]


def _spellings(tasks: Sequence[str]) -> dict[str, str]:
    """Each benchmark by the ways in which a path may name it, longest first."""
    names = {name: name for name in TASKS}
    for data in tasks:
        name = file_name(short_name(data))
        names |= {_SUFFIXES.sub("", name): data, name: data}
    return dict(sorted(names.items(), key=lambda item: -len(item[0])))


def _identify(path: Path, folder: Path, names: Mapping[str, str], only: str | None) -> Run | None:
    """The path names the benchmark and perhaps a seed, in any order. The rest of it names the system."""
    rest = path.relative_to(folder).as_posix()
    for name, data in names.items():
        without, found = re.subn(rf"(^|[/._-]){re.escape(name)}(?=$|[/._-])", "", rest, count=1)
        if found:
            rest, only = without, data
            break
    else:
        only = only or names.get(folder.name)
    system, seed = _without_seed(_SUFFIXES.sub("", rest))
    return Run(path, system or folder.name, only, seed) if only else None


def _stored(path: Path) -> Iterator[Result]:
    """A model's validation scores are left out."""
    try:
        results = [Result.from_dict(json.loads(line)) for line in read_lines(path) if line.strip()]
    except ValueError as error:
        raise InputError(f"these are not stored results ({error})", path) from error
    return (result for result in results if result.metadata.get("role", "test") == "test")


def _groups(
    data: str, benchmark: Benchmark, keys: Sequence[str], data_dir: StrPath | None
) -> dict[str, list[str]]:
    """Each sentence's label under each of the keys that this benchmark has."""
    if not keys:
        return {}
    rows = [example.metadata for example in read_annotated(data, data_dir)]
    known = sorted({key for row in rows for key in row}) if len(rows) == len(benchmark.sources) else []
    groups = {}
    for key in keys:
        if (own := key if key in known else _KEYS.get(key.lower())) in known:
            groups[key] = [str(row.get(own or "") or "unknown") for row in rows]
        else:
            logger.warning(
                "%s has no %s to break scores down by; it has %s",
                benchmark.name,
                key,
                ", ".join([BY_TYPE, *known]),
            )
    return groups


def _voted(
    benchmark: Benchmark, files: Sequence[tuple[str, list[str]]], votes: int, reading: Reading
) -> list[str]:
    from gec_hub.combination import combine

    sources, language = benchmark.sources, benchmark.language.code
    outputs = [
        check_hypothesis(sources, lines, name=name, language=language, **reading).hypotheses
        for name, lines in files
    ]
    names = [name for name, _ in files]
    return combine(sources, outputs, min_votes=votes or None, language=language, as_is=True, names=names)


def _scored(
    benchmark: Benchmark,
    runs: Sequence[Run],
    bootstrap: int,
    groups: Mapping[str, Sequence[str]],
    vote: int | None,
    reading: Reading,
) -> list[Result]:
    files = [(str(run.path), read_lines(run.path)) for run in runs]
    votes = vote if len(files) > 1 and needs_corrections(benchmark.metrics) else None

    def score() -> list[Result]:
        voted = [] if votes is None else [(VOTE, _voted(benchmark, files, votes, reading))]
        return benchmark.score_files([*files, *voted], bootstrap, groups, **reading)

    gold = [benchmark.name, benchmark.signatures, benchmark.scorer.gold.categories]
    scored = remembered([gold, files, bootstrap, groups, votes, reading], score)
    names, results = [*((run.system, run.seed) for run in runs), (VOTE, None)], []
    for (system, seed), result in zip(names, scored, strict=False):
        for note in result.notes:
            logger.warning("%s: %s", result.system, note)
        results.append(result._replace(system=system, metadata={**result.metadata, "seed": seed}))
    return results


def _check_distinct(runs: Sequence[Run]) -> None:
    seen: dict[tuple[str, str, str | None], Run] = {}
    for run in runs:
        if (other := seen.setdefault(run[1:], run)) is not run:
            raise InputError(
                f"this and {other.path} are one system on one task; if they are two seeds, name them so, "
                "as in seed1 and seed2",
                run.path,
            )


def score_runs(
    folder: StrPath,
    tasks: Sequence[str] = (),
    *,
    metrics: Sequence[str] = (),
    data_dir: StrPath | None = None,
    bootstrap: int = 0,
    by: Sequence[str] = (),
    vote: int | None = None,
    **reading: Unpack[Reading],
) -> list[Result]:
    """Score the outputs in a folder, and read the results that models and `evaluate` have stored in it.

    `tasks` are the benchmarks to show, in order: by default, every task that a path names. `by` are keys of
    the sentences' metadata to break scores down by. `vote` adds the edits that this many of a benchmark's
    outputs make, or with 0 that most do.
    """
    root, names = Path(folder), _spellings(tasks)
    if not root.is_dir():
        raise InputError("this is not a folder; name the one that holds the runs", folder)
    runs, stored, unknown = [], [], []
    for path in _files(root):
        if path.name == _MODEL_RESULTS or path.name.endswith(RESULT_SUFFIX):
            system, _ = _without_seed(path.parent.relative_to(root).as_posix())
            stored += [result._replace(system=system or result.system) for result in _stored(path)]
        elif _NOT_A_RUN.search(path.name) or any(Path(data).resolve() == path.resolve() for data in tasks):
            continue
        elif run := _identify(path, root, names, tasks[0] if len(tasks) == 1 else None):
            runs.append(run)
        else:
            unknown.append(path)
    if unknown:
        logger.warning(
            "%d files are left out, such as %s: their paths name no task", len(unknown), unknown[0]
        )
    _check_distinct(runs)
    results = []
    for data in tasks or dict.fromkeys(run.data for run in runs):
        if own := [run for run in runs if run.data == data]:
            benchmark = open_benchmark(data, data_dir, metrics)
            groups = _groups(data, benchmark, [key for key in by if key != BY_TYPE], data_dir)
            results += _scored(benchmark, own, bootstrap, groups, vote, reading)
    scored = {(result.system, result.task) for result in results}
    wanted = set(map(short_name, tasks))
    results += [r for r in stored if (r.system, r.task) not in scored and (not tasks or r.task in wanted)]
    if not results:
        raise InputError(
            "no run was found; name files as in SYSTEM/conll2014.txt or conll2014/SYSTEM.seed1.txt, "
            "or give one --task for them all",
            folder,
        )
    return results
