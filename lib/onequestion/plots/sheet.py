"""A figure laid out in pixels, and its PNG. Nothing here touches pyplot."""

import io
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from onequestion.plots.panel import Panel
from onequestion.plots.style import DPI, PAPER, WIDTH

Box = tuple[float, float, float, float]  # left, top, width, height


def new_canvas(height: int, width: int = WIDTH) -> FigureCanvasAgg:
    return FigureCanvasAgg(Figure((width / 100, height / 100), dpi=DPI, facecolor=PAPER))


def panel(figure: Figure, box: Box, **settings: Any) -> Panel:
    """Axes in a box of the figure."""
    left, top, width, height = box
    wide, tall = figure.get_size_inches() * 100
    place = (left / wide, 1 - (top + height) / tall, width / wide, height / tall)
    figure.add_axes(ax := Panel(figure, place, autoscale_on=False, **settings))
    return ax


def bare_panel(figure: Figure, box: Box, **settings: Any) -> Panel:
    """A panel that shows nothing but its marks."""
    ax = panel(figure, box, **settings)
    ax.set_axis_off()
    return ax


def page(figure: Figure) -> Panel:
    """Invisible axes over the whole figure, measured in pixels from its top left."""
    width, height = figure.get_size_inches() * 100
    return bare_panel(figure, (0, 0, width, height), xlim=(0, width), ylim=(height, 0), zorder=1)


def png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()
