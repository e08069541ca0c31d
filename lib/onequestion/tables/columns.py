"""The three kinds of column. Each turns its values into numbers, with NaN for missing."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np

from onequestion.inputs import is_missing
from onequestion.tables.errors import TableError
from onequestion.tables.text import plain, refuse_false_categories

LARGEST_EXACT = 2**53  # floats skip whole numbers beyond this
NUMBER = (Real, Decimal, np.bool_)
MOMENT = (date, time, timedelta, np.datetime64, np.timedelta64)


@dataclass(slots=True)  # a frozen one is slow to make, and a table may have thousands
class Numbers:
    """Numbers and booleans, asked `value > threshold`."""

    name: Hashable

    def numbers(self, values: Any) -> np.ndarray:
        values = as_floats_if_plain(values)
        if values.dtype.kind in "biuf":
            return values
        known, present = _without_missing(values)
        if odd := first_other(present, NUMBER):
            raise ValueError(f"Column {self.name!r} held numbers in training, but now has {odd}.")
        return _with_missing(known, present.astype(float))


@dataclass(frozen=True, eq=False)
class Ordered:
    """Values that floats cannot hold, such as dates: each stands as its place in the order."""

    name: Hashable
    values: np.ndarray

    def numbers(self, values: Any) -> np.ndarray:
        known, present = _without_missing(as_array(values))
        try:
            if self.values.dtype.kind in "mM":
                if present.dtype.kind not in "mM":
                    present = np.array([*map(_moment, present)]) if known.any() else self.values[:0]
            elif present.dtype != self.values.dtype:
                present = as_array(cells(present))  # Python compares unlike numbers exactly
            return _with_missing(known, np.searchsorted(self.values, present))
        except TypeError as error:
            raise ValueError(
                f"Column {self.name!r} held values like {self.values[0]} in training, which "
                f"cannot be compared with {present[0]!r}."
            ) from error


@dataclass(frozen=True)
class Categories:
    """Values without an order, asked `value == category`. An unseen one matches none."""

    name: Hashable
    values: tuple[Hashable, ...]

    def numbers(self, values: Any) -> np.ndarray:
        values = as_array(values).tolist()
        codes: dict[Hashable, float] = {value: code for code, value in enumerate(self.values)}
        for value in _distinct(self.name, values) - codes.keys():
            codes[value] = np.nan if is_missing(value) else self.unseen(value)
        return np.fromiter(map(codes.__getitem__, values), float, len(values))

    def unseen(self, value: Hashable) -> int:
        """The code of the category that this spells another way, or −1."""
        if self.values and isinstance(value, str) != bool(self._spellings):
            held = "text" if self._spellings else "no text"
            raise ValueError(
                f"Column {self.name!r} held {held} in training, but now has {value!r}."
            )
        return self._spellings.get(plain(str(value)), -1)

    @cached_property
    def _spellings(self) -> dict[str, int]:
        return {plain(v): code for code, v in enumerate(self.values) if isinstance(v, str)}


Column = Numbers | Ordered | Categories


def read_column(name: Hashable, values: Any) -> tuple[Column, np.ndarray]:
    """What kind of column this is, and its values as numbers."""
    declared, values = is_declared(values), as_floats_if_plain(values)
    column = _categories(name, _present(name, values)) if declared else kind_of(name, values)
    return column, column.numbers(values)


def kind_of(name: Hashable, values: np.ndarray) -> Column:
    """What kind of column this is, or an error that says why a tree cannot learn from it."""
    if values.dtype.kind in "biuf" and floats_hold(values):
        return Numbers(name)
    if values.dtype.kind in "iufmM":
        distinct = np.unique(_without_missing(values)[1])
        return Ordered(name, distinct) if len(distinct) else Categories(name, ())
    present = _present(name, values)
    if not first_other(present, str):
        rows = sum(map(isinstance, values.tolist(), repeat(str)))
        refuse_false_categories(f"Column {name!r}", present, rows)
        return _categories(name, present)
    if not first_other(present, NUMBER):
        small = all(isinstance(v, float) or abs(v) < LARGEST_EXACT for v in present)
        if small and len(set(map(float, present))) == len(present):
            return Numbers(name)
    elif first_other(present, MOMENT) and not hasattr(present[0], "to_timestamp"):
        raise _mixture(name, present)
    try:
        return Ordered(name, np.array(sorted(present), dtype=object))
    except TypeError:
        raise _mixture(name, present) from None


def is_declared(values: Any) -> bool:
    """Whether the owner of this column has said that it holds categories."""
    return hasattr(getattr(values, "dtype", None), "categories")


def as_array(values: Any) -> np.ndarray:
    """One column as an array, without turning numbers into text or rounding large ones."""
    if isinstance(values, list):
        return np.fromiter(values, object, len(values))
    if isinstance(values, np.ma.MaskedArray):
        return as_array(values.tolist())
    if isinstance(values.dtype, np.dtype):
        return np.asarray(getattr(values, "values", values))  # a Series is slow to convert
    return np.asarray(values.astype(object))  # one of pandas' own types


def as_floats_if_plain(values: Any) -> np.ndarray:
    """Like `as_array`, but a list of everyday numbers becomes floats, sparing a look at each."""
    if isinstance(values, list) and values and set(map(type, values)) <= {int, float, bool}:
        with suppress(OverflowError):
            if sum(map(abs, values)) < LARGEST_EXACT:  # so none is huge, or NaN
                return np.array(values, float)
    return as_array(values)


def cells(values: Any) -> list[Any]:
    """A column's values one by one. Dates stay dates, which `tolist` would make integers."""
    array = as_array(values)
    return list(array) if array.dtype.kind in "mM" else array.tolist()


def floats_hold(values: np.ndarray) -> bool:
    """Whether an array is of numbers that all survive becoming floats."""
    if values.dtype.kind in "iu" and values.size:
        return bool(int(values.min()) > -LARGEST_EXACT and int(values.max()) < LARGEST_EXACT)
    return values.dtype.kind in "biuf" and values.dtype.itemsize <= 8


def _categories(name: Hashable, present: list[Any]) -> Categories:
    # The first of tied questions wins, so this order asks about "yes" rather than "no".
    return Categories(name, tuple(sorted(present, key=str, reverse=True)))


def _mixture(name: Hashable, present: list[Any]) -> TableError:
    examples = {type(value): repr(value) for value in sorted(present, key=repr)}
    return TableError(
        f"Column {name!r} must be all numbers, all text or all dates of one kind, but it has "
        f"{' and '.join(examples.values())}."
    )


def _distinct(name: Hashable, values: list[Any]) -> set[Any]:
    try:
        return set(values)
    except TypeError as error:
        raise TableError(f"Column {name!r} must have one value in each cell ({error}).") from None


def _present(name: Hashable, values: np.ndarray) -> list[Any]:
    return [value for value in _distinct(name, values.tolist()) if not is_missing(value)]


def first_other(values: Any, kinds: Any) -> str:
    """The first value of another kind, written out; empty if there is none."""
    one_of_each = values[:1] if isinstance(values, np.ndarray) and values.dtype != "O" else values
    others = {kind for kind in set(map(type, one_of_each)) if not issubclass(kind, kinds)}
    return next(repr(v) for v in one_of_each if type(v) in others) if others else ""


def _moment(value: Any) -> Any:
    if not isinstance(value, MOMENT) or isinstance(value, time) or getattr(value, "tzinfo", None):
        raise TypeError("NumPy has no such date or duration")
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    return np.timedelta64(value) if isinstance(value, timedelta) else np.datetime64(value)


def _without_missing(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if values.dtype == object:
        known = ~np.fromiter(map(is_missing, values), bool, len(values))
    else:
        known = values == values
    return known, values[known]


def _with_missing(known: np.ndarray, present: np.ndarray) -> np.ndarray:
    numbers = np.full(len(known), np.nan)
    numbers[known] = present
    return numbers
