"""The device, the processes and the number format of one run."""

import atexit
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from accelerate.state import AcceleratorState
from accelerate.tracking import get_available_trackers

from gec_hub.core import InputError
from gec_hub.models.precision import has_bf16
from gec_hub.models.sharding import best_device


def number_format(precision: str, device: torch.device, decodes: bool) -> str:
    """What a recipe's `precision` means on a device.

    Many models that write text, T5 among them, overflow in fp16, so `auto` keeps them out of it.
    """
    if precision == "fp16" and device.type == "cpu":
        raise InputError("fp16 needs a GPU; set precision=auto")
    if precision not in ("auto", "int8"):
        return precision
    if has_bf16(device):
        return "bf16"
    return "fp16" if device.type == "cuda" and not decodes else "fp32"


@contextmanager
def accelerated(precision: str, decodes: bool, trackers: Sequence[str], logs: Path) -> Iterator[Accelerator]:
    """An Accelerator for one run, whatever the process has trained before or trains afterwards."""
    available = [str(tracker) for tracker in get_available_trackers()]
    if missing := [name for name in trackers if name not in available]:
        raise InputError(f"the tracker {missing[0]!r} is unknown or not installed; install its package")
    device = best_device()
    chosen = number_format(precision, device, decodes)
    with _own_state():
        accelerator = Accelerator(
            # Without this, processes that torchrun starts on a CPU would each train alone.
            cpu=device.type == "cpu",
            mixed_precision="no" if chosen == "fp32" else chosen,
            log_with=list(trackers) or None,
            project_dir=logs,
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        # `end_training` would also part the processes of a launch, which may have another run to do.
        atexit.register(PartialState().destroy_process_group)
        try:
            yield accelerator
        finally:
            for tracker in accelerator.trackers:
                tracker.finish()


@contextmanager
def _own_state() -> Iterator[None]:
    """Accelerate keeps one precision for the whole process, and has no public way to change it."""
    state = AcceleratorState._shared_state
    earlier = dict(state)
    state.clear()
    try:
        yield
    finally:
        state.clear()
        state.update(earlier)


def describe(accelerator: Accelerator, precision: str) -> str:
    if accelerator.device.type == "cuda":
        device = torch.cuda.get_device_name(accelerator.device)
    elif accelerator.device.type == "cpu":
        device = (
            f"{torch.get_num_threads()} thread(s) of {torch.cpu.get_capabilities().get('cpu_name', 'a CPU')}"
        )
    else:
        device = accelerator.device.type
    return f"{accelerator.num_processes} process(es) with {device}, in {precision}"
