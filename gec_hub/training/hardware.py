"""The device, the processes and the number format of one run."""

import atexit
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from accelerate.state import AcceleratorState
from accelerate.tracking import get_available_trackers

from gec_hub.core import InputError
from gec_hub.models.precision import has_bf16
from gec_hub.models.sharding import best_device

_WATCHED_SECONDS = 3.0
_SLACK = 0.25
"""A core counts as free if others use less than this share of it."""


def number_format(precision: str, device: torch.device, decodes: bool) -> str:
    """What a recipe's `precision` means on a device.

    Many models that write text, T5 among them, overflow in fp16, so `auto` keeps them out of it.
    """
    if precision == "fp16" and device.type == "cpu":
        raise InputError("fp16 needs a GPU; set precision=auto")
    if precision != "auto":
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
    chosen, threads = number_format(precision, device, decodes), torch.get_num_threads()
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
            torch.set_num_threads(threads)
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


class Cores:
    """Keeps torch's threads to the cores that are free, since threads that wait for a busy core crawl.

    It does nothing on a GPU, or where OMP_NUM_THREADS fixes the number, as launchers do.
    """

    def __init__(self, device: torch.device):
        self.most_used = torch.get_num_threads()
        self._fixed = device.type != "cpu" or "OMP_NUM_THREADS" in os.environ
        self._allowed = _allowed_cores()
        # torch counts physical cores, but the two threads of a small virtual machine are worth using.
        self._most = max(self.most_used, min(2, len(self._allowed)))
        self._last = self._times()

    def _times(self) -> tuple[float, float]:
        """The clock, and the seconds for which the cores have been idle or ours."""
        cores = psutil.cpu_times(percpu=True)
        idle = sum(cores[number].idle for number in self._allowed if number < len(cores))
        return time.monotonic(), idle + time.process_time()

    def adjust(self) -> None:
        """Call it between steps."""
        if self._fixed or time.monotonic() - self._last[0] < _WATCHED_SECONDS:
            return
        (then, before), (now, after) = self._last, self._times()
        threads = max(1, min(self._most, int((after - before) / (now - then) + _SLACK)))
        torch.set_num_threads(threads)
        self._last, self.most_used = (now, after), max(self.most_used, threads)


def _allowed_cores() -> list[int]:
    process = psutil.Process()
    return process.cpu_affinity() if hasattr(process, "cpu_affinity") else list(range(os.cpu_count() or 1))


def describe(accelerator: Accelerator, threads: int | None = None) -> str:
    device = accelerator.device.type
    if device == "cuda":
        device = torch.cuda.get_device_name(accelerator.device)
    elif device == "cpu":
        name = torch.cpu.get_capabilities().get("cpu_name", "a CPU")
        device = f"{threads or torch.get_num_threads()} thread(s) of {name}"
    precision = "fp32" if accelerator.mixed_precision == "no" else accelerator.mixed_precision
    return f"{accelerator.num_processes} process(es) with {device}, in {precision}"
