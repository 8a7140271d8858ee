"""Results as tables for the terminal, or for a paper."""

from collections.abc import Mapping, Sequence

from gec_hub.cli.output import print_table
from gec_hub.core import Result, Score, percent
from gec_hub.formats.score_tables import LATEX_PREAMBLE, columns, latex_table
from gec_hub.metrics import METRICS, paired_p

_HEADINGS = {"precision": "P", "recall": "R", "false_positive_rate": "FPR", "accuracy": "Acc"}
_MAIN = ("precision", "recall", "accuracy", "false_positive_rate", "std", "sum", "tp", "fp", "fn")
_NOT_FRACTIONS = ("source_perplexity", "hypothesis_perplexity", "errors", "disfluency")


def _heading(name: str) -> str:
    return _HEADINGS.get(name, name.upper() if len(name) < 3 else name.replace("_", " ").capitalize())


def _cell(name: str, figure: object) -> str:
    if isinstance(figure, float):
        return f"{figure:.2f}" if name in _NOT_FRACTIONS else percent(figure)
    if isinstance(figure, list):
        return "; ".join(f"{blamed['text']} ({blamed['reason']})" for blamed in figure)
    return str(figure)


def _cells(figures: Mapping[str, object], names: Sequence[str]) -> list[str]:
    return [_cell(name, figures.get(name, "")) for name in names]


def _table(title: str, rows: Mapping[str, Mapping[str, object]]) -> list[list[str]]:
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    return [[title, *map(_heading, names)], *([key, *_cells(row, names)] for key, row in rows.items())]


def _print_ranking(ranked: Sequence[tuple[str, Score]]) -> None:
    best = ranked[0][1]
    names = [name for name in _MAIN if name in best.details]
    header = ["#", "System", best.label, *map(_heading, names)]
    header += ["95% interval"] * bool(best.interval) + ["p vs next"] * bool(best.samples and len(ranked) > 1)
    rows, values = [], [score.value for _, score in ranked]
    for index, (system, score) in enumerate(ranked):
        rank = 1 + values.index(score.value)
        row = [rank, system, percent(score.value), *_cells(score.details, names)]
        if score.interval:
            row.append("-".join(map(percent, score.interval)))
        if score.samples and len(ranked) > 1:
            row.append(f"{paired_p(score, ranked[index + 1][1]):.3f}" if index + 1 < len(ranked) else "")
        rows.append(row)
    print_table(header, rows)
    signatures: dict[str, list[str]] = {}
    for system, score in ranked:
        signatures.setdefault(str(score.signature), []).append(system)
    for signature, systems in signatures.items():
        print(signature if len(signatures) == 1 else f"{signature}  ({', '.join(systems)})")


def _print_figures(title: str, rows: Mapping[str, Mapping[str, object]]) -> None:
    if rows:
        header, *cells = _table(title, rows)
        print()
        print_table(header, cells)


def print_results(results: Sequence[Result], by_type: bool = False) -> None:
    """A ranking for each metric, then the breakdowns that were asked for."""
    for number, metric in enumerate(results[0].scores):
        ranked = [(result.system, result.scores[metric]) for result in results]
        ranked.sort(key=lambda pair: pair[1].value, reverse=METRICS[metric].higher_is_better)
        print(end="\n" * bool(number))
        _print_ranking(ranked)
        for system, score in ranked:
            has_levels = "detection" in score.by_type
            if by_type or has_levels:
                _print_figures(f"{system}: {'level' if has_levels else 'type'}", score.by_type)
            _print_figures(f"{system}: line", {str(n): row for n, row in enumerate(score.sentences, 1)})


def print_latex(results: Sequence[Result], caption: str, by_type: bool = False) -> None:
    """One table for all the metrics, with the systems in the order given; then one for each breakdown."""
    header = ["System", *(heading for heading, _ in columns(results[0].scores))]
    rows = [[result.system, *(figure for _, figure in columns(result.scores))] for result in results]
    signatures = dict.fromkeys(str(score.signature) for result in results for score in result.scores.values())
    print(LATEX_PREAMBLE, latex_table(caption, [header, *rows], 1, signatures), sep="\n")
    for result in results if by_type else ():
        for score in (score for score in result.scores.values() if score.by_type):
            title = f"{caption}: {score.label} of {result.system} by type"
            print("", latex_table(title, _table("Type", score.by_type), 1, [str(score.signature)]), sep="\n")
