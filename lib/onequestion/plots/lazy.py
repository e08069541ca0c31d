"""Names that load on first use, so that a lesson's first cell does not wait for matplotlib."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def on_first_use(
    package: str, **homes: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """A package's `__getattr__`, `__dir__` and `__all__`. Each home is "module:name"."""

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"{package} has no {name!r}. It has: {', '.join(homes)}.")
        return resolve_name(f"{package}.{homes[name]}")

    return load, lambda: list(homes), list(homes)
