"""Time a saved phrase-based system, and show where its training went.

    python benchmarks/smt.py MODEL SENTENCES [--beams 10 50 200]

SENTENCES has one tokenised sentence a line. Times are CPU seconds on one thread, from words to edits,
without the spell checker. Each beam's outputs are compared with those of the last.
"""

import argparse
import json
import resource
import time
from collections import Counter
from pathlib import Path

from gec_hub.formats.lines import read_lines
from gec_hub.smt import load


def measure(model: str, iteration: int, beams: list[int], sentences: list[list[str]]) -> None:
    outputs = {}
    for beam in beams:
        started = time.process_time()
        corrector = load(model, iteration, spelling=False, beam=beam)
        corrector.correct([["first", "call"]])
        loaded = time.process_time()
        edits = corrector.correct(sentences)
        batched = time.process_time()
        for words in sentences[:100]:
            corrector.correct([words])
        singly = len(sentences[:100]) / (time.process_time() - batched)
        outputs[beam] = edits, loaded - started, len(sentences) / (batched - loaded), singly
    for beam, (edits, loading, speed, singly) in outputs.items():
        same = sum(ours == widest for ours, widest in zip(edits, outputs[beams[-1]][0], strict=True))
        print(
            f"iteration {iteration}, beam {beam}: loads in {loading:.1f} s, {speed:,.0f} sentences/s, "
            f"{singly:,.0f}/s one at a time, {same / len(edits):.1%} as with beam {beams[-1]}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sentences")
    parser.add_argument("--beams", type=int, nargs="+", default=[10, 50, 200])
    args = parser.parse_args()
    seconds: Counter[str] = Counter()
    for stage in json.loads(Path(args.model, "training.json").read_bytes())["stages"]:
        seconds[stage["stage"]] += stage["cpu_seconds"]
    print(", ".join(f"{stage} {spent:.0f} s" for stage, spent in seconds.items()))
    sentences = [line.split() for line in read_lines(args.sentences)]
    print(f"{len(sentences):,} sentences of {sum(map(len, sentences)) / len(sentences):.1f} words")
    for iteration in json.loads(Path(args.model, "config.json").read_bytes())["weights"]:
        measure(args.model, int(iteration), args.beams, sentences)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    main()
