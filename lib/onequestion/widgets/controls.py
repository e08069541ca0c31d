"""Labelled controls, which fill half a row or a whole one."""

from collections.abc import Iterable
from typing import Any

import ipywidgets

HALF, WHOLE = "350px", "704px"


def _labelled(label: str, width: str) -> dict[str, Any]:
    return {"description": label, "tooltip": label, "layout": {"width": width}}


def slider(label: str, value: int, most: int, least: int = 0, step: int = 1) -> Any:
    return ipywidgets.IntSlider(value, least, most, step, **_labelled(label, HALF))


def stops(label: str, options: Iterable[Any], index: int = 0, width: str = HALF) -> Any:
    """A slider over values, or over pairs of a name and a value."""
    return ipywidgets.SelectionSlider(options=list(options), index=index, **_labelled(label, width))


def choice(label: str, options: Iterable[Any], index: int = 0, width: str = HALF) -> Any:
    """A row of buttons. In a drop-down menu, JupyterLab would take the keys as its shortcuts."""
    return ipywidgets.ToggleButtons(
        options=list(options),
        index=index,
        style={"button_width": "auto"},
        **_labelled(label, width),
    )


def switch(label: str, value: bool) -> Any:
    return ipywidgets.Checkbox(value, **_labelled(label, HALF))


def button(label: str) -> Any:
    return ipywidgets.Button(**_labelled(label, "110px"))
