"""A training table with each value replaced by its rank, worked out once for every node."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from onequestion.tables.columns import Categories
from onequestion.tables.reading import read_labels, read_table

BLOCK = 2**17  # values worked on at a time: enough to hide Python, few enough to stay in cache
GRID = 2**14


class Ranked:
    """Ranks indexed [ordering, row], where 0 is the smallest value and equal values share one.

    Each column has an ordering, with missing values last. A numeric column that has missing
    values gets a second one, with them first, so that a sweep tries them on both sides.
    """

    def __init__(self, X: Any, y: Any) -> None:
        self.layout, self.numbers = read_table(X)
        self.n_columns, self.n_rows = self.numbers.shape
        self.classes, self.labels = read_labels(y, self.n_rows)

        ranks = np.empty(self.numbers.shape, np.int32)
        values: list[np.ndarray] = []
        for block in blocks(self.n_columns, self.n_rows):
            values += _rank(np.ascontiguousarray(self.numbers[block]), ranks[block])

        categorical = [isinstance(column, Categories) for column in self.layout.columns]
        gappy = [c for c, v in enumerate(values) if v[-1] != v[-1] and not categorical[c]]
        self.missing_first = np.zeros(self.n_columns, int)
        if gappy:
            self.missing_first[gappy] = self.n_columns + np.arange(len(gappy))
            ranks = np.vstack([ranks, *((ranks[c] + 1) % len(values[c]) for c in gappy)])
            values += [np.roll(values[c], 1) for c in gappy]

        self.categorical = np.array(categorical + [False] * len(gappy))
        self.widths = np.array([len(distinct) for distinct in values])
        self.ranks = ranks.astype(np.min_scalar_type(-self.widths.max()), copy=False)
        self._values = np.concatenate(values)
        self._first = self.widths.cumsum() - self.widths

    def value(self, ordering: np.ndarray, rank: np.ndarray) -> np.ndarray:
        """The values that these ranks stand for."""
        return self._values[self._first[ordering] + rank]


def blocks(count: int, size: int) -> Iterator[slice]:
    """Slices that take `count` things, each of `size` values, a block at a time."""
    step = max(1, BLOCK // size)
    return (slice(start, start + step) for start in range(0, count, step))


def _rank(columns: np.ndarray, ranks: np.ndarray) -> list[np.ndarray]:
    """Fill in the ranks of these columns, and return the distinct values of each."""
    ordered = np.sort(columns)
    new = np.ones(ordered.shape, bool)
    new[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]) & (ordered[:, :-1] == ordered[:, :-1])
    values = [column.compress(is_new) for column, is_new in zip(ordered, new)]
    if columns.shape[1] < 2000 or not all(map(_look_up, columns, values, ranks)):
        order = columns.argsort() + np.arange(0, columns.size, columns.shape[1])[:, None]
        ranks.reshape(-1)[order] = new.cumsum(axis=1, dtype=ranks.dtype) - 1
    return values


def _look_up(column: np.ndarray, distinct: np.ndarray, ranks: np.ndarray) -> bool:
    """Rank without an argsort, if each distinct value falls in its own cell of an even grid."""
    if len(distinct) > GRID // 8:
        return False
    known = distinct[distinct == distinct]
    if len(known) < 2 or not 1e-300 < float(known[-1]) - float(known[0]) < 1e300:
        return False

    def cell(values: np.ndarray) -> np.ndarray:
        scaled = values - known[0]
        scaled *= GRID / (known[-1] - known[0])
        return np.fmin(scaled, GRID + 1, out=scaled).astype(np.intp)  # NaN takes the last cell

    cells = cell(distinct)
    if (cells[1:] == cells[:-1]).any():
        return False
    rank_of_cell = np.empty(GRID + 2, ranks.dtype)
    rank_of_cell[cells] = np.arange(len(distinct))
    for part in blocks(len(column), 1):
        ranks[part] = rank_of_cell.take(cell(column[part]))
    return True
