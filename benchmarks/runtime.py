"""The shipped English corrector beside another release's: start-up, speed, and what int8 costs.

    python benchmarks/runtime.py start --old DIR
    python benchmarks/runtime.py speed --old DIR --text doc_fixes/test.clean.txt [--sentences 400]
    python benchmarks/runtime.py accuracy --pairs doc_fixes/test.jsonl

DIR is a checkout of the other release, such as `git worktree add DIR 23683d4` makes of 0.2.0. Each side runs
in a process of its own, with its defaults and its encoder cached. `make plain` measures the install.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import gec_hub
from gec_hub.cli.output import print_table
from gec_hub.formats.lines import read_lines
from gec_hub.text import get_language

SENTENCE = "She have two cat and a dog wich is very freindly.\n"
TIMED = """
import json, sys, time, gec_hub
lines, tokens = json.load(sys.stdin)
model = gec_hub.load("tagger-en")
model.correct("She go to shcool.")
run = (lambda: model.correct(lines)) if sys.argv[1] == "text" else (lambda: model.system.correct(tokens))
wall, cpu = time.perf_counter(), time.process_time()
run()
print(json.dumps([time.perf_counter() - wall, time.process_time() - cpu]))
"""


def sides(args: argparse.Namespace) -> dict[str, Path]:
    """Python imports the package from the folder that it starts in."""
    return {"old": Path(args.old), "new": Path(gec_hub.__file__).parents[1]}


def whole_process(folder: Path) -> tuple[float, float, float]:
    began = time.perf_counter()
    command = [sys.executable, "-m", "gec_hub", "correct"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(SENTENCE.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"the corrector in {folder} failed")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def start(args: argparse.Namespace) -> None:
    """One sentence through `gec-hub correct`: the median of three runs, after one that fills the caches."""
    rows = []
    for name, folder in sides(args).items():
        runs = [whole_process(folder) for _ in range(4)][1:]
        wall, cpu, memory = map(statistics.median, zip(*runs, strict=True))
        rows.append([name, f"{wall:.2f}", f"{cpu:.2f}", f"{memory:.0f}"])
    print_table(["Release", "Seconds", "CPU seconds", "Peak MB"], rows)


def speed(args: argparse.Namespace) -> None:
    """Sentences a second after loading: as raw text, and as tokens given to the model itself."""
    lines = read_lines(args.text)
    lines = lines[:: max(len(lines) // args.sentences, 1)][: args.sentences]
    given = json.dumps([lines, list(map(get_language("en").split, lines))])
    rows, environment = [], os.environ | {"OMP_NUM_THREADS": str(args.threads)}
    for form in args.input:
        for name, folder in sides(args).items():
            command = [sys.executable, "-c", TIMED, form]
            output = subprocess.check_output(command, cwd=folder, env=environment, input=given, text=True)
            rows.append([form, name, *(f"{len(lines) / seconds:.1f}" for seconds in json.loads(output))])
    print_table(["Input", "Release", "Sentences a second", "A CPU second"], rows)


def accuracy(args: argparse.Namespace) -> None:
    """M² F0.5 at each precision, and how many of the first 200 sentences get other edits when alone."""
    sentences = [
        get_language("en").split(json.loads(line)["source"]) for line in read_lines(args.pairs)[:200]
    ]
    rows = []
    for precision in args.precision:
        # Each is loaded anew, since a model remembers the sentences that it has read.
        load = partial(gec_hub.load, "tagger-en", precision=precision, device="cpu")
        model = load()
        score, together = (
            gec_hub.evaluate(model, args.pairs, metric="m2").main,
            model.system.correct(sentences),
        )
        model = load()
        alone = (model.system.correct([tokens])[0] for tokens in sentences)
        differ = sum([e[:4] for e in a] != [e[:4] for e in b] for a, b in zip(together, alone, strict=True))
        rows.append([precision, f"{100 * score.value:.2f}", str(differ)])
    print_table(["Precision", "F0.5", "Differ when alone"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    actions = parser.add_subparsers(required=True)
    parsers = {
        action: actions.add_parser(action.__name__, help=action.__doc__)
        for action in (start, speed, accuracy)
    }
    for action, own in parsers.items():
        own.set_defaults(action=action)
        if action is not accuracy:
            own.add_argument("--old", required=True, metavar="DIR")
    parsers[speed].add_argument("--text", required=True, help="published sentences, one a line")
    parsers[speed].add_argument("--sentences", type=int, default=400, help="taken evenly from the file")
    parsers[speed].add_argument("--threads", type=int, default=2)
    parsers[speed].add_argument("--input", nargs="+", choices=["text", "tokens"], default=["text", "tokens"])
    parsers[accuracy].add_argument("--pairs", required=True, help="JSON Lines with `source` and `reference`")
    parsers[accuracy].add_argument("--precision", nargs="+", default=["fp32", "int8"])
    args = parser.parse_args()
    args.action(args)


if __name__ == "__main__":
    main()
