"""The tagger as the training loop and its users see it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
import torch
from pydantic import PositiveInt

from gec_hub.core import Edit, InputError, Language, Unit, apply_to_tokens
from gec_hub.documents import compose
from gec_hub.models.batching import IGNORE, by_length, pad
from gec_hub.models.encoder import EncoderOptions
from gec_hub.models.family import CorrectorFamily, Pair, Row, Sentences, Thresholds
from gec_hub.models.tagger.decode import Reading, choose, every_edit, is_wrong, read_sites
from gec_hub.models.tagger.inputs import Reader, WrittenWindows
from gec_hub.models.tagger.labels import label, steps
from gec_hub.models.tagger.model import TaggerModel
from gec_hub.models.tagger.ngrams import count_table
from gec_hub.models.tagger.rescoring import LEAST, TAGS, rescore
from gec_hub.models.tagger.tags import KEEP, Grammar, TagSet

Tokens = tuple[str, ...]


class TaggerOptions(EncoderOptions):
    replacements: PositiveInt = 1000
    insertions: PositiveInt = 500
    """How many words get a tag: the commonest that no transformation gives."""
    vocabulary_sentences: PositiveInt | None = None
    """Count those words on this many sentences, and not on all."""
    head_size: PositiveInt = 512
    masked_lm: bool = True
    """Score tags with the encoder's masked-LM head too, if it has one."""
    passes: PositiveInt = 4


def _grammar(language: Language, unit: Unit, spelling_folder: Any = None) -> Grammar:
    if (language, unit) != ("en", "word"):
        if spelling_folder:
            raise InputError("only a tagger of English words uses a spell checker; leave it out")
        return Grammar()
    # The lexicon takes seconds to import.
    from gec_hub import spelling
    from gec_hub.models.tagger.english import English

    return English(spelling.load(spelling_folder) if spelling_folder else spelling.english())


def _vocabularies(
    grammar: Grammar, options: TaggerOptions, pairs: Iterable[Pair]
) -> tuple[list[str], list[str]]:
    wordless = TagSet(grammar, (), ())
    replaced, inserted = counts = Counter[str](), Counter[str]()
    for pair in islice(pairs, options.vocabulary_sentences):
        for edit in pair.edits:
            for step in steps(wordless, pair.source, edit):
                if step.word and not step.tags:
                    counts[step.gap][step.word] += 1
    return (
        [word for word, _ in replaced.most_common(options.replacements)],
        [word for word, _ in inserted.most_common(options.insertions)],
    )


class Tagger(CorrectorFamily):
    options_class = TaggerOptions
    model_class = TaggerModel
    load_options = ("spelling",)
    description = (
        "An edit tagger, after Omelianchuk et al. (2020). An encoder tags each token (keep, delete, swap, "
        "inflect, respell or replace) and each gap (insert), in a few passes."
    )

    def __init__(self, model: Any, tokenizer: Any, spelling: Any = None):
        """`spelling` is the folder of a spell checker to use in place of the built-in one."""
        super().__init__(model, tokenizer)
        config = model.config
        grammar = _grammar(self.language, self.unit, spelling)
        if list(grammar.transformations) != config.transformations:
            raise InputError(
                "this tagger was trained with other transformations; load it with the gec_hub that made it"
            )
        self.tag_set = TagSet(grammar, config.replacements, config.insertions)
        self.reader = Reader(self.tag_set, WrittenWindows(tokenizer, config.max_length, self.language))

    @classmethod
    def create(cls, options: TaggerOptions, language: Language, unit: Unit, pairs: Iterable[Pair]) -> Self:
        grammar = _grammar(language, unit)
        replacements, insertions = _vocabularies(grammar, options, pairs)
        model, tokenizer = TaggerModel.create(
            options,
            language=language,
            unit=unit,
            transformations=list(grammar.transformations),
            replacements=replacements,
            insertions=insertions,
            **options.model_dump(include={"head_size", "masked_lm", "passes"}),
        )
        tagger = cls(model, tokenizer)
        model.config.replacement_ids = [
            [tagger.reader.first_piece(word, False) for word in replacements],
            [tagger.reader.first_piece(grammar.unfold(word, "A"), True) for word in replacements],
        ]
        return tagger

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        labels = [label(self.tag_set, pair.source, pair.edits) for pair in pairs]
        rows = []
        for sites in self.reader([pair.source for pair in pairs]):
            tokens, gaps = labels[sites.window.sentence]
            span = slice(sites.window.start, sites.window.start + len(sites.firsts))
            features = sites, [*tokens, (KEEP,)][span], gaps[span]
            rows.append(Row(len(sites.window.input_ids), len(sites.firsts), features))
        return rows

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        sites, tokens, gaps = zip(*(row.features for row in rows), strict=True)
        gap_labels = pad(gaps, IGNORE)
        token_labels = np.full((*gap_labels.shape, max(len(tags) for row in tokens for tags in row)), IGNORE)
        for target, row in zip(token_labels, tokens, strict=True):
            for site, tags in enumerate(row):
                target[site, : len(tags)] = tags
        return self.reader.collate(sites) | {
            "token_labels": torch.from_numpy(token_labels),
            "gap_labels": gap_labels,
        }

    def count(self, sentences: Sentences, most: int) -> None:
        table = count_table(sentences, most)
        self.model.config.ngrams = len(table)
        self.model.head.register_buffer("counts", torch.from_numpy(table))

    def _reading(self, tokens: Tokens, start: int, token: torch.Tensor, gap: torch.Tensor) -> Reading:
        reading = read_sites(self.tag_set, tokens, start, token, gap)
        if self._counts is None:
            return reading
        edits = list(every_edit(self.tag_set, tokens, start, token, gap, TAGS, LEAST))
        return reading._replace(proposals=rescore(self._counts, tokens, edits))

    @cached_property
    def _counts(self) -> np.ndarray | None:
        return self.model.head.counts.cpu().numpy() if self.model.config.ngrams else None

    def read(self, sentences: Sequence[Tokens]) -> list[Reading]:
        """One pass over the sentences."""
        rows, device = self.reader(sentences), self.model.device
        parts: dict[int, Reading] = {}
        for indices in by_length([len(row.window.input_ids) for row in rows], device):
            batch = self.reader.collate([rows[index] for index in indices])
            output = self.model(**{name: tensor.to(device) for name, tensor in batch.items()})
            tokens, gaps = output.token_logits.softmax(-1).cpu(), output.gap_logits.softmax(-1).cpu()
            for index, token, gap in zip(indices, tokens, gaps, strict=True):
                window, count = rows[index].window, len(rows[index].firsts)
                words = sentences[window.sentence]
                parts[index] = self._reading(words, window.start, token[:count], gap[:count])
        readings = [Reading([], []) for _ in sentences]
        for index, row in enumerate(rows):
            readings[row.window.sentence].proposals.extend(parts[index].proposals)
            readings[row.window.sentence].doubts.extend(parts[index].doubts)
        return readings

    @torch.no_grad()
    def weigh(self, sentences: Sentences) -> tuple[list[list[Edit]], list[list[float]]]:
        """The edits, and each token's probability of being wrong or of lacking a word before it."""
        readings: dict[Tokens, Reading] = {(): Reading([], [])}
        edits = self._passes(sentences, self.model.config.thresholds, readings)
        return edits, [[min(doubt, 1.0) for doubt in readings[tuple(each)].doubts[:-1]] for each in sentences]

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        readings: dict[Tokens, Reading] = {}
        return [self._passes(sentences, thresholds, readings) for thresholds in settings]

    def _passes(
        self, sentences: Sentences, thresholds: Thresholds, readings: dict[Tokens, Reading]
    ) -> list[list[Edit]]:
        """Each pass reads only the sentences that the last one changed, and none that was read before."""
        edits: list[list[Edit]] = [[] for _ in sentences]
        history = {index: [tuple(tokens)] for index, tokens in enumerate(sentences) if tokens}
        for _ in range(self.model.config.passes):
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
        return edits
