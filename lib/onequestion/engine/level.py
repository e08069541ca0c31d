"""The rows of many nodes in one line, so that one NumPy call serves them all."""

from functools import cached_property

import numpy as np

from onequestion.tables.ranking import integer_for, largest
from onequestion.tables.ranks import Ranked, blocks


class Level:
    """Some rows, the node that each is in, and the nodes' class counts indexed [class, node].

    A row that a tree drew several times is kept once, with that weight. The lightest come first.
    """

    def __init__(
        self,
        data: Ranked,
        rows: np.ndarray,
        weights: np.ndarray,
        node: np.ndarray,
        counts: np.ndarray,
    ) -> None:
        self.data, self.rows, self.weights = data, rows, weights
        self.node, self.counts, self.sizes = node, counts, np.add.reduce(counts)
        self.count_type = integer_for((largest(self.sizes) + 1) ** 2)  # holds any count's square

    @classmethod
    def root(cls, data: Ranked) -> "Level":
        """One node, which holds every row."""
        rows, counts = data.n_rows, np.bincount(data.labels)[:, None]
        return cls(data, np.arange(rows), np.ones(rows, np.int8), np.zeros(rows, np.intp), counts)

    @classmethod
    def roots(cls, data: Ranked, draws: np.ndarray) -> "Level":
        """One node for each tree, from how often it drew each row [tree, row]."""
        drawn = draws.argsort(axis=None, kind="stable")[-np.count_nonzero(draws) :]
        node = drawn // data.n_rows
        counts = np.array([np.bincount(data.labels, weights) for weights in draws], int)
        return cls(data, drawn - node * data.n_rows, draws.take(drawn), node, counts.T.copy())

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def labels(self) -> np.ndarray:
        return self.data.labels.take(self.rows)

    @cached_property
    def cells(self) -> np.ndarray:
        """Each row's place in a flat [class, node] table."""
        narrow = integer_for(self.counts.size)
        return self.labels.astype(narrow) * len(self.sizes) + self.node.astype(narrow)

    def ranks(self, orderings: np.ndarray) -> np.ndarray:
        """The rows' ranks [choice, row] in each node's chosen orderings [choice, node]."""
        table, n_rows = self.data.ranks, self.data.n_rows
        if 8 * len(self.rows) > n_rows and not np.count_nonzero(orderings != orderings[:, :1]):
            return table.take(orderings[:, 0], axis=0).take(self.rows, axis=1)
        ranks = np.empty((len(orderings), len(self.rows)), table.dtype)
        for block in blocks(*ranks.shape):
            positions = (orderings[block] * np.intp(n_rows)).take(self.node, axis=1)
            positions += self.rows
            ranks[block] = table.take(positions)
        return ranks

    def only(self, keep: np.ndarray) -> "Level":
        """The nodes for which `keep` is true."""
        if np.count_nonzero(keep) == len(self):
            return self
        [kept] = keep.take(self.node).nonzero()
        node = (keep.cumsum() - 1).take(self.node.take(kept))
        counts = self.counts.compress(keep, axis=1)
        return Level(self.data, self.rows.take(kept), self.weights.take(kept), node, counts)

    def divided(self, gaps: np.ndarray) -> "Level":
        """The children that each node's gap makes: every no side, then every yes side."""
        [ranks] = self.ranks(gaps["ordering"][None])
        cut = gaps["below"].astype(ranks.dtype).take(self.node)
        yes = ranks > cut
        if np.count_nonzero(equals := self.data.categorical.take(gaps["ordering"])):
            yes = np.where(equals.take(self.node), ranks == cut, yes)
        counts = np.zeros(self.counts.shape, int)
        np.add.at(counts.ravel(), self.cells.astype(np.intp), (self.weights * yes).astype(int))
        counts = np.concatenate([self.counts - counts, counts], axis=1)
        node = yes * len(self)
        node += self.node
        return Level(self.data, self.rows, self.weights, node, counts)
