"""Plain text on a picture, lettered once and then stamped.

Matplotlib lays text out afresh at every draw, which would be most of a widget's frame. It also
reads dollar signs as mathematics, and these words include students' column names.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import get_data_path
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from PIL import Image, ImageDraw, ImageFont

from onequestion.plots.style import DPI, INK

SCALE = DPI / 100
ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}


@lru_cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    file = Path(get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")
    return ImageFont.truetype(file, size * SCALE, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def _stamp(text: str, size: float, bold: bool, colour: str) -> np.ndarray:
    font = _font(size, bold)
    shape = (int(font.getlength(text)) + 2, sum(font.getmetrics()))
    image = Image.new("RGBA", shape, colour + "00")
    ImageDraw.Draw(image).text((1, 0), text, font=font, fill=colour)
    return np.asarray(image)[::-1].copy()  # Agg counts rows from the bottom


def text_width(text: str, size: float = 12.5, bold: bool = False) -> float:
    return _font(size, bold).getlength(text) / SCALE


def shorten(text: str, width: float, size: float = 12.5, bold: bool = False) -> str:
    """The text, with as much of its middle left out as it takes to fit the width."""
    short, keep = text, min(len(text), int(width))
    while keep > 1 and text_width(short, size, bold) > width:
        keep -= 1
        short = text[: keep // 2] + "…" + text[keep // 2 - keep :]
    return short


class _Words(Artist):
    zorder = 5

    def __init__(self, stamp: np.ndarray, at: tuple[float, float], shift: np.ndarray) -> None:
        super().__init__()
        self.stamp, self.at, self.shift = stamp, at, shift
        self.set_clip_on(False)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        left, bottom = self.get_transform().transform(self.at) + self.shift
        return Bbox.from_bounds(left, bottom, self.stamp.shape[1], self.stamp.shape[0])

    def draw(self, renderer: Any) -> None:
        left, bottom = self.get_transform().transform(self.at) + self.shift
        renderer.draw_image(renderer.new_gc(), round(left), round(bottom), self.stamp)


def write(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    align: str = "centre",
    *,
    size: float = 12.5,
    bold: bool = False,
    colour: str = INK,
    right: float = 0,
    up: float = 0,
) -> None:
    """One line of text level with a point, moved `right` and `up` by so many pixels."""
    stamp = _stamp(" ".join(text.splitlines()), size, bold, colour)
    height, width, _ = stamp.shape
    shift = np.array([right * SCALE - width * ALIGNMENTS[align], up * SCALE - height / 2])
    ax.add_artist(_Words(stamp, (x, y), shift))
