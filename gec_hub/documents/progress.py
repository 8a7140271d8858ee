"""A line now and then on a long run, which suits a CI log as well as a terminal."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

logger = logging.getLogger(__name__)

SECONDS = 10.0


class Progress:
    def __init__(self, paths: Sequence[str]):
        self.numbers = {path: number for number, path in enumerate(paths, 1)}
        self.characters, self.last = 0, 0.0
        plain = all(Path(path).is_file() and not path.endswith(".gz") for path in paths)
        self.bytes, self.total = 0, sum(Path(path).stat().st_size for path in paths) if plain else 0

    def advance(self, path: str, text: str) -> None:
        """Count some more of a file as done."""
        self.last = self.last or time.monotonic()  # Loading the model is not part of the run.
        self.characters += len(text)
        self.bytes += len(text.encode(errors="replace"))
        if time.monotonic() - self.last >= SECONDS:
            self.last = time.monotonic()
            done = (
                f"{min(self.bytes / self.total, 1):.0%}" if self.total else f"{self.characters:,} characters"
            )
            logger.info("%s done, at %s (file %d of %d)", done, path, self.numbers[path], len(self.numbers))
