"""One column: its rows on a number line, and the gain of every threshold."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from onequestion import splits
from onequestion.inputs import Labels, as_list, label_list
from onequestion.plots.classes import Classes
from onequestion.plots.lettering import shorten, write
from onequestion.plots.marks import boxes, classes, dots, key, line, padded, ruler, set_limits
from onequestion.plots.panel import Panel
from onequestion.plots.phrases import counted, listed, number
from onequestion.plots.sheet import bare_panel, new_canvas, page
from onequestion.plots.still import Still
from onequestion.plots.style import BLUE, FAINT, INK, PIECE, RED, SCALE

MOST_ROWS = 60  # that can be told apart on a line
SLOTS = 32  # rows nearer than this share of the line are stacked


class Rows:
    """The rows that have a value in one numeric column."""

    def __init__(
        self, values: Any, labels: Labels, names: Iterable[object] | None = None, column: Any = None
    ) -> None:
        self.column = str(column or getattr(values, "name", None) or "value")
        title, labels = getattr(labels, "name", None), label_list(labels)
        self.classes = Classes(labels, title)
        try:
            numbers = np.array(as_list(values, "The values"), dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{self.column} must be one column of numbers: {error}") from None
        letters = [""] * len(numbers) if names is None else [str(name) for name in names]
        if not len(numbers) == len(labels) == len(letters):
            raise ValueError(
                f"There are {len(numbers)} values but {len(labels)} labels"
                + ("." if names is None else f" and {len(letters)} names.")
            )
        known = np.isfinite(numbers)
        if not known.any():
            raise ValueError(f"{self.column} has no values to draw.")
        self.missing = int((~known).sum())
        self.values, self.kinds = numbers[known], self.classes.kinds(labels)[known]
        self.names = np.array(letters)[known].tolist()
        self.limits = padded(self.values)

    @cached_property
    def _levels(self) -> np.ndarray:
        """How far up each row sits, so that none hides another."""
        gap = (self.limits[1] - self.limits[0]) / SLOTS
        ends: list[float] = []
        levels = np.zeros(len(self.values), dtype=int)
        for row in np.lexsort((self.kinds, self.values)):
            value = self.values[row]
            levels[row] = next((n for n, end in enumerate(ends) if end <= value), len(ends))
            ends[levels[row] : levels[row] + 1] = [value + gap]
        return levels

    def draw(self, ax: Panel, threshold: float | None = None) -> None:
        height = ax.bbox.height / SCALE
        set_limits(ax, self.limits, (0, height))
        if threshold is not None:
            self._draw_cut(ax, threshold, height)
        named = any(self.names)
        if len(self.values) <= MOST_ROWS:
            levels = self._levels
            y = 10 + levels * min(
                28 if named else 12, (height - (28 if named else 18)) / max(levels.max(), 1)
            )
            classes(ax, self.values, y, self.kinds, 12 if named else 10.5)
            for x, level, name in zip(self.values, y, self.names if named else []):
                write(ax, x, level, shorten(name, 40), size=11, up=13)
        else:  # a band for each class, jittered
            jitter = np.random.default_rng(0).uniform(0.15, 0.85, len(self.values))
            y = height * (1 - (self.kinds + jitter) / len(self.classes.labels))
            classes(ax, self.values, y, self.kinds, 5)
        ruler(ax, self.column)

    def _draw_cut(self, ax: Panel, threshold: float, height: float) -> None:
        low, high = self.limits
        x = min(max(threshold, low), high)
        boxes(ax, (x, 0, high - x, height), FAINT)
        line(ax, [x, x], [0, height + 18], INK, 1.8)
        write(ax, x, height, "no", "right", right=-7, up=10)
        write(ax, x, height, "yes", "left", right=7, up=10)
        asked = f"{shorten(self.column, 130)} > {number(threshold)}?"
        write(ax, x, height, asked, self._inward(x), bold=True, up=29)

    @cached_property
    def gains(self) -> tuple[np.ndarray, np.ndarray]:
        """Every candidate threshold, and its gain."""
        thresholds, gains = splits.gain_curve(self.values, self.kinds)
        return thresholds, gains.round(12)  # so that rounding never breaks a tie

    @cached_property
    def best(self) -> tuple[float, float]:
        """The first threshold that gains most, and its gain."""
        thresholds, gains = self.gains
        return thresholds[gains.argmax()], gains.max()

    @cached_property
    def _stairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Edges, and the gain between them. It changes only as the threshold passes a row."""
        edges = np.r_[self.limits[0], np.unique(self.values), self.limits[1]]
        return edges, np.r_[0, self.gains[1], 0]

    def gain(self, threshold: float) -> float:
        edges, gains = self._stairs
        return float(gains[edges[1:-1].searchsorted(threshold, side="right")])

    def draw_gains(self, ax: Panel) -> None:
        (edges, gains), (x, y) = self._stairs, self.best
        line(ax, edges.repeat(2)[1:-1], gains.repeat(2), BLUE, 1.8)
        dots(ax, x, y, RED, "*", 17)
        words = f"best: {y:.3f} at {number(x)}"
        write(ax, x, y, words, self._inward(x), bold=True, colour=RED, up=16)

    def _inward(self, x: float) -> str:
        """The alignment that keeps words at x inside the picture."""
        lean = (x - self.limits[0]) / (self.limits[1] - self.limits[0])
        return "left" if lean < 0.2 else "right" if lean > 0.8 else "centre"

    def tally(self, chosen: Any = ...) -> str:
        counts = np.bincount(self.kinds[chosen], minlength=len(self.classes.names))
        return listed([f"{count:,} {name}" for count, name in zip(counts, self.classes.names)])

    def describe(self, threshold: float | None = None) -> str:
        words = f"{counted(len(self.values), 'row')} by {self.column}"
        if self.missing:
            words += f" (leaving out {self.missing:,} with no value)"
        if threshold is None:
            return f"{words}: {self.tally()}."
        yes = self.values > threshold
        return (
            f"{words}. Above {number(threshold)}: {self.tally(yes)}. The rest: {self.tally(~yes)}."
        )


def number_line(
    values: Any,
    labels: Labels,
    threshold: float | None = None,
    names: Iterable[object] | None = None,
    column: str | None = None,
) -> Still:
    """Labelled rows along one column, cut in two if there is a threshold."""
    rows = Rows(values, labels, names, column)
    top = 30 if threshold is None else 66
    canvas = new_canvas(top + 130, PIECE)
    key(page(canvas.figure), 62, 12, rows.classes.names, 440)
    ax = bare_panel(canvas.figure, (30, top, 460, 82))
    rows.draw(ax, threshold)
    return Still.of(canvas, rows.describe(threshold))


def gain_curve(values: Any, labels: Labels, column: str | None = None) -> Still:
    """The gain of every threshold on one column, with the best marked."""
    rows = Rows(values, labels, column=column)
    thresholds, _ = rows.gains
    if not len(thresholds):
        raise ValueError(f"Every {rows.column} is the same, so there is no threshold to try.")
    peak, most = rows.best
    top = 160 if len(rows.values) <= MOST_ROWS else 30
    canvas = new_canvas(top + 230, PIECE)
    ax = bare_panel(canvas.figure, (62, top, 436, 182), xlim=rows.limits)
    ax.set_ylim(0, most * 1.25 or 0.5)
    ruler(ax, f"threshold on {rows.column}")
    ruler(ax, "gain", upright=True)
    rows.draw_gains(ax)
    if len(rows.values) <= MOST_ROWS:
        key(page(canvas.figure), 62, 12, rows.classes.names, 440)
        rows.draw(bare_panel(canvas.figure, (62, 30, 436, 68)))
    best = f"the best gain is {most:.3f}, at {number(peak)}"
    words = f"{rows.describe()} Over {counted(len(thresholds), 'threshold')}, {best}."
    return Still.of(canvas, words)
