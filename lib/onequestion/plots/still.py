"""A finished picture with its description, as a notebook shows it."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.container import BarContainer

from onequestion.plots.sheet import new_canvas, png
from onequestion.plots.style import CSS, RC, WIDTH

ALT = "A picture, described below."


@dataclass(frozen=True, repr=False)
class Still:
    """A PNG, and words that say what it shows."""

    png: bytes
    description: str
    width: int = WIDTH
    css_class: str = ""
    css: str = ""
    alt: str = ALT

    @classmethod
    def of(cls, canvas: FigureCanvasAgg, description: str) -> "Still":
        canvas.draw()
        return cls(png(canvas), description, width=round(canvas.figure.get_figwidth() * 100))

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = b64encode(self.png).decode()
        html = (
            f'<div class="oq-still {self.css_class}"><style>{CSS}{self.css}</style>'
            f'<img class="oq-picture" width="{self.width}" alt="{escape(self.alt)}" '
            f'style="min-width: {self.width * 3 // 4}px" src="data:image/png;base64,{data}">'
            f'<div class="oq-caption">{escape(self.description)}</div></div>'
        )
        bundle = {"text/html": html, "image/png": data, "text/plain": self.description}
        return bundle, {"image/png": {"width": self.width}}


@contextmanager
def chart(description: str, panels: int = 1, height: int = 300) -> Iterator[Any]:
    """Matplotlib axes in the course's style, shown with the description when the block ends."""
    with rc_context(RC):
        canvas = new_canvas(height)
        canvas.figure.set_layout_engine("constrained")
        yield canvas.figure.subplots(1, panels)
        for ax in canvas.figure.axes:
            if ax.get_legend() is None and ax.get_legend_handles_labels()[0]:
                ax.legend()
        still = Still.of(canvas, description)
        bars = "; ".join(bar for ax in canvas.figure.axes for bar in _bars(ax))
        display(replace(still, alt=f"A bar chart. {bars}.") if bars else still)


def _bars(ax: Any) -> Iterator[str]:
    """Each bar's name and length, for those who cannot see it."""
    for bars in (each for each in ax.containers if isinstance(each, BarContainer)):
        across = bars.orientation == "horizontal"
        name = ax.format_ydata if across else ax.format_xdata
        for bar, length in zip(bars, np.asarray(bars.datavalues)):
            yield f"{name(bar.get_center()[int(across)])}: {length:.3g}"
