"""The geometry of the precision-recall plot, in the units of its SVG."""

import math
import re
import unicodedata
from collections import Counter
from itertools import product
from typing import NamedTuple

import numpy as np

from gec_hub.leaderboard.standings import Row, Table

WIDTH, HEIGHT = 520, 420
LEFT, RIGHT, TOP, BOTTOM = 48, WIDTH - 34, 22, HEIGHT - 44
MOST_LABELS = 30
_LETTER, _LINE = 7.4, 15
_WIDEST = 22
"""Of a label, in letters."""
_REACHES = (8, 20, 34, 50)
_DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))

Box = tuple[float, float, float, float]


class Axis(NamedTuple):
    """From `low` to `high` percent, drawn from `start` to `end`."""

    low: int
    high: int
    step: int
    start: float
    end: float

    def place(self, percentage: float) -> float:
        return round(
            self.start + (percentage - self.low) / (self.high - self.low) * (self.end - self.start), 1
        )

    @property
    def ticks(self) -> range:
        return range(self.low, self.high + 1, self.step)


class Contour(NamedTuple):
    level: int
    points: list[tuple[float, float]]
    """From top left to bottom right."""

    @property
    def label_at(self) -> tuple[float, float]:
        """Right of the frame if the curve ends there, or else above it."""
        (first_x, first_y), (last_x, last_y) = self.points[0], self.points[-1]
        return (last_x + 17, last_y + 4) if last_x >= RIGHT else (first_x, first_y - 8)


class Label(NamedTuple):
    text: str
    x: float
    y: float
    """The middle of its baseline."""
    leader: tuple[float, float] | None
    """Where a line from its point ends, if it stands away from it."""


class Point(NamedTuple):
    row: Row
    x: float
    y: float
    label: Label | None


class Plot(NamedTuple):
    metric: str
    beta: float
    recall: Axis
    precision: Axis
    contours: list[Contour]
    points: list[Point]
    width: int = WIDTH
    height: int = HEIGHT

    @property
    def names_every_point(self) -> bool:
        return all(point.label and point.label.text == point.row.name for point in self.points)


def _axis(values: list[float], start: float, end: float) -> Axis:
    step = 20 if max(values) - min(values) > 70 else 10 if max(values) - min(values) > 20 else 5
    low, high = math.floor((min(values) - 3) / step), math.ceil((max(values) + 3) / step)
    return Axis(max(low * step, 0), min(high * step, 100), step, start, end)


def contour(level: int, beta: float, recall: Axis, precision: Axis) -> Contour:
    """The part of the curve (1 + β²)/F = 1/P + β²/R that lies within the axes."""
    total, weight = (1 + beta**2) / level, beta**2

    def recall_at(p: float) -> float:
        return weight / (total - 1 / p) if p and total > 1 / p else math.inf

    first, last = max(recall_at(precision.high), recall.low), min(recall_at(precision.low), recall.high)
    if first >= last:
        return Contour(level, [])
    # The curve is steep at its left end, so the points crowd there.
    recalls = first + (last - first) * np.linspace(0, 1, 40) ** 3
    return Contour(
        level, [(recall.place(r), precision.place(1 / (total - weight / r))) for r in recalls.tolist()]
    )


def _contours(beta: float, recall: Axis, precision: Axis) -> list[Contour]:
    """From the highest down, leaving out those whose labels would collide."""
    step = 5 if max(recall.high - recall.low, precision.high - precision.low) <= 40 else 10
    kept: list[Contour] = []
    for curve in (contour(level, beta, recall, precision) for level in range(100 - step, 0, -step)):
        if curve.points and (not kept or math.dist(curve.label_at, kept[-1].label_at) > 32):
            kept.append(curve)
    return kept


def _is_free(box: Box, taken: list[Box]) -> bool:
    left, top, right, bottom = box
    inside = left >= LEFT and right <= RIGHT and top >= TOP - 7 and bottom <= BOTTOM
    return inside and not any(left < r and right > x and top < b and bottom > y for x, y, r, b in taken)


def _letters(text: str) -> float:
    return sum(
        1.8 if unicodedata.east_asian_width(c) in "WF" else 1.25 if c.isupper() else 0.95 for c in text
    )


def _clipped(name: str) -> str:
    """Long names often differ only at their end, so the middle goes."""
    shorter = (f"{name[:kept]}…{name[-kept:]}" for kept in range(len(name) // 2, 0, -1))
    return next(text for text in (name, *shorter) if _letters(text) <= _WIDEST)


def label_texts(rows: list[Row]) -> list[str]:
    """A different label for each row. Where clipping leaves two alike, their places tell them apart."""
    texts = [_clipped(row.name) for row in rows]
    uses = Counter(texts)
    return [text if uses[text] == 1 else f"{place}. {text}" for place, text in enumerate(texts, 1)]


def _label(text: str, x: float, y: float, reach: int, taken: list[Box]) -> Label | None:
    """Put the name in a free space `reach` from its point, and mark that space as taken."""
    half = _LETTER * _letters(text) / 2
    for dx, dy in _DIRECTIONS:
        scale = reach / math.hypot(dx, dy)
        near = round(x + dx * scale, 1), round(y + dy * scale, 1)
        middle, level = near[0] + dx * half, near[1] + dy * _LINE / 2
        box = (middle - half, level - _LINE / 2, middle + half, level + _LINE / 2)
        steps = [(x + dx * scale * n / reach, y + dy * scale * n / reach) for n in range(12, reach, 4)]
        leader = [(px - 1, py - 1, px + 1, py + 1) for px, py in steps]
        if all(_is_free(part, taken) for part in (box, *leader)):
            taken += [box, *leader]
            return Label(text, round(middle, 1), round(level + 4, 1), near if leader else None)
    return None


def plot(table: Table) -> Plot | None:
    """For the first metric that is an F-score."""
    for metric, score in table.scores.items():
        if (beta := re.search(r"\bF(\d+(?:\.\d+)?)", score.label)) and "recall" in score.details:
            return _plot(table.rows, metric, float(beta[1]))
    return None


def _plot(rows: list[Row], metric: str, beta: float) -> Plot:
    details = [row.result.scores[metric].details for row in rows]
    recalls, precisions = ([100 * figures[key] for figures in details] for key in ("recall", "precision"))
    recall, precision = _axis(recalls, LEFT, RIGHT), _axis(precisions, BOTTOM, TOP)
    contours = _contours(beta, recall, precision)
    places = [(recall.place(r), precision.place(p)) for r, p in zip(recalls, precisions, strict=True)]
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y in places]
    labels: list[Label | None] = [None] * len(rows)
    texts = label_texts(rows[:MOST_LABELS])
    # Every name gets its chance beside its point before any is drawn further away.
    for reach, number in product(_REACHES, range(len(texts))):
        labels[number] = labels[number] or _label(texts[number], *places[number], reach, taken)
    points = [Point(row, *place, label) for row, place, label in zip(rows, places, labels, strict=True)]
    return Plot(metric, beta, recall, precision, contours, points)
