"""A finished picture with its description, as a notebook shows it."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.container import BarContainer
from PIL import Image

from onequestion.plots.sheet import new_canvas, png
from onequestion.plots.style import CSS, LEAST_SCALE, PIECE, RC, SCALE, WIDTH, piece_style

ALT = "A picture, described below."


@dataclass(frozen=True, repr=False)
class Still:
    """A PNG, where it may be folded in a narrow window, and words that say what it shows."""

    png: bytes
    description: str
    folds: Sequence[int] = ()
    least_scale: float = LEAST_SCALE
    css_class: str = ""
    css: str = ""
    alt: str = ALT

    @classmethod
    def of(cls, canvas: FigureCanvasAgg, description: str, folds: Sequence[int] = ()) -> "Still":
        canvas.draw()
        size, pixels = canvas.get_width_height(), canvas.buffer_rgba()
        return cls(png(Image.frombytes("RGB", size, pixels, "raw", "RGBX")), description, folds)

    @property
    def width(self) -> int:
        return Image.open(BytesIO(self.png)).width // SCALE

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        html = (
            f'<div class="oq-still {self.css_class}"><style>{CSS}{self.css}</style>'
            f'<div class="oq-paper" style="width: {self.width + 8}px; max-width: 100%">'
            f"{''.join(self._tags())}</div>"
            f'<div class="oq-caption">{escape(self.description)}</div></div>'
        )
        data = b64encode(self.png).decode()
        bundle = {"text/html": html, "image/png": data, "text/plain": self.description}
        return bundle, {"image/png": {"width": self.width}}

    def _tags(self) -> Iterator[str]:
        image = Image.open(BytesIO(self.png))
        for left, right in pairwise([0, *self.folds, self.width]):
            box = (left * SCALE, 0, right * SCALE, image.height)
            data = png(image.crop(box)) if self.folds else self.png
            yield (
                f'<img width="{right - left}" alt="{"" if left else escape(self.alt)}" '
                f'style="{piece_style(right - left, self.least_scale)}" '
                f'src="data:image/png;base64,{b64encode(data).decode()}">'
            )


@contextmanager
def chart(description: str, panels: int = 1, height: int = 300) -> Iterator[Any]:
    """Matplotlib axes in the course's style, shown with the description when the block ends."""
    with rc_context(RC):
        each = min(PIECE, WIDTH // panels)
        canvas = new_canvas(height, each * panels)
        canvas.figure.set_layout_engine("constrained")
        # A panel keeps its labels inside its own subfigure, so no fold runs through them.
        parts = canvas.figure.subfigures(1, panels, squeeze=False)[0]
        axes = np.array([part.subplots() for part in parts])
        yield axes if panels > 1 else axes[0]
        for ax in canvas.figure.axes:
            if ax.get_legend() is None and ax.get_legend_handles_labels()[0]:
                ax.legend()
        still = Still.of(canvas, description, range(each, each * panels, each))
        bars = "; ".join(bar for ax in canvas.figure.axes for bar in _bars(ax))
        display(replace(still, alt=f"A bar chart. {bars}.") if bars else still)


def _bars(ax: Any) -> Iterator[str]:
    """Each bar's name and length, for those who cannot see it."""
    for bars in (each for each in ax.containers if isinstance(each, BarContainer)):
        across = bars.orientation == "horizontal"
        name = ax.format_ydata if across else ax.format_xdata
        for bar, length in zip(bars, np.asarray(bars.datavalues)):
            yield f"{name(bar.get_center()[int(across)])}: {length:.3g}"
