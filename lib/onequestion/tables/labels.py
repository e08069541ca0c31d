"""The column to predict, checked and turned into the numbers of its classes."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np

from onequestion.inputs import class_counts, is_missing, label_list
from onequestion.tables.columns import as_array, is_declared
from onequestion.tables.errors import IF_MEANT, TableError
from onequestion.tables.ranking import largest
from onequestion.tables.text import refuse_two_spellings

FEW_CLASSES, MOST_CLASSES = 10, 1000
TO_BANDS = "Predict another column, or cut this one into a few bands, as with pandas.qcut(y, 3)."


def read_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and for each row the position of its class among them."""
    if getattr(y, "ndim", 1) == 2 and y.shape[1] == 1:
        y = np.asarray(y)[:, 0]
    if _whole_numbers(y):
        classes, codes = _read_whole_labels(as_array(y))
    else:
        classes, codes = _read_any_labels(label_list(y))
        if hasattr(y, "dtype") and not is_declared(y):  # read from a file, not typed as a list
            refuse_two_spellings("The label column", classes)
    return classes, codes.astype(np.min_scalar_type(len(classes)))


def training_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The same, if there are classes to learn rather than an id or a measurement."""
    classes, codes = read_labels(y)
    count = len(classes)
    if count <= FEW_CLASSES:
        return classes, codes
    cause = f"The labels have {count:,} different values, like an id or a measurement."
    if count > MOST_CLASSES:
        raise TableError(f"{cause} The most is {MOST_CLASSES:,} classes.", TO_BANDS)
    # Classes have several rows each, and if they are numbers, count up from 0 or 1.
    uneven = classes.dtype != object and not 0 <= classes[0] < classes[-1] <= 1.25 * count
    signs = sum([uneven, count > len(codes) / 2, count > 2 * FEW_CLASSES])
    if signs >= 2 and not is_declared(y):
        raise TableError(cause, f"{TO_BANDS} {IF_MEANT}")
    return classes, codes


def refuse_unpaired(rows: int, labels: int) -> None:
    if rows != labels:
        raise ValueError(f"There are {rows} rows but {labels} labels. Each row needs one.")


def _whole_numbers(y: Any) -> bool:
    plain = getattr(y, "ndim", 0) == 1 and isinstance(y.dtype, np.dtype)
    return plain and y.dtype.kind in "biu" and not np.ma.isMaskedArray(y)


def _read_whole_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    numbers = y.astype(np.intp, copy=False)
    if not y.size or largest(numbers.view(np.uintp)) > MOST_CLASSES:  # or any is negative
        return np.unique(y, return_inverse=True)
    [used] = np.bincount(numbers).nonzero()
    return used.astype(y.dtype), used.searchsorted(np.arange(used[-1] + 1)).take(numbers)


def _read_any_labels(labels: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    distinct = _distinct_labels(labels)
    try:
        classes = sorted(distinct)
    except TypeError:
        examples = {type(label): repr(label) for label in labels}.values()
        raise TableError(f"The labels mix types, such as {' and '.join(examples)}.") from None
    for label in classes:
        if isinstance(label, float | np.floating | Decimal) and not float(label).is_integer():
            raise TableError(f"The labels must be classes, but {label} is a measurement.", TO_BANDS)
    code = {label: position for position, label in enumerate(classes)}
    codes = np.fromiter(map(code.__getitem__, labels), np.intp, len(labels))
    numeric = all(
        isinstance(c, int | float | np.number) and -(2**63) < int(c) < 2**63 for c in classes
    )
    return np.array(classes) if numeric else as_array(classes), codes


def _distinct_labels(labels: list[Any]) -> set[Any]:
    with suppress(TypeError):
        if not any(map(is_missing, distinct := set(labels))):
            return distinct
    class_counts(labels)  # slower, but its error names the cause
    return set(labels)
