"""Rules for an untidy notebook that grading and Validate must apply alike."""

from collections.abc import Callable, Iterable, Sequence, Set
from itertools import takewhile
from typing import TypeVar

T = TypeVar("T")


def would_erase(stub: Set[str], answers: Iterable[Set[str]]) -> bool:
    """Whether an untouched stub is to be skipped, since an answer elsewhere has its name."""
    return any(stub & names for names in answers)


def beside(cells: Sequence[T], at: int, is_added: Callable[[T], bool]) -> list[T]:
    """The added cells next to one of the lesson's, in order. An answer may be in them."""
    above = list(takewhile(is_added, reversed(cells[:at])))
    return [*reversed(above), *takewhile(is_added, cells[at + 1 :])]
