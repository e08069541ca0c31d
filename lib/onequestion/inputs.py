"""Checks on labels, counts and shares, kept here so that the formulas read like formulas."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from math import inf
from typing import Any

Labels = Iterable[Hashable]
_NEVER_MISSING = {str, int, bool}


def is_missing(value: Any) -> bool:
    """Whether this is None, or a marker that does not equal itself: NaN, NaT or pandas' NA."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # NA refuses to be true or false
        return True


def as_list(values: Any, what: str) -> list[Any]:
    """Any flat collection as a list of plain Python values."""
    if isinstance(values, list):
        return values
    if getattr(values, "ndim", 1) > 1:
        raise ValueError(f"{what} must be one column, but the shape is {values.shape}.")
    if not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
        raise TypeError(f"{what} must be a list or another collection, not {values!r}.")
    return values.tolist() if hasattr(values, "tolist") else list(values)


def label_list(labels: Labels) -> list[Hashable]:
    """The labels as a list. A dictionary is refused, since its keys would pass for the rows."""
    if not isinstance(labels, list) and isinstance(labels, Mapping):
        raise TypeError(
            "The labels must be one for each row, not a dictionary. For counts, use "
            "gini_from_counts."
        )
    return as_list(labels, "The labels")


def class_counts(labels: Labels, allow_empty: bool = True) -> list[int]:
    """How many times each label occurs, in order of first appearance."""
    labels = labels if type(labels) is list else label_list(labels)
    if not labels and not allow_empty:
        raise ValueError("There are no labels: this measure needs at least one.")
    if len(labels) < 32 and _NEVER_MISSING.issuperset(map(type, labels)):
        return list(map(labels.count, dict.fromkeys(labels)))  # sooner than a Counter is made
    try:
        counts = Counter(labels)
    except TypeError as error:
        raise TypeError(f"Each label must be a single value ({error}).") from None
    if not _NEVER_MISSING.issuperset(map(type, counts)) and any(map(is_missing, counts)):
        raise missing_labels([row for row, label in enumerate(labels) if is_missing(label)])
    return list(counts.values())


def missing_labels(rows: list[int]) -> ValueError:
    """The error for rows that have no label."""
    others = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
    return ValueError(
        f"The label is missing at position {rows[0]}{others}. Drop those rows or label them."
    )


def valid_counts(counts: Iterable[float]) -> list[float]:
    """The counts as a list, each a finite number that is not negative."""
    if not isinstance(counts, list):
        counts = as_list(counts.values() if isinstance(counts, Mapping) else counts, "The counts")
    plain = []
    for count in counts:
        if type(count) is not int:
            count = _number(count, "A count")
        if count < 0:
            raise ValueError(f"A count cannot be negative, but one is {count}.")
        if count == inf:
            raise ValueError("A count cannot be infinite.")
        plain.append(count)
    return plain


def valid_share(p: float) -> float:
    """p, if it is a number from 0 to 1."""
    p = _number(p, "p")
    if not 0 <= p <= 1:
        raise ValueError(f"p is a share, so it must be from 0 to 1, but it is {p}.")
    return p


def _number(value: Any, what: str) -> float:
    if getattr(value, "ndim", None) == 0:
        value = value.item()  # NumPy's small integers overflow when added
    if not hasattr(value, "as_integer_ratio") or is_missing(value):
        if not hasattr(value, "__len__") and is_missing(value):
            raise ValueError(f"{what} is missing: it is {value!r}.")
        raise TypeError(f"{what} must be a single number, not {value!r}.")
    return value
