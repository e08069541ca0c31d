"""A figure laid out in pixels, and its PNG. Nothing here touches pyplot."""

import struct
from typing import Any

import numpy as np
from isal import isal_zlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from onequestion.plots.style import DPI, WIDTH

Box = tuple[float, float, float, float]  # left, top, width, height


def new_canvas(height: int, width: int = WIDTH) -> FigureCanvasAgg:
    return FigureCanvasAgg(Figure((width / 100, height / 100), dpi=DPI))


def panel(figure: Figure, box: Box, **settings: Any) -> Axes:
    """Axes in a box of the figure."""
    left, top, width, height = box
    wide, tall = figure.get_size_inches() * 100
    place = (left / wide, 1 - (top + height) / tall, width / wide, height / tall)
    return figure.add_axes(place, autoscale_on=False, **settings)


def page(figure: Figure) -> Axes:
    """Invisible axes over the whole figure, measured in pixels from its top left."""
    width, height = figure.get_size_inches() * 100
    ax = panel(figure, (0, 0, width, height), xlim=(0, width), ylim=(height, 0), zorder=1)
    ax.set_axis_off()
    return ax


def png(canvas: FigureCanvasAgg) -> bytes:
    """What is on the canvas. Pillow would spend longer choosing filters than we do drawing."""
    pixels = np.asarray(canvas.buffer_rgba())
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # a leading 0 means "no filter"
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),  # 8-bit RGBA
        b"IDAT" + isal_zlib.compress(rows.data, 1),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )
