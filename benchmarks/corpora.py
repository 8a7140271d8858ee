"""Loading speed and memory on generated files of the real corpora's sizes.

`python benchmarks/corpora.py [--scale 0.1] [m2] [jwtd] [lang8] [tasks]`. Each load runs in its own process
with an empty cache, and is timed in CPU seconds after the imports. `tasks` needs GEC_HUB_DATA.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

WORDS = "the a I to of is was in and my friend school because today very go went English study people".split()  # noqa: SIM905
KANA = "のにはをたがでてとしれさあるいうかなこ日本語学校友達行食見今年時間人"
DISTINCT = 5000


def m2_block(rng: random.Random) -> str:
    """As in BEA's Lang-8: 1.04 million short sentences in 152 MB, half of them unchanged."""
    words, lines = rng.choices(WORDS, k=rng.randint(4, 19)), []
    for annotator in range(1 + (rng.random() < 0.12)):
        starts = sorted(rng.sample(range(len(words)), rng.choice([0, 0, 0, 0, 1, 2, 3, 4])))
        spans = [f"{at} {at + rng.randint(0, 1)}|||R:OTHER|||{rng.choice(WORDS)}" for at in starts]
        lines += [
            f"A {span}|||REQUIRED|||-NONE-|||{annotator}" for span in spans or ["-1 -1|||noop|||-NONE-"]
        ]
    return "\n".join([f"S {' '.join(words)}", *lines, "", ""])


def jwtd_row(rng: random.Random) -> str:
    text = "".join(rng.choices(KANA, k=rng.randint(20, 90)))
    at, old, new = rng.randrange(len(text)), *rng.choice([("が", ""), ("", "を"), ("意外", "以外")])
    likelihoods = {"pre_bart_likelihood": -21.22, "post_bart_likelihood": -10.74}
    record = {
        "page": str(rng.randrange(10**6)),
        "title": text[:6],
        "pre_rev": "19336024",
        "post_rev": "27253461",
        "pre_text": text[:at] + old + text[at:],
        "post_text": text[:at] + new + text[at:],
        "diffs": [{"pre_str": old, "post_str": new, **likelihoods, "category": "substitution"}],
        "lstm_average_likelihood": -2.27,
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def lang8_entry(rng: random.Random) -> str:
    """About 11 sentences and 2 kB an entry; two in five are Japanese."""
    japanese = rng.random() < 0.4
    units, space, longest = (KANA, "", 50) if japanese else (WORDS, " ", 22)
    sentences = [rng.choices(units, k=rng.randint(6, longest)) for _ in range(rng.randint(3, 19))]

    def corrected(words: list[str]) -> str:
        at = rng.randrange(len(words))
        struck = f"[sline]{words[at]}[/sline]" * rng.randint(0, 1)
        return space.join([*words[:at], f"{struck}[f-red]{rng.choice(units)}[/f-red]", *words[at + 1 :]])

    corrections = [[corrected(words) for _ in range(rng.choice([0, 0, 1, 1, 2]))] for words in sentences]
    language = "Japanese" if japanese else "English"
    entry = [
        str(rng.randrange(10**6)),
        "1",
        language,
        "Korean",
        list(map(space.join, sentences)),
        corrections,
    ]
    return json.dumps(entry, ensure_ascii=False, separators=(",", ":")).replace("/", "\\/") + "\n"


CASES: dict[str, tuple[Callable[[random.Random], str], int, str, list[str]]] = {
    "m2": (m2_block, 1_040_000, "lang8.train.auto.bea19.m2", ["lang8", "bea"]),
    "jwtd": (jwtd_row, 700_000, "jwtd_v2.0/train.jsonl", ["jwtd", "v2"]),
    "lang8": (lang8_entry, 580_549, "lang-8-20111007-L1-v2.dat", ["lang8", "raw"]),
}


def load(name: str, config: str, folder: str) -> None:
    from gec_hub.hub.datasets import load_dataset

    seconds = []
    for _ in range(2):
        start = time.process_time()
        rows = len(load_dataset(name, config, "train", folder))
        seconds.append(time.process_time() - start)
    print(json.dumps([rows, *seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def measure(case: str, scale: float) -> None:
    record, count, name, arguments = CASES[case]
    rng = random.Random(0)
    piece = "".join(record(rng) for _ in range(DISTINCT)).encode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "raw", name)
        path.parent.mkdir(parents=True)
        with path.open("wb") as file:
            file.writelines([piece] * max(round(count * scale / DISTINCT), 1))
        command = [sys.executable, __file__, "--load", *arguments, str(Path(folder, "raw"))]
        environment = {**os.environ, "HF_HOME": folder, "HF_DATASETS_DISABLE_PROGRESS_BARS": "1"}
        rows, first, second, memory = json.loads(subprocess.check_output(command, env=environment))
        size = path.stat().st_size / 1e6
    speed = f"{first:.1f} s ({size / first:.1f} MB/s), again {second:.2f} s"
    print(f"{case}: {size:.0f} MB, {rows:,} rows: {speed}, peak {memory:.0f} MB", flush=True)


def measure_tasks() -> None:
    """What `--task` does beyond `--gold`: import the registry, find the files, check them and read them."""
    from gec_hub.metrics import Gold  # noqa: F401

    start = time.process_time()
    from gec_hub.core import InputError
    from gec_hub.tasks import TASKS

    print(f"importing the tasks: {time.process_time() - start:.3f} s")
    for task in TASKS.values():
        start = time.process_time()
        try:
            task.gold()
        except InputError:
            continue
        print(f"{task.name}: {time.process_time() - start:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--load", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.load:
        return load(*args.load)
    for case in args.cases:
        measure_tasks() if case == "tasks" else measure(case, args.scale)


if __name__ == "__main__":
    main()
