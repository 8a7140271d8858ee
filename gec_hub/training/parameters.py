"""Which parameters train, and how they are stepped."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from gec_hub.core import InputError
from gec_hub.models.pretrained import GecModel
from gec_hub.training.recipe import Lora, Schedule


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _in_head(name: str, model: GecModel) -> bool:
    return name.removeprefix("base_model.model.").partition(".")[0] in model.head_modules


def freeze(model: GecModel, patterns: Sequence[str]) -> None:
    parameters = dict(model.named_parameters())
    for pattern in patterns:
        names = [name for name in parameters if fnmatchcase(name, pattern)]
        if not names:
            sample = list(parameters)[len(parameters) // 2]
            raise InputError(f"freeze: {pattern!r} matches no parameter; their names are like {sample}")
        for name in names:
            parameters[name].requires_grad_(False)
    if not trainable(model):
        raise InputError("freeze: no parameter is left to train")


def add_lora(model: GecModel, lora: Lora) -> Any:
    """The `PeftModel`. The adapters go into `model` itself, so its family goes on using it."""
    # Merging an adapter into an output layer that is also the embeddings would change both.
    embeddings = {module.weight for module in model.modules() if isinstance(module, torch.nn.Embedding)}
    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear | Conv1D)  # GPT-2 has these for linear layers.
        and module.weight.requires_grad
        and module.weight not in embeddings
        and not _in_head(name, model)
        and _matches(name, lora.modules)
    ]
    if not targets:
        raise InputError("lora.modules matches no linear layer outside the head and the frozen layers")
    config = LoraConfig(
        r=lora.rank,
        lora_alpha=lora.alpha,
        lora_dropout=lora.dropout,
        target_modules=targets,
        fan_in_fan_out=isinstance(model.get_submodule(targets[0]), Conv1D),
        modules_to_save=list(model.head_modules),
    )
    return get_peft_model(model, config)


def trainable(model: torch.nn.Module) -> dict[str, torch.nn.Parameter]:
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


@contextmanager
def frozen_in_bf16(model: torch.nn.Module) -> Iterator[None]:
    """Round the frozen matrices once, as autocast would at every step, and put the exact ones back after."""
    layers = [each for each in model.modules() if isinstance(each, torch.nn.Linear)]
    exact = {layer: layer.weight for layer in layers if not layer.weight.requires_grad}
    for layer, weight in exact.items():
        layer.weight = torch.nn.Parameter(weight.bfloat16(), requires_grad=False)
    try:
        yield
    finally:
        for layer, weight in exact.items():
            layer.weight = weight


@contextmanager
def eager_attention(model: GecModel) -> Iterator[None]:
    """On a CPU in bf16, the fused attention's backward pass takes three times as long as the plain one's."""
    fused = [
        part
        for part in model.children()
        if isinstance(part, PreTrainedModel) and part.config._attn_implementation == "sdpa"
    ]
    for part in fused:
        part.set_attn_implementation("eager")
    try:
        yield
    finally:
        for part in fused:
            part.set_attn_implementation("sdpa")


def make_optimizer(model: GecModel, schedule: Schedule) -> torch.optim.Optimizer:
    """Each group keeps its full rate as `peak`. Biases and norms are not decayed."""
    grouped: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in trainable(model).items():
        rate = (_in_head(name, model) and schedule.head_learning_rate) or schedule.learning_rate
        grouped.setdefault((rate, schedule.weight_decay * (parameter.dim() > 1)), []).append(parameter)
    groups = [
        {"params": parameters, "lr": rate, "peak": rate, "weight_decay": decay}
        for (rate, decay), parameters in grouped.items()
    ]
    if schedule.optimizer == "adadelta":
        return torch.optim.Adadelta(groups, rho=0.95)
    return torch.optim.AdamW(groups, betas=schedule.betas, fused=True)


def rate_factor(schedule: Schedule, progress: float) -> float:
    """The share of the peak learning rate at `progress`, from 0 to 1, through the stage."""
    rising = progress / schedule.warmup if schedule.warmup else 1.0
    falling = (1 - progress) / schedule.decay if schedule.decay else 1.0
    return max(0.0, min(1.0, rising, falling))
