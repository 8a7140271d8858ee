"""A study's report: one HTML file with its tables and plots."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from gec_hub.core import InputError
from gec_hub.filtering.pairs import SIDES
from gec_hub.filtering.sets import SETS
from gec_hub.filtering.sheets import read_sheet
from gec_hub.filtering.statistics import Sheets, analyse
from gec_hub.filtering.study import Study, read_study
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
from gec_hub.lm.surprisal import DIRECTIONS
from gec_hub.text import get_language

_LANGUAGES = {side: get_language(side).name for side in SIDES}


def _image(figure: Figure) -> str:
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=110)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def _distributions(study: Study) -> Figure:
    figure = Figure(figsize=(7, 3), layout="constrained")
    axes, values = figure.subplots(), [study.figures[f"{side}_surprisal"] for side in SIDES]
    bins = np.linspace(0, np.quantile(values, 0.995), 60).tolist()
    for side, own in zip(SIDES, values, strict=True):
        axes.hist(own, bins, alpha=0.55, label=_LANGUAGES[side])
    axes.set(xlabel="Summed surprisal (bits)", ylabel="Sentences")
    axes.legend()
    return figure


def _lengths(study: Study) -> Figure:
    figure = Figure(figsize=(10, 5), layout="constrained")
    for side, row in zip(SIDES, figure.subplots(len(SIDES), len(DIRECTIONS)), strict=True):
        for measure, axes in zip(DIRECTIONS, row, strict=True):
            tokens, values = study.figures[f"{side}_tokens"], study.figures[f"{side}_{measure}"]
            axes.hexbin(tokens, values, gridsize=35, bins="log", mincnt=1, linewidths=0.2)
            axes.set(xlabel=f"{_LANGUAGES[side]} tokens", ylabel=measure)
    return figure


def _grades(study: Study, sheets: Sheets) -> Figure:
    figure = Figure(figsize=(9, 2.8), layout="constrained")
    for name, axes in zip(SETS, figure.subplots(1, len(SETS), sharey=True), strict=True):
        grades = [
            r.fluency for sheet in sheets.values() for id, r in sheet.items() if study.rated[id][1] == name
        ]
        axes.bar(["error", *"12345"], [grades.count(grade) for grade in range(6)])
        axes.set(title=name, xlabel="Fluency", ylabel="Ratings")
    return figure


def _read_sheets(study: Study, paths: Sequence[StrPath]) -> Sheets:
    """Raters are named after their files, or their paths where those names are not distinct."""
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise InputError("a sheet is given twice; give each rater's once")
    names = [Path(path).stem for path in paths]
    names = names if len(set(names)) == len(names) else list(map(str, paths))
    return {name: read_sheet(path, study.rated) for name, path in zip(names, paths, strict=True)}


def _number(value: float | None, style: str = ".3f") -> str:
    return "n/a" if value is None else format(value, style)


def write_report(folder: StrPath, sheet_paths: Sequence[StrPath] = ()) -> dict[str, Any]:
    """Write the study's `report.html`, with the ratings in any filled sheets, and return its figures."""
    study = read_study(folder)
    sheets = _read_sheets(study, sheet_paths)
    results = analyse(study, sheets)
    plots = {"distributions": _distributions(study), "lengths": _lengths(study)}
    plots |= {"grades": _grades(study, sheets)} if sheets else {}
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["number"] = _number
    page = environment.get_template("report.html").render(
        results=results,
        config=study.config,
        plots={name: _image(figure) for name, figure in plots.items()},
        measures=DIRECTIONS,
        languages=_LANGUAGES,
    )
    write_atomic(Path(folder, "report.html"), page)
    return results
