"""The training loop, for every family, on any number of processes."""

import logging
import math
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast

from gec_hub.core import GecError, InputError
from gec_hub.models.family import Family, Row
from gec_hub.training import checkpoint
from gec_hub.training.checkpoint import Progress, StageProgress, Tensors
from gec_hub.training.hardware import Cores
from gec_hub.training.parameters import (
    eager_attention,
    frozen_in_bf16,
    make_optimizer,
    rate_factor,
    trainable,
)
from gec_hub.training.recipe import Stage
from gec_hub.training.reporting import Meter
from gec_hub.training.stream import Stream
from gec_hub.training.tuning import Choice

logger = logging.getLogger(__name__)

_LOG_STEPS = 50


def share(rows: Sequence[Row], process: int, processes: int, pieces: int) -> list[Sequence[Row]]:
    """One process's rows of a step, in at most `pieces` pieces."""
    own = rows[process::processes]
    size = math.ceil(len(own) / pieces) or 1
    return [own[start : start + size] for start in range(0, len(own), size)]


class Loop:
    """Trains `network`, which is the family's model or the `PeftModel` around it."""

    def __init__(
        self,
        accelerator: Accelerator,
        family: Family,
        network: torch.nn.Module,
        validate: Callable[[], Choice] | None,
        path: Path,
        checkpoint_seconds: float,
    ):
        self.accelerator, self.family, self.validate = accelerator, family, validate
        self.path, self.checkpoint_seconds = path, checkpoint_seconds
        self.network = accelerator.prepare(network)
        self.parameters = trainable(family.model)
        self.best: Tensors = {}
        self.cores = Cores(accelerator.device)

    def run(self, streams: Sequence[Stream], data: str) -> Progress:
        """Train the stages in turn, from the checkpoint if there is one. `data` is their data's digest."""
        self.progress, saved = self._resume(data)
        self.cpu_origin = time.process_time() - self.progress.cpu_seconds
        for stream in streams[self.progress.stage :]:
            with self._shortcuts():
                self._stage(stream, saved.pop("optimizer", {}))
            self._load(self.best)
            self.best, self.progress.stage, self.progress.within = (
                {},
                self.progress.stage + 1,
                StageProgress(),
            )
            self._save()
        return self.progress

    def _shortcuts(self) -> ExitStack:
        """What speeds up bf16 on a CPU. Families that decode make attention masks for their own kernel."""
        stack = ExitStack()
        if self.accelerator.mixed_precision == "bf16" and self.accelerator.device.type == "cpu":
            stack.enter_context(frozen_in_bf16(self.family.model))
            if not self.family.decodes:
                stack.enter_context(eager_attention(self.family.model))
        return stack

    def _stage(self, stream: Stream, optimizer_state: Tensors) -> None:
        stage, now = stream.stage, self.progress.within
        optimizer = self.accelerator.prepare(make_optimizer(self.family.model, stage))
        checkpoint.restore_optimizer(optimizer, optimizer_state)
        origin, saved = time.monotonic() - now.seconds, time.monotonic()
        with Meter(stage.name, now.fraction, self.accelerator.is_main_process) as meter:
            for batch in stream.batches(self.family, now.position):
                if now.fraction >= 1:
                    break
                now.seconds = self._agreed(time.monotonic() - origin) if stage.minutes else 0.0
                fraction = max(
                    batch.epochs / (stream.epochs or math.inf),
                    (now.step + 1) / (stage.steps or math.inf),
                    now.seconds / 60 / (stage.minutes or math.inf),
                )
                for group in optimizer.param_groups:
                    group["lr"] = group["peak"] * rate_factor(stage, (now.fraction + min(fraction, 1)) / 2)
                torch.manual_seed(
                    zlib.crc32(f"{stream.seed}:{now.step}:{self.accelerator.process_index}".encode())
                )
                loss = self._step(batch.rows, optimizer, stage)
                now.step, now.position, now.fraction = now.step + 1, batch.following, min(fraction, 1)
                meter.update(now.fraction, loss)
                self.cores.adjust()
                if int(now.fraction * stage.validations) > now.validations:
                    self._validate(stage)
                elif len(self.progress.losses) >= _LOG_STEPS:
                    self._record(stage)
                if time.monotonic() - saved >= self.checkpoint_seconds:
                    self._save(optimizer)
                    saved = time.monotonic()
        if now.validations < stage.validations:
            self._validate(stage)
        elif self.progress.losses:
            self._record(stage)

    def _step(self, rows: Sequence[Row], optimizer: Any, stage: Stage) -> float:
        """One update. Each piece is weighted by its share of the loss terms, so splitting changes nothing."""
        accelerator, total = self.accelerator, sum(row.weight for row in rows)
        pieces = share(rows, accelerator.process_index, accelerator.num_processes, stage.accumulation)
        # Gradients are averaged over processes, and one with no rows must still take part in that.
        weighted = [(piece, sum(row.weight for row in piece) / total) for piece in pieces] or [
            (rows[:1], 0.0)
        ]
        scale = accelerator.num_processes * (total if stage.loss == "sum" else 1)
        self.network.train()
        loss = torch.zeros((), device=accelerator.device)
        for index, (piece, weight) in enumerate(weighted, 1):
            inputs = {
                name: value.to(accelerator.device) for name, value in self.family.collate(piece).items()
            }
            with accelerator.no_sync(self.network) if index < len(weighted) else nullcontext():
                part = self.network(**inputs).loss * weight
                accelerator.backward(part * scale)
            loss += part.detach()
        mean = accelerator.reduce(loss, "sum").item()
        if not math.isfinite(mean):
            raise GecError(f"the loss became {mean} in stage {stage.name}; lower the learning rate")
        if stage.clip:
            accelerator.clip_grad_norm_(self.parameters.values(), stage.clip)
        optimizer.step()
        optimizer.zero_grad()
        self.progress.steps += 1
        self.progress.rows += len(rows)
        self.progress.losses.append(mean)
        return mean

    def _validate(self, stage: Stage) -> None:
        now = self.progress.within
        now.validations = int(now.fraction * stage.validations)
        if self.validate is None:
            return self._record(stage)
        with self.accelerator.autocast():
            choice = self.validate()
        objective, figures = list(choice.objective), choice.figures
        if now.best is None or objective >= now.best:
            now.best = objective
            self.best = {
                name: tensor.detach().to("cpu", copy=True) for name, tensor in self.parameters.items()
            }
        self._record(stage, figures)
        if self.accelerator.is_main_process:
            shown = ", ".join(f"{name} {value:.4f}" for name, value in figures.items())
            logger.info("%s, step %d: %s", stage.name, now.step, shown)

    def _record(self, stage: Stage, figures: Mapping[str, float] | None = None) -> None:
        progress = self.progress
        entry = dict(figures or {})
        if progress.losses:
            entry["loss"], progress.losses = sum(progress.losses) / len(progress.losses), []
        self.accelerator.log(entry, step=progress.steps)
        progress.history.append({"stage": stage.name, "step": progress.steps, **entry})

    def _agreed(self, value: float) -> float:
        """The first process's value, so that all stop at the same step."""
        return broadcast(torch.tensor(value, device=self.accelerator.device)).item()

    def _load(self, weights: Tensors) -> None:
        for name, tensor in weights.items():
            self.parameters[name].data.copy_(tensor)

    def _save(self, optimizer: Any = None) -> None:
        self.progress.cpu_seconds = time.process_time() - self.cpu_origin
        if self.accelerator.is_main_process:
            self.progress.scaler = self.accelerator.scaler.state_dict() if self.accelerator.scaler else {}
            moments = checkpoint.optimizer_tensors(optimizer) if optimizer else {}
            groups: Any = {"weights": self.parameters, "best": self.best, "optimizer": moments}
            checkpoint.save_checkpoint(self.path, self.progress, groups)

    def _resume(self, data: str) -> tuple[Progress, dict[str, Tensors]]:
        if not self.path.exists():
            return Progress(data), {}
        progress, saved = checkpoint.load_checkpoint(self.path)
        if progress.data != data:
            raise InputError(
                "the training data has changed since this checkpoint, or what is held out from it; "
                "use --overwrite",
                self.path,
            )
        self._load(saved.pop("weights"))
        self.best = saved.pop("best", {})
        if self.accelerator.scaler and progress.scaler:
            self.accelerator.scaler.load_state_dict(progress.scaler)
        logger.info("resuming after step %d", progress.steps)
        return progress, saved
