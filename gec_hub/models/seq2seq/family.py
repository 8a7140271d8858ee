"""The encoder-decoder corrector as the training loop and its users see it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Self

import torch
from pydantic import field_validator, model_validator

from gec_hub.core import InputError, Unit
from gec_hub.models.batching import IGNORE, pad
from gec_hub.models.decoding.protocol import padded
from gec_hub.models.family import Pair, Row
from gec_hub.models.predictor import Sentences
from gec_hub.models.seq2seq.building import SAMPLE, NetworkOptions, build, check_text
from gec_hub.models.seq2seq.conditions import READ, Condition, condition_name, get_condition, reading_target
from gec_hub.models.seq2seq.model import Seq2SeqModel
from gec_hub.models.seq2seq.rewriter import Rewriter
from gec_hub.models.seq2seq.sentences import write
from gec_hub.models.seq2seq.subwords import UNKNOWN


class Seq2SeqOptions(NetworkOptions):
    condition: str | None = None
    """One of Kanemoto and Aso's, for Japanese. Without one, the model maps text to text."""
    prefix: str = ""
    """What comes before each source, where there is no condition."""

    @field_validator("condition", mode="before")
    @classmethod
    def _name(cls, given: object) -> str | None:
        return None if given is None else condition_name(given)

    @model_validator(mode="after")
    def _check_prefix(self) -> Self:
        if self.condition and self.prefix:
            raise ValueError("a condition brings its own prefixes; leave `prefix` out")
        return self


def tasks(condition: Condition, pairs: Iterable[Pair], language: str) -> Iterator[tuple[str, ...]]:
    """What the encoder reads, and what each decoder writes."""
    for pair in pairs:
        source, target = write(pair.source, language), write(pair.target, language)
        both = condition.source(source), condition.target(target)
        yield (*both, reading_target(target)) if condition.writes == "decoder" else both
        if condition.writes == "task":
            yield READ + target, reading_target(target)


class Seq2Seq(Rewriter):
    options_class = Seq2SeqOptions
    model_class = Seq2SeqModel
    description = (
        "An encoder-decoder that rewrites each sentence. For Japanese, the recipe's condition says how it "
        "uses readings, after Kanemoto and Aso. A second decoder, if any, is not run for correction."
    )

    @classmethod
    def create(cls, options: Any, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        if options.condition and language != "ja":
            raise InputError("model.condition uses Japanese readings; leave it out for other languages")
        rest = iter(pairs)
        sample = list(islice(rest, SAMPLE))
        # The paper's conditions share one tokenizer, so a new one is fitted on all that any of them writes.
        widest = get_condition(options.condition and "7", options.prefix)
        texts = chain.from_iterable(tasks(widest, chain(sample, rest), language))
        settings = {
            "language": language,
            "unit": unit,
            "condition": options.condition,
            "prefix": options.prefix,
        }
        family = cls(*build(Seq2SeqModel, options, texts, **settings))
        check_text(family, sample)
        return family

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        fitting = (pair for pair in pairs if self.fits(pair.source) and self.fits(pair.target))
        columns = zip(*tasks(self.condition, fitting, self.language), strict=True)
        encoded = [self.subwords.encode(texts, target=index > 0) for index, texts in enumerate(columns)]
        return [Row(max(map(len, ids)), len(ids[1]), ids) for ids in zip(*encoded, strict=True)]

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        sources, *targets = zip(*(row.features for row in rows), strict=True)
        labels = zip(("labels", "reading_labels"), targets, strict=False)
        return padded(sources, self.tokenizer.pad_token_id) | {name: pad(ids, IGNORE) for name, ids in labels}

    def readings(self, sentences: Sentences) -> list[str | None]:
        """The second decoder's reading of each corrected sentence, or None where it has no whole one."""
        network = self.model.eval().stock("reading")
        texts = {index: self.text(tokens) for index, tokens in enumerate(sentences) if self.fits(tokens)}
        sources = [self.condition.source(text) for text in texts.values()]
        outputs = self.search(network, self.requests(sources, list(map(reading_target, texts.values()))))
        found: list[str | None] = [None] * len(sentences)
        for index, output in zip(texts, outputs, strict=True):
            _, marker, text = self.subwords.decode(output.ids).partition(self._markers[1])
            if output.finished and marker and UNKNOWN not in marker:
                found[index] = "".join(text.split())
        return found
