"""Plain text on a picture, lettered once and then stamped.

Matplotlib lays text out afresh at every draw, which would be most of a widget's frame. It also
reads dollar signs as mathematics, and these words include students' column names.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import get_data_path
from matplotlib.backend_bases import GraphicsContextBase
from PIL import Image, ImageDraw, ImageFont

from onequestion.plots.panel import WORDS, Panel
from onequestion.plots.style import INK, SCALE

ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}
_PLAIN = GraphicsContextBase()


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


@lru_cache(maxsize=512)
def text_width(text: str, size: float = 12.5, bold: bool = False) -> float:
    return _font(size, bold).getlength(text) / SCALE


def shorten(text: str, width: float, size: float = 12.5, bold: bool = False) -> str:
    """The text, with as much of its middle left out as it takes to fit the width."""
    short, keep = text, min(len(text), int(width))
    while keep > 1 and text_width(short, size, bold) > width:
        keep -= 1
        short = text[: keep // 2] + "…" + text[keep // 2 - keep :]
    return short


def write(
    ax: Panel,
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

    def mark(renderer: Any, to_pixels: Any) -> None:
        across, level, _ = (to_pixels.get_matrix() @ (x, y, 1)).tolist()
        left = across + right * SCALE - width * ALIGNMENTS[align]
        bottom = level + up * SCALE - height / 2
        renderer.draw_image(_PLAIN, round(left), round(bottom), stamp)

    ax.add(WORDS, mark)
