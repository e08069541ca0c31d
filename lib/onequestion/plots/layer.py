"""One matplotlib artist that holds all of a panel's marks.

Making an artist costs far more than drawing it, and a widget has dozens of new marks a frame.
"""

from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

# Later heights cover earlier ones.
AREAS, LINES, DOTS, POINTERS, WORDS = range(5)


class Layer(Artist):
    zorder = 3  # over the axes' own lines

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[tuple[int, Callable[[Any], None]]] = []

    def draw(self, renderer: Any) -> None:
        for _, mark in sorted(self.marks, key=lambda entry: entry[0]):
            mark(renderer)


def layer_of(ax: Axes) -> Layer:
    for artist in ax.artists:
        if isinstance(artist, Layer):
            return artist
    ax.add_artist(layer := Layer())
    return layer


def add(ax: Axes, height: int, mark: Callable[[Any], None]) -> None:
    """Add a function that draws something on a renderer."""
    layer_of(ax).marks.append((height, mark))
