"""The configuration and model classes that every family extends."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

import torch
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel

from gec_hub.checkpoints.hub import HubOptions, fetch, hub_options
from gec_hub.core import InputError
from gec_hub.formats.atomic import write_atomic
from gec_hub.models.locate import shipped_folder
from gec_hub.models.spec import ADAPTER_FOLDER, ASSETS_FOLDER, GRAPH_FILE, ModelSpec

_STUB = "modeling_gec"


class GecConfig(PreTrainedConfig, ModelSpec):
    if TYPE_CHECKING:  # transformers makes each subclass a dataclass, unseen by a type checker.

        def __init__(self, **fields: Any): ...

    def __post_init__(self, **kwargs: Any) -> None:
        super(PreTrainedConfig, self).__post_init__()  # The spec's, which takes no arguments.
        super().__post_init__(**kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing: after `trust_remote_code`, saving would otherwise copy the package's source files."""


class GecModel(PreTrainedModel):
    head_modules: ClassVar[tuple[str, ...]] = ("head",)
    """The children that are new: trained whole under LoRA, and at the head's learning rate."""

    def __init__(self, config: GecConfig):
        super().__init__(config)
        self.assets: dict[str, bytes] = {}
        """Files that are saved and loaded with the model, such as word tables."""

    @classmethod
    def from_base(cls, config: GecConfig, **hub: Unpack[HubOptions]) -> Self:
        """The weights of `config.base_model`, under a new head."""
        raise InputError(f"a {config.model_type} model has no pretrained base to put an adapter on")

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, **kwargs: Any) -> Any:
        """As for any Hub model, or a shipped one by name. An adapter is merged into its base."""
        name, hub = shipped_folder(name) or name, hub_options(kwargs)
        config = kwargs.get("config") or cls.config_class.from_pretrained(name, **hub)
        if not config.adapter:
            loaded = super().from_pretrained(name, *args, **kwargs)
            (loaded[0] if isinstance(loaded, tuple) else loaded)._read_assets(name, hub)
            return loaded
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

        hub = hub_options(options)
        model = cls.from_base(config, **config.base_options(name, hub))
        model._read_assets(name, hub)
        return PeftModel.from_pretrained(model, str(name), subfolder=ADAPTER_FOLDER, **options)

    def _read_assets(self, name: Any, hub: HubOptions) -> None:
        for file in self.config.assets:
            self.assets[file] = fetch(name, f"{ASSETS_FOLDER}/{file}", **hub).read_bytes()

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing, as for the configuration."""

    def save_pretrained(self, folder: Any, *args: Any, **kwargs: Any) -> None:
        self.save_companions(folder)
        super().save_pretrained(folder, *args, **kwargs)

    def save_companions(self, folder: Any) -> None:
        """The assets, and a stub through which `trust_remote_code=True` finds the installed classes."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        # An earlier model's graph need not fit these weights.
        Path(folder, GRAPH_FILE).unlink(missing_ok=True)
        self.config.assets = sorted(self.assets)
        for name, content in self.assets.items():
            write_atomic(Path(folder, ASSETS_FOLDER, name), content)
        classes = {"AutoConfig": self.config_class, "AutoModel": type(self)}
        self.config.auto_map = {auto: f"{_STUB}.{kind.__name__}" for auto, kind in classes.items()}
        imports = [f"from {kind.__module__} import {kind.__name__}\n" for kind in classes.values()]
        Path(folder, f"{_STUB}.py").write_text("".join(["# ruff: noqa\n", *imports]))


def register(model_class: type[GecModel]) -> None:
    """Make a family's classes known to `AutoConfig` and `AutoModel`."""
    AutoConfig.register(model_class.config_class.model_type, model_class.config_class, exist_ok=True)
    AutoModel.register(model_class.config_class, model_class, exist_ok=True)
