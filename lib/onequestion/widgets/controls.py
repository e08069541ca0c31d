"""Labelled controls, two to a row."""

from collections.abc import Iterable
from typing import Any

import ipywidgets

HALF, WHOLE = 350, 704  # pixels


def slider(
    label: str, value: int, most: int, least: int = 0, step: int = 1, width: int = HALF
) -> Any:
    return ipywidgets.IntSlider(
        value, least, most, step, description=label, layout={"width": f"{width}px"}
    )


def stops(label: str, options: Iterable[Any], index: int = 0, width: int = HALF) -> Any:
    """A slider over values, or over pairs of a name and a value."""
    return ipywidgets.SelectionSlider(
        options=list(options), index=index, description=label, layout={"width": f"{width}px"}
    )


def menu(label: str, options: Iterable[Any], index: int = 0, width: int = HALF) -> Any:
    return ipywidgets.Dropdown(
        options=list(options), index=index, description=label, layout={"width": f"{width}px"}
    )


def switch(label: str, value: bool) -> Any:
    layout = {"width": "auto", "margin": "2px 2px 2px 122px"}
    return ipywidgets.Checkbox(value, description=label, indent=False, layout=layout)


def button(label: str, indent: int = 122) -> Any:
    layout = {"width": "100px", "margin": f"2px 2px 2px {indent}px"}
    return ipywidgets.Button(description=label, layout=layout)
