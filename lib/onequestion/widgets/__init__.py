"""Pictures to play with. Call one as the last line of a cell, such as `widgets.basket()`."""

from importlib import import_module
from typing import Any

# Each is loaded on first use, so that a lesson's first cell does not wait for matplotlib.
_HOMES = {
    "basket": "how_mixed",
    "pairs": "two_draws",
    "draws": "two_draws",
    "question": "one_question",
    "curves": "not_the_error_rate",
    "threshold_hunt": "best_question",
    "cuts": "growing_a_tree",
    "depth": "when_trees_mislead",
    "drop_a_row": "when_trees_mislead",
    "committee": "committees",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"There is no widget {name!r}. There are: {', '.join(_HOMES)}.")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name.title().replace("_", ""))


def __dir__() -> list[str]:
    return __all__
