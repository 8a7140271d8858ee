"""Example search at Lang-8's size: build time, search latency, the server's memory and concurrent clients.

    python benchmarks/examples.py JAPANESE_TEXT... --work FOLDER

Pairs are two random clauses of the text, with one to three particles or kana put wrong. An index that is
already in FOLDER is used again.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np

from gec_hub.retrieval import Index, Searcher

PARTICLES = "のにはをがでともへ"
COMMAND = [sys.executable, "-m", "gec_hub", "examples"]


def pairs(clauses, seed):
    rng = random.Random(seed)
    while True:
        right = f"{rng.choice(clauses['、'])}、{rng.choice(clauses['。'])}。"
        wrong, kana = list(right), [i for i, char in enumerate(right) if "ぁ" <= char <= "ん"]
        particles = [i for i in kana if right[i] in PARTICLES] or kana or [0]
        for _ in range(rng.randint(1, 3)):
            if rng.random() < 0.8 or not kana:
                wrong[rng.choice(particles)] = rng.choice([*PARTICLES, "", "", ""])
            else:
                wrong[rng.choice(kana)] = chr(rng.randrange(ord("あ"), ord("ん")))
        yield "".join(wrong), right


def build(work, clauses, count):
    with (work / "pairs.tsv").open("w", encoding="utf-8") as file:
        file.writelines(f"{wrong}\t{right}\n" for wrong, right in islice(pairs(clauses, 0), count))
    subprocess.run([*COMMAND, "index", work / "pairs.tsv", "--out", work / "index"], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = used.ru_utime + used.ru_stime
    size = sum(path.stat().st_size for path in (work / "index").iterdir())
    print(f"build: {seconds:.0f} CPU s, {used.ru_maxrss >> 10} MB; {size >> 20} MB saved")


def latency(work, queries):
    searcher = Searcher(Index(work / "index"))
    searcher.search(queries[0])
    kinds = {
        "sentences": [(query, None) for query in queries],
        "a particle alone": [(particle, None) for particle in PARTICLES * 10],
        "a picked particle": [
            (f"日本語{particle}{query[-12:]}", 2) for query in queries[:20] for particle in PARTICLES
        ],
    }
    for kind, searches in kinds.items():
        times = []
        for query, word in searches:
            start = time.process_time()
            searcher.search(query, word)
            times.append(1000 * (time.process_time() - start))
        print("{}: p50 {:.1f} ms, p95 {:.1f} ms of CPU".format(kind, *np.percentile(times, [50, 95])))


def serve(work, queries):
    command = [*COMMAND, "serve", "--index", work / "index", "--no-model", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            url, opener = json.loads(server.stdout.readline())["url"], build_opener(ProxyHandler({}))

            def ask(query):
                return json.load(opener.open(f"{url}api/search?{urlencode({'q': query})}"))["query"] == query

            with ThreadPoolExecutor(20) as clients:
                answered = sum(clients.map(ask, queries))
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
            print(f"20 clients: {answered} of {len(queries)} answered; server's peak {int(peak) >> 10} MB")
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--pairs", type=int, default=1_400_000)
    args = parser.parse_args()
    clauses = {"、": [], "。": []}
    for path in args.texts:
        for clause, mark in re.findall(r"(?<=[、。\n])(\w{5,20})([、。])", path.read_text("utf-8")):
            clauses[mark].append(clause)
    args.work.mkdir(parents=True, exist_ok=True)
    if not (args.work / "index").exists():
        build(args.work, clauses, args.pairs)
    queries = [wrong for wrong, _ in islice(pairs(clauses, 1), 700)]
    latency(args.work, queries[:200])
    serve(args.work, queries[200:])


if __name__ == "__main__":
    main()
