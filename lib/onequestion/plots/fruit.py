"""Baskets of fruit."""

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from onequestion.plots.lettering import shorten, write
from onequestion.plots.marks import Numbers, areas, dots, line
from onequestion.plots.panel import Panel
from onequestion.plots.phrases import counted, listed
from onequestion.plots.sheet import Box, new_canvas, page
from onequestion.plots.still import Still
from onequestion.plots.style import APPLE, BLUE, FAINT, GREEN, GREY, MUTED, ORANGE, PAPER, WIDTH

MOST_BASKETS, MOST_FRUIT = 6, 1000


class Fruit(NamedTuple):
    name: str
    colour: str
    shape: Path


def _shape(*outlines: str) -> Path:
    """Closed outlines, each a start and then the three points of one Bézier curve after another."""
    paths = []
    for outline in outlines:
        points = np.array([point.split(",") for point in outline.split()], dtype=float)
        codes = [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1), Path.CLOSEPOLY]
        paths.append(Path([*points, points[0]], codes))
    return Path.make_compound_path(*paths)


FRUIT = (
    Fruit("apple", APPLE, _shape(
        "0,4 4,7.5 9,5 8.5,-1 8,-6 4,-10.5 0,-8.5 -4,-10.5 -8,-6 -8.5,-1 -9,5 -4,7.5 0,4",
        "0,5.5 0,8.5 2,10 5,10 5,7.5 3,6.2 0,5.5")),
    Fruit("banana", ORANGE, _shape(
        "5,9.5 6,9.5 7,9.5 7.5,9.5 7.5,8 7.2,7 8,6 11,-5 1,-12.5 -9.5,-6.5 -10,-6 -10,-5 -9.5,-4.5"
        " -3,-4.5 3.5,-2 5,6 5.5,7 5,8 5,9.5")),
    Fruit("plum", BLUE, _shape(
        "0,6 9,6 9,-9.5 0,-9.5 -9,-9.5 -9,6 0,6",
        "-0.7,6 -0.7,8 -1.5,9 -2.5,9.5 -2,10 -1.5,10 -1,10 0.5,9 0.7,8 0.7,6")),
    Fruit("pear", GREEN, _shape(
        "0,7.5 4.5,7.5 2.5,2.5 6,-1 9,-5 6,-10 0,-10 -6,-10 -9,-5 -6,-1 -2.5,2.5 -4.5,7.5 0,7.5",
        "-0.7,7.5 -0.7,9 0,10 1,10.5 1.5,10.5 2,10 2,9.8 1,9.5 0.7,8.5 0.7,7.5")),
)  # fmt: skip


def draw_fruit(ax: Panel, x: Numbers, y: Numbers, kinds: Numbers, size: float) -> None:
    x, y, kinds = np.broadcast_arrays(np.atleast_1d(x), y, kinds)
    for kind, fruit in enumerate(FRUIT):
        chosen = kinds == kind
        dots(ax, x[chosen], y[chosen], fruit.colour, fruit.shape, size, (PAPER, 0))


def spread(counts: Sequence[int]) -> np.ndarray:
    """The kind of each piece of fruit."""
    return np.repeat(np.arange(len(counts)), counts)


def labels_of(counts: Sequence[int]) -> list[str]:
    return [FRUIT[kind].name for kind in spread(counts)]


def contents(counts: Sequence[int]) -> str:
    return listed([counted(n, fruit.name) for n, fruit in zip(counts, FRUIT) if n]) or "nothing"


def draw_basket(ax: Panel, box: Box) -> None:
    left, top, width, height = box
    x = left + width * np.array([0, 0.07, 0.93, 1])
    y = top + height * np.array([0, 1, 1, 0])
    areas(ax, [np.column_stack([x, y])], FAINT)
    line(ax, x, y, GREY, 4)


def fill_basket(ax: Panel, box: Box, counts: Sequence[int]) -> None:
    left, top, width, height = box
    kinds, inner = spread(counts), width * 0.82
    room = max(len(kinds), 12)
    across = ceil(sqrt(room * inner / height))
    step = min(inner / across, (height - 10) / ceil(room / across))
    row, column = np.divmod(np.arange(len(kinds)), across)
    x = left + width / 2 + (column - (across - 1) / 2) * step
    draw_fruit(ax, x, top + height - 6 - (row + 0.5) * step, kinds, step * 0.88)


def baskets(*counts: Iterable[int], titles: Iterable[str] | None = None) -> Still:
    """A row of baskets, each given as its numbers of apples, bananas, plums and pears."""
    filled = [list(basket) for basket in counts]
    names = list(ascii_uppercase[: len(filled)] if titles is None else titles)
    if not 1 <= len(filled) <= MOST_BASKETS or len(names) != len(filled):
        raise ValueError(f"Give 1 to {MOST_BASKETS} baskets, and one title for each if any.")
    for basket in filled:
        whole = all(isinstance(count, int | np.integer) and count >= 0 for count in basket)
        if not whole or not 1 <= len(basket) <= len(FRUIT) or sum(basket) > MOST_FRUIT:
            raise ValueError(
                f"A basket is 1 to {len(FRUIT)} whole counts, none negative and at most "
                f"{MOST_FRUIT:,} in all, not {basket}."
            )
    step = min(WIDTH / len(filled), 240)
    width = min(step - 24, 180)
    height = round(width * 0.68)
    canvas = new_canvas(height + 66, round(step * len(filled)))
    ax = page(canvas.figure)
    for place, (name, basket) in enumerate(zip(names, filled)):
        middle = (place + 0.5) * step
        box = (middle - width / 2, 32, width, height)
        draw_basket(ax, box)
        fill_basket(ax, box, basket)
        write(ax, middle, 15, shorten(str(name), step - 8, bold=True), bold=True)
        write(ax, middle, height + 50, ", ".join(map(str, basket)), colour=MUTED)
    words = " ".join(f"{name}: {contents(basket)}." for name, basket in zip(names, filled))
    return Still.of(canvas, words, [round(step * place) for place in range(1, len(filled))])
