"""The scores that a sweep leaves behind, and the first of the highest in each column and node."""

from typing import NamedTuple

import numpy as np

TIE = 1e-13  # gains this close differ only by rounding
NO_SPLIT = -1e300  # the score of a gap that may not be chosen

GAP = np.dtype(
    [
        ("score", float),  # hugely negative if there is no gap to choose
        ("ordering", np.int32),
        ("below", np.int32),  # the ranks on either side of it
        ("above", np.int32),
        ("highest", np.int32),  # the node's highest rank
        ("no_rows", np.int64),
    ]
)


class Grid(NamedTuple):
    """The gap after every rank but the last, indexed [rank, column, node].

    A rank that a node lacks repeats the score of the one before, so it never comes first.
    """

    scores: np.ndarray
    no_rows: np.ndarray

    def best(self, sizes: np.ndarray) -> np.ndarray:
        scores, no_rows = self
        best = np.maximum.reduce(scores)
        good = scores >= best - TIE * sizes
        sizes = sizes.astype(no_rows.dtype)
        # The no side only grows, so the first good gap is the one where it is smallest.
        chosen = sizes - np.maximum.reduce(good * (sizes - no_rows))
        # The rank at which the no side reaches a size is the number of ranks that fall short.
        narrow = np.min_scalar_type(len(no_rows))
        short = no_rows < chosen, no_rows <= chosen, no_rows < sizes
        below, above, highest = [np.add.reduce(s.view(np.uint8), 0, narrow) for s in short]
        return _gaps(best, below, np.minimum(above, highest), highest, chosen)


class Runs(NamedTuple):
    """The gaps that each node has, column after column and node after node."""

    scores: np.ndarray
    no_rows: np.ndarray
    ranks: np.ndarray  # the rank just below each gap
    starts: np.ndarray  # where the gaps of each column and node begin

    def best(self, sizes: np.ndarray) -> np.ndarray:
        scores, no_rows, ranks, starts = self
        ends = np.concatenate([starts.ravel()[1:], [len(scores)]]).reshape(starts.shape)
        best = np.maximum.reduceat(scores, starts.ravel()).reshape(starts.shape)
        [good] = (scores >= (best - TIE * sizes).repeat((ends - starts).ravel())).nonzero()
        gap, last = good[good.searchsorted(starts)], ends - 1
        above = ranks[np.minimum(gap + 1, last)]
        return _gaps(best, ranks[gap], above, ranks[last], no_rows[gap])


def _gaps(score: np.ndarray, *rest: np.ndarray) -> np.ndarray:
    gaps = np.empty(score.shape, GAP)
    gaps["score"] = score
    gaps["below"], gaps["above"], gaps["highest"], gaps["no_rows"] = rest
    return gaps
