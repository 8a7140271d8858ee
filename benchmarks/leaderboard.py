"""Time the leaderboard commands on the CoNLL-2014 outputs: `python benchmarks/leaderboard.py DATA`.

DATA holds `en/conll2014` and `en/outputs/conll2014/{teams,recent}`. Each figure is for whole
`gec-hub` processes, with the compiled kernels already cached.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gec_hub.formats.lines import read_lines
from gec_hub.leaderboard import SharedTask


def leaderboard(*arguments: object) -> None:
    command = [sys.executable, "-m", "gec_hub", "leaderboard", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


@contextmanager
def timed(work: str) -> Iterator[None]:
    cpu, wall = sum(os.times()[2:4]), time.perf_counter()
    yield
    print(
        f"{work:<48}{sum(os.times()[2:4]) - cpu:6.2f} s CPU{time.perf_counter() - wall:7.2f} s wall",
        flush=True,
    )


def main(data: Path, work: Path) -> None:
    task, inbox, site = work / "task", work / "inbox", work / "site"
    for group in ("teams", "recent"):
        shutil.copytree(data / "en/outputs/conll2014" / group, inbox, dirs_exist_ok=True)
    with timed("19 systems: init, submit and build"):
        leaderboard("init", task, "--task", "conll2014", "--data-dir", data / "en/conll2014")
        leaderboard("submit", task, inbox)
        leaderboard("build", task, "--out", site)

    # Further systems take each sentence from one of three real ones.
    outputs, generator, board = (
        list(map(read_lines, sorted(inbox.iterdir()))),
        random.Random(0),
        SharedTask(task),
    )
    for number in range(19, 201):
        lines = map(generator.choice, zip(*generator.sample(outputs, 3), strict=True))
        (work / "mixed.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        if number < 200:
            board.submit(work / "mixed.txt", team=f"mix {number}")
    with timed("One more on a board of 200: submit and build"):
        leaderboard("submit", task, work / "mixed.txt", "--team", "last")
        leaderboard("build", task, "--out", site)
    with timed("Build of 201 with nothing to score"):
        leaderboard("build", task, "--out", site)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
