"""Building a detector's folder from the user's corpora and lexicons."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.corpora.overlap import HeldOut
from gec_hub.formats.folders import new_folder
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.lm import NgramCounts, NgramModel
from gec_hub.lm.encoder import sentences_of
from gec_hub.ngram_detection.detector import MANIFEST, NgramDetector, check_ensemble, majority
from gec_hub.ngram_detection.ensembles import best_threshold, choose, logistic_weights
from gec_hub.ngram_detection.evidence import Examiner
from gec_hub.ngram_detection.labelled import wrong_in
from gec_hub.ngram_detection.lexicons import copy_dictionary, copy_thesaurus
from gec_hub.ngram_detection.script import normalise
from gec_hub.ngram_detection.variants import RULES, VARIANTS
from gec_hub.tasks.benchmark import Benchmark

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


def _counted(sentences: Iterable[str], held_out: HeldOut) -> Iterator[str]:
    left_out = 0
    for text in (normalise("".join(sentence.split())) for sentence in sentences):
        if held_out.shares(text):
            left_out += 1
        else:
            yield text
    if left_out:
        _log.info("Left out %s sentences that are in the development or test data", f"{left_out:,}")


def _count(
    sources: Sources, variants: Sequence[int], examiner: Examiner, held_out: HeldOut, scratch: Path
) -> int:
    """Write each variant's tables, and return the number of characters in the main corpus."""

    def texts(added: bool) -> Iterator[str]:
        return _spool(lambda: _counted(sources.sentences(added), held_out), scratch / f"{added}")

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


def _tune(examiner: Examiner, variants: Sequence[int], dev: Benchmark, goal: str) -> dict[str, Any]:
    evidence, wrong = dict(zip(variants, examiner.examine(dev.sources, variants), strict=True)), wrong_in(dev)
    fitted: dict[str, dict[int, Any]] = {
        "unseen": dict.fromkeys(variants),
        "smoothed": {n: best_threshold(found.mean_shortfalls, wrong) for n, found in evidence.items()},
        "length": {n: logistic_weights(found.features, wrong) for n, found in evidence.items()},
    }
    best = {
        rule: choose({n: found.votes(rule, fitted[rule][n]) for n, found in evidence.items()}, wrong)
        for rule in RULES
    }
    lengths = np.array([len("".join(source.split())) for source in dev.sources])
    return {
        "rule": max(RULES, key=lambda rule: getattr(best[rule][goal], goal)),
        "ensembles": {rule: best[rule][goal].ensemble for rule in RULES},
        "thresholds": fitted["smoothed"],
        "weights": fitted["length"],
        "long": best_threshold(lengths, wrong),
        "choices": {rule: {name: found.ensemble for name, found in best[rule].items()} for rule in RULES},
    }


def build(
    sources: Sources,
    folder: StrPath,
    dev: Benchmark | None = None,
    test: Benchmark | None = None,
    *,
    variants: Sequence[int] | None = None,
    rule: str | None = None,
    votes: int | None = None,
    goal: str = "accuracy",
) -> NgramDetector:
    """Build `variants`, by default all that `sources` allow.

    `dev` chooses the thresholds, then the rule and the ensemble that are best by `goal` (accuracy or f1).
    `rule` fixes the rule, and `votes` the ensemble: that many of all the variants. No sentence of `dev`
    or `test` is counted, and `test` has no other use here.
    """
    numbers = _variants(sources, variants)
    fixed = majority(numbers) if votes is None else majority(numbers)._replace(votes=votes)
    check_ensemble(fixed, numbers)
    if rule not in (None, *(RULES if dev else RULES[:1])):
        raise InputError(f"the rule must be unseen or, given --dev to fit it, smoothed or length; not {rule}")
    config: dict[str, Any] = {
        "rule": "unseen",
        "ensembles": {"unseen": fixed},
        "thresholds": {},
        "choices": {},
    }
    unseen = [text for benchmark in (dev, test) if benchmark for text in benchmark.texts]
    with new_folder(folder) as partial, TemporaryDirectory(dir=partial) as scratch:
        _copy_lexicons(sources, partial)
        examiner = Examiner(partial)
        characters = _count(sources, numbers, examiner, HeldOut(map(normalise, unseen)), Path(scratch))
        config |= _tune(examiner, numbers, dev, goal) if dev else {}
        config["rule"] = rule or config["rule"]
        if votes is not None:
            config["ensembles"] = dict.fromkeys(config["ensembles"], fixed)
        MANIFEST.write(partial, {"language": "zh", "variants": numbers, "characters": characters, **config})
    return NgramDetector(folder)
