"""`gec_hub.evaluate`: one call from systems to their Results."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeVar, cast, overload
from urllib.parse import urlsplit

from gec_hub.core import Corrector, Detector, Edit, InputError, Result, Unit
from gec_hub.documents import Proofreader
from gec_hub.formats.lines import StrPath
from gec_hub.formats.outputs import write_output
from gec_hub.systems.table import open_system
from gec_hub.tasks.benchmark import Benchmark, Output, needs_corrections
from gec_hub.tasks.naming import open_benchmark, short_name

System = StrPath | Proofreader | Corrector | Detector
"""A name, folder or Hub id that `gec_hub.load` opens, what it returns, or any Corrector or Detector."""
Data = StrPath | Benchmark
_Item = TypeVar("_Item")

NO_EDIT = "No edit"
RESULT_SUFFIX = ".result.json"


class NoEdit:
    """The baseline that leaves every sentence as it is."""

    unit: Unit = "word"

    def __init__(self, language: str):
        self.language = language

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        return [[] for _ in sentences]


@overload
def evaluate(  # type: ignore[overload-overlap]
    system: System,
    task: Data,
    *,
    metric: str | Sequence[str] = (),
    data_dir: StrPath | None = None,
    raw: bool | None = None,
    bootstrap: int = 0,
    out: StrPath | None = None,
    **options: object,
) -> Result: ...
@overload
def evaluate(
    system: System | Sequence[System] | Mapping[str, System],
    task: Data | Sequence[Data],
    *,
    metric: str | Sequence[str] = (),
    data_dir: StrPath | None = None,
    raw: bool | None = None,
    bootstrap: int = 0,
    out: StrPath | None = None,
    **options: object,
) -> list[Result]: ...
def evaluate(
    system: System | Sequence[System] | Mapping[str, System],
    task: Data | Sequence[Data],
    *,
    metric: str | Sequence[str] = (),
    data_dir: StrPath | None = None,
    raw: bool | None = None,
    bootstrap: int = 0,
    out: StrPath | None = None,
    **options: object,
) -> Result | list[Result]:
    """Run correctors or detectors on benchmarks, and score them.

    Args:
        system: A shipped model's name, a folder, a Hub id, or a loaded corrector or detector. Give a list
            for several, or a dictionary to name them.
        task: A task, `CORPUS[:CONFIG][:SPLIT]`, or a file of sentences with their corrections; or a list.
        metric: The metrics to use in place of the data's own.
        data_dir: A folder above the corpora. The default is `$GEC_HUB_DATA`.
        raw: Give each sentence as untokenised text, through all that `gec-hub correct` does to a document.
            By default a system gets the benchmark's tokens, as in published work, unless it holds Markdown.
        bootstrap: The number of resamples for intervals and paired tests.
        out: A folder of runs that keeps each output, for `gec-hub table`.
        **options: Options of `gec_hub.load`, for the systems that are given by name.

    Returns:
        The Result of one system on one task. If either is a list, a list with a Result for each system on
        each task in its language.
    """
    metrics = [metric] if isinstance(metric, str) else metric
    benchmarks = [
        data if isinstance(data, Benchmark) else open_benchmark(str(data), data_dir, metrics, raw)
        for data in _listed(task)
    ]
    named = _named(system)
    results = [
        result
        for name, given in named.items()
        for result in _results(name, _open(given, options), benchmarks, bootstrap, out)
    ]
    return results if _is_several(system) or _is_several(task) else results[0]


def _is_several(given: object) -> bool:
    return isinstance(given, Sequence | Mapping) and not isinstance(given, str)


def _listed(given: _Item | Sequence[_Item]) -> Sequence[_Item]:
    return cast(Sequence[_Item], given if _is_several(given) else [given])


def _named(given: System | Sequence[System] | Mapping[str, System]) -> Mapping[str, System]:
    if isinstance(given, Mapping):
        return given
    listed: Sequence[System] = _listed(given)
    names = list(map(name_of, listed))
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two systems are called {repeated[0]}; give each a name of its own")
    return dict(zip(names, listed, strict=True))


def name_of(system: System) -> str:
    if isinstance(system, str) and (address := urlsplit(system)).scheme in ("http", "https"):
        return address.fragment or address.hostname or address.scheme
    if isinstance(system, str | PathLike):
        return short_name(str(Path(system).resolve()))
    return type(system.system if isinstance(system, Proofreader) else system).__name__


def _open(system: System, options: Mapping[str, object]) -> Corrector | Detector:
    if isinstance(system, str | PathLike):
        return open_system(system, options)
    if options:
        raise InputError(f"{next(iter(options))} is an option for loading a system, and this one is loaded")
    if isinstance(system, Proofreader):
        return system.system
    if not isinstance(system, Corrector | Detector):
        raise InputError(
            "a system is a name, or an object with `language`, `unit`, and `correct` or `detect`"
        )
    return system


def _results(
    name: str,
    system: Corrector | Detector,
    benchmarks: Sequence[Benchmark],
    bootstrap: int,
    out: StrPath | None,
) -> Iterator[Result]:
    own = [benchmark for benchmark in benchmarks if benchmark.language.code == system.language]
    if not own:
        raise InputError(f"{name} is for the language {system.language}, and no test set is in it")
    for benchmark in own:
        benchmark.check(name, isinstance(system, Corrector))
    for benchmark in own:
        outputs = benchmark.run(system)
        result = benchmark.score(outputs, name, bootstrap)
        if out is not None:
            _keep(Path(out), benchmark, outputs, result)
        yield result


def file_name(name: str) -> str:
    """A system's or a benchmark's name, as it stands in a folder of runs."""
    return re.sub(r'^\.|[\\/:*?"<>|]', "_", name)


def _keep(folder: Path, benchmark: Benchmark, outputs: Sequence[Output], result: Result) -> None:
    """Corrections are kept as text, which any scorer reads. Detections are kept as their Result."""
    path = folder / file_name(result.system) / file_name(benchmark.name)
    if needs_corrections(benchmark.metrics):
        write_output(f"{path}.txt", (f"{output.text}\n" for output in outputs))
    else:
        write_output(f"{path}{RESULT_SUFFIX}", json.dumps(result.to_dict(), ensure_ascii=False) + "\n")
