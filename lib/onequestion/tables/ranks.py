"""A training table with each value replaced by its rank, worked out once for every node."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from onequestion.tables.columns import Categories
from onequestion.tables.reading import read_labels, read_table

# Values worked on at a time: enough to hide Python's own cost, few enough to reuse memory.
SMALLEST_BLOCK, LARGEST_BLOCK = 2**14, 2**17
FINEST_GRID = 2**14
MOST_CODES = 20


class Ranked:
    """Ranks indexed [ordering, row], which ascend with the values; equal values share one.

    Each column has an ordering, with missing values last. A numeric column that has missing
    values gets a second one, with them first, so that a sweep tries them on both sides.
    """

    def __init__(self, X: Any, y: Any) -> None:
        self.layout, self.numbers = read_table(X)
        self.n_columns, self.n_rows = self.numbers.shape
        self.classes, self.labels = read_labels(y, self.n_rows)
        self.categorical = np.array([isinstance(c, Categories) for c in self.layout.columns])

        self.ranks = np.empty(self.numbers.shape, np.int8)  # widened when a column needs it
        self.widths = np.zeros(self.n_columns, int)
        self._values = np.empty(self.numbers.size)  # memory is spent only on the part filled
        filled = 0
        for block in blocks(self.n_columns, self.n_rows):
            ranks, distinct, self.widths[block] = _rank(self.numbers[block])
            self.ranks = self.ranks.astype(np.result_type(self.ranks, ranks), copy=False)
            self.ranks[block] = ranks
            self._values[filled : filled + len(distinct)] = distinct
            filled += len(distinct)
        self._values = self._values[:filled]
        self._first = self.widths.cumsum() - self.widths

        self.missing_first = np.zeros(self.n_columns, int)  # each column's second ordering, if any
        gappy = np.isnan(self._values[self._first + self.widths - 1]) & ~self.categorical
        if gappy.any():
            self._add_orderings(np.flatnonzero(gappy))

    def value(self, ordering: np.ndarray, rank: np.ndarray) -> np.ndarray:
        """The values that these ranks stand for."""
        return self._values[self._first[ordering] + rank]

    def _add_orderings(self, columns: np.ndarray) -> None:
        self.missing_first[columns] = self.n_columns + np.arange(len(columns))
        ranks, widths = self.ranks[columns] + 1, self.widths[columns]
        ranks[ranks == widths[:, None]] = 0
        values = [self.value(c, np.arange(-1, w - 1) % w) for c, w in zip(columns, widths)]
        self.ranks = np.vstack([self.ranks, ranks])
        self._values = np.concatenate([self._values, *values])
        self.widths = np.append(self.widths, widths)
        self._first = self.widths.cumsum() - self.widths
        self.categorical = np.append(self.categorical, self.categorical[columns])


def blocks(columns: int, rows: int) -> Iterator[slice]:
    """Slices that take a table a few columns at a time."""
    size = min(max(columns * rows // 6, SMALLEST_BLOCK), LARGEST_BLOCK)
    step = max(1, size // rows)
    return (slice(start, start + step) for start in range(0, columns, step))


def _rank(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """These columns' ranks, their distinct values end to end, and how many each column has."""
    columns, rows = np.ascontiguousarray(columns), columns.shape[1]
    if codes := _as_codes(columns):
        return codes
    ordered = np.sort(columns)
    new = np.ones(ordered.shape, bool)
    new[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]) & ~np.isnan(ordered[:, :-1])
    [positions] = new.ravel().nonzero()
    distinct = ordered.take(positions)
    bounds = positions.searchsorted(np.arange(0, new.size + 1, rows))
    widths = bounds[1:] - bounds[:-1]

    ranks = np.empty(columns.shape, np.min_scalar_type(-widths.max() - 1))
    grid = min(FINEST_GRID, 8 * rows)
    done = np.zeros(len(columns), bool)
    if widths.min() <= grid // 16:
        done = _look_up(columns, distinct, widths, grid, ranks)
    if (left := (~done).nonzero()[0]).size:
        order = _argsort(columns, left)
        ranks.reshape(-1)[order] = new[left].cumsum(axis=1, dtype=ranks.dtype) - 1
    return ranks, distinct, widths


def _as_codes(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Small whole numbers, such as 0 and 1, serve as their own ranks. None for other values."""
    with np.errstate(invalid="ignore"):
        codes = columns.astype(np.int8)
    if not (codes == columns).all():
        return None
    widths = codes.max(axis=1).astype(int) + 1
    if codes.min() < 0 or widths.max() > min(MOST_CODES, columns.shape[1]):
        return None
    return codes, np.arange(widths.sum()) - (widths.cumsum() - widths).repeat(widths), widths


def _argsort(columns: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The flat positions of the chosen columns' values, in order.

    NumPy sorts integers several times as fast as it argsorts. So put each value's position in
    place of its last bits and sort those; a stable sort then quickly mends the few near-ties.
    """
    rows = columns.shape[1]
    if columns.size < 1000:  # too few to repay the trick
        return columns[chosen].argsort() + chosen[:, None] * rows
    last_bits = 2 ** rows.bit_length() - 1
    keys = columns[chosen].view(np.int64)
    keys ^= (keys >> 63) & (2**63 - 1)  # read as integers, negative floats run backwards
    keys &= ~last_bits
    keys |= np.arange(rows)
    keys.sort()
    keys &= last_bits
    keys += chosen[:, None] * rows
    mended = columns.take(keys).argsort(kind="stable")
    mended += np.arange(0, keys.size, rows)[:, None]
    return keys.take(mended)


def _look_up(
    columns: np.ndarray, distinct: np.ndarray, widths: np.ndarray, grid: int, ranks: np.ndarray
) -> np.ndarray:
    """Fill in ranks from an even grid laid over each column, which spares an argsort.

    That is right for the columns in which no two values share a cell. Returns which they are.
    """

    def cells(values: np.ndarray, column: np.ndarray) -> np.ndarray:
        scaled = values - low[column]
        scaled *= scale[column]
        found = np.fmin(scaled, grid + 1, out=scaled).astype(np.intp)  # NaN takes the last cell
        found += column * (grid + 2)
        return found

    first, every = widths.cumsum() - widths, np.arange(len(columns))
    owner = every.repeat(widths)
    with np.errstate(all="ignore"):  # an infinite range only makes values share a cell
        low = distinct[first]
        scale = grid / (np.fmax.reduceat(distinct, first) - low)
        homes = cells(distinct, owner)
        rank_in_cell = np.empty(len(columns) * (grid + 2), ranks.dtype)
        rank_in_cell[homes] = expected = np.arange(len(distinct)) - first[owner]
        for start in range(0, columns.shape[1], SMALLEST_BLOCK):
            part = np.s_[:, start : start + SMALLEST_BLOCK]
            ranks[part] = rank_in_cell.take(cells(columns[part], every[:, None]))
    return np.logical_and.reduceat(rank_in_cell[homes] == expected, first)
