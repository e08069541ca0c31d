"""Still pictures. Call one as the last line of a cell, such as `plots.baskets((3, 3, 6))`."""

from importlib import import_module
from typing import Any

# Each is loaded on first use, so that a lesson's first cell does not wait for matplotlib.
_HOMES = {
    "baskets": "fruit",
    "number_line": "rows",
    "gain_curve": "rows",
    "partition": "regions",
    "draw_tree": "trees",
    "chart": "still",
    "COLOURS": "style",
    "MARKERS": "style",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"There is no picture {name!r}. There are: {', '.join(_HOMES)}.")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
