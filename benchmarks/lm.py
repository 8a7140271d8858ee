"""Time n-gram estimation, ARPA conversion and scoring, beside the `kenlm` package (`pip install kenlm`).

    python benchmarks/lm.py TRAIN... --query TEXT [--ten-times]

Times are CPU seconds, user plus system. Commands are timed as whole processes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import kenlm
import numpy as np
from numba import njit

from gec_hub.formats.lines import read_lines
from gec_hub.lm import NgramModel
from gec_hub.lm.automaton import Automaton, step
from gec_hub.lm.vocabulary import END


def command(label: str, *arguments: object) -> None:
    words = [sys.executable, "-m", "gec_hub", "lm", *map(str, arguments), "--json"]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and process.stdout
    seconds = f"{usage.ru_utime:.2f} user + {usage.ru_stime:.2f} system"
    print(f"{label}: {seconds}, {usage.ru_maxrss >> 10} MB, {process.stdout.read().strip()}", flush=True)


def best(function: Callable[[], object]) -> float:
    times = []
    for _ in range(4):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


@njit
def walk(model: Automaton, ids: np.ndarray) -> float:
    total, state = 0.0, model.begin
    for word in ids:
        log10, state = step(model, state, word)
        total, state = total + log10, model.begin if word == END else state
    return total


def compare(label: str, model: NgramModel, peer: kenlm.Model, lines: list[str]) -> None:
    scores = model.score(lines)
    gap = np.abs(scores.totals - [peer.score(line) for line in lines]).max()
    runs = {
        "ours": lambda: model.score(lines).totals,
        "kenlm": lambda: [peer.score(line) for line in lines],
        "step() on ids": lambda: walk(model.automaton, scores.ids),
    }
    rates = ", ".join(f"{name} {len(scores.ids) / best(run) / 1e6:.1f}" for name, run in runs.items())
    print(f"{label}, {len(scores.ids):,} tokens, millions a second: {rates}; largest gap {gap:.1e}")


def ten_times(lines: list[str], path: Path) -> None:
    """Ten copies that share no word, so ten times the n-grams: worse than any real text of that size."""
    with path.open("w", encoding="utf-8") as file:
        for copy in range(10):
            file.writelines(f"{line.replace(' ', f'{copy} ')}{copy}\n" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", nargs="+")
    parser.add_argument("--query", required=True, help="text that is not in the training text")
    parser.add_argument("--ten-times", action="store_true", help="also build from ten times the text")
    args = parser.parse_args()
    train = [line for path in args.train for line in read_lines(path)]
    query = read_lines(args.query)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for order in (3, 5):
            model, arpa = folder / str(order), folder / f"{order}.arpa"
            command(f"build, order {order}", "build", *args.train, "--order", order, "--out", model)
            command("export", "export", model, "--out", arpa)
            command("import", "import", arpa, "--out", folder / f"imported{order}")
            command("perplexity", "perplexity", model, args.query)
            start = time.process_time()
            peer = kenlm.Model(str(arpa))
            print(f"kenlm reads the ARPA file: {time.process_time() - start:.2f}")
            compare("new text", NgramModel(model), peer, query)
            compare("training text", NgramModel(model), peer, train[::4])
            compare("100 lines", NgramModel(model), peer, query[:100])
        if args.ten_times:
            ten_times(train, folder / "large.txt")
            command("build, order 5, ten times", "build", folder / "large.txt", "--out", folder / "large")


if __name__ == "__main__":
    main()
