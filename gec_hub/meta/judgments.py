"""What people thought of some systems' outputs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.meta.tables import read_entries
from gec_hub.metrics import Gold, load_gold
from gec_hub.metrics.hypothesis import without_blank_end


class Preference(NamedTuple):
    sentence: int
    better: str
    worse: str


class Setting(NamedTuple):
    """One group of judges on one set of systems."""

    name: str
    human: Mapping[str, float]
    """Each system's score from people."""
    preferences: Sequence[Preference]


class Judgments(NamedTuple):
    sources: Sequence[str]
    outputs: Mapping[str, Sequence[str]]
    settings: Sequence[Setting]
    references: Callable[[], Gold]
    """Finds the gold, which only some metrics need."""
    later_wins_ties: bool = False
    """SEEDA's rule: a metric that ties two systems prefers the later name. Otherwise it is half right."""


def preferences_of(sentence: int, values: Mapping[str, float]) -> Iterator[Preference]:
    """Every pair that one ranking does not tie. A higher value is better."""
    for worse, better in combinations(sorted(values, key=values.__getitem__), 2):
        if values[worse] < values[better]:
            yield Preference(sentence, better, worse)


def expected_wins(preferences: Sequence[Preference]) -> dict[str, float]:
    """Each system's share of wins against another, averaged over those that it met (Bojar et al. 2013)."""
    wins = Counter((better, worse) for _, better, worse in preferences)
    shares = defaultdict(list)
    for first, second in sorted({*wins, *(pair[::-1] for pair in wins)}):
        shares[first].append(wins[first, second] / (wins[first, second] + wins[second, first]))
    return {system: fmean(own) for system, own in shares.items()}


def _named(outputs: Sequence[StrPath]) -> dict[str, list[str]]:
    names = [Path(path).name.removesuffix(".gz").removesuffix(".txt") for path in outputs]
    if len(set(names)) < max(2, len(names)):
        raise InputError("give the output files of at least two systems, each with a name of its own")
    return {name: read_lines(path) for name, path in zip(names, outputs, strict=True)}


def read_judgments(
    rankings: StrPath,
    outputs: Sequence[StrPath],
    source: StrPath | None = None,
    refs: Sequence[StrPath] = (),
    gold: StrPath | None = None,
) -> Judgments:
    """Your own human rankings of the systems whose `outputs` are given.

    `rankings` is a table with the columns `sentence` (a line number), `system` (a file's name less `.txt`),
    and `rank` or `score`. Rows that agree in `sentence`, `judge` and `item` are one ranking; the last two
    columns are optional. Give the `source` file, with `refs` or an M2 `gold` for metrics that need them.
    """

    def references() -> Gold:
        if not (gold or refs):
            raise InputError("this metric needs references; add --ref or --gold")
        return load_gold("m2", gold, source, refs)

    if not (source or gold):
        raise InputError("give the sentences that were corrected, with --source or --gold")
    sources, named = (
        without_blank_end(read_lines(source)) if source else references().sources,
        _named(outputs),
    )
    items: dict[tuple[int, str], dict[str, float]] = defaultdict(dict)
    for entry in read_entries(rankings, named, len(sources)):
        items[entry.sentence, entry.item][entry.system] = entry.value
    preferences = [
        pair for (sentence, _), values in items.items() for pair in preferences_of(sentence, values)
    ]
    if not preferences:
        raise InputError("no ranking here puts one system above another", rankings)
    return Judgments(
        sources, named, [Setting(Path(rankings).name, expected_wins(preferences), preferences)], references
    )
