"""The few marks that every picture is made of. Sizes are in pixels."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_rgba
from matplotlib.markers import TICKDOWN, TICKLEFT, MarkerStyle
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from onequestion.plots.lettering import shorten, text_width, write
from onequestion.plots.panel import AREAS, DOTS, LINES, POINTERS, Panel
from onequestion.plots.phrases import number
from onequestion.plots.style import INK, MUTED, PAPER, POINTS_PER_PIXEL, SCALE, YOURS, look

Numbers = Any  # a number, or anything that NumPy reads as an array of them
DASHED, DOTTED = (4, 2.5), (1, 2)


@lru_cache
def _pen(colour: str, width: float, dashes: tuple[float, float] | None = None) -> Any:
    pen = GraphicsContextBase()
    pen.set_foreground(colour)
    pen.set_linewidth(width * POINTS_PER_PIXEL)
    if dashes:
        pen.set_dashes(0, dashes)
    return pen


def _points(x: Numbers, y: Numbers) -> np.ndarray:
    points = np.empty((np.broadcast(x, y).size, 2))
    points[:, 0], points[:, 1] = x, y
    return points


@lru_cache
def _shape(marker: Any) -> Path:
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform())


@lru_cache
def _scale(size: float) -> Affine2D:
    return Affine2D().scale(size * SCALE)


def line(
    ax: Panel,
    x: Numbers,
    y: Numbers,
    colour: str = INK,
    width: float = 1.5,
    dashes: tuple[float, float] | None = None,
    height: int = LINES,
) -> None:
    """A line through the points; a NaN breaks it."""
    path = Path(_points(x, y))
    ax.add(height, lambda on, to: on.draw_path(_pen(colour, width, dashes), path, to))


def dots(
    ax: Panel,
    x: Numbers,
    y: Numbers,
    colour: str | None,
    marker: Any = "o",
    size: float = 9,
    edge: tuple[str, float] = (PAPER, 0.7),
    height: int = DOTS,
) -> None:
    """Markers of one shape, hollow if they have no colour. `edge` is a colour and a width."""
    if len(points := _points(x, y)):
        pen, shape, scale = _pen(*edge), _shape(marker), _scale(size)
        places, fill = Path(points), to_rgba(colour) if colour else None
        ax.add(height, lambda on, to: on.draw_markers(pen, shape, scale, places, to, fill))


def crosses(ax: Panel, x: Numbers, y: Numbers, size: float) -> None:
    dots(ax, x, y, None, "x", size, (INK, 1.8), POINTERS)


def classes(ax: Panel, x: Numbers, y: Numbers, kinds: np.ndarray, size: float = 9) -> None:
    """Rows, each in the colour and shape of its class's number."""
    for kind in np.flatnonzero(np.bincount(kinds)).tolist():
        dots(ax, x[kinds == kind], y[kinds == kind], *look(kind), size)


def rings(ax: Panel, x: Numbers, y: Numbers, size: float = 15) -> None:
    """The student's values. One that is off the scale becomes an arrowhead just inside the edge."""
    x, y = _points(x, y).T
    low, high = sorted(ax.get_ylim())
    pixel = (high - low) / ax.bbox.height * SCALE
    above, below = y > high + pixel / 1000, y < low - pixel / 1000
    dots(ax, x[~above & ~below], y[~above & ~below], None, "o", size, (YOURS, 1.8), POINTERS)
    for marker, chosen, edge in (("^", above, high - 4 * pixel), ("v", below, low + 4 * pixel)):
        dots(ax, x[chosen], edge, YOURS, marker, 8, height=POINTERS)


def areas(ax: Panel, corners: Numbers, fill: str | None, edge: str = INK, width: float = 0) -> None:
    """Polygons that have the same number of corners each."""
    path = Path.make_compound_path_from_polys(np.asarray(corners, dtype=float))
    colour = to_rgba(fill) if fill else None
    ax.add(AREAS, lambda on, to: on.draw_path(_pen(edge, width), path, to, colour))


def boxes(ax: Panel, places: Numbers, fill: str | None, edge: str = "", width: float = 1) -> None:
    """Rectangles, each given as x, y, width and height in the axes' own units."""
    places = np.asarray(places, dtype=float).reshape(-1, 1, 4)
    corners = places[..., :2] + places[..., 2:] * [(0, 0), (1, 0), (1, 1), (0, 1)]
    areas(ax, corners, fill, edge or INK, width if edge else 0)


def key(
    page: Panel, x: float, y: float, names: Iterable[object], room: float = 600, first: int = 0
) -> None:
    """A row of the classes' markers and names, as many as there is room for."""
    end = x + room
    for kind, name in enumerate(names, first):
        text = shorten(str(name), 150)
        if x + text_width(text) > end:
            write(page, x, y, "…", "left")
            return
        dots(page, x + 5, y, *look(kind), 10)
        write(page, x + 14, y, text, "left")
        x += text_width(text) + 32


def yours_key(page: Panel, x: float, y: float, name: str) -> None:
    rings(page, x + 5, y, 10)
    write(page, x + 15, y, f"your {name}", "left", colour=YOURS)


def set_limits(ax: Panel, x: Numbers, y: Numbers) -> None:
    """For a panel that has rulers. `ax.set` would take longer than drawing it does."""
    ax.viewLim.set_points(np.array([x, y], dtype=float).T)


@lru_cache
def _ticks(low: float, high: float, most: int) -> list[float]:
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    slack = (high - low) * 1e-6
    return [tick for tick in ticks if low - slack <= tick <= high + slack]


def ruler(ax: Panel, name: str, upright: bool = False) -> None:
    """A labelled axis for limits that change from frame to frame, and quick enough for that."""
    (left, right), (bottom, top) = ax.viewLim.get_points().T.tolist()
    ticks = _ticks(bottom, top, 5) if upright else _ticks(left, right, 8)
    if upright:
        line(ax, [left, left], [bottom, top], MUTED, 1)
        dots(ax, left, ticks, None, TICKLEFT, 5, (MUTED, 1))
        write(ax, left, top, shorten(name, 220), "left", right=-36, up=15)
    else:
        line(ax, [left, right], [bottom, bottom], MUTED, 1)
        dots(ax, ticks, bottom, None, TICKDOWN, 5, (MUTED, 1))
        write(ax, (left + right) / 2, bottom, shorten(name, 400), up=-34)
    for tick in ticks:
        if upright:
            write(ax, left, tick, number(tick), "right", colour=MUTED, right=-8)
        else:
            write(ax, tick, bottom, number(tick), colour=MUTED, up=-15)


def padded(values: Numbers, margin: float = 0.05) -> tuple[float, float]:
    """Limits that hold the values with room to spare."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    spare = (high - low) * margin or 1
    return low - spare, high + spare
