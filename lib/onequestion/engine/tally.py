"""Counting and sorting the rows of every node in a level at once, for the sweep."""

from functools import cached_property

import numpy as np

from onequestion.engine.level import Level
from onequestion.tables.ranking import integer_for, largest
from onequestion.tables.ranks import blocks

PAIRING_COST = 20_000  # NumPy could count this many values in the time that its extra calls take


class Tally:
    """Each method takes `ranks` [column, row], which run from 0 up to `width`."""

    def __init__(self, level: Level, width: int) -> None:
        self.level, self.width = level, width
        self._class_bits, self._rank_bits = (len(level.counts) - 1).bit_length(), width.bit_length()
        # In the narrowest integer that holds any count, since a small table is quicker to fill.
        self._weights = level.weights.astype(np.min_scalar_type(largest(level.sizes)))[None]

    def of_every_rank(self, ranks: np.ndarray) -> np.ndarray:
        """How many rows there are of each [class, rank, column, node]."""
        level, table = self.level, self._table(ranks, self.width)
        # NumPy is quick along neighbours in memory, so give that place to the longer axis.
        if self.width > len(ranks) * len(level):
            return table.transpose(1, 3, 0, 2).astype(level.count_type)
        return table.transpose(3, 1, 0, 2).astype(level.count_type, "C").swapaxes(0, 1)

    def of_ranks_present(self, ranks: np.ndarray) -> tuple[np.ndarray, ...]:
        """One entry for each rank that a node has, column after column and node after node.

        Returns the counts [class, entry], each entry's rank and node, and where the entries of
        each [column, node] begin.
        """
        level, classes = self.level, len(self.level.counts)
        if level.counts.size * self.width <= 16 * len(level.rows):
            counts = self.of_every_rank(ranks).transpose(0, 2, 3, 1).reshape(classes, -1)
            present = np.flatnonzero(counts.any(axis=0))
            counts = counts.take(present, axis=1)
        else:  # most of a full table would be empty, so number only the other cells
            cells = ranks + (np.arange(len(ranks))[:, None] * len(level) + level.node) * self.width
            present, cells = np.unique(cells.ravel(), return_inverse=True)
            cells = cells.reshape(ranks.shape) + level.labels * np.intp(len(present))
            counts = np.zeros((classes, len(present)), self._weights.dtype)
            self._count(counts, cells)
            counts = counts.astype(level.count_type)
        runs = present // self.width
        starts = np.flatnonzero(np.diff(runs, prepend=-1)).reshape(len(ranks), -1)
        return counts, present - runs * self.width, runs % len(level), starts

    def in_order(self, ranks: np.ndarray) -> tuple[np.ndarray, ...]:
        """The labels, sorted by rank within each column and node, and the gaps among them.

        A gap follows the last row of each rank. Returns that row's flat position, rank and node.
        """
        # Node, rank and class share one integer, so a plain sort puts all three in order.
        keys = np.left_shift(ranks, self._class_bits, dtype=self._keys.dtype)
        keys |= self._keys
        keys = np.concatenate([keys[:, start:] for start in self._repeats], axis=1)
        keys.sort()
        labels = keys.astype(self.level.labels.dtype) & (2**self._class_bits - 1)
        keys >>= self._class_bits
        last = np.ones(keys.shape, bool)
        last[:, :-1] = keys[:, :-1] != keys[:, 1:]
        [gaps] = last.ravel().nonzero()
        keys = keys.take(gaps)
        nodes = (keys >> self._rank_bits).astype(np.intp)
        keys &= 2**self._rank_bits - 1
        return labels, gaps, keys, nodes

    def _table(self, ranks: np.ndarray, width: int) -> np.ndarray:
        """How many rows there are of each [column, class, node, rank]."""
        level, spared, pairs = self.level, len(ranks) // 2, (len(ranks) + 1) // 2
        if 2 * pairs * level.counts.size * width**2 + PAIRING_COST < spared * len(level.rows):
            # Two columns are two digits of one number, so one count serves both.
            digits = np.multiply(ranks[:pairs], width, dtype=integer_for(width**2)) + ranks[spared:]
            both = self._table(digits, width**2).reshape(pairs, *level.counts.shape, width, width)
            tens, units = np.einsum("...tu->...t", both), np.einsum("...tu->...u", both)
            return np.concatenate([tens[:spared], units])
        table = np.zeros((len(ranks), *level.counts.shape, width), self._weights.dtype)
        first = np.multiply(level.cells, width, dtype=integer_for(table.size // len(table)))
        for block in blocks(*ranks.shape):
            part = table[block]
            cells = np.add(ranks[block], first, dtype=integer_for(part.size))
            cells += np.arange(0, part.size, part.size // len(part), dtype=cells.dtype)[:, None]
            self._count(part, cells)
        return table

    def _count(self, table: np.ndarray, cells: np.ndarray) -> None:
        """Add each row's weight to its flat cells [column, row] of a table."""
        weights = self._weights.repeat(len(cells), axis=0)
        np.add.at(table.ravel(), cells.astype(np.intp, copy=False).ravel(), weights.ravel())

    @cached_property
    def _repeats(self) -> list[int]:
        """Where the rows begin that were drawn at least once, at least twice, and so on."""
        weights = self.level.weights
        return weights.searchsorted(np.arange(weights[-1], dtype=weights.dtype), "right").tolist()

    @cached_property
    def _keys(self) -> np.ndarray:
        """Each row's node and class, with room between them for its rank."""
        level, step = self.level, 2 ** (self._class_bits + self._rank_bits)
        end = len(level) * step
        nodes = np.arange(0, end, step, dtype=np.int32 if end < 2**31 else np.int64)
        return nodes.take(level.node) | level.labels
