"""A saved set of n-gram detectors, as one Detector."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import Edit, InputError, Unit, batched
from gec_hub.formats.folders import Manifest
from gec_hub.formats.lines import StrPath
from gec_hub.lm.protocol import offsets_of
from gec_hub.ngram_detection.ensembles import Ensemble
from gec_hub.ngram_detection.evidence import Evidence, Examiner
from gec_hub.ngram_detection.variants import RULES, VARIANTS

MANIFEST = Manifest("gec-ngram-detector", "gec-hub ngram build")
BATCH = 2048


class Ngram(NamedTuple):
    """`words` are as the sentence writes them, whatever its script."""

    words: list[str]
    count: int  # type: ignore[assignment]
    shortfall: float


class NgramDetector:
    """`rule`, `members` and `votes` replace the choices that were saved with it."""

    language = "zh"
    unit: Unit = "char"

    def __init__(
        self,
        folder: StrPath,
        rule: str | None = None,
        members: Sequence[int] | None = None,
        votes: int | None = None,
    ):
        config = MANIFEST.read(folder)
        try:
            self.variants: list[int] = config["variants"]
            self.characters: int = config["characters"]
            self._fitted: dict[str, dict[int, Any]] = {
                "unseen": dict.fromkeys(self.variants),
                "smoothed": {int(number): float(value) for number, value in config["thresholds"].items()},
                "length": {int(number): list(own) for number, own in config.get("weights", {}).items()},
            }
            self.long: float | None = config.get("long")
            """The characters above which length alone best flags a sentence of the development data."""
            self.choices = {
                name: {goal: Ensemble(tuple(found[0]), found[1]) for goal, found in goals.items()}
                for name, goals in config["choices"].items()
            }
            """For each rule, what was best on development data, by goal."""
            self.rule: str = rule or config["rule"]
            saved = config["ensembles"].get(self.rule)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"config.json is damaged ({error}); build the detector again", folder) from error
        if saved is None:
            remedy = "build it with --dev" if self.rule in RULES else f"choose from {', '.join(RULES)}"
            raise InputError(f"this detector has no rule {self.rule!r}; {remedy}", folder)
        default = majority(members) if members else Ensemble(tuple(saved[0]), saved[1])
        self.ensemble = default if votes is None else default._replace(votes=votes)
        check_ensemble(self.ensemble, self.variants)
        self._examiner = Examiner(Path(folder))

    def votes(self, texts: Sequence[str]) -> dict[str, dict[int, np.ndarray]]:
        """Which sentences each variant flags, by rule."""
        rules = [rule for rule in RULES if self._fitted[rule]]
        found: dict[str, dict[int, list[np.ndarray]]] = {rule: {} for rule in rules}
        for batch in batched(texts, BATCH):
            for number, evidence in zip(
                self.variants, self._examiner.examine(batch, self.variants), strict=True
            ):
                for rule in rules:
                    found[rule].setdefault(number, []).append(
                        evidence.votes(rule, self._fitted[rule][number])
                    )
        return {rule: {n: np.concatenate(parts) for n, parts in found[rule].items()} for rule in rules}

    def _marks(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        """For each sentence that is flagged, how many members mark each character; zeros for the others."""
        members = self.ensemble.members
        offsets = offsets_of([len(text) for text in texts])
        marks, votes = np.zeros(offsets[-1], np.int64), {}
        for number, evidence in zip(members, self._examiner.examine(texts, members), strict=True):
            how = self.rule, self._fitted[self.rule][number]
            suspects, votes[number] = evidence.suspects(*how), evidence.votes(*how)
            opened, closed = (np.bincount(side[suspects], minlength=len(marks) + 1) for side in evidence[1:3])
            marks += np.cumsum(opened - closed)[:-1] > 0
        marks *= np.repeat(self.ensemble.flags(votes), np.diff(offsets))
        return iter(np.split(marks, offsets[1:-1]))

    def _spans(self, tokens: Sequence[str], marks: np.ndarray) -> list[Edit]:
        """The runs of tokens that enough members mark or, where they disagree, that most do."""
        if not marks.any():
            return []
        owners = np.repeat(np.arange(len(tokens)), [len(token) for token in tokens])
        marked = np.zeros(len(tokens) + 2, bool)
        marked[owners[marks >= min(self.ensemble.votes, marks.max())] + 1] = True
        edges = np.flatnonzero(marked[1:] != marked[:-1]).reshape(-1, 2).tolist()
        return [Edit(start, end, None, "UNSEEN" if self.rule == "unseen" else "RARE") for start, end in edges]

    def detect(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        spans: list[list[Edit]] = []
        for batch in batched(sentences, BATCH):
            tokens = [["".join(token.split()) for token in sentence] for sentence in batch]
            spans += map(self._spans, tokens, self._marks(["".join(sentence) for sentence in tokens]))
        return spans

    def explain(self, text: str) -> dict[int, tuple[bool, list[Ngram]]]:
        """Each member's vote on a sentence, and its n-grams with their counts, as in the paper's table 1."""
        text, members = "".join(text.split()), self.ensemble.members
        return {
            number: (
                bool(found.votes(self.rule, self._fitted[self.rule][number])[0]),
                _ngrams(text, number, found),
            )
            for number, found in zip(members, self._examiner.examine([text], members), strict=True)
        }


def _ngrams(text: str, number: int, evidence: Evidence) -> list[Ngram]:
    ends, order = evidence.ends.tolist(), VARIANTS[number].order
    words = [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return [
        Ngram(
            words[last - order + 1 : last + 1], int(evidence.counts[last]), float(evidence.shortfalls[last])
        )
        for last in np.flatnonzero(evidence.counts >= 0).tolist()
    ]


def majority(members: Sequence[int]) -> Ensemble:
    """Half of the members, rounded down, as in both of the paper's best ensembles."""
    distinct = tuple(sorted(set(members)))
    return Ensemble(distinct, max(1, len(distinct) // 2))


def check_ensemble(ensemble: Ensemble, variants: Sequence[int]) -> None:
    if missing := sorted(set(ensemble.members) - set(variants)):
        raise InputError(f"this detector has no variant {missing[0]}; choose from {list(variants)}")
    if not 1 <= ensemble.votes <= len(ensemble.members):
        raise InputError(f"votes must be from 1 to the number of members, {len(ensemble.members)}")


load = NgramDetector
