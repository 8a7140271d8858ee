"""The `gec-detection` and `gec-correction` tasks of `transformers.pipeline`.

Importing this module registers them, and every family's Auto classes.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import torch
from transformers import AutoModel, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from gec_hub.core import InputError
from gec_hub.core.options import options_of
from gec_hub.documents import Correction, Proofreader
from gec_hub.documents.proofreader import Options
from gec_hub.models import FAMILIES, get_family, saving
from gec_hub.models.precision import place
from gec_hub.models.pretrained import GecModel
from gec_hub.models.spec import Precision

_STREAMED_TEXTS = 256


class _DocumentPipeline(Pipeline):
    """Takes a text, a list of texts, or an iterable, which gives a generator. Texts share batches.

    It is made with the options of `gec_hub.load`, and called with those of `Proofreader`.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    detects: ClassVar[bool]

    def __init__(self, model: Any, tokenizer: Any = None, precision: Precision | None = None, **options: Any):
        if not isinstance(model, GecModel):
            raise InputError(f"{type(model).__name__} is not a gec_hub model; `gec-hub train` makes one")
        kind = get_family(model.config.model_type.removeprefix("gec-"))
        names = [*model.config.thresholds, *options_of(kind.takes_options()), "setting"]
        own = {key: options.pop(key) for key in names if key in options}
        super().__init__(model, tokenizer, **options)
        self.proofreader = Proofreader(saving.bind(kind, model, tokenizer, **own).system)  # type: ignore[arg-type]
        if model.dtype == torch.float32:
            place(model, self.device, precision or model.config.precision)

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


for _family in FAMILIES:
    get_family(_family)
for _task, _pipeline in {"gec-detection": DetectionPipeline, "gec-correction": CorrectionPipeline}.items():
    PIPELINE_REGISTRY.register_pipeline(_task, pipeline_class=_pipeline, pt_model=AutoModel, type="text")
