"""Fit MEND's three weights to the models that a profile names, and write them into it.

python benchmarks/mend_fit.py DATA_DIR en [--profile FILE]

English is fitted to people's ratings in GUG's training part. Japanese and Chinese have no such ratings, and
are fitted to prefer the fixes in the development part of doc_fixes.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from gec_hub.filtering.ratings import read_ratings
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import read_lines
from gec_hub.neural_metrics.mend.evidence import Examiner
from gec_hub.neural_metrics.mend.profile import Weights, read_profile, shipped_path

RATINGS, PAIRS = 700, 200
"""More would hardly move three weights."""


def features(examiner, texts):
    language = examiner.language
    found = examiner([language.split(text, language.unit) for text in texts])
    return np.array([evidence.features for evidence in found])


def logistic(inputs, targets, free_bias):
    """The bias, and weights that are not negative, for P(target) = sigmoid(bias - inputs × weights)."""

    def loss(values):
        logits = values[0] - inputs @ values[1:]
        return np.mean(np.logaddexp(0, logits) - targets * logits)

    bounds = [(None, None) if free_bias else (0, 0), (0, None), (0, None)]
    bias, *weights = minimize(loss, np.zeros(3), bounds=bounds).x
    return bias, np.array(weights)


def fit_ratings(examiner, data_dir):
    texts, ratings = (
        column[:RATINGS] for column in read_ratings(data_dir / "en/ratings/gug/gug_annotations.tsv", "train")
    )
    inputs = features(examiner, texts)
    bias, weights = logistic(inputs, (np.array(ratings) - 1) / 3, free_bias=True)
    print(f"Pearson's r with the ratings: {np.corrcoef(-inputs @ weights, ratings)[0, 1]:.3f}")
    return bias, weights, f"{len(texts)} ratings of GUG train (Heilman et al. 2014)"


def fit_pairs(examiner, data_dir):
    """Pairs give only a direction, so the fitted sentences' logits are set to mean 0.5 and deviation 1."""
    lines = read_lines(data_dir / examiner.language.code / "doc_fixes/dev.jsonl")
    pairs = [json.loads(line) for line in lines if line][:PAIRS]
    wrong, right = (features(examiner, [pair[side] for pair in pairs]) for side in ("source", "reference"))
    _, weights = logistic(right - wrong, 1, free_bias=False)
    print(f"Fixes preferred: {np.mean((wrong - right) @ weights > 0):.1%}")
    costs = np.concatenate([wrong, right]) @ weights
    return 0.5 + costs.mean() / costs.std(), weights / costs.std(), f"{len(pairs)} fixes of doc_fixes dev"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("language")
    parser.add_argument("--profile", help="default: the shipped one")
    parser.add_argument("--dtype", default="float32")
    args = parser.parse_args()
    profile = read_profile(args.language, args.profile)
    fit = fit_ratings if args.language == "en" else fit_pairs
    bias, weights, profile.fitted_on = fit(Examiner(profile, args.dtype), args.data_dir)
    profile.weights = Weights(**dict(zip(Weights.model_fields, np.round([bias, *weights], 3), strict=True)))
    write_atomic(args.profile or shipped_path(args.language), profile.model_dump_json(indent=2) + "\n")
    print(profile.weights)


if __name__ == "__main__":
    main()
