"""Many nodes laid end to end, so that one NumPy call serves them all."""

from functools import cached_property

import numpy as np

from onequestion.tables.ranks import Ranked


class Level:
    """The rows of some nodes, node after node, and their class counts indexed [class, node]."""

    def __init__(self, data: Ranked, rows: np.ndarray, counts: np.ndarray) -> None:
        self.data, self.rows, self.counts = data, rows, counts
        self.sizes = counts.sum(axis=0)
        self.starts = self.sizes.cumsum() - self.sizes

    @classmethod
    def of_roots(cls, data: Ranked, samples: list[np.ndarray]) -> "Level":
        """One node for each sample of rows."""
        counts = [np.bincount(data.labels[rows], minlength=len(data.classes)) for rows in samples]
        return cls(data, np.concatenate(samples), np.array(counts).T)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def labels(self) -> np.ndarray:
        return self.data.labels.take(self.rows)

    @cached_property
    def node(self) -> np.ndarray:
        """Which node each row is in."""
        return self.for_each_row(np.arange(len(self)))

    def for_each_row(self, for_each_node: np.ndarray) -> np.ndarray:
        return for_each_node.repeat(self.sizes, axis=-1)

    def ranks(self, orderings: np.ndarray) -> np.ndarray:
        """The rows' ranks [choice, row] in each node's chosen orderings [choice, node]."""
        if (orderings == orderings[:, :1]).all():
            return np.array([self.data.ranks[o].take(self.rows) for o in orderings[:, 0].tolist()])
        return self.data.ranks.take(self.for_each_row(orderings * self.data.n_rows) + self.rows)

    def only(self, keep: np.ndarray) -> "Level":
        """The nodes for which `keep` is true."""
        if keep.all():
            return self
        return Level(self.data, self.rows[self.for_each_row(keep)], self.counts[:, keep])

    def divided(self, yes: np.ndarray) -> "Level":
        """The children, given each row's answer: every node's no side, then every yes side."""
        cells = self.labels * np.intp(2 * len(self)) + self.node + yes * len(self)
        counts = np.bincount(cells, minlength=2 * self.counts.size).reshape(len(self.counts), -1)
        rows = np.concatenate([self.rows.compress(~yes), self.rows.compress(yes)])
        return Level(self.data, rows, counts)
