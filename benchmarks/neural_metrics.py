"""CPU seconds of the metrics that run a model, beside gec-metrics if it is installed. Loading is left out.

python benchmarks/neural_metrics.py DATA_DIR scribendi --every 10 --systems 3
python benchmarks/neural_metrics.py DATA_DIR impara --model ESTIMATOR
"""

import argparse
import time
from importlib.util import find_spec

from gec_hub.meta import read_seeda
from gec_hub.metrics import Gold, Scorer

SYSTEMS = ["T5", "GECToR-ens", "BART", "PIE", "TransGEC", "UEDIN-MS", "BERT-fuse", "LM-Critic"]
WARM_UP = ["She have two cat ."], ["She has two cats ."]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def ours(args, sources, outputs):
    options = {args.metric: {"model": args.model} if args.model else {}}
    Scorer(Gold(WARM_UP[0]), options).score(WARM_UP[1])
    scorer = Scorer(Gold(sources), options)
    return timed(lambda: [result.main.value for result in scorer.score_all(list(outputs.items()))])


def theirs(args, sources, outputs):
    from gec_metrics import get_metric

    kind = get_metric(args.metric)
    if args.metric == "scribendi":
        metric = kind(kind.Config(model=args.model or "openai-community/gpt2", no_cuda=True))
    else:
        estimator = args.model or "gotutiyan/IMPARA-QE"
        metric = kind(kind.Config(model_qe=estimator, model_se="google-bert/bert-base-cased", no_cuda=True))
    metric.score_sentence(*WARM_UP)
    return timed(lambda: [sum(metric.score_sentence(sources, own)) / len(own) for own in outputs.values()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("metric", choices=("scribendi", "impara"))
    parser.add_argument("--model")
    parser.add_argument("--every", type=int, default=1, help="take every so many of SEEDA's sentences")
    parser.add_argument("--systems", type=int, default=1)
    args = parser.parse_args()
    seeda = read_seeda(args.data_dir)
    sources = seeda.sources[:: args.every]
    outputs = {name: seeda.outputs[name][:: args.every] for name in SYSTEMS[: args.systems]}
    for name, run in {
        "gec_hub": ours,
        **({"gec-metrics": theirs} if find_spec("gec_metrics") else {}),
    }.items():
        values, seconds = run(args, sources, outputs)
        print(f"{name:<12}{seconds:7.1f} s ", *(f"{value:.6f}" for value in values))


if __name__ == "__main__":
    main()
