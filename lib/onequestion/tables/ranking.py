"""Three ways to rank some columns [column, row], of which the quickest that applies is taken."""

from math import isqrt
from typing import NamedTuple

import numpy as np

CODES = frozenset(range(20))
INTEGERS = [np.dtype(f"i{size}") for size in (1, 2, 4, 4, 8, 8, 8, 8)]  # by the bytes needed


class Ranking(NamedTuple):
    ranks: np.ndarray
    widths: np.ndarray  # how many ranks each column has
    missing: np.ndarray  # whether its last rank is of missing values


def as_codes(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Small whole numbers serve as their own ranks. Other columns are given a width of 0."""
    sample = columns[:: len(columns) // 8 + 1, :: isqrt(columns.shape[1]) + 1]  # to give up early
    if not any(map(CODES.issuperset, sample.tolist())):
        return np.empty(columns.shape, np.int8), np.zeros(len(columns), int)
    with np.errstate(all="ignore"):
        codes = columns.astype(np.int8)
    codes |= np.negative(codes != columns, dtype=np.int8)  # −1 for any other value
    codes = np.ascontiguousarray(codes)  # only now, since bytes are quicker to move than floats
    widths = np.maximum.reduce(codes.view(np.uint8), 1).astype(int) + 1  # negative ones are large
    return codes, widths * (widths <= min(len(CODES), columns.shape[1] // 2))


@np.errstate(all="ignore")  # missing and infinite values only rule a way out
def rank(columns: np.ndarray) -> Ranking:
    """Ranks ascend with the values. Equal values share one, and missing values have the last."""
    # Single precision is quicker, where it holds every value.
    columns = np.ascontiguousarray(columns, np.promote_types(columns.dtype, np.float32))
    return _on_a_grid(columns) or _by_sorting(columns)


def _on_a_grid(columns: np.ndarray) -> Ranking | None:
    """Drop the values into the cells of an even grid, and number the cells that are used.

    That spares a sort, and is right if no two different values share a cell.
    """
    rows = columns.shape[1]
    sample = np.sort(columns[:, :: isqrt(rows) // 2 + 1])
    steps = sample[:, 1:] - sample[:, :-1]
    repeats = steps == 0
    if np.count_nonzero(np.logical_or.reduce(repeats, 1)) < len(columns):
        return None  # a column with few values would have repeated one
    np.putmask(steps, repeats, np.inf)
    scaled = columns - np.fmin.reduce(columns, 1)[:, None]
    scaled *= 2 / np.fmin.reduce(steps, 1, initial=1e30)[:, None]  # 0 would hide an infinity
    highest = np.fmax.reduce(scaled, None)
    if not highest < 2 * rows:
        return None
    size, missing = int(highest) + 2, np.isnan(columns)
    cells = scaled.astype(integer_for(len(columns) * size))
    cells[missing] = size - 1
    cells += np.arange(0, len(columns) * size, size, dtype=cells.dtype)[:, None]
    cells = cells.astype(np.intp)
    grid = np.full(len(columns) * size, np.inf, columns.dtype)
    grid[cells] = columns
    kept = grid.take(cells, out=scaled, mode="wrap")  # "raise" would fill a copy first
    if np.count_nonzero(kept != columns) > np.count_nonzero(missing):
        return None
    used = (grid != np.inf).reshape(-1, size)
    numbers = np.add.accumulate(used, 1, int)
    widths = numbers[:, -1]
    ranks = (numbers - 1).astype(integer_for(largest(widths))).take(cells)
    return Ranking(ranks, widths, used[:, -1])


def _by_sorting(columns: np.ndarray) -> Ranking:
    order, ordered = _in_order(columns.astype(float, copy=False))
    new = np.ones(ordered.shape, bool)
    new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    new[:, 1:] &= ~np.isnan(ordered)[:, :-1]
    ascending = new.astype(np.int32).cumsum(axis=1, dtype=np.int32)
    widths = ascending[:, -1].astype(int)
    ranks = np.empty(columns.shape, integer_for(largest(widths)))
    ranks.reshape(-1)[order] = ascending.astype(ranks.dtype) - 1
    return Ranking(ranks, widths, np.isnan(ordered[:, -1]))


def _in_order(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The flat positions of each column's values in ascending order, and those values.

    NumPy sorts integers several times as fast as it argsorts. So put each value's position in
    place of its last bits and sort those; a stable sort then quickly mends any near-ties.
    """
    rows = columns.shape[1]
    starts, last_bits = np.arange(0, columns.size, rows)[:, None], 2 ** rows.bit_length() - 1
    bits = columns.view(np.int64)
    order = bits >> 63
    order &= 2**63 - 1
    order ^= bits  # read as integers, negative floats would run backwards
    order &= ~last_bits
    order |= np.arange(rows)
    order.sort()
    order &= last_bits
    order += starts
    ordered = columns.take(order)
    if ((ordered[:, :-1] <= ordered[:, 1:]) | np.isnan(ordered[:, 1:])).all():
        return order, ordered
    mended = ordered.argsort(kind="stable") + starts
    return order.take(mended), ordered.take(mended)


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each run begins, when runs of these lengths lie end to end."""
    return np.add.accumulate(lengths) - lengths


def largest(numbers: np.ndarray) -> int:
    """`numbers.max()`, at a fifth of the cost when they are few."""
    return numbers.item(numbers.argmax())


def integer_for(most: int) -> np.dtype:
    """The narrowest signed integer that holds this number. Narrow ones are quicker."""
    return INTEGERS[most.bit_length() // 8]
