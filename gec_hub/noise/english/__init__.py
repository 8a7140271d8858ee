"""Learner-like errors in English.

A slip's weight is roughly the percentage of such places at which an intermediate learner makes it.
The weights are estimates from the grammar of learner English; none was counted from a corpus.
"""

from collections.abc import Iterator, Mapping, Sequence

from gec_hub.noise.english import nouns, surface, verbs, words
from gec_hub.noise.english.lexicon import vocabulary
from gec_hub.noise.english.site import sites
from gec_hub.noise.slip import Slip
from gec_hub.noise.word_lists import Confusions, confusion_slips

__all__ = ["LearnerRules", "vocabulary"]

_RULES = (*nouns.RULES, *verbs.RULES, *words.RULES, *surface.RULES)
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
