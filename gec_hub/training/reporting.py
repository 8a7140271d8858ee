"""Progress with an estimate of the time left: a bar on a terminal, a line a minute in a log."""

import logging
import sys
import time
from typing import Self

from tqdm import tqdm

logger = logging.getLogger(__name__)

_FORMAT = "{desc}: {percentage:3.0f}%{bar} {elapsed} gone, {remaining} left{postfix}"


class Meter:
    def __init__(self, name: str, fraction: float, shown: bool):
        self.name, self.first = name, fraction
        self.logged = shown and not sys.stderr.isatty()
        hidden = not shown or self.logged
        self.bar = tqdm(
            desc=name, total=1.0, initial=fraction, bar_format=_FORMAT, smoothing=0, disable=hidden
        )
        self.started = self.said = time.monotonic()
        self.loss: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.bar.close()

    def update(self, fraction: float, loss: float) -> None:
        self.loss = loss if self.loss is None else 0.98 * self.loss + 0.02 * loss
        self.bar.n = fraction
        self.bar.set_postfix_str(f"loss {self.loss:.4f}")
        now = time.monotonic()
        if self.logged and now - self.said >= 60 and fraction > self.first:
            left = tqdm.format_interval((now - self.started) * (1 - fraction) / (fraction - self.first))
            logger.info("%s: %.0f%%, loss %.4f, %s left", self.name, 100 * fraction, self.loss, left)
            self.said = now
