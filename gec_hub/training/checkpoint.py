"""A run's state, in one safetensors file that is replaced whole."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from gec_hub.core import InputError
from gec_hub.formats.atomic import atomic_file

Tensors = dict[str, torch.Tensor]


@dataclass
class StageProgress:
    step: int = 0
    position: tuple[int, int] = (0, 0)
    fraction: float = 0.0
    seconds: float = 0.0
    validations: int = 0
    best: list[float] | None = None
    """The objective of the best validation so far."""


@dataclass
class Progress:
    data: str
    """A digest of the training data."""
    stage: int = 0
    within: StageProgress = field(default_factory=StageProgress)
    steps: int = 0
    rows: int = 0
    cpu_seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    """The loss of each step since the last entry of `history`."""
    history: list[dict[str, Any]] = field(default_factory=list)
    scaler: dict[str, Any] = field(default_factory=dict)


def optimizer_tensors(optimizer: torch.optim.Optimizer) -> Tensors:
    state = optimizer.state_dict()["state"]
    return {f"{index}.{name}": tensor for index, entry in state.items() for name, tensor in entry.items()}


def restore_optimizer(optimizer: torch.optim.Optimizer, tensors: Tensors) -> None:
    state: dict[int, Tensors] = {}
    for key, tensor in tensors.items():
        index, _, name = key.partition(".")
        state.setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})


def save_checkpoint(path: Path, progress: Progress, groups: Mapping[str, Mapping[str, torch.Tensor]]) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    with atomic_file(path) as partial:
        save_file(tensors, partial, {"progress": json.dumps(asdict(progress))})


def load_checkpoint(path: Path) -> tuple[Progress, dict[str, Tensors]]:
    groups: dict[str, Tensors] = {}
    try:
        with safe_open(path, "pt") as file:
            record = json.loads(file.metadata()["progress"])
            for key in file.keys():  # noqa: SIM118
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except SafetensorError as error:
        raise InputError(f"the checkpoint is damaged ({error}); delete it to train afresh", path) from error
    return Progress(**record | {"within": StageProgress(**record["within"])}), groups
