"""Learners' errors and fluent writers' slips in English.

A slip's weight is roughly the percentage of such places at which an intermediate learner makes it.
The weights are estimates from the grammar of learner English; none was counted from a corpus.
"""

from collections.abc import Iterator, Mapping, Sequence

from gec_hub.noise.english import native, nouns, surface, verbs, words
from gec_hub.noise.english.lexicon import vocabulary
from gec_hub.noise.english.site import sites
from gec_hub.noise.slip import Slip
from gec_hub.noise.word_lists import Confusions, confusion_slips

__all__ = ["LearnerRules", "NativeRules", "vocabulary"]

_RULES = (*nouns.RULES, *verbs.RULES, *words.RULES, *surface.RULES)
_SHARED_WITH_LEARNERS = {
    nouns.determiners: 0.2, nouns.needless_articles: 0.04, nouns.number: 0.15, nouns.genitive: 0.5,
    verbs.finite: 0.25, verbs.non_finite: 0.2, verbs.infinitives: 0.25, verbs.auxiliaries: 0.25,
    words.prepositions: 0.12, words.pronouns: 0.12, words.conjunctions: 0.15, words.word_forms: 0.2,
    words.order: 0.1, surface.punctuation: 0.1, surface.spacing: 0.5,
}  # fmt: skip
_CATEGORIES = (
    "DET PREP PRON CONJ NOUN:NUM NOUN:INFL NOUN:POSS VERB VERB:SVA VERB:FORM VERB:TENSE VERB:INFL ADJ:FORM "
    "MORPH WO PUNCT ORTH SPELL OTHER"
)


class LearnerRules:
    def __init__(self, confusions: Mapping[str, Confusions]):
        self.confusions = confusions
        self.categories = tuple(dict.fromkeys([*_CATEGORIES.split(), *confusions]))

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        for site in sites(tokens):
            for rule in _RULES:
                yield from rule(site)
            yield from confusion_slips(self.confusions, site.token, site.index, weight=5)


class NativeRules(LearnerRules):
    """A fluent writer's slips, and those of a learner's errors that such a writer makes too, more rarely."""

    def slips(self, tokens: Sequence[str]) -> Iterator[Slip]:
        for site in sites(tokens):
            for rule in native.RULES:
                yield from rule(site)
            for rule, share in _SHARED_WITH_LEARNERS.items():
                yield from (slip._replace(weight=slip.weight * share) for slip in rule(site))
            yield from confusion_slips(self.confusions, site.token, site.index, weight=5)
