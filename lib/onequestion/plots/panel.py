"""Axes that hold plain marks.

Making a matplotlib artist costs far more than drawing it, and a frame has dozens of new marks.
"""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import BboxTransform, Transform

# Later heights cover earlier ones.
AREAS, LINES, DOTS, POINTERS, WORDS = range(5)
Mark = Callable[[Any, Transform], None]  # is given a renderer, and the way from data to pixels


class Panel(Axes):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.marks: list[tuple[int, Mark]] = []
        self._to_pixels = BboxTransform(self.viewLim, self.bbox)  # `transData`, for linear scales

    def add(self, height: int, mark: Mark) -> None:
        self.marks.append((height, mark))

    def draw(self, renderer: Any) -> None:
        super().draw(renderer)
        self.draw_marks(renderer)

    def draw_marks(self, renderer: Any) -> None:
        for _, mark in sorted(self.marks, key=itemgetter(0)):
            mark(renderer, self._to_pixels)
