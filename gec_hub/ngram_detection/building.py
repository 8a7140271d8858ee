"""Building a detector's folder from the user's corpora and lexicons."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.folders import new_folder
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.lm import NgramCounts, NgramModel
from gec_hub.lm.encoder import sentences_of
from gec_hub.ngram_detection.detector import MANIFEST, NgramDetector, check_ensemble, majority
from gec_hub.ngram_detection.ensembles import best_threshold, choose
from gec_hub.ngram_detection.evidence import Examiner
from gec_hub.ngram_detection.labelled import Labelled
from gec_hub.ngram_detection.lexicons import copy_dictionary, copy_thesaurus
from gec_hub.ngram_detection.script import normalise
from gec_hub.ngram_detection.variants import RULES, VARIANTS

_log = logging.getLogger(__name__)


class Sources(NamedTuple):
    """Corpora are files of raw clean text in either script, with a sentence or a paragraph on each line."""

    corpus: Sequence[StrPath] = ()
    essays: Sequence[str] = ()
    """Corrected learner sentences, which join `corpus`."""
    added: Sequence[StrPath] = ()
    small_dictionary: StrPath | None = None
    large_dictionary: StrPath | None = None
    """By default, jieba's own."""
    thesaurus: StrPath | None = None
    every: int = 1
    """Use only one sentence in this many."""

    def lacks(self, number: int) -> str | None:
        """The option that a variant needs and that was not given."""
        variant = VARIANTS[number]
        needs = {
            "--small-dictionary": variant.dictionary == "small" and not self.small_dictionary,
            "--added": variant.added and not self.added,
            "--thesaurus": variant.thesaurus and not self.thesaurus,
        }
        return next((option for option, lacking in needs.items() if lacking), None)

    def sentences(self, added: bool) -> Iterator[str]:
        files = chain.from_iterable(map(iter_lines, self.added if added else self.corpus))
        lines = files if added else chain(files, self.essays)
        return islice(sentences_of(lines, "zh"), 0, None, self.every)


def _variants(sources: Sources, wanted: Sequence[int] | None) -> list[int]:
    if not sources.corpus and not sources.essays:
        raise InputError("there is no clean text to count; give --corpus or --essays")
    for number in wanted or ():
        if number not in VARIANTS:
            raise InputError(f"there is no variant {number}; choose from 1 to {len(VARIANTS)}")
        if option := sources.lacks(number):
            raise InputError(f"variant {number} ({VARIANTS[number]}) needs {option}")
    return sorted(set(wanted or (number for number in VARIANTS if not sources.lacks(number))))


def _copy_lexicons(sources: Sources, folder: Path) -> None:
    for name, path in (("small", sources.small_dictionary), ("large", sources.large_dictionary)):
        if path:
            copy_dictionary(path, folder / f"{name}.dictionary.txt")
    if sources.thesaurus:
        copy_thesaurus(sources.thesaurus, folder / "thesaurus.txt")


def _spool(lines: Callable[[], Iterable[str]], path: Path) -> Iterator[str]:
    """Lines that are made once, and read back from disk each time that they are needed."""
    if not path.exists():
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines())
    return iter_lines(path)


def _count(sources: Sources, variants: Sequence[int], examiner: Examiner, scratch: Path) -> int:
    """Write each variant's tables, and return the number of characters in the main corpus."""

    def texts(added: bool) -> Iterator[str]:
        return _spool(
            lambda: (normalise("".join(text.split())) for text in sources.sentences(added)),
            scratch / f"{added}",
        )

    def units(dictionary: str | None, added: bool) -> Iterator[str]:
        return _spool(
            lambda: (" ".join(examiner.split([text], dictionary)[0]) for text in texts(added)),
            scratch / f"{dictionary}-{added}",
        )

    def symbols(number: int) -> Iterator[str]:
        variant = VARIANTS[number]
        lines = chain(
            units(variant.dictionary, False), units(variant.dictionary, True) if variant.added else ()
        )
        return (examiner.symbols(number, line.split()) for line in lines)

    for table, number in {VARIANTS[number].table: number for number in reversed(variants)}.items():
        _log.info("Counting for variant %d: %s", number, VARIANTS[number])
        for kind, name in ((NgramCounts, "counts"), (NgramModel, "model")):
            lines = _spool(lambda number=number: symbols(number), scratch / table)  # type: ignore[misc]
            kind.build(lines, examiner.folder / table / name, VARIANTS[number].order)
    return sum(map(len, texts(False)))


def _tune(examiner: Examiner, variants: Sequence[int], dev: Labelled, goal: str) -> dict[str, Any]:
    evidence = dict(zip(variants, examiner.examine(dev.sentences, variants), strict=True))
    thresholds = {
        number: best_threshold(found.mean_shortfalls, dev.wrong) for number, found in evidence.items()
    }
    best = {
        "unseen": choose({number: found.votes(None) for number, found in evidence.items()}, dev.wrong),
        "smoothed": choose({n: found.votes(thresholds[n]) for n, found in evidence.items()}, dev.wrong),
    }
    return {
        "rule": max(RULES, key=lambda rule: getattr(best[rule][goal], goal)),
        "ensembles": {rule: best[rule][goal].ensemble for rule in RULES},
        "thresholds": thresholds,
        "choices": {rule: {name: found.ensemble for name, found in best[rule].items()} for rule in RULES},
    }


def build(
    sources: Sources,
    folder: StrPath,
    dev: Labelled | None = None,
    *,
    variants: Sequence[int] | None = None,
    rule: str | None = None,
    votes: int | None = None,
    goal: str = "accuracy",
) -> NgramDetector:
    """Build `variants`, by default all that `sources` allow.

    `dev` chooses the thresholds, then the rule and the ensemble that are best by `goal` (accuracy or f1).
    `rule` fixes the rule, and `votes` the ensemble: that many of all the variants.
    """
    numbers = _variants(sources, variants)
    fixed = majority(numbers) if votes is None else majority(numbers)._replace(votes=votes)
    check_ensemble(fixed, numbers)
    if rule not in (None, *(RULES if dev else RULES[:1])):
        raise InputError(
            f"the rule must be unseen or, given --dev to set its thresholds, smoothed; not {rule}"
        )
    config: dict[str, Any] = {
        "rule": "unseen",
        "ensembles": {"unseen": fixed},
        "thresholds": {},
        "choices": {},
    }
    with new_folder(folder) as partial, TemporaryDirectory(dir=partial) as scratch:
        _copy_lexicons(sources, partial)
        examiner = Examiner(partial)
        characters = _count(sources, numbers, examiner, Path(scratch))
        config |= _tune(examiner, numbers, dev, goal) if dev else {}
        config["rule"] = rule or config["rule"]
        if votes is not None:
            config["ensembles"] = dict.fromkeys(config["ensembles"], fixed)
        MANIFEST.write(partial, {"language": "zh", "variants": numbers, "characters": characters, **config})
    return NgramDetector(folder)
