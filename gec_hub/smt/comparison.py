"""The rows of Katsumata's table 4.2: no edit, the spell checker, and each system with and without it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gec_hub import spelling
from gec_hub.core import Corrector, Edit, InputError, Result
from gec_hub.documents import Stages
from gec_hub.smt.benchmark import Benchmark


class Row(NamedTuple):
    system: str
    spelling: bool
    results: list[Result | None]
    """One for each benchmark, or None where the system is for another language."""


def take_apart(system: Corrector) -> tuple[Corrector | None, Corrector]:
    """A system's own spell checker, if it starts with one, and the rest."""
    if hasattr(system, "take_apart"):
        return system.take_apart()
    if isinstance(system, Stages) and isinstance(system.correctors[0], spelling.SpellChecker):
        first, *rest = system.correctors
        return first, rest[0] if len(rest) == 1 else Stages(*rest)
    return None, system


class _Remembering:
    """The spell checker leaves most sentences as they are, and those need correcting only once."""

    def __init__(self, corrector: Corrector):
        self.corrector, self.language, self.unit = corrector, corrector.language, corrector.unit
        self._edits: dict[tuple[str, ...], list[Edit]] = {}

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        new = [words for words in sentences if tuple(words) not in self._edits]
        self._edits.update(zip(map(tuple, new), self.corrector.correct(new), strict=True))
        return [self._edits[tuple(words)] for words in sentences]


def _results(name: str, system: object, benchmark: Benchmark) -> list[Result | None]:
    """With the spell checker, which only English has, and without."""
    if not isinstance(system, Corrector):
        raise InputError(f"{name} only detects errors; compare systems that correct them")
    if system.language != benchmark.language:
        return [None, None]
    checker, rest = take_apart(system)
    rest = _Remembering(rest)
    alone = benchmark.run(rest, name)
    if system.language != "en":
        return [None, alone]
    return [benchmark.run(Stages(checker or spelling.english(), rest), name), alone]


def compare(
    systems: Mapping[str, Sequence[Callable[[], object]]], benchmarks: Sequence[Benchmark]
) -> Iterator[Row]:
    """A system is one loader, or one for each benchmark where it was tuned for each."""
    for name, loaders in systems.items():
        if len(loaders) not in (1, len(benchmarks)):
            raise InputError(f"{name} has {len(loaders)} models; give one, or one for each of the test sets")
    yield Row("No edit", False, [each.score(each.gold.sources, "No edit") for each in benchmarks])
    if any(each.language == "en" for each in benchmarks):
        name, checker = "Spell checker", spelling.english()
        yield Row(name, True, [b.run(checker, name) if b.language == "en" else None for b in benchmarks])
    for name, loaders in systems.items():
        columns = []
        for index, benchmark in enumerate(benchmarks):
            if index < len(loaders):
                system = loaders[index]()
            columns.append(_results(name, system, benchmark))
        if not any(map(any, columns)):
            raise InputError(f"no test set is in the language of {name}; name one with --test")
        for checked, results in zip((True, False), zip(*columns, strict=True), strict=True):
            if any(results):
                yield Row(name, checked, list(results))
