"""The few marks that every picture is made of. Sizes are in pixels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from onequestion.plots.lettering import shorten, text_width, write
from onequestion.plots.phrases import number
from onequestion.plots.style import INK, MUTED, PAPER, POINTS_PER_PIXEL, YOURS, look

Numbers = Any  # a number, or anything that NumPy reads as an array of them
RING = {"markerfacecolor": "none", "markeredgecolor": YOURS, "markeredgewidth": 1.3}


def line(
    ax: Axes, x: Numbers, y: Numbers, colour: str = INK, width: float = 1.5, **more: Any
) -> None:
    """A line through the points; a NaN breaks it."""
    style = {"solid_capstyle": "butt", "clip_on": False, **more}
    ax.add_artist(Line2D(x, y, color=colour, linewidth=width * POINTS_PER_PIXEL, **style))


def dots(
    ax: Axes, x: Numbers, y: Numbers, colour: str, marker: Any = "o", size: float = 9, **more: Any
) -> None:
    x, y = np.broadcast_arrays(np.atleast_1d(x), y)
    style = {"markeredgecolor": PAPER, "markeredgewidth": 0.5, "zorder": 3, **more}
    if len(x):
        line(ax, x, y, colour, ls="none", marker=marker, ms=size * POINTS_PER_PIXEL, **style)


def classes(ax: Axes, x: Numbers, y: Numbers, kinds: np.ndarray, size: float = 9) -> None:
    """Rows, each in the colour and shape of its class's number."""
    for kind in np.unique(kinds):
        dots(ax, x[kinds == kind], y[kinds == kind], *look(kind), size)


def rings(ax: Axes, x: Numbers, y: Numbers, size: float = 15) -> None:
    """The student's values. One that is off the scale becomes an arrowhead at the edge."""
    x, y = np.broadcast_arrays(np.atleast_1d(x), y)
    low, high = ax.get_ylim()
    slack = (high - low) * 1e-6
    above, below = y > high + slack, y < low - slack
    for marker, chosen in (("o", ~above & ~below), ("^", above), ("v", below)):
        dots(ax, x[chosen], y[chosen].clip(low, high), YOURS, marker, size, zorder=4, **RING)


def boxes(ax: Axes, places: Numbers, fill: str, edge: str = "none", width: float = 1) -> None:
    """Rectangles, each given as x, y, width and height in the axes' own units."""
    places = np.asarray(places, dtype=float).reshape(-1, 1, 4)
    corners = places[..., :2] + places[..., 2:] * [(0, 0), (1, 0), (1, 1), (0, 1)]
    outline = Path.make_compound_path_from_polys(corners)
    style: Any = {"facecolors": fill, "edgecolors": edge, "linewidths": width * POINTS_PER_PIXEL}
    ax.add_artist(PathCollection([outline], clip_on=False, **style))


def key(
    page: Axes, x: float, y: float, names: Iterable[object], room: float = 600, first: int = 0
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


def yours_key(page: Axes, x: float, y: float, name: str) -> None:
    dots(page, x + 5, y, YOURS, "o", 10, **RING)
    write(page, x + 15, y, f"your {name}", "left", colour=YOURS)


def ruler(ax: Axes, name: str, upright: bool = False) -> None:
    """A labelled axis for limits that change from frame to frame, and quick enough for that."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    low, high = (bottom, top) if upright else (left, right)
    locator = MaxNLocator(5 if upright else 8, steps=[1, 2, 5, 10])
    ticks = [float(tick) for tick in locator.tick_values(low, high) if low <= tick <= high]
    if upright:
        line(ax, [left, left], [bottom, top], MUTED, 1)
        dots(ax, left, ticks, MUTED, 0, 5, markeredgecolor=MUTED, markeredgewidth=0.8)
        write(ax, left, top, shorten(name, 220), "left", right=-36, up=15)
    else:
        line(ax, [left, right], [bottom, bottom], MUTED, 1)
        dots(ax, ticks, bottom, MUTED, 3, 5, markeredgecolor=MUTED, markeredgewidth=0.8)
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
