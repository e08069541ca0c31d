"""The three kinds of column. Each turns its values into floats, with NaN for missing."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from onequestion.inputs import is_missing

LARGEST_EXACT = 2**53  # floats skip whole numbers beyond this
NUMBER = (Real, Decimal, np.bool_)
MOMENT = (date, time, timedelta, np.datetime64, np.timedelta64)
NUMBER_AS_TEXT = re.compile(  # with a sign, a currency, separators, an exponent or a unit
    r"[-+−(]?[$£€¥]?\s?-?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?([-%$£€¥)]|\s[A-Za-z]{1,3})?"
)
DATE_AS_TEXT = re.compile(r"\d{1,4}[-/.](\d\d?|[A-Za-z]{3})[-/.]\d{1,4}([ T]\d.*)?")
IF_CATEGORIES = 'If they really are categories, say so with .astype("category").'


@dataclass(frozen=True)
class Numbers:
    """Numbers and booleans, asked `value > threshold`."""

    name: Hashable

    def numbers(self, values: Any) -> np.ndarray:
        values = as_array(values)
        if values.dtype.kind in "biuf":
            return values.astype(float, copy=False)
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
            if self.values.dtype.kind in "mM" and not first_other(present, MOMENT):
                exact = present if present.dtype != object else [_moment(v) for v in present]
                present = np.asarray(exact) if len(exact) else self.values[:0]
            elif present.dtype != self.values.dtype:
                if self.values.dtype.kind in "mM":
                    raise TypeError("these are not dates or durations")
                present = present.astype(object)  # Python compares unlike numbers exactly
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
        text = bool(self.values) and all(isinstance(value, str) for value in self.values)
        for value in _distinct(self.name, values) - codes.keys():
            if text and not isinstance(value, str) and not is_missing(value):
                raise ValueError(
                    f"Column {self.name!r} held text in training, but now has {value!r}."
                )
            codes[value] = np.nan if is_missing(value) else -1
        return np.fromiter(map(codes.__getitem__, values), float, len(values))


Column = Numbers | Ordered | Categories


def kind_of(name: Hashable, values: Any) -> Column:
    """What kind of column this is, or an error that says why a tree cannot learn from it."""
    declared = getattr(getattr(values, "dtype", None), "name", "") == "category"
    values = as_array(values)
    if declared:
        return _categories(name, _present(name, values))
    if values.dtype.kind in "biuf" and floats_hold(values):
        return Numbers(name)
    if values.dtype.kind in "iufmM":
        distinct = np.unique(_without_missing(values)[1])
        return Ordered(name, distinct) if len(distinct) else Categories(name, ())
    present = _present(name, values)
    if not first_other(present, str):
        _refuse_false_categories(name, present, values)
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


def as_array(values: Any) -> np.ndarray:
    """One column as an array, without turning numbers into text or rounding large ones."""
    if isinstance(values, list):
        return np.fromiter(values, object, len(values))
    if isinstance(values, np.ma.MaskedArray):
        return as_array(values.tolist())
    if isinstance(values.dtype, np.dtype):
        return np.asarray(values)
    return np.asarray(values.astype(object))  # one of pandas' own types


def floats_hold(values: np.ndarray) -> bool:
    """Whether an array is of numbers that all survive becoming floats."""
    if values.dtype.kind in "iu" and values.size:
        return bool(int(values.min()) > -LARGEST_EXACT and int(values.max()) < LARGEST_EXACT)
    return values.dtype.kind in "biuf" and values.dtype.itemsize <= 8


def _refuse_false_categories(name: Hashable, texts: list[str], values: np.ndarray) -> None:
    for pattern, what, remedy in [
        (DATE_AS_TEXT, "dates", "pandas.to_datetime"),
        (NUMBER_AS_TEXT, "numbers", "pandas.to_numeric, or read_csv's decimal and thousands"),
    ]:
        alike = {text for text in texts if pattern.fullmatch(text.strip())}
        if alike and 2 * len(alike) >= len(texts):
            odd = sorted(set(texts) - alike)
            cause = f", perhaps because of {odd[0]!r} (see read_csv's na_values)" if odd else ""
            raise ValueError(
                f"Column {name!r} holds {what} as text, such as {max(alike)!r}{cause}. "
                f"Convert it with {remedy}. {IF_CATEGORIES}"
            )
    if len(texts) >= 10 and len(texts) > 0.9 * sum(isinstance(v, str) for v in values.tolist()):
        raise ValueError(
            f"Column {name!r} has different text in nearly every row, like a name or an id, so "
            f"it says nothing about new rows. Drop it, or make it the index. {IF_CATEGORIES}"
        )


def _categories(name: Hashable, present: list[Any]) -> Categories:
    # The first of tied questions wins, so this order asks about "yes" rather than "no".
    return Categories(name, tuple(sorted(present, key=str, reverse=True)))


def _mixture(name: Hashable, present: list[Any]) -> ValueError:
    examples = {type(value): repr(value) for value in sorted(present, key=repr)}
    return ValueError(
        f"Column {name!r} must be all numbers, all text or all dates of one kind, but it has "
        f"{' and '.join(examples.values())}."
    )


def _distinct(name: Hashable, values: list[Any]) -> set[Any]:
    try:
        return set(values)
    except TypeError as error:
        raise ValueError(f"Column {name!r} must have one value in each cell ({error}).") from None


def _present(name: Hashable, values: np.ndarray) -> list[Any]:
    return [value for value in _distinct(name, values.tolist()) if not is_missing(value)]


def first_other(values: Any, kinds: Any) -> str:
    """The first value of another kind, written out; empty if there is none."""
    one_of_each = values[:1] if isinstance(values, np.ndarray) and values.dtype != "O" else values
    others = {kind for kind in set(map(type, one_of_each)) if not issubclass(kind, kinds)}
    return next(repr(v) for v in one_of_each if type(v) in others) if others else ""


def _moment(value: Any) -> Any:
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
