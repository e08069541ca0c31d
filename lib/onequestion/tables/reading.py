"""Tables in the forms that people bring, checked and turned into numbers."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any

import numpy as np

from onequestion.inputs import as_list, is_missing
from onequestion.tables.columns import (
    NUMBER,
    Categories,
    Column,
    Numbers,
    Ordered,
    as_array,
    as_floats_if_plain,
    first_other,
    floats_hold,
    kind_of,
    read_column,
)
from onequestion.tables.errors import TableError, together


@dataclass(frozen=True)
class Layout:
    """The columns of a training table, by which later tables are read."""

    columns: tuple[Column, ...]
    named: bool

    @cached_property
    def categorical(self) -> np.ndarray:
        return np.array([isinstance(column, Categories) for column in self.columns])

    def select(self, X: Any) -> list[Any]:
        """These columns of another table: by name if both have names, otherwise by position."""
        given, named = columns_of(X)
        if named and self.named:
            return [pick(given, column.name) for column in self.columns]
        if len(given) != len(self.columns):
            raise ValueError(f"X has {len(given)} columns, but training had {len(self.columns)}.")
        return list(given.values())

    def numbers(self, X: Any) -> np.ndarray:
        """Another table as floats, indexed [column, row]."""
        given = self.select(X)
        if _all_floats(X) and all(type(column) is Numbers for column in self.columns):
            return np.ascontiguousarray(X.T, float)
        return np.array([c.numbers(values) for c, values in zip(self.columns, given)], float)


def read_table(X: Any) -> tuple[Layout, np.ndarray]:
    """A training table's layout, and its values as numbers, indexed [column, row]."""
    if _all_floats(X) and X.ndim == 2 and X.size:  # nothing to decide, and no need for a copy
        return _unnamed_numbers(X.shape[1]), X.T
    given, named = columns_of(X)
    if not given:
        raise ValueError(
            "X is empty: it has no columns. If it is from a file, check the separator."
        )
    if not len(next(iter(given.values()))):
        raise ValueError("X is empty: it has no rows.")
    read, faults = [], {}
    for name, values in given.items():
        try:
            read.append(read_column(name, values))
        except TableError as fault:
            faults[name] = fault
    if faults:
        raise together(faults)
    columns, numbers = zip(*read)
    return Layout(columns, named), np.array(numbers)


def columns_of(X: Any) -> tuple[dict[Hashable, Any], bool]:
    """A table's columns, and whether their keys are names rather than positions."""
    if hasattr(X, "iloc") and X.ndim == 2:
        if repeated := [name for name, count in Counter(X.columns).items() if count > 1]:
            raise ValueError(f"More than one column is named {repeated[0]!r}. Rename or drop one.")
        return dict(X.items()), True
    if isinstance(X, Mapping):
        return _from_columns(X), True
    if isinstance(X, str | PathLike):
        raise TableError("X must be a table, not a path. Read a file with datasets.from_csv.")
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Convert it with X.toarray().")
    if hasattr(X, "__array__"):
        X = X if isinstance(X, np.ma.MaskedArray) else np.asarray(X)
        if X.ndim != 2:
            raise _not_a_table(f"its shape is {X.shape}")
        return dict(enumerate(X.T)), False
    rows = as_list(X, "X")
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name) for row in rows] for name in names}, True
    for position, row in enumerate(rows):
        if isinstance(row, str | Mapping) or not hasattr(row, "__len__"):
            raise _not_a_table(f"row {position} is {row!r}")
        if len(row) != len(rows[0]):
            raise ValueError(f"Row {position} has {len(row)} values, but row 0 has {len(rows[0])}.")
    return dict(enumerate(map(list, zip(*rows)))), False


def pick(given: dict[Hashable, Any], name: Hashable) -> Any:
    """One column by its name."""
    if name not in given:
        raise ValueError(f"X has no column {name!r}. Its columns are {list(given)}.")
    return given[name]


def one_row(row: Any) -> Any:
    """A dictionary, Series, list or table of one row, as a table."""
    if getattr(row, "ndim", 1) == 2:
        if len(row) != 1:
            raise ValueError(f"Give one row, not {len(row)}.")
        return row
    return [dict(row.items()) if hasattr(row, "items") else row]


def read_values(values: Any) -> np.ndarray:
    """One column of numbers, none missing: as floats, or as they are if floats would round them."""
    if not (getattr(values, "ndim", 0) == 1 and hasattr(values, "dtype")):
        values = as_list(values, "The values")
    values = as_floats_if_plain(values)
    if not floats_hold(values):
        if odd := first_other([v for v in values if not is_missing(v)], NUMBER):
            raise TypeError(f"The values must be numbers, but one is {odd}.")
        values = as_array([np.nan if is_missing(v) else v for v in values.tolist()])
    if (missing := (values != values).nonzero()[0]).size:
        raise ValueError(
            f"The value at position {missing[0]} is missing. Drop it, or use best_question, "
            "which decides where missing values go."
        )
    return values if isinstance(kind_of("values", values), Ordered) else values.astype(float)


@lru_cache(4)
def _unnamed_numbers(columns: int) -> Layout:
    return Layout(tuple(map(Numbers, range(columns))), named=False)


def _all_floats(X: Any) -> bool:
    return type(X) is np.ndarray and floats_hold(X)


def _from_columns(X: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    columns: dict[Hashable, Any] = {}
    for name, values in X.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise _not_a_table(f"column {name!r} is the single value {values!r}")
        flat = getattr(values, "ndim", 0) == 1 and hasattr(values, "dtype")
        columns[name] = values if flat else as_list(values, f"Column {name!r}")
    lengths = {name: len(values) for name, values in columns.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns have different lengths: {lengths}.")
    return columns


def _not_a_table(cause: str) -> ValueError:
    return ValueError(
        f"X must be a table of rows and columns, but {cause}. For one row, write [row]; "
        'for one column of a DataFrame, write table[["name"]].'
    )
