"""Comparing the measures with human ratings: GUG, JCoLA, or any table of sentences and ratings."""

import math
from collections.abc import Sequence
from typing import Any

from scipy import stats

from gec_hub.core import InputError
from gec_hub.filtering.statistics import correlation
from gec_hub.formats.lines import StrPath
from gec_hub.formats.workbooks import read_rows
from gec_hub.lm import LanguageModel
from gec_hub.lm.surprisal import DIRECTIONS, choose_measure, measure_lines

_COLUMNS = {
    "sentence": ("sentence", "text"),
    "rating": ("rating", "average", "label"),
    "split": ("split", "dataset"),
}
_UNRATED = "none"
"""GUG's split for fragments, whose average of 0 is no rating."""


def _find_columns(cells: Sequence[str]) -> dict[str, int]:
    names = [cell.lower() for cell in cells]
    return {
        role: names.index(name) for role, known in _COLUMNS.items() for name in known[::-1] if name in names
    }


def read_ratings(path: StrPath, split: str | None = None) -> tuple[list[str], list[float]]:
    """Sentences and their ratings, higher being better, from a table whose header names those columns."""
    rows = read_rows(path, "\t")
    columns = next(
        (found for row in rows if {"sentence", "rating"} <= {*(found := _find_columns(row.cells))}), None
    )
    if columns is None or (split and "split" not in columns):
        raise InputError(
            f"expected a header with the columns sentence, rating{' and split' * bool(split)}", path
        )
    sentences, ratings = [], []
    for line, cells in rows:
        row = {role: "".join(cells[index : index + 1]) for role, index in columns.items()}
        if row.get("split") == _UNRATED or (split and row["split"] != split):
            continue
        try:
            rating = float(row["rating"].replace(",", "."))
        except ValueError:
            rating = math.nan
        if not math.isfinite(rating) or not row["sentence"]:
            raise InputError(
                f"expected a sentence and a number, but the rating is {row['rating']!r}", path, line
            )
        sentences.append(row["sentence"])
        ratings.append(rating)
    if len(set(ratings)) < 2:
        raise InputError("there are not two different ratings to compare; check the file and --split", path)
    return sentences, ratings


def compare_measures(
    model: LanguageModel, sentences: Sequence[str], ratings: Sequence[float]
) -> list[dict[str, Any]]:
    """Each measure's Spearman correlation with the ratings, signed so that agreement is positive, and
    Pearson's correlation of the measure itself with the number of tokens."""
    measures = measure_lines(model, sentences)
    return [
        {
            "measure": measure,
            "default": measure == choose_measure(model),
            "sentences": len(sentences),
            "spearman": correlation(stats.spearmanr, measures.fluency(measure), ratings)[0],
            "length_r": correlation(stats.pearsonr, getattr(measures, measure), measures.tokens)[0],
        }
        for measure in DIRECTIONS
    ]
