"""The sweep: put the rows in order, move them from yes to no, and score every gap on the way.

Here it is for one column of one node, in plain Python:

    no, yes = Counter(), Counter(labels)
    for value, label in sorted(zip(values, labels)):
        no[label] += 1
        yes[label] -= 1
        if the next value is different:
            score the split from the two sets of counts, and keep the best

A running count is a cumulative sum, which NumPy does without a Python loop. To spare the loops
over columns and nodes as well, every array here has one line for each column, and along that line
the nodes of a level lie end to end.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from onequestion.growing.criteria import Criterion
from onequestion.growing.level import Level

TIE = 1e-13  # gains this close differ only by rounding
NO_SPLIT = -1e300


class Swept(NamedTuple):
    """Every gap that a sweep passed, column after column and node after node."""

    scores: np.ndarray
    ranks: np.ndarray  # the rank just below each gap
    no_rows: np.ndarray  # the size of its no side; given once if it is the same in every column
    starts: np.ndarray  # where the gaps of each column and node begin


class Gaps(NamedTuple):
    """The best gap for each column and node."""

    gain: np.ndarray  # negative if there is no gap to choose
    below: np.ndarray  # the ranks on either side of it
    above: np.ndarray
    highest: np.ndarray  # the node's highest rank
    no_rows: np.ndarray


class Sweep:
    """Finds the best gaps in a level, for ranks from 0 up to `width`."""

    def __init__(self, level: Level, criterion: Criterion, min_leaf: int, width: int) -> None:
        self.level, self.criterion, self.min_leaf, self.width = level, criterion, min_leaf, width
        self.terms = criterion.term(level.counts).sum(axis=0)

    def row_by_row(self, ranks: np.ndarray) -> Swept:
        """Move one row at a time: the way for columns with many distinct values."""
        level = self.level
        # Node, rank and class share one integer, so a plain sort puts all three in order.
        class_bits, rank_bits, node_and_class = self._keys
        keys = np.left_shift(ranks, class_bits, dtype=node_and_class.dtype)
        keys |= node_and_class
        keys.sort()
        labels = keys.astype(level.labels.dtype) & (2**class_bits - 1)
        keys >>= class_bits

        # Hand each row its step: the first of its class to cross, the second, and so on.
        turns = labels.argsort(kind="stable")
        turns += np.arange(0, keys.size, keys.shape[1])[:, None]
        no, yes = np.empty((2, *keys.shape), np.int64)
        no.reshape(-1)[turns], yes.reshape(-1)[turns] = self._steps
        no[:, level.starts[1:]] -= self.terms[:-1]  # each node starts with no side empty,
        yes[:, level.starts] += self.terms  # and every row on the yes side

        no_rows, yes_rows = self._sides
        scores = self._score(no.cumsum(axis=1), no_rows, yes.cumsum(axis=1), yes_rows)
        scores[:, :-1] += (keys[:, 1:] == keys[:, :-1]) * NO_SPLIT  # no gap between equals
        starts = level.starts + np.arange(0, keys.size, keys.shape[1])[:, None]
        return Swept(scores.ravel(), keys.ravel() & (2**rank_bits - 1), no_rows, starts)

    def value_by_value(self, ranks: np.ndarray, categorical: bool = False) -> Swept:
        """Move all the rows that share a value at once: quicker when there are few values.

        Categories have no order, so each stands alone against the rest instead of joining those
        that went before.
        """
        level, term = self.level, self.criterion.term
        groups, ranks_present, counts = self._tally(ranks)
        starts = np.append(0, np.flatnonzero(groups[1:] != groups[:-1]) + 1)
        totals = np.tile(level.counts, len(ranks))
        if not categorical:
            counts[:, starts[1:]] -= totals[:, :-1]  # each node starts afresh
            counts = counts.cumsum(axis=1)
        rows, rest = counts.sum(axis=0), totals.take(groups, axis=1) - counts
        scores = self._score(term(counts).sum(0), rows, term(rest).sum(0), rest.sum(axis=0))
        return Swept(scores, ranks_present, rows, starts.reshape(len(ranks), -1))

    def best(self, swept: Swept) -> Gaps:
        """The first of the highest scores, for each column and node."""
        scores, ranks, no_rows, starts = swept
        ends = np.append(starts.ravel()[1:], len(scores)).reshape(starts.shape)
        best = np.maximum.reduceat(scores, starts.ravel()).reshape(starts.shape)
        good_enough = (best - TIE * self.level.sizes).repeat((ends - starts).ravel())
        good = np.flatnonzero(scores >= good_enough)
        gap = good[np.searchsorted(good, starts)]
        above = ranks[np.minimum(gap + 1, ends - 1)]
        no_rows = no_rows[gap % len(no_rows)]
        return Gaps(self.gain(best), ranks[gap], above, ranks[ends - 1], no_rows)

    def gain(self, scores: np.ndarray) -> np.ndarray:
        """How far each node's score is above its own purity, per row."""
        sizes = self.level.sizes
        gain = (scores - self.criterion.purity(self.terms, sizes)) / sizes
        return np.where(abs(gain) < TIE, 0, gain)

    def _score(
        self, no: np.ndarray, no_rows: np.ndarray, yes: np.ndarray, yes_rows: np.ndarray
    ) -> np.ndarray:
        """The purity of the two sides together, from each side's sum of terms."""
        scores = self.criterion.purity(no, no_rows)
        scores += self.criterion.purity(yes, np.maximum(yes_rows, 1))
        scores[..., np.flatnonzero(np.minimum(no_rows, yes_rows) < self.min_leaf)] = NO_SPLIT
        return scores

    def _tally(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One entry for each value that a node has in a column.

        Returns each entry's group (one number for the column and the node), its rank, and its
        counts, indexed [class, entry].
        """
        level, n_classes = self.level, len(self.level.counts)
        n_cells = len(level) * self.width
        columns = np.arange(len(ranks))[:, None]
        if n_cells * n_classes <= 16 * len(level.rows):
            cells = ranks + self._cells
            cells[1:] += columns[1:] * (n_classes * n_cells)
            table = np.zeros((len(ranks), n_classes, n_cells), np.int64)
            np.add.at(table.reshape(-1), cells.ravel(), 1)
            counts = table.swapaxes(0, 1).reshape(n_classes, -1)
            present = np.flatnonzero(counts.any(axis=0))
            counts = counts.take(present, axis=1)
        else:  # most cells would be empty, so number only the others
            cells = ranks + level.node * self.width + columns * n_cells
            present, cells = np.unique(cells.ravel(), return_inverse=True)
            cells += np.tile(level.labels * np.intp(len(present)), len(ranks))
            counts = np.bincount(cells, minlength=n_classes * len(present))
        groups = present // self.width
        return groups, present - groups * self.width, counts.reshape(n_classes, -1)

    @cached_property
    def _cells(self) -> np.ndarray:
        """Each row's place in a [class, node, rank] table, before its rank is added."""
        level = self.level
        return (level.labels * np.intp(len(level)) + level.node) * self.width

    @cached_property
    def _keys(self) -> tuple[int, int, np.ndarray]:
        """The bits that a class and a rank need, and each row's key with room for its rank."""
        level = self.level
        class_bits, rank_bits = (len(level.counts) - 1).bit_length(), self.width.bit_length()
        short = len(level) << (class_bits + rank_bits) <= 2**31
        nodes = np.arange(len(level)) << (class_bits + rank_bits)
        keys = level.for_each_row(nodes.astype(np.int32) if short else nodes) | level.labels
        return class_bits, rank_bits, keys

    @cached_property
    def _steps(self) -> tuple[np.ndarray, np.ndarray]:
        """How each crossing changes the two sums of terms, class by class and node by node.

        For Gini, a row that joins c of its class adds (c + 1)² − c² = 2c + 1. The steps are the
        same in every column: only the order in which the classes take them differs.
        """
        term, counts = self.criterion.term, self.level.counts.ravel()
        crossed = _count_up(counts)
        waiting = counts.repeat(counts) - crossed
        return term(crossed) - term(crossed - 1), term(waiting) - term(waiting + 1)

    @cached_property
    def _sides(self) -> tuple[np.ndarray, np.ndarray]:
        """How many rows are on each side after each crossing."""
        no_rows = _count_up(self.level.sizes)
        return no_rows, self.level.for_each_row(self.level.sizes) - no_rows


def _count_up(lengths: np.ndarray) -> np.ndarray:
    """[3, 2] gives [1, 2, 3, 1, 2]."""
    ends = lengths.cumsum()
    return np.arange(1, ends[-1] + 1) - (ends - lengths).repeat(lengths)
