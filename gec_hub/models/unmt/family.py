"""UNMT as the training loop and its users see it."""

import copy
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

import torch
from transformers import AutoTokenizer

from gec_hub import spelling as spell_checkers
from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import Corrector, Edit, GecError, InputError, Unit, apply_to_tokens
from gec_hub.documents import compose
from gec_hub.formats.lines import StrPath
from gec_hub.models.batching import IGNORE, pad
from gec_hub.models.decoding import Request
from gec_hub.models.decoding.protocol import padded
from gec_hub.models.family import Pair, Row
from gec_hub.models.locate import locate, read_config
from gec_hub.models.predictor import Sentences, Thresholds
from gec_hub.models.seq2seq.building import SAMPLE, VOCABULARY_TEXTS, build, check_settings, check_text
from gec_hub.models.seq2seq.rewriter import Rewriter, sure
from gec_hub.models.seq2seq.sentences import write
from gec_hub.models.unmt import noise
from gec_hub.models.unmt.model import COR, ERR, UnmtConfig, UnmtModel
from gec_hub.models.unmt.options import UnmtOptions
from gec_hub.text import diff
from gec_hub.text.truecase import Truecaser

_SETTINGS = {"objective", "drop", "mask", "shuffle", "back_translation", "spelling"}
_TRUECASE_WORDS = 50_000


class _Sentence(NamedTuple):
    source: list[int]
    target: list[int]
    source_language: int
    language: int


def _side(pair: Pair) -> int:
    """Errors that are flagged and not corrected stay in the text."""
    return ERR if any(edit.replacement is None for edit in pair.edits) else COR


def _started(options: UnmtOptions, settings: dict[str, Any]) -> tuple[Any, Any]:
    name = locate(str(options.start))
    record = read_config(name)
    if [record.get(key) for key in ("model_type", "language", "unit")] != [
        UnmtConfig.model_type,
        settings["language"],
        settings["unit"],
    ]:
        raise InputError(f"model.start: {options.start} is not a UNMT model of this language and unit")
    config = from_hub(UnmtConfig, name)
    check_settings(config.network, options.network)
    config.network.update(options.network)
    model = load_model(UnmtModel, name, config=config, dtype=torch.float32).requires_grad_(True)
    if config.objective == "masked_lm":
        model.start_decoder_from_encoder()
    model.config.update(settings | {"max_length": options.max_length})
    model.forget_base()
    return model, from_hub(AutoTokenizer, name)


class Unmt(Rewriter):
    options_class = UnmtOptions
    model_class = UnmtModel
    description = (
        "Unsupervised neural correction, after Katsumata (2020). One encoder-decoder with `err` and `cor` "
        "language embeddings learns by denoising, with or without back-translation."
    )

    def __init__(self, model: Any, tokenizer: Any, beams: int = 1, spelling: StrPath | bool | None = None):
        """`spelling` is a spell checker's folder, or whether to run the built-in one."""
        super().__init__(model, tokenizer, beams)
        self.truecaser = Truecaser(model.config.truecase or ())
        spelling = self.config.spelling if spelling is None else spelling
        if spelling and (self.language, self.unit) != ("en", "word"):
            raise InputError("the spell checker is for English words; leave `spelling` out")
        self.checker = None
        if spelling:
            self.checker = spell_checkers.english() if spelling is True else spell_checkers.load(spelling)
        # A T5 has sentinels, and no mask token.
        self.mask_id = tokenizer.convert_tokens_to_ids(tokenizer.mask_token or "<extra_id_0>")

    @classmethod
    def create(cls, options: Any, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        new_words = options.truecase or not (options.start or options.checkpoint)
        seen = list(islice(pairs, VOCABULARY_TEXTS if new_words else SAMPLE))
        settings = {"language": language, "unit": unit, **options.model_dump(include=_SETTINGS)}
        if options.start:
            family = cls(*_started(options, settings))
        else:
            correct = [pair.target for pair in seen if options.truecase and _side(pair) == COR]
            words = list(Truecaser.fit(correct).words[:_TRUECASE_WORDS])
            cased = Truecaser(words).apply
            texts = (
                write(cased(side), language) for pair in seen for side in dict.fromkeys(map(tuple, pair[:2]))
            )
            family = cls(*build(UnmtModel, options, texts, truecase=words, **settings))
        check_text(family, seen[:SAMPLE])
        return family

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        fitting = [pair for pair in pairs if self.fits(pair.source) and self.fits(pair.target)]
        sources, targets = (
            self.subwords.encode([self.text(self.truecaser.apply(tokens)) for tokens in side])
            for side in ([pair.source for pair in fitting], [pair.target for pair in fitting])
        )
        rows = []
        for pair, source, target in zip(fitting, sources, targets, strict=True):
            # A sentence that comes with errors to correct is marked as a learner's will be.
            language = _side(pair)
            marked = language if source == target else min(language, self.model.learner_language)
            masked_lm = self.config.objective == "masked_lm"
            weight = noise.hidden_count(target, self.subwords.special) if masked_lm else len(target)
            rows.append(
                Row(max(len(source), len(target)), weight, _Sentence(source, target, marked, language))
            )
        return rows

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        """Noise is drawn here, and back-translation run, with the model as it is at this step."""
        config, special = self.config, self.subwords.special
        given: list[_Sentence] = [row.features for row in rows]
        if config.objective == "masked_lm":
            hidden = [noise.hide(one.target, special, self.mask_id, len(self.tokenizer)) for one in given]
            batch = [
                _Sentence(*ids, one.language, one.language) for ids, one in zip(hidden, given, strict=True)
            ]
        else:
            rates = config.drop, config.mask, config.shuffle
            batch = [
                one._replace(source=noise.damage(one.source, special, self.mask_id, *rates)) for one in given
            ]
            batch += self._translated(given) if config.back_translation else []
        inputs, labels, source, target = zip(*batch, strict=True)
        return padded(inputs, self.tokenizer.pad_token_id) | {
            "labels": pad(labels, IGNORE),
            "source": torch.tensor(source),
            "target": torch.tensor(target),
            "translated": torch.arange(len(batch)) >= len(given),
        }

    def _translated(self, sentences: Sequence[_Sentence]) -> list[_Sentence]:
        """Each sentence, with its translation into the other language as the source."""
        found, training = [], self.model.training
        self.model.eval()
        for language, other in ((ERR, COR), (COR, ERR)):
            own = [one.target for one in sentences if one.language == language]
            with self.model.languages(language, other):
                outputs = self.search(
                    self.model.network, [Request(ids, ids, len(ids) * 13 // 10 + 5) for ids in own]
                )
            for ids, output in zip(own, outputs, strict=True):
                found.append(
                    _Sentence(output.ids if output.finished else [*output.ids, ids[-1]], ids, other, language)
                )
        self.model.train(training)
        return found

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        if self.config.objective == "masked_lm":
            raise GecError("this model is only pre-trained; name it as model.start in a denoising recipe")
        respelt = self.checker.correct(sentences) if self.checker else [[] for _ in sentences]
        between = list(map(apply_to_tokens, sentences, respelt))
        with self.model.languages():
            found = self.rewrite(list(map(self.truecaser.apply, between)))
        return [
            [
                compose(tokens, first, self._recased(words, sure(edits, setting["threshold"])))
                for tokens, first, words, edits in zip(sentences, respelt, between, found, strict=True)
            ]
            for setting in settings
        ]

    def take_apart(self) -> tuple[Corrector | None, Self]:
        """The spell checker, and this system without it."""
        rest = copy.copy(self)
        rest.checker = None
        return self.checker, rest

    def _recased(self, words: Sequence[str], edits: list[Edit]) -> list[Edit]:
        """Edits on the truecased words, as edits on the words themselves."""
        if not (edits and self.truecaser.words):
            return edits
        cased = self.truecaser.apply(words)
        written = apply_to_tokens(cased, edits)
        restored = compose(cased, edits, diff(written, Truecaser.restore(words, written)))
        return compose(words, diff(list(words), cased), restored)
