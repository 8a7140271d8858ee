"""Time `gec-hub filter`, and watch its memory, as the corpus grows.

    python benchmarks/filtering.py PAIRS.tsv [--ja-model MODEL]

PAIRS.tsv ends each line in English and Japanese. It is repeated, with distinct English, in JParaCrawl's
layout. Times are the whole process's CPU seconds.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from gec_hub.formats.lines import iter_lines


def measure(pairs: list[list[str]], lines: int, options: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.tsv")
        with corpus.open("w", encoding="utf-8") as file:
            rows = zip(range(lines), cycle(pairs))
            file.writelines(f"a.ac.uk\ta.jp\t0.75\t{number} {en}\t{ja}\n" for number, (en, ja) in rows)
        command = [sys.executable, "-m", "gec_hub", "filter", corpus, "--out", Path(scratch, "out"), *options]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{lines:,} lines {options}: {seconds:.1f} s, {lines / seconds:,.0f}/s, {usage.ru_maxrss >> 10} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("--ja-model")
    args = parser.parse_args()
    pairs = [line.split("\t")[-2:] for line in iter_lines(args.pairs)]
    for lines in (10_000, 1_000_000, 3_000_000):
        measure(pairs, lines, [])
    if args.ja_model:
        measure(pairs, 100_000, ["--ja-model", args.ja_model])


if __name__ == "__main__":
    main()
