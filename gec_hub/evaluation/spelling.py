"""The rows of Katsumata's table 4.2: no edit, the spell checker, and each system with and without it."""

from collections.abc import Iterator, Mapping, Sequence

from gec_hub import smt, spelling, systems
from gec_hub.core import Corrector, Edit, InputError, Result
from gec_hub.documents import Stages
from gec_hub.evaluation.running import NO_EDIT, NoEdit, evaluate
from gec_hub.models.locate import locate, read_config
from gec_hub.tasks.benchmark import Benchmark

SPELL_CHECKER = "Spell checker"


class _Remembering:
    """The spell checker leaves most sentences as they are, and those need correcting only once."""

    def __init__(self, corrector: Corrector):
        self.corrector, self.language, self.unit = corrector, corrector.language, corrector.unit
        self._edits: dict[tuple[str, ...], list[Edit]] = {}

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        new = [words for words in sentences if tuple(words) not in self._edits]
        self._edits.update(zip(map(tuple, new), self.corrector.correct(new), strict=True))
        return [self._edits[tuple(words)] for words in sentences]


def _take_apart(system: Corrector) -> tuple[Corrector | None, Corrector]:
    """A system's own spell checker, if it starts with one, and the rest."""
    if hasattr(system, "take_apart"):
        return system.take_apart()
    if isinstance(system, Stages) and isinstance(system.correctors[0], spelling.SpellChecker):
        first, *rest = system.correctors
        return first, rest[0] if len(rest) == 1 else Stages(*rest)
    return None, system


def _iterations(name: str, models: Sequence[str]) -> dict[str, int | None]:
    """A phrase-based system has a row for each of its iterations."""
    configs = [read_config(locate(model)) for model in models]
    saved = [set(own.get("weights", ())) if own["model_type"] == smt.MODEL_TYPE else set() for own in configs]
    numbers = sorted(map(int, set.intersection(*saved)))
    return {f"{name}, iteration {number}": number for number in numbers} if len(numbers) > 1 else {name: None}


def _rows(name: str, system: Corrector, benchmarks: Sequence[Benchmark], checked: bool) -> list[Result]:
    results = evaluate({name: system}, benchmarks)
    return [result._replace(metadata={**result.metadata, "spelling": checked}) for result in results]


def _both_ways(name: str, system: object, benchmarks: Sequence[Benchmark]) -> Iterator[Result]:
    if not isinstance(system, Corrector):
        raise InputError(f"{name} only detects errors; compare systems that correct them")
    checker, rest = _take_apart(system)
    rest = _Remembering(rest)
    if system.language == "en":
        yield from _rows(name, Stages(checker or spelling.english(), rest), benchmarks, True)
    yield from _rows(name, rest, benchmarks, False)


def with_and_without_spelling(
    models: Mapping[str, Sequence[str]], benchmarks: Sequence[Benchmark]
) -> Iterator[Result]:
    """A system is one model, or one for each benchmark where it was tuned for each.

    Each result's metadata says whether the `spelling` checker ran first. Only English has one.
    """
    for name, own in models.items():
        if len(own) not in (1, len(benchmarks)):
            raise InputError(f"{name} has {len(own)} models; give one, or one for each of the test sets")
    languages = dict.fromkeys(benchmark.language.code for benchmark in benchmarks)
    for language in languages:
        yield from _rows(NO_EDIT, NoEdit(language), benchmarks, False)
    if "en" in languages:
        yield from _rows(SPELL_CHECKER, spelling.english(), benchmarks, True)
    for name, own in models.items():
        shares = [benchmarks] if len(own) == 1 else [[benchmark] for benchmark in benchmarks]
        for row, iteration in _iterations(name, own).items():
            for model, share in zip(own, shares, strict=True):
                yield from _both_ways(row, systems.load(model, iteration=iteration).system, share)
