"""The `gec-detection` and `gec-correction` tasks of `transformers.pipeline`.

Importing this module registers them, and every family's Auto classes.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, Literal

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from gec_hub.checkpoints.hub import HubOptions, hub_options
from gec_hub.core import InputError
from gec_hub.core.options import options_of
from gec_hub.documents import Correction, Proofreader
from gec_hub.documents.reading import Options
from gec_hub.formats.lines import StrPath
from gec_hub.models import FAMILIES, PREDICTORS, get_family, saving
from gec_hub.models.locate import SHIPPED, locate
from gec_hub.models.precision import place
from gec_hub.models.pretrained import GecModel
from gec_hub.models.seq2seq.stock import as_corrector
from gec_hub.models.spec import Precision
from gec_hub.systems.table import open_system

_STREAMED_TEXTS = 256


class _AnyModel:
    """What `pipeline` loads a named model with: ours, or a stock encoder-decoder."""

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> Any:
        hub = hub_options(options)
        config = AutoConfig.from_pretrained(name, **hub)
        stock = config.is_encoder_decoder and not config.model_type.startswith("gec-")
        model = (AutoModelForSeq2SeqLM if stock else AutoModel).from_pretrained(name, **options)
        model.opened_with = hub
        return model


class _DocumentPipeline(Pipeline):
    """Takes a text, a list of texts, or an iterable, which gives a generator. Texts share batches.

    It is made with the options of `gec_hub.load`, and called with those of `Proofreader`.
    """

    _load_tokenizer = None  # Optional, since an adapter may have left it in its base.
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    detects: ClassVar[bool]

    def __init__(self, model: Any, tokenizer: Any = None, precision: Precision | None = None, **options: Any):
        name, hub = model.name_or_path, getattr(model, "opened_with", None)
        if not isinstance(model, GecModel):
            if not (model.config.is_encoder_decoder and model.can_generate()):
                raise InputError(f"{type(model).__name__} is not a gec_hub model or an encoder-decoder")
            model = as_corrector(model, options.pop("language", None), options.pop("prefix", None))
        family = model.config.model_type.removeprefix("gec-")
        kind = get_family(family)
        names = [*model.config.thresholds, *options_of(kind.takes_options()), "setting"]
        own = {key: options.pop(key) for key in names if key in options}
        if tokenizer is None:
            tokenizer = saving.load_tokenizer(name, model.config, **hub or HubOptions())
        super().__init__(model, tokenizer, **options)
        system: Any = saving.bind(kind, model, tokenizer, **own).system
        if (
            hub is not None
            and family in PREDICTORS
            and (self.device.type, model.dtype) == ("cpu", torch.float32)
        ):
            # Nobody has touched the model since it was loaded, so it can run as `gec_hub.load` runs it.
            system = open_system(name, {**hub, **own, "device": "cpu", "precision": precision})
        elif model.dtype == torch.float32:
            place(model, self.device, precision or model.config.precision)
        self.proofreader = Proofreader(system)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            known = ", ".join(Options.__annotations__)
            raise InputError(f"a call takes {known}, not {unknown[0]}; give thresholds to `pipeline`")
        return {}, options, {}

    def __call__(self, inputs: str | Iterable[str], batch_size: int | None = None, **options: Any) -> Any:
        """`batch_size` has no effect: sentences are batched by length."""
        forward = {**self._forward_params, **self._sanitize_parameters(**options)[1]}
        if isinstance(inputs, str):
            return self.run_single([inputs], {}, forward, {})[0]
        if isinstance(inputs, list | tuple):
            return self.run_single(inputs, {}, forward, {})
        return self._stream(iter(inputs), forward)

    def _stream(self, texts: Iterator[str], forward: dict[str, Any]) -> Iterator[Any]:
        while some := list(islice(texts, _STREAMED_TEXTS)):
            yield from self.run_single(some, {}, forward, {})

    def preprocess(self, texts: Iterable[str]) -> list[str]:
        return list(texts)

    def _forward(self, texts: list[str], **options: Any) -> list[Correction]:
        return (self.proofreader.detect if self.detects else self.proofreader.correct)(texts, **options)

    def save_pretrained(self, folder: Any, **unused: Any) -> None:
        """The model and tokenizer, without the copy of this module that a custom pipeline would add."""
        saving.save_parts(self.model, self.tokenizer, Path(folder))


class DetectionPipeline(_DocumentPipeline):
    """For each text, its spans: `word`, `start` and `end` in code points, `score` and `type`."""

    detects = True

    def postprocess(self, found: list[Correction]) -> list[list[dict[str, Any]]]:
        return [
            [
                {
                    "word": one.source[e.start : e.end],
                    "start": e.start,
                    "end": e.end,
                    "score": e.confidence,
                    "type": e.type,
                }
                for e in one.edits
            ]
            for one in found
        ]


class CorrectionPipeline(_DocumentPipeline):
    """For each text, its `source`, the corrected `text`, and the `edits` between them."""

    detects = False

    def postprocess(self, found: list[Correction]) -> list[dict[str, Any]]:
        return [one.to_json() for one in found]


def pipeline(
    task: Literal["gec-correction", "gec-detection"] = "gec-correction",
    model: StrPath | None = None,
    **options: Any,
) -> Pipeline:
    """`transformers.pipeline`, which here also takes a shipped model's name.

    Args:
        task: Whether to correct, or only to flag.
        model: A shipped model, a folder or a Hub id. By default, the English corrector.
        options: Those of `transformers.pipeline`, with `precision`, `setting`, and the model's thresholds and
            own options as for `load`.
    """
    return transformers.pipeline(task, model=locate(model or "tagger-en"), **options)


for _family in FAMILIES:
    get_family(_family)
for _task, _pipeline in {"gec-detection": DetectionPipeline, "gec-correction": CorrectionPipeline}.items():
    PIPELINE_REGISTRY.register_pipeline(
        _task, _pipeline, _AnyModel, default={"model": (str(SHIPPED / "tagger-en"), None)}, type="text"
    )
