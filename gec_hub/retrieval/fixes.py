"""Which corrections are sure enough to be shown to a learner as the answer.

`benchmarks/examples_learner.py --fit` fits the weights, and shows what each threshold would do.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gec_hub.core import Edit, apply_edits
from gec_hub.documents.reasons import reason
from gec_hub.retrieval.groups import Ranking
from gec_hub.retrieval.results import Group
from gec_hub.text import chinese
from gec_hub.text.align import gaps

CORRECTOR = {"confidence": 0.45, "evidence": 0.15, "bias": 0.32}
EXAMPLES = {"evidence": 0.68, "likeness": 0.17, "attested": -0.32, "usual": 0.25, "bias": -0.69}
"""What each feature adds to the log odds that a corrector's fix is right, and one from the examples alone."""
CORRECTOR_SURE, EXAMPLES_SURE = 0.53, 0.55
_UNSTATED = 0.9
"""The confidence of a corrector that gives none."""
_CONSIDERED = 4
_NO_EVIDENCE, _USUAL_EVIDENCE, _TELLING_SIZE = -7.0, -3.8, 50_000
"""That an index of this size lacks a change tells against it. That a small one does tells nothing."""
_COMMON = 20


class Fix(NamedTuple):
    """Write `words` for the query's words [start, end)."""

    start: int
    end: int
    words: list[str]
    type: str | None
    reason: str | None
    features: Mapping[str, float]
    score: float


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return float(np.log(probability / (1 - probability)))


def _score(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return float(1 / (1 + np.exp(-sum(weight * features[name] for name, weight in weights.items()))))


def _features(ranking: Ranking, start: int, end: int, words: Sequence[str]) -> dict[str, float]:
    """What the index knows for and against a change.

    `attested` counts the correct sentences that have the query's words as they are. `usual` is above zero
    where those words were nearly as often changed in this way as kept, as a misspelt word is.
    """
    changes = ranking.examples.same_changes(ranking.words[start:end], words)
    evidence, rate = ranking.evidence(start, end, changes)
    floor = np.interp(len(ranking.index), [0, _TELLING_SIZE], [_USUAL_EVIDENCE, _NO_EVIDENCE])
    return {
        "evidence": max(evidence, float(floor)),
        "likeness": float(ranking.instances(start, end, changes)[1].max(initial=0)),
        "attested": float(np.log1p(ranking.in_correct_text(start, end, neighbours=1))),
        "usual": max(0.0, _logit(rate) + 2),
        "bias": 1.0,
    }


def from_corrector(
    query: str, ranking: Ranking, edits: Sequence[Edit], to_index: Callable[[str], str]
) -> Iterator[Fix]:
    """Each edit in whole words, aligned as the index's pairs are."""
    for edit in (edit for edit in edits if edit.replacement is not None):
        corrected = ranking.language.split(to_index(apply_edits(query, [edit])))
        if changed := gaps(ranking.words, corrected):
            start, end, words = changed[0][0], changed[-1][1], corrected[changed[0][2] : changed[-1][3]]
            confidence = _UNSTATED if edit.confidence is None else edit.confidence
            features = _features(ranking, start, end, words) | {"confidence": _logit(confidence)}
            yield Fix(
                start, end, words, edit.type, reason(query, edit), features, _score(CORRECTOR, features)
            )


def from_examples(ranking: Ranking) -> Iterator[Fix]:
    """The few changes that the index has most evidence for."""
    for start, end, words in ranking.likeliest(_CONSIDERED):
        features = _features(ranking, start, end, words)
        score, why = _score(EXAMPLES, features), None
        if ranking.index.language == "zh" and _is_misspelt(ranking, start, end, words):
            score, why = max(score, EXAMPLES_SURE), "This sounds the same, but is written differently."
        yield Fix(start, end, words, None, why, features, score)


def _is_misspelt(ranking: Ranking, start: int, end: int, correction: Sequence[str]) -> bool:
    """Chinese that no correct sentence has, for a common word that sounds like it."""
    original = "".join(ranking.words[start:end])
    if len(correction) != 1 or len(original) < 2 or ranking.in_correct_text(start, end, neighbours=0):
        return False
    is_common = ranking.index.arrays["word_counts"][ranking.index.numbers(correction)[0]] >= _COMMON
    return is_common and chinese.sound(original) == chinese.sound(correction[0])


def sure(corrector: Sequence[Fix], examples: Sequence[Fix]) -> list[Fix]:
    """The fixes to show, in order. Two that the examples suggest side by side may mend the same mistake."""
    chosen = [fix for fix in corrector if fix.score >= CORRECTOR_SURE]
    for fix in sorted(examples, key=lambda fix: -fix.score):
        is_apart = all(fix.end < other.start or other.end < fix.start for other in chosen)
        if fix.score >= EXAMPLES_SURE and is_apart:
            chosen.append(fix)
    return sorted(chosen, key=lambda fix: (fix.start, fix.end))


def group(fix: Fix, ranking: Ranking, examples: int) -> Group:
    """A fix with examples in the same words or, failing that, of the same kind."""
    original = ranking.words[fix.start : fix.end]
    changes = ranking.examples.same_changes(original, fix.words)
    found = ranking.instances(fix.start, fix.end, changes)
    if not changes and len(original) == len(fix.words) == 1:
        around = ranking.around(fix.start, fix.end)
        found = ranking.examples.alike(original[0], fix.words[0], fix.type, around)
    shown = ranking.group(fix.start, fix.end, fix.words, fix.score, found, examples)
    return replace(shown, same_words=bool(changes))
