"""A graph's weights, read in NumPy from the model's own files and its base's."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from gec_hub.checkpoints.hub import HubOptions, explained, fetch
from gec_hub.core import InputError
from gec_hub.models.spec import ADAPTER_FOLDER

SOURCES_KEY = "gec_hub.weights"
"""The entry of a graph's metadata that gives each weight's `Source`, as JSON."""
ADAPTER_FILE = f"{ADAPTER_FOLDER}/adapter_model.safetensors"
IN_ADAPTER = "base_model.model."
"""What peft puts before a tensor's name."""
_WHOLE_FILE = "model.safetensors"


class Source(NamedTuple):
    """One tensor of a file, to which the product of a LoRA pair in the adapter may be added."""

    in_base: bool
    file: str
    key: str
    shape: list[int]
    lora: str | None = None
    """What the keys of that pair start with."""
    scaling: float = 1.0


def read_tensor(path: Path, key: str) -> np.ndarray:
    """Floating-point numbers come in 32 bits."""
    import ml_dtypes  # It teaches NumPy bfloat16, which safetensors then reads.

    with explained(path, SafetensorError), safe_open(path, "numpy") as file:
        tensor: np.ndarray = file.get_tensor(key)
    floating = tensor.dtype.kind == "f" or tensor.dtype == ml_dtypes.bfloat16
    return tensor.astype(np.float32, copy=False) if floating else tensor


def keys_in(path: Path) -> list[str]:
    with explained(path, SafetensorError), safe_open(path, "numpy") as file:
        return list(file.keys())


def weight_files(name: str, hub: HubOptions) -> Iterator[tuple[str, Path]]:
    """The safetensors files of a whole model, which may be in shards."""
    try:
        yield _WHOLE_FILE, fetch(name, _WHOLE_FILE, **hub)
    except InputError:
        index = json.loads(fetch(name, f"{_WHOLE_FILE}.index.json", **hub).read_bytes())
        yield from ((file, fetch(name, file, **hub)) for file in sorted(set(index["weight_map"].values())))


def own_tensor(folder: Path, name: str) -> np.ndarray:
    """A tensor of a model's head, by its name in torch."""
    for path in [*folder.glob(ADAPTER_FILE), *folder.glob("model*.safetensors")]:
        for key in {name, IN_ADAPTER + name}.intersection(keys_in(path)):
            return read_tensor(path, key)
    raise InputError(f"the weights lack {name}; restore them", folder)


def reader(folder: Path, base: str | None, hub: HubOptions) -> Callable[[Source], np.ndarray]:
    """`hub` says how to reach the base."""

    @cache
    def path(in_base: bool, file: str) -> Path:
        return fetch(str(base), file, **hub) if in_base else fetch(folder, file)

    def read(source: Source) -> np.ndarray:
        file = path(source.in_base, source.file)
        tensor = read_tensor(file, source.key)
        if tensor.size != np.prod(source.shape):
            raise InputError(f"{source.key} is not of the size that this model was trained with", file)
        if source.lora is None:
            return tensor.reshape(source.shape)
        down, up = (read_tensor(path(False, ADAPTER_FILE), f"{source.lora}.lora_{x}.weight") for x in "AB")
        merged: np.ndarray = tensor + up @ down * np.float32(source.scaling)
        return merged

    return read


def parse_sources(metadata: Mapping[str, str]) -> dict[str, Source]:
    return {name: Source(**fields) for name, fields in json.loads(metadata[SOURCES_KEY]).items()}
