"""Row numbers and ids, which predict a sorted table and say nothing about new rows."""

import warnings

import numpy as np

from onequestion.tables.columns import Numbers
from onequestion.tables.ranks import Ranked

FEWEST_ROWS = 20


def point_out_ids(data: Ranked) -> None:
    """Warn of a named column that numbers the rows, if the labels lie in runs along it."""
    rows = data.n_rows
    if rows < FEWEST_ROWS or data.n_columns == 1 or not data.layout.named:
        return
    by_chance = rows - (np.bincount(data.labels) ** 2).sum() / rows  # changes of label in a shuffle
    for place in np.flatnonzero(data.widths[: data.n_columns] > 0.9 * rows):
        column, values = data.layout.columns[place], data.numbers[place].astype(float)
        if not isinstance(column, Numbers) or (values != values.round()).any():
            continue
        # An id runs in the order of the rows, or if they were shuffled, skips few numbers.
        in_order = (values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all()
        if in_order or np.ptp(values) < 2 * rows:
            labels = data.labels[values.argsort()]
            if (labels[1:] != labels[:-1]).sum() < by_chance / 3:
                warnings.warn(
                    f"Column {column.name!r} looks like an id or a row number, in a table that was "
                    "sorted by its labels. It will predict these rows well, and new ones not at "
                    "all. Leave it out, unless it is a real measurement.",
                    stacklevel=3,
                )
