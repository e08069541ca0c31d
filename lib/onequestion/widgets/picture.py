"""The one way in which widgets are drawn: a saved background, new marks on it, and a PNG."""

import gc
from html import escape
from typing import Any

import ipywidgets
from IPython import get_ipython
from IPython.display import display
from matplotlib import rc_context
from matplotlib.figure import Figure
from traitlets import Unicode

from onequestion.plots.layer import layer_of
from onequestion.plots.sheet import new_canvas, png
from onequestion.plots.still import ALT, Still
from onequestion.plots.style import CSS, RC, WIDTH
from onequestion.widgets.controls import LOOKS, SPEECH, spoken_names
from onequestion.widgets.yours import Yours

CAPTION_CSS = """
.oq-live .widget-html-content { line-height: 1.5; }
.oq-live .oq-caption { min-height: 3em; }
.oq-yours { border-left: 3px solid #B254C2; padding-left: 8px; margin-top: 4px; }
"""
# A widget whose kernel has gone leaves "model not found" above its still.
HIDE_DEAD_WIDGET = """
.jp-OutputArea-child:has(+ * .oq-stand-in):not(:has(.oq-live)) { display: none; }
"""

# For each cell, the run that last showed pictures there, and those pictures.
_shown: dict[str, tuple[int, list["Picture"]]] = {}


class _Image(ipywidgets.Image):
    # The page makes a tooltip into the image's name only if it finds an empty description.
    description = Unicode().tag(sync=True)


class Picture:
    """Controls, and a picture and description that follow them.

    A subclass draws what never changes in `lay_out`, and everything else in `paint`.
    `start` names a control to react to before the first frame.
    """

    height = 300
    closed = False

    def __init__(self, *controls: Any, yours: tuple[Yours, ...] = (), start: str = "") -> None:
        self.controls = {control.description: control for control in controls}
        self.yours = yours
        self.description = ""
        self._busy = False
        self._image = _Image(format="png", width=WIDTH, tooltip=ALT).add_class("oq-picture")
        self._caption = ipywidgets.HTML()
        self._scope = f"oq-{self._image.model_id}"
        # The still is hidden by a rule that is on the page only while the widget is.
        hide_still = f".{self._scope}-still {{ display: none; }}"
        self.view = ipywidgets.VBox(
            [
                ipywidgets.HTML(f"<style>{CSS}{LOOKS}{SPEECH}{CAPTION_CSS}{hide_still}</style>"),
                ipywidgets.Box(controls, layout={"flex_flow": "row wrap"}).add_class("oq-controls"),
                self._image,
                self._caption,
            ],
            layout={"max_width": f"{WIDTH + 16}px"},
        )
        self.view.add_class("oq-live").add_class(self._scope)
        with rc_context(RC):
            self._canvas = new_canvas(self.height)
            self.lay_out(self._canvas.figure)
            self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self._canvas.figure.bbox)
        self._layers = [layer_of(ax) for ax in self._canvas.figure.axes]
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
        control.index = 0  # or the page would look up the old position among the new values
        control.options = options
        control.index = index

    def __getitem__(self, label: str) -> Any:
        return self.controls[label].value

    @property
    def png(self) -> bytes:
        return bytes(self._image.value)

    def _respond(self, control: Any) -> None:
        if self._busy:
            return
        self._busy = True
        try:
            self.react(control.description)
            self._redraw()
        finally:
            self._busy = False

    def _redraw(self) -> None:
        for layer in self._layers:
            layer.marks.clear()
        words = self.paint()
        self._canvas.restore_region(self._background)
        for layer in self._layers:
            layer.draw(self._canvas.get_renderer())
        reports = [function.report for function in self.yours if function.given]
        # An alert is read aloud as it appears, which is wanted only after a control is used.
        role = ' role="alert"' if self.description else ""
        self.description = "\n".join([words, *reports])
        self._image.value = png(self._canvas)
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
        display({**self.view._repr_mimebundle_(), "text/plain": ""}, raw=True)
        words = f"{self.description}\nThis is a still picture. Run its cell to use the controls."
        css_class = f"oq-stand-in {self._scope}-still"
        display(Still(self.png, words, css_class=css_class, css=HIDE_DEAD_WIDGET))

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
        for widget in [self.view, *self.view.children, *self.controls.values()]:
            for part in (widget, widget.layout, getattr(widget, "style", widget)):
                part.close()
        vars(self).clear()  # the notebook's output history still holds this object
        self.closed = True
