"""Send each node's columns through the sweep, and turn the gaps it finds into questions."""

import numpy as np

from onequestion.growing.criteria import Criterion
from onequestion.growing.level import Level
from onequestion.question import QUESTION, midpoint
from onequestion.sweep import TIE, Gaps, Sweep
from onequestion.tables.ranks import blocks

CELLS_PER_ROW = 1.0  # up to this size, a table of counts beats sorting the rows


def search(
    level: Level, columns: np.ndarray, criterion: Criterion, min_leaf: int, places: int
) -> np.ndarray:
    """The best question of each node's best `places` columns, as records [place, node].

    `columns` [choice, node] says which columns each node may ask about; a tie goes to the earlier
    choice. A place that cannot be filled has a negative gain.
    """
    data = level.data
    gaps = _sweep(level, columns, np.ones(columns.shape, bool), criterion, min_leaf)
    missing_last = np.zeros(columns.shape, bool)
    orderings = columns
    if data.missing_first.any():
        missing_last = np.isnan(data.value(columns, gaps.highest)) & ~data.categorical[columns]
        other = _sweep(level, data.missing_first[columns], missing_last, criterion, min_leaf)
        better = other.gain > gaps.gain + TIE
        gaps = Gaps(*(np.where(better, new, old) for new, old in zip(other, gaps)))
        orderings = np.where(better, data.missing_first[columns], columns)

    chosen, gains = _leaders(gaps.gain, places)
    column, ordering = columns[chosen], orderings[chosen]
    below, above = (data.value(ordering, rank[chosen]) for rank in (gaps.below, gaps.above))
    categorical = data.categorical[column]
    asks_if_missing = np.isnan(below) | (np.isnan(above) & ~categorical)
    # Where training met no missing value, one that turns up later follows the larger side.
    yes_is_larger = 2 * gaps.no_rows[chosen] < level.sizes
    missing = np.where(missing_last[chosen], ordering == column, yes_is_larger & ~categorical)

    found = np.empty(gains.shape, QUESTION)
    found["gain"], found["column"] = gains, column
    found["cut"] = np.where(categorical, below, midpoint(below, above))
    found["cut"][asks_if_missing] = np.inf
    found["equals"], found["missing"] = categorical, missing | asks_if_missing
    return found


def _leaders(gains: np.ndarray, places: int) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
    """Where each node's highest gains are, and what they are, indexed [place, node]."""
    remaining, nodes = gains.copy(), np.arange(gains.shape[1])
    choices, best = np.empty((places, len(nodes)), int), np.empty((places, len(nodes)))
    for place in range(places):
        choices[place] = (remaining >= remaining.max(axis=0) - TIE).argmax(axis=0)
        best[place] = remaining[choices[place], nodes]
        remaining[choices[place], nodes] = -1
    return (choices, nodes), best


def _sweep(
    level: Level, orderings: np.ndarray, wanted: np.ndarray, criterion: Criterion, min_leaf: int
) -> Gaps:
    """Sweep the wanted [choice, node] pairs, each in the way that suits its column."""
    data = level.data
    gaps = Gaps(np.full(wanted.shape, -1.0), *np.zeros((4, *wanted.shape), int))
    few = data.widths * level.counts.size <= CELLS_PER_ROW * len(level.rows)
    ways = np.where(data.categorical, 2, few)
    way_of_pair = np.where(wanted, ways[orderings], -1)
    for way in set(ways.tolist()):
        pairs = way_of_pair == way
        per_node = pairs.sum(axis=0)
        # Nodes with equally many columns to sweep make a rectangle, which NumPy takes at once.
        for count in np.flatnonzero(np.bincount(per_node)[1:]) + 1:
            alike = per_node == count
            nodes = np.flatnonzero(alike)
            choices = pairs.T[nodes].nonzero()[1].reshape(-1, count).T
            part, chosen = level.only(alike), orderings[choices, nodes]
            sweep = Sweep(part, criterion, min_leaf, int(data.widths[chosen].max()))
            for block in blocks(count, len(part.rows)):
                ranks = part.ranks(chosen[block])
                swept = sweep.value_by_value(ranks, way == 2) if way else sweep.row_by_row(ranks)
                at = choices[block] * len(level) + nodes
                for whole, piece in zip(gaps, sweep.best(swept)):
                    whole.reshape(-1)[at] = piece
    return gaps
