"""The tagger as the training loop sees it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Self

import numpy as np
import torch
from pydantic import PositiveInt, ValidationInfo, field_validator

from gec_hub.core import InputError, Unit
from gec_hub.models.batching import IGNORE, pad
from gec_hub.models.encoder import EncoderFamily, EncoderOptions
from gec_hub.models.family import CorrectorFamily, Pair, Row
from gec_hub.models.predictor import Sentences
from gec_hub.models.tagger.characters import Characters, character_assets
from gec_hub.models.tagger.english import word_assets
from gec_hub.models.tagger.labels import label, steps
from gec_hub.models.tagger.model import TaggerModel
from gec_hub.models.tagger.ngrams import count_table
from gec_hub.models.tagger.predictor import Tagger, grammar_of, reads_english
from gec_hub.models.tagger.rescoring import fit_weights
from gec_hub.models.tagger.spec import OFFSETS, RELATIONS, RESCORING, SAME, UNLIKE
from gec_hub.models.tagger.tags import KEEP, Grammar, TagSet
from gec_hub.models.torch_network import tensors
from gec_hub.noise.english.grammar import WORD_CLASSES
from gec_hub.noise.noiser import language_module
from gec_hub.text import diff


class TaggerOptions(EncoderOptions):
    replacements: PositiveInt = 1000
    insertions: PositiveInt = 500
    """How many words get a tag: the commonest that no transformation gives."""
    vocabulary_sentences: PositiveInt | None = None
    """Count those words on this many sentences, and not on all."""
    head_size: PositiveInt = 512
    masked_lm: bool = True
    """Score tags with the encoder's masked-LM head too, if it has one."""
    alike: bool = False
    """Let any common character replace one that it sounds or looks like, in Japanese or Chinese."""
    passes: PositiveInt = 4
    offsets: dict[str, float] = OFFSETS
    rescoring: dict[str, float] = RESCORING
    """Changes to the logits that edits start at, and to the weights of the n-grams' second opinion."""

    @field_validator("offsets", "rescoring")
    @classmethod
    def _complete(cls, given: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        defaults = OFFSETS if info.field_name == "offsets" else RESCORING
        if unknown := sorted(given.keys() - defaults.keys()):
            raise ValueError(f"there is no {unknown[0]!r}; choose from {', '.join(defaults)}")
        return defaults | given


def _assets(options: TaggerOptions, language: str, unit: Unit) -> dict[str, bytes]:
    if not options.alike:
        return word_assets(WORD_CLASSES) if reads_english(language, unit) else {}
    if language not in ("ja", "zh") or unit != "char":
        raise InputError("model.alike is for Japanese and Chinese, with `unit: char`")
    tables = language_module(language)
    return character_assets(tables.likeness(), tables.spellings() if language == "ja" else ())


def _standard(grammar: Grammar, pair: Pair) -> Pair:
    source = grammar.standard(pair.source)
    if list(source) == list(pair.source):
        return pair
    target = grammar.standard(pair.target)
    return Pair(source, target, diff(source, target))


def _alike(
    grammar: Characters, language: str, replacements: list[str], offsets: dict[str, float]
) -> dict[str, Any]:
    """The settings that put the language's whole alphabet after the replacements that training shows."""
    ways = [*grammar.likeness.groups, UNLIKE, SAME]
    return {
        "replacements": list(dict.fromkeys([*replacements, *language_module(language).alphabet()])),
        "own_weights": len(replacements),
        "relations": ways,
        "offsets": offsets | {way: RELATIONS[way] for way in ways},
        "running_text": True,
    }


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


class TaggerFamily(EncoderFamily, CorrectorFamily):
    options_class = TaggerOptions
    model_class = TaggerModel
    predictor_class = Tagger
    description = (
        "An edit tagger, after Omelianchuk et al. (2020). An encoder tags each token (keep, delete, swap, "
        "inflect, respell or replace) and each gap (insert), in a few passes."
    )

    @classmethod
    def create(cls, options: TaggerOptions, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        assets = _assets(options, language, unit)
        grammar = grammar_of(language, unit, assets)
        replacements, insertions = _vocabularies(grammar, options, (_standard(grammar, p) for p in pairs))
        settings = options.model_dump(include={"head_size", "masked_lm", "passes", "offsets", "rescoring"})
        settings |= {
            "transformations": list(grammar.transformations),
            "replacements": replacements,
            "insertions": insertions,
        }
        if isinstance(grammar, Characters):
            settings |= _alike(grammar, language, replacements, options.offsets)
        model, tokenizer = TaggerModel.create(options, language=language, unit=unit, **settings)
        model.assets = assets
        family = cls(model, tokenizer)
        reader = family.predictor.reader
        model.config.replacement_ids = [
            [reader.first_piece(word, False) for word in model.config.replacements],
            [reader.first_piece(grammar.unfold(word, "A"), True) for word in model.config.replacements],
        ]
        return family

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        pairs = [_standard(self.predictor.tag_set.grammar, pair) for pair in pairs]
        labels = [label(self.predictor.tag_set, pair.source, pair.edits) for pair in pairs]
        rows = []
        for sites in self.predictor.reader([pair.source for pair in pairs]):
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
        inputs = tensors({**self.predictor.reader.collate(sites), "token_labels": token_labels})
        return inputs | {"gap_labels": gap_labels}

    def count(self, sentences: Sentences, most: int) -> None:
        table = count_table(sentences, most)
        self.model.config.ngrams = len(table)
        self.model.head.register_buffer("counts", torch.from_numpy(table))

    def fit(self, pairs: Sequence[Pair]) -> None:
        tagger, config = self.predictor, self.model.config
        pairs = [_standard(tagger.tag_set.grammar, pair) for pair in pairs]
        with torch.no_grad():
            readings = tagger.propose([pair.source for pair in pairs])
        cases = ((pair.source, pair.target, one.proposals) for pair, one in zip(pairs, readings, strict=True))
        config.rescoring = fit_weights(tagger.counts, cases, config.rescoring)


FAMILY = TaggerFamily
