"""The configuration and model classes that every family extends."""

from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel

from gec_hub.core import InputError, check_format

MODEL_FORMAT = 1
# Not at the top, where the Auto classes would take it for an adapter of the bare encoder.
ADAPTER_FOLDER = "adapter"
_STUB = "modeling_gec"
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "token")


class GecConfig(PreTrainedConfig):
    """`thresholds` are the model's decision settings; a family lists its own in `default_thresholds`.

    `base_model` is the pretrained checkpoint that training began from. With `adapter`, the folder holds
    only a LoRA adapter and the head, and the rest is read from `base_model`. `precision` is the one that
    `gec_hub.load` runs it at.
    """

    default_thresholds: ClassVar[dict[str, float]] = {}

    format_version: int = MODEL_FORMAT
    language: str = "en"
    unit: str = "word"
    thresholds: dict[str, float] | None = None
    base_model: str | None = None
    adapter: bool = False
    precision: str = "auto"

    def __post_init__(self, **kwargs: Any) -> None:
        check_format(self.format_version, MODEL_FORMAT, "model")
        self.thresholds = {**self.default_thresholds, **(self.thresholds or {})}
        super().__post_init__(**kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing: after `trust_remote_code`, saving would otherwise copy the package's source files."""


class GecModel(PreTrainedModel):
    head_modules: ClassVar[tuple[str, ...]] = ("head",)
    """The children that are new: trained whole under LoRA, and at the head's learning rate."""

    @classmethod
    def from_base(cls, config: GecConfig) -> Self:
        """The weights of `config.base_model`, under a new head."""
        raise InputError(f"a {config.model_type} model has no pretrained base to put an adapter on")

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, **kwargs: Any) -> Any:
        """As for any Hub model. An adapter is merged into its base."""
        hub = {key: kwargs[key] for key in _HUB_OPTIONS if key in kwargs}
        config = kwargs.get("config") or cls.config_class.from_pretrained(name, **hub)
        if not config.adapter:
            return super().from_pretrained(name, *args, **kwargs)
        model = cls.with_adapter(name, config, **hub).merge_and_unload()
        model.config.adapter, model.config.name_or_path = False, str(name)
        if kwargs.get("dtype") not in (None, "auto"):
            dtype = kwargs["dtype"]
            model.to(getattr(torch, dtype) if isinstance(dtype, str) else dtype)
        report: dict[str, Any] = {"missing_keys": set(), "unexpected_keys": set()}
        return (model.eval(), report) if kwargs.get("output_loading_info") else model.eval()

    @classmethod
    def with_adapter(cls, name: Any, config: GecConfig, **options: Any) -> Any:
        """The `PeftModel` of a saved adapter, not merged."""
        from peft import PeftModel

        return PeftModel.from_pretrained(
            cls.from_base(config), str(name), subfolder=ADAPTER_FOLDER, **options
        )

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing, as for the configuration."""

    def save_pretrained(self, folder: Any, *args: Any, **kwargs: Any) -> None:
        self.save_stub(folder)
        super().save_pretrained(folder, *args, **kwargs)

    def save_stub(self, folder: Any) -> None:
        """Let `trust_remote_code=True` find the installed classes in a process that has not imported them."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        classes = {"AutoConfig": self.config_class, "AutoModel": type(self)}
        self.config.auto_map = {auto: f"{_STUB}.{kind.__name__}" for auto, kind in classes.items()}
        imports = [f"from {kind.__module__} import {kind.__name__}\n" for kind in classes.values()]
        Path(folder, f"{_STUB}.py").write_text("".join(["# ruff: noqa\n", *imports]))


def register(model_class: type[GecModel]) -> None:
    """Make a family's classes known to `AutoConfig` and `AutoModel`."""
    AutoConfig.register(model_class.config_class.model_type, model_class.config_class, exist_ok=True)
    AutoModel.register(model_class.config_class, model_class, exist_ok=True)
