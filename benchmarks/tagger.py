"""Time the shipped tagger, beside the `gector` package on the same encoder (`pip install gector`).

    python benchmarks/tagger.py --data-dir DIR [--every 10] [--threads 2] [--precision fp32] [--gector]

The sentences are every Nth of CoNLL-2014. Each figure is given by the clock and by CPU time.
"""

import argparse
import contextlib
import os
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial

import gec_hub
from gec_hub.tasks import get_task


def timed(function: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    function()
    return time.perf_counter() - wall, time.process_time() - cpu


def rate(label: str, function: Callable[[], object], count: int) -> None:
    wall, cpu = timed(function)
    print(f"{label}: {count / wall:.1f} sentences a second, {count / cpu:.1f} a CPU second", flush=True)


def gector_first_pass(encoder: str, lines: Sequence[str]) -> Callable[[], object]:
    """Its head is untrained and would never stop editing, so only the first of its five passes is run."""
    import gector

    names = ["<OOV>", "$KEEP", *(f"$REPLACE_{number}" for number in range(5000)), "<PAD>"]
    config = gector.GECToRConfig(
        model_id=encoder,
        id2label=dict(enumerate(names)),
        label2id={name: number for number, name in enumerate(names)},
    )
    config.max_length = 80  # the default of its training script
    model = gector.GECToR(config).eval()
    tokenizer = type(model.tokenizer).from_pretrained(encoder, add_prefix_space=True)
    tokenizer.add_special_tokens({"additional_special_tokens": ["$START"]})

    def run() -> None:
        with contextlib.redirect_stdout(sys.stderr):
            gector.predict(model, tokenizer, list(lines), {}, {}, n_iteration=1)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir")
    parser.add_argument("--model", default="tagger-en")
    parser.add_argument("--every", type=int, default=10)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--precision")
    parser.add_argument("--gector", action="store_true")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(args.threads)
    sources = get_task("conll2014").gold(args.data_dir).sources
    lines = sources[:: args.every]
    start = time.perf_counter()
    proofreader = gec_hub.load(args.model, precision=args.precision)
    proofreader.correct("She go to shcool.")
    print(f"loading and a first sentence: {time.perf_counter() - start:.1f} s")
    correct = partial(proofreader.correct, tokenized=True)
    rate("gec_hub, all passes", partial(correct, "\n".join(lines)), len(lines))
    singles = [timed(partial(correct, line))[0] * 1000 for line in sources[1::40]]
    print(f"one sentence: median {statistics.median(singles):.0f} ms, mean {statistics.mean(singles):.0f} ms")
    if args.gector:
        encoder = proofreader.system.config.base_model
        rate("gector, first pass", gector_first_pass(encoder, lines), len(lines))


if __name__ == "__main__":
    main()
