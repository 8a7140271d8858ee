"""What a model's config.json says about prediction, as plain dataclasses.

A family's transformers configuration extends its spec, so prediction takes either of the two.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from gec_hub.checkpoints.hub import HubOptions
from gec_hub.core import InputError, Unit, check_format
from gec_hub.formats.lines import StrPath

MODEL_FORMAT = 1
# Not at the top, where the Auto classes would take it for an adapter of the bare encoder.
ADAPTER_FOLDER = "adapter"
ASSETS_FOLDER = "assets"
GRAPH_FILE = "network.onnx"

Precision = Literal["auto", "fp32", "bf16", "int8"]


@dataclass(kw_only=True, repr=False)
class ModelSpec:
    default_thresholds: ClassVar[dict[str, float]] = {}

    format_version: int = MODEL_FORMAT
    language: str = "en"
    unit: Unit = "word"
    thresholds: dict[str, float] = field(default_factory=dict)
    """The numbers that decide what to do with the probabilities. A recipe can tune any of them."""
    settings: dict[str, dict[str, float]] = field(default_factory=dict)
    """Other thresholds, by the name of the use that they suit."""
    base_model: str | None = None
    base_revision: str | None = None
    """The pretrained checkpoint that training began from, and its commit."""
    adapter: bool = False
    """Whether the folder holds only a LoRA adapter and the head, so that the rest comes from the base."""
    precision: Precision = "auto"
    """The one that `gec_hub.load` runs it at."""
    assets: list[str] = field(default_factory=list)
    """The files in `assets/`: whatever prediction needs that is neither weights nor tokenizer."""

    def __post_init__(self) -> None:
        check_format(self.format_version, MODEL_FORMAT, "model")
        self.thresholds = {**self.default_thresholds, **(self.thresholds or {})}
        if any(Path(name).name != name for name in self.assets):
            raise InputError(f"a model's assets must be plain file names, not {self.assets}")

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(**{one.name: record[one.name] for one in fields(cls) if one.name in record})

    def base_options(self, name: StrPath, hub: HubOptions) -> HubOptions:
        """How to reach the base of the model `name`. A `revision` is the model's own if it is on the Hub."""
        given = hub.get("revision") if Path(name).is_dir() else None
        return {**hub, "revision": given or self.base_revision}


@dataclass(kw_only=True, repr=False)
class EncoderSpec(ModelSpec):
    max_length: int = 128
    """Subwords in one window."""
