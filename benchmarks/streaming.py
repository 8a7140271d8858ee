"""The memory that a run's data takes, from a file of distinct sentences to its first batches.

python benchmarks/streaming.py --sentences 1000000
"""

import argparse
import random
import resource
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gec_hub import sample
from gec_hub.models.family import Pair, Row
from gec_hub.training.data import RunData
from gec_hub.training.recipe import Recipe


class Lengths:
    """In place of a family, so that no model's memory is counted."""

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        return [Row(len(pair.source), 1, pair) for pair in pairs]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(sentences: int) -> None:
    gold, draw = sample.FOLDER / "en/gold.m2", random.Random(0)
    words = [word for word in (sample.FOLDER / "en/ref0.txt").read_text().split() if word.islower()]
    with TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        with text.open("w") as file:
            file.writelines(f"The {' '.join(draw.choices(words, k=12))}.\n" for _ in range(sentences))
        record: dict[str, Any] = {
            "stages": [{"data": [{"text": str(text)}]}],
            "test": [{"corpus": str(gold), "metrics": {"detection": {}}}],
        }
        recipe = Recipe(name="streaming", family="bilstm-detector", language="en", **record)
        before, started = peak_megabytes(), time.process_time()
        [stream] = RunData(recipe, None, corrects=False).streams
        family: Any = Lengths()
        batches = list(islice(stream.batches(family), 100))
    seconds = time.process_time() - started
    print(f"{stream.size:,} sentences to {len(batches)} batches in {seconds:.0f} CPU seconds")
    print(f"peak memory {peak_megabytes():,.0f} MB, of which {before:,.0f} MB was there before reading")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    main(**vars(parser.parse_args()))
