"""The one way in which widgets are drawn: a saved background, new marks on it, and a PNG."""

import gc
from html import escape
from itertools import pairwise
from typing import Any

import ipywidgets
import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib import rc_context
from matplotlib.figure import Figure
from traitlets import Unicode

from onequestion.plots.sheet import new_canvas, png
from onequestion.plots.still import ALT, Still
from onequestion.plots.style import CSS, RC, WIDTH, piece_style
from onequestion.widgets.controls import LOOKS, SPEECH, spoken_names
from onequestion.widgets.palette import in_palette
from onequestion.widgets.yours import Yours

LIVE_CSS = """
.oq-live .widget-html-content { line-height: 1.5; }
.oq-live .oq-paper > img { object-fit: cover; overflow: hidden; }
.oq-live .oq-caption { min-height: 3em; }
.oq-yours { border-left: 3px solid #B254C2; padding-left: 8px; margin-top: 4px; }
"""
# A widget whose kernel has gone leaves "model not found", or dead controls, above its still.
HIDE_DEAD_WIDGET = """
.jp-OutputArea-child:has(+ * .oq-stand-in):not(:has(.oq-live)) { display: none; }
.oq-live.jupyter-widgets-disconnected { display: none; }
.jp-OutputArea-child:has(.oq-live.jupyter-widgets-disconnected) + * .oq-stand-in { display: block; }
"""
STILL = "This is a still picture. To use the controls, run the cells above it and then its own."

# For each cell, the run that last showed pictures there, and those pictures.
_shown: dict[str, tuple[int, list["Picture"]]] = {}


class _Image(ipywidgets.Image):
    # The page makes a tooltip into the image's name only if it finds an empty description.
    description = Unicode().tag(sync=True)


class _View(ipywidgets.VBox):
    def __repr__(self) -> str:
        return ""  # what a page without widgets would show, and the still says it better


class Picture:
    """Controls, and a picture and description that follow them.

    A subclass draws what never changes in `lay_out`, and everything else in `paint`.
    `start` names a control to react to before the first frame. In a narrow window the picture is
    cut at its `folds` and the pieces are stacked, so nothing may be drawn across one.
    """

    width, height = WIDTH, 300
    folds: tuple[int, ...] = ()
    closed = False

    def __init__(self, *controls: Any, yours: tuple[Yours, ...] = (), start: str = "") -> None:
        self.controls = {control.description: control for control in controls}
        self.yours = yours
        self.description = ""
        self._busy = False
        self._image = _Image()
        self._image.tooltip = ALT
        self._caption = ipywidgets.HTML()
        self._scope = f"oq-{self._caption.model_id}"
        # The still is hidden by a rule that is on the page only while the widget is.
        hide_still = f".{self._scope}-still {{ display: none; }}"
        css = CSS + LOOKS + SPEECH + LIVE_CSS + hide_still + self._piece_rules()
        pieces = [self._image] * (len(self.folds) + 1)
        paper = ipywidgets.Box(pieces, layout={"width": f"{self.width + 8}px"})
        self.view = _View(
            [
                ipywidgets.HTML(f"<style>{css}</style>"),
                ipywidgets.Box(controls, layout={"flex_flow": "row wrap"}).add_class("oq-controls"),
                paper.add_class("oq-paper"),
                self._caption,
            ],
            layout={"max_width": f"{WIDTH + 8}px"},
        )
        self.view.add_class("oq-live").add_class(self._scope)
        self._draw_background()
        self.react(start)
        for control in controls:
            if isinstance(control, ipywidgets.Button):
                control.on_click(self._respond)
            else:
                control.observe(lambda change: self._respond(change.owner), "value")
        self._redraw()

    def lay_out(self, figure: Figure) -> None:
        raise NotImplementedError

    def paint(self) -> str:
        """Add the marks for the controls' present state, and say what they show."""
        raise NotImplementedError

    def react(self, label: str) -> None:
        """Act on the control just used. Other controls may be changed here at no extra frame."""

    def offer(self, label: str, options: list[Any], index: int = 0) -> None:
        """Give a choice or a slider other values to choose from."""
        control = self.controls[label]
        # The End key keeps to a slider's first length. Turning it makes the page build it anew.
        turn = hasattr(control, "orientation") and len(options) > len(control.options)
        with control.hold_sync():  # or the page would look up the old position among the new values
            control.options = options
            control.index = index
            if turn:
                control.orientation = "vertical"
        if turn:
            control.orientation = "horizontal"

    def __getitem__(self, label: str) -> Any:
        return self.controls[label].value

    @property
    def png(self) -> bytes:
        return bytes(self._image.value)

    def _piece_rules(self) -> str:
        """Each piece is a window on the same image, so that a frame is encoded and sent once."""
        return "".join(
            f".{self._scope} .oq-paper > :nth-child({place}) {{ {piece_style(right - left)}; "
            f"aspect-ratio: {right - left} / {self.height}; "
            f"object-position: {left / (self.width - right + left or 1):.4%}; }}"
            for place, (left, right) in enumerate(pairwise([0, *self.folds, self.width]), 1)
        )

    def _respond(self, control: Any) -> None:
        if self._busy:
            return
        self._busy = True
        try:
            self.react(control.description)
            self._redraw()
        except Exception as error:  # ipywidgets would only log it, and leave the old picture
            cause = f"{type(error).__name__}: {error}"
            self._say(f"The picture could not be updated ({cause}). Run its cell again.", [])
            raise
        finally:
            self._busy = False

    def _draw_background(self) -> None:
        with rc_context(RC):
            self._canvas = new_canvas(self.height, self.width)
            self.lay_out(self._canvas.figure)
            self._canvas.draw()
        # Most rows of pixels are like the one above, and a few rows are quicker to copy from.
        pixels = np.asarray(self._canvas.buffer_rgba())
        is_new = np.r_[True, (pixels[1:] != pixels[:-1]).any(axis=(1, 2))]
        self._background = pixels[is_new], is_new.cumsum() - 1

    def _draw_frame(self) -> tuple[bytes, str]:
        panels: list[Any] = self._canvas.figure.axes
        for panel in panels:
            panel.marks.clear()
        words = self.paint()
        renderer, (rows, which) = self._canvas.get_renderer(), self._background
        pixels = np.asarray(renderer.buffer_rgba())
        rows.take(which, axis=0, out=pixels, mode="clip")  # the default mode would make a copy
        for panel in panels:
            panel.draw_marks(renderer)
        return png(in_palette(pixels)), words

    def _redraw(self) -> None:
        self._image.value, words = self._draw_frame()
        self._say(words, [function.report for function in self.yours if function.given])

    def _say(self, words: str, reports: list[str]) -> None:
        # An alert is read aloud as it appears, which is wanted only after a control is used.
        role = ' role="alert"' if self.description else ""
        self.description = "\n".join([words, *reports])
        self._caption.value = (
            f"<style>{spoken_names(self.controls.values(), self._scope)}</style>"
            f'<div class="oq-caption"{role}>{escape(words)}'
            + "".join(f'<div class="oq-yours">{escape(report)}</div>' for report in reports)
            + "</div>"
        )

    def _ipython_display_(self) -> None:
        # Two outputs, because JupyterLab never falls back from a widget whose kernel has gone.
        if self.closed:
            print("This widget was replaced when its cell was run again. Make a new one.")
            return
        self._replace_earlier_run()
        display(self.view)
        words, css_class = f"{self.description}\n{STILL}", f"oq-stand-in {self._scope}-still"
        display(Still(self.png, words, self.folds, css_class=css_class, css=HIDE_DEAD_WIDGET))

    def _replace_earlier_run(self) -> None:
        """ipywidgets keeps every widget until it is closed, even when its cell is run again."""
        shell = get_ipython()
        request = getattr(shell, "parent_header", None)
        if shell is None or not request:
            return
        cell = request["metadata"].get("cellId") or request["content"].get("code", "")
        run, pictures = _shown.get(cell, (shell.execution_count, []))
        if run != shell.execution_count:
            for picture in pictures:
                if picture is not self and not picture.closed:
                    picture.close()
            pictures = []
            gc.collect()  # a figure is full of cycles, and its pixels do not prompt a collection
        _shown[cell] = (shell.execution_count, [*pictures, self])

    def close(self) -> None:
        """Release the controls and the pixels."""
        parts: list[Any] = [self.view, *self.view.children, self._image, *self.controls.values()]
        for widget in parts:
            for part in (widget, widget.layout, getattr(widget, "style", widget)):
                part.close()
        vars(self).clear()  # the notebook's output history still holds this object
        self.closed = True
