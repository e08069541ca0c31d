"""A question about one column: as people read it, and as a tree stores it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from onequestion.inputs import is_missing
from onequestion.tables.columns import NUMBER, Categories, Ordered, cells
from onequestion.tables.reading import Layout, columns_of, pick

QUESTION = np.dtype(
    [
        ("gain", float),  # negative where there is no question
        ("cut", float),  # a threshold or a category's code; infinity asks "is it missing?"
        ("column", np.int32),
        ("equals", bool),
        ("missing", bool),
    ],
    align=True,
)


@dataclass(frozen=True)
class Question:
    """`value > threshold`, or `value == category`; with neither, whether the value is missing."""

    column: Hashable
    threshold: Any
    gain: float
    category: Hashable = None
    missing: bool = False  # the answer for a missing value
    _among: Categories | None = field(default=None, repr=False, compare=False)

    def answer(self, value: Any) -> bool:
        """Yes or no, for one value, as a tree would answer."""
        if is_missing(value):
            return self.missing
        if self._among and value not in self._among.values:
            return self._among.unseen(value) == self._among.values.index(self.category)
        if type(self.threshold) is float and isinstance(value, NUMBER) and type(value) is not int:
            value = float(value)  # or NumPy would round the threshold to the value's precision
        if self.threshold is not None:
            return bool(value > self.threshold)
        return self.category is not None and bool(value == self.category)

    def ask(self, X: Any) -> np.ndarray:
        """Yes or no, for every row of a table."""
        values = cells(pick(columns_of(X)[0], self.column))
        return np.fromiter(map(self.answer, values), bool, len(values))

    def __str__(self) -> str:
        name = self.column if isinstance(self.column, str) else f"column {self.column}"
        if self.threshold is not None:
            return f"{name} > {shown(self.threshold)}"
        return f"{name} is {shown(self.category)}"


def shown(value: Any) -> str:
    """A value as a person would write it."""
    if is_missing(value):
        return "missing"
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    return f"{value:.15g}" if isinstance(value, float) else str(value)


@np.errstate(invalid="ignore")
def midpoint(low: Any, high: Any) -> Any:
    """Halfway from low to high; or low, if rounding or infinity leaves nothing between them."""
    middle = low / 2 + high / 2  # (low + high) / 2 can overflow
    return np.where((low <= middle) & (middle < high), middle, low)


def readable(stored: np.void, layout: Layout) -> Question | None:
    """A stored question in the table's own terms; None if it marks the lack of one."""
    gain, cut, position, *_, missing = stored.item()
    if gain < 0:
        return None
    column = layout.columns[position]
    if cut == np.inf:
        return Question(column.name, None, gain, missing=True)
    if isinstance(column, Categories):
        return Question(column.name, None, gain, column.values[int(cut)], _among=column)
    if isinstance(column, Ordered):
        cut = cells(column.values[int(cut) :][:1])[0]
    return Question(column.name, cut, gain, missing=bool(missing))
