"""The scatter plot of systems: a metric's score against people's."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gec_hub.core import InputError
from gec_hub.core.extras import naming_extras
from gec_hub.formats.lines import StrPath
from gec_hub.formats.outputs import write_output
from gec_hub.meta.agreement import Agreement

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = ("svg", "pdf", "png")
_LABEL_PLACES = [(side, rise) for rise in (0, 8, -8, 16, -16) for side in (5, -5)]


@naming_extras()
def check_plot(path: StrPath) -> str:
    """The file's format. Call it before the scoring, which may be long."""
    import matplotlib  # noqa: F401

    if (kind := Path(path).suffix[1:].lower()) not in _FORMATS:
        raise InputError(f"end the plot's name in .{', .'.join(_FORMATS)}", path)
    return kind


def _draw(axes: "Axes", agreement: Agreement) -> None:
    ours, theirs = zip(*agreement.systems.values(), strict=True)
    axes.scatter(ours, theirs, s=14)
    axes.margins(0.2, 0.08)
    r = "" if agreement.pearson.value is None else f": r = {agreement.pearson.value:.3f}"
    axes.set_title(f"{agreement.setting}{r}", parse_math=False)
    axes.set_xlabel(agreement.metric, parse_math=False)
    axes.set_ylabel("People")


def _label(axes: "Axes", agreement: Agreement) -> None:
    """Each name goes to the first place beside its point that covers no point or earlier name."""
    from matplotlib.transforms import Bbox

    points = axes.transData.transform(list(agreement.systems.values()))
    taken = [Bbox([point, point]).padded(3) for point in points]
    for name, point in agreement.systems.items():
        label = axes.annotate(
            name, point, (0, 0), textcoords="offset points", va="center", size=7, parse_math=False
        )
        for place in _LABEL_PLACES:
            label.set(position=place, ha="left" if place[0] > 0 else "right")
            if not label.get_window_extent().count_overlaps(taken):
                break
        taken.append(label.get_window_extent())


def write_plot(agreements: Sequence[Sequence[Agreement]], path: StrPath) -> None:
    """A row for each metric, and a panel for each setting."""
    kind, rows, columns = check_plot(path), len(agreements), len(agreements[0])
    from matplotlib.figure import Figure

    figure = Figure((5.2 * columns, 5.2 * rows), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False).flat
    panels = list(zip(grid, (agreement for row in agreements for agreement in row), strict=True))
    for axes, agreement in panels:
        _draw(axes, agreement)
    figure.draw_without_rendering()
    for axes, agreement in panels:
        _label(axes, agreement)
    picture = io.BytesIO()
    figure.savefig(picture, format=kind)
    write_output(path, picture.getvalue())
