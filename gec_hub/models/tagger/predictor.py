"""The tagger as its users see it: passes of reading and choosing, around any `Network`."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from gec_hub.core import Edit, InputError, Unit, apply_to_tokens
from gec_hub.documents import compose
from gec_hub.formats.lines import StrPath
from gec_hub.models.network import Arrays, in_batches, softmax
from gec_hub.models.predictor import NetworkPredictor, Parts, Sentences, Thresholds
from gec_hub.models.tagger.characters import character_grammar
from gec_hub.models.tagger.decode import Reading, choose, every_edit, is_wrong, read_sites
from gec_hub.models.tagger.english import English
from gec_hub.models.tagger.inputs import Reader, Stretch
from gec_hub.models.tagger.rescoring import LEAST, TAGS, rescore
from gec_hub.models.tagger.spec import TaggerSpec
from gec_hub.models.tagger.tags import Grammar, TagSet

Tokens = tuple[str, ...]


def reads_english(language: str, unit: Unit) -> bool:
    return (language, unit) == ("en", "word")


def grammar_of(
    language: str, unit: Unit, assets: Mapping[str, bytes], spelling: StrPath | None = None
) -> Grammar:
    if reads_english(language, unit):
        return English.from_assets(assets, spelling)
    if spelling:
        raise InputError("only a tagger of English words uses a spell checker; leave it out")
    return character_grammar(language, assets)


class Tagger(NetworkPredictor):
    spec_class = TaggerSpec

    def __init__(self, parts: Parts[TaggerSpec], spelling: StrPath | None = None):
        """`spelling` is the folder of a spell checker to use in place of the tagger's own."""
        super().__init__(parts)
        config = parts.config
        grammar = grammar_of(self.language, self.unit, parts.assets, spelling)
        if not set(config.transformations) <= set(grammar.transformations):
            raise InputError(
                "this tagger was trained with other transformations; load it with the gec_hub that made it"
            )
        self.tag_set = TagSet(grammar, config.replacements, config.insertions, config.transformations)
        self.reader = Reader(self.tag_set, parts.splitter, config)

    def inputs(self, sentences: Sentences) -> Arrays:
        return self.reader.collate(self.reader(sentences))

    def correct(self, sentences: Sentences) -> list[list[Edit]]:
        return self.run(sentences)[0]

    @cached_property
    def counts(self) -> np.ndarray:
        return self.network.buffer("head.counts")

    def _reading(self, tokens: Sequence[str], start: int, token: np.ndarray, gap: np.ndarray) -> Reading:
        reading = read_sites(self.tag_set, tokens, start, token, gap)
        if not self.config.ngrams:
            return reading
        return reading._replace(
            proposals=list(every_edit(self.tag_set, tokens, start, token, gap, TAGS, LEAST))
        )

    def _read_batch(self, stretches: list[Stretch]) -> list[Reading]:
        rows = list(map(self.reader.sites, stretches))
        output = self.network(self.reader.collate(rows))
        tokens, gaps = softmax(output["token_logits"]), softmax(output["gap_logits"])
        return [
            self._reading(stretch.tokens, row.window.start, token[: len(row.firsts)], gap[: len(row.firsts)])
            for stretch, row, token, gap in zip(stretches, rows, tokens, gaps, strict=True)
        ]

    def read(self, sentences: Sentences) -> list[Reading]:
        """One pass over the sentences."""
        readings, config = self.propose(sentences), self.config
        if not config.ngrams:
            return readings
        near = int(config.thresholds["near"])
        return [
            reading._replace(
                proposals=rescore(self.counts, tokens, reading.proposals, config.rescoring, near)
            )
            for tokens, reading in zip(sentences, readings, strict=True)
        ]

    def propose(self, sentences: Sentences) -> list[Reading]:
        """What the network alone makes of the sentences, before any n-grams weigh its edits."""
        stretches = self.reader.cut(sentences)
        lengths = [len(stretch.window.input_ids) for stretch in stretches]
        parts = in_batches(self.network, stretches, lengths, self._read_batch)
        readings = [Reading([], []) for _ in sentences]
        for stretch, part in zip(stretches, parts, strict=True):
            readings[stretch.window.sentence].proposals.extend(part.proposals)
            readings[stretch.window.sentence].doubts.extend(part.doubts)
        return readings

    def weigh(self, sentences: Sentences) -> tuple[list[list[Edit]], list[list[float]]]:
        """The edits, and each token's probability of being wrong or of lacking a word before it."""
        readings: dict[Tokens, Reading] = self.memory()
        readings[()] = Reading([], [])
        edits = self._passes(sentences, self.config.thresholds, readings)
        read = (readings[tuple(self.tag_set.grammar.standard(each))] for each in sentences)
        return edits, [[min(doubt, 1.0) for doubt in reading.doubts[:-1]] for reading in read]

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        readings: dict[Tokens, Reading] = self.memory()
        return [self._passes(sentences, thresholds, readings) for thresholds in settings]

    def _passes(
        self, sentences: Sentences, thresholds: Thresholds, readings: dict[Tokens, Reading]
    ) -> list[list[Edit]]:
        """Each pass reads only the sentences that the last one changed, and none that was read before."""
        edits: list[list[Edit]] = [[] for _ in sentences]
        grammar = self.tag_set.grammar
        history = {
            index: [tuple(grammar.standard(tokens))] for index, tokens in enumerate(sentences) if tokens
        }
        for _ in range(self.config.passes):
            unread = list(
                dict.fromkeys(states[-1] for states in history.values() if states[-1] not in readings)
            )
            readings.update(zip(unread, self.read(unread), strict=True))
            for index, states in list(history.items()):
                reading = readings[states[-1]]
                chosen = choose(self.tag_set, states[-1], reading.proposals, thresholds)
                changed = tuple(apply_to_tokens(states[-1], chosen))
                if changed in states or (len(states) == 1 and not is_wrong(reading, chosen, thresholds)):
                    del history[index]
                else:
                    edits[index] = compose(states[0], edits[index], chosen)
                    states.append(changed)
        return list(map(grammar.restore, sentences, edits))


PREDICTOR = Tagger
