"""The sweep: put the rows in order, move them from yes to no, and score every gap on the way.

`sweep` in plain.py does it for one column of one node.

A running count is a cumulative sum, which NumPy does without a Python loop. To spare the loops
over columns and nodes as well, `ranks` has one line for each column, which holds the rows of every
node in a level. Read `value_by_value` first: it is the nearest to the plain sweep. However the rows
move, `_score` judges the gaps.
"""

from functools import cached_property

import numpy as np

from onequestion.engine.criteria import Criterion
from onequestion.engine.gaps import NO_SPLIT, TIE, Grid, Runs
from onequestion.engine.level import Level
from onequestion.engine.tally import Tally
from onequestion.tables.ranking import starts_of

Pair = tuple[np.ndarray, np.ndarray]


class Sweep:
    """Scores every gap in a level, for ranks from 0 up to `width`."""

    def __init__(self, level: Level, criterion: Criterion, min_leaf: int, width: int) -> None:
        self.level, self.criterion, self.min_leaf = level, criterion, min_leaf
        self.tally = Tally(level, width)
        self._row_type = np.promote_types(level.count_type, np.int32)  # narrower ones sum slowly

    def value_by_value(self, ranks: np.ndarray) -> Grid:
        """Move all the rows that share a value at once: the way for columns with few values."""
        counts = self.tally.of_every_rank(ranks)  # [class, rank, column, node]
        no = _running_total(counts[:, :-1])  # no gap follows the highest value
        return Grid(*self._score_counts(no, self.level.counts.astype(no.dtype)[:, None, None] - no))

    def category_by_category(self, ranks: np.ndarray) -> Runs:
        """Categories have no order, so each stands alone against the rest."""
        alone, categories, nodes, starts = self.tally.of_ranks_present(ranks)
        rest = self.level.counts.take(nodes, axis=1) - alone
        return Runs(*self._score_counts(alone, rest), categories, starts)

    def row_by_row(self, ranks: np.ndarray) -> Runs:
        """Move one row at a time: the way for columns with many values."""
        labels, gaps, ranks, nodes = self.tally.in_order(ranks)
        no_rows, yes_rows = self._sides(gaps, nodes, line=labels.shape[1])
        if len(self.level.counts) == 2:
            term, (crossed, waiting) = self.criterion.term, self._ones(labels, gaps, nodes)
            no = term(crossed) + term(no_rows - crossed)
            yes = term(waiting) + term(yes_rows - waiting)
        else:
            no, yes = (terms.take(gaps) for terms in self._terms_by_steps(labels))
        scores = self._score(no, no_rows, yes, yes_rows)
        starts = np.concatenate([[0], (yes_rows[:-1] == 0).nonzero()[0] + 1])
        return Runs(scores, no_rows, ranks, starts.reshape(len(labels), -1))

    def _score_counts(self, no: np.ndarray, yes: np.ndarray) -> Pair:
        """The score and the size of the no side, from the two sides' class counts."""
        term, no_rows = self.criterion.term, _total(no)
        return self._score(_total(term(no)), no_rows, _total(term(yes)), _total(yes)), no_rows

    def _score(
        self, no: np.ndarray, no_rows: np.ndarray, yes: np.ndarray, yes_rows: np.ndarray
    ) -> np.ndarray:
        """The purity of the two sides together, from each side's sum of terms."""
        barred = np.minimum(no_rows, yes_rows) < self.min_leaf  # adding it spares a division by 0
        scores = self.criterion.purity(no, no_rows + barred)
        scores += self.criterion.purity(yes, yes_rows + barred)
        scores += barred * NO_SPLIT
        return scores

    def _sides(self, gaps: np.ndarray, nodes: np.ndarray, line: int) -> Pair:
        """How many rows are on each side of each gap, in columns `line` long."""
        sizes, gaps = self.level.sizes.astype(np.int32), gaps.astype(np.int32)
        places = gaps - gaps // line * line  # far quicker than %
        yes_rows = (np.add.accumulate(sizes, dtype=np.int32) - 1).take(nodes) - places
        return sizes.take(nodes) - yes_rows, yes_rows

    def _ones(self, labels: np.ndarray, gaps: np.ndarray, nodes: np.ndarray) -> Pair:
        """How many of them have label 1, for labels that are all 0 or 1."""
        ones = self.level.counts[1].astype(self._row_type)
        so_far = _running_total(labels.astype(np.int32)).take(gaps)
        waiting = np.add.accumulate(ones, dtype=ones.dtype).take(nodes) - so_far
        return ones.take(nodes) - waiting, waiting

    def _terms_by_steps(self, labels: np.ndarray) -> Pair:
        """Each side's sum of terms after each crossing, with no running count of each class."""
        # Hand each row its step: the first of its class to cross, the second, and so on.
        turns = labels.argsort(kind="stable")
        turns += np.arange(0, labels.size, labels.shape[1])[:, None]
        no, yes = np.empty((2, *labels.shape), self._steps[0].dtype)
        no.reshape(-1)[turns], yes.reshape(-1)[turns] = self._steps
        terms = _total(self.criterion.term(self.level.counts))
        starts = starts_of(self.level.sizes)
        no[:, starts[1:]] -= terms[:-1]  # each node starts with no side empty,
        yes[:, starts] += terms  # and every row on the yes side
        return _running_total(no), _running_total(yes)

    @cached_property
    def _steps(self) -> Pair:
        """How each crossing changes the two sums of terms, class by class and node by node.

        For Gini, a row that joins c of its class adds (c + 1)² − c² = 2c + 1. The steps are the
        same in every column: only the order in which the classes take them differs.
        """
        term, counts = self.criterion.term, self.level.counts.ravel()
        counts = counts.compress(counts > 0).astype(self._row_type)
        crossed = _count_up(counts)
        waiting = counts.repeat(counts) - crossed
        return term(crossed) - term(crossed - 1), term(waiting) - term(waiting + 1)


def gains(scores: np.ndarray, level: Level, criterion: Criterion) -> np.ndarray:
    """How far these scores are above each node's own purity, per row."""
    before = criterion.purity(_total(criterion.term(level.counts)), level.sizes)
    gain = (scores - before) / level.sizes
    gain[(gain < TIE) & (scores > NO_SPLIT)] = 0  # only rounding can make a split seem to lose
    return gain


def _total(counts: np.ndarray) -> np.ndarray:
    """The sum over the classes, without the widening that NumPy would add."""
    return np.add.reduce(counts, dtype=counts.dtype)


def _running_total(counts: np.ndarray) -> np.ndarray:
    """`counts.cumsum(axis=1)`, in place. Where that axis has long strides, a loop is quicker."""
    if counts.strides[1] == counts.itemsize or counts[:, 0].size < 300:
        return np.add.accumulate(counts, 1, counts.dtype, counts)
    for rank in range(1, counts.shape[1]):
        counts[:, rank] += counts[:, rank - 1]
    return counts


def _count_up(lengths: np.ndarray) -> np.ndarray:
    """[3, 2] gives [1, 2, 3, 1, 2]."""
    ends = lengths.cumsum(dtype=lengths.dtype)
    return np.arange(1, ends[-1] + 1, dtype=ends.dtype) - (ends - lengths).repeat(lengths)
