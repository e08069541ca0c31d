"""A training table with each value replaced by its rank, worked out once for every node."""

from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np

from onequestion.tables.errors import TableError
from onequestion.tables.labels import refuse_unpaired, training_labels
from onequestion.tables.ranking import as_codes, rank, starts_of
from onequestion.tables.reading import read_table

# Values worked on at a time: enough to hide Python's own cost, few enough to reuse memory.
SMALLEST_BLOCK, LARGEST_BLOCK = 2**15, 2**17


class Ranked:
    """Ranks indexed [ordering, row], which ascend with the values; equal values share one.

    Each column has an ordering, with missing values last. A numeric column that has missing
    values gets a second one, with them first, so that a sweep tries them on both sides.
    """

    def __init__(self, X: Any, y: Any) -> None:
        try:
            self.layout, self.numbers = read_table(X)
        except TableError as faults:
            try:  # so that one run tells of everything
                training_labels(y)
            except TableError as fault:
                raise TableError(f"{fault}\n{faults}") from None
            raise
        self.n_columns, self.n_rows = self.numbers.shape
        self.classes, self.labels = training_labels(y)
        refuse_unpaired(self.n_rows, len(self.labels))
        self.categorical = self.layout.categorical

        self.ranks, self.widths = as_codes(self.numbers)
        missing, [unranked] = np.zeros(self.n_columns, bool), (self.widths == 0).nonzero()
        for block in blocks(len(unranked), self.n_rows):
            some = block if len(unranked) == self.n_columns else unranked[block]  # spares a copy
            ranks, self.widths[some], missing[some] = rank(self.numbers[some])
            self.ranks = self.ranks.astype(np.result_type(self.ranks, ranks), copy=False)
            self.ranks[some] = ranks

        self.column = np.arange(self.n_columns)  # the column that each ordering is of
        self.missing_first = np.zeros(self.n_columns, int)  # each column's second ordering, if any
        [gappy] = (missing & ~self.categorical).nonzero()
        self.missing_rank = np.full(self.n_columns + len(gappy), -1)  # −1 if none come last
        self.has_missing = len(gappy) > 0
        if self.has_missing:
            self._add_orderings(gappy)
        self._first = starts_of(self.widths)
        self._examples = np.zeros(self._first.item(-1) + self.widths.item(-1), np.intp)
        self._known: set[int] = set()

    def values(self, orderings: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """The values that these ranks stand for, read from a row that has each."""
        # Most orderings of a large table may never be asked about, so find their rows only now.
        for new in set(np.bincount(orderings.ravel()).nonzero()[0].tolist()) - self._known:
            places = self.ranks[new].astype(np.intp)
            self._examples[self._first[new] :][places] = np.arange(self.n_rows)
            self._known.add(new)
        rows = self._examples.take(self._first.take(orderings) + ranks)
        return self.numbers[self.column.take(orderings), rows].astype(float)

    def _add_orderings(self, columns: np.ndarray) -> None:
        ranks, widths = self.ranks.take(columns, axis=0) + 1, self.widths[columns]
        ranks *= ranks != widths.astype(ranks.dtype)[:, None]
        self.ranks = np.concatenate([self.ranks, ranks])
        self.missing_rank[columns] = widths - 1
        self.missing_first[columns] = self.n_columns + np.arange(len(columns))
        self.column = np.concatenate([self.column, columns])
        self.widths, self.categorical = self.widths[self.column], self.categorical[self.column]


@lru_cache
def blocks(columns: int, rows: int) -> tuple[slice, ...]:
    """Slices that take a table a few columns at a time."""
    size = min(max(columns * rows // 6, SMALLEST_BLOCK), LARGEST_BLOCK)
    count = ceil(columns / (size // rows or 1))
    step = ceil(columns / count) if columns else 1  # blocks of one size need the least memory
    return tuple(slice(start, start + step) for start in range(0, columns, step))
