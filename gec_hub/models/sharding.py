"""Prediction shared out over the processes of `accelerate launch` or `torchrun`."""

import os
from collections.abc import Callable, Sequence

import torch

from gec_hub.core import Edit, GecError

Run = Callable[[Sequence[Sequence[str]]], list[list[list[Edit]]]]


def best_device() -> torch.device:
    """A GPU if there is one, unless the launcher asked for the CPU."""
    on_cpu = os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("1", "true", "yes")
    found = None if on_cpu else torch.accelerator.current_accelerator(check_available=True)
    return found or torch.device("cpu")


def join_processes() -> torch.device:
    """Meet the launch's other processes, if any, and return this one's own device."""
    from accelerate import PartialState

    return PartialState(cpu=best_device().type == "cpu").device


def sharded(run: Run, sentences: Sequence[Sequence[str]]) -> list[list[list[Edit]]]:
    """`run(sentences)`, of which each process does an even share. All of them get the whole result."""
    from accelerate import PartialState
    from accelerate.utils import gather_object

    state, keys = PartialState(), list(map(tuple, sentences))
    distinct = sorted(set(keys), key=lambda words: (len(words), words))
    own = distinct[state.process_index :: state.num_processes]
    shares = gather_object([[dict(zip(own, found, strict=True)) for found in run(own)]])
    merged = [
        {key: edits for part in parts for key, edits in part.items()} for parts in zip(*shares, strict=True)
    ]
    if any(found.keys() != set(distinct) for found in merged):
        raise GecError("the processes were given different text; give each the same file, not standard input")
    return [[list(found[key]) for key in keys] for found in merged]
