"""Send each node's columns through the sweep, and turn the gaps it finds into questions."""

import numpy as np

from onequestion.growing.criteria import Criterion
from onequestion.growing.level import Level
from onequestion.question import QUESTION, midpoint
from onequestion.sweep import TIE, Gaps, Sweep
from onequestion.tables.ranks import blocks

BY_ROW, BY_VALUE, BY_CATEGORY = range(3)
# What it costs to sort and move a row, and to score a distinct value, where one cell of a table
# of counts costs 1. They decide only which way is taken, never what it finds.
ROW_COST, VALUE_COST = 8, 14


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
    found["ordering"], found["rank"] = ordering, gaps.below[chosen]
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
    ways = np.where(_has_few_values(level, orderings), BY_VALUE, BY_ROW)
    ways[data.categorical[orderings]] = BY_CATEGORY
    for way in np.flatnonzero(np.bincount(ways[wanted])):
        pairs = wanted & (ways == way)
        per_node = pairs.sum(axis=0)
        # Nodes with equally many columns to sweep make a rectangle, which NumPy takes at once.
        for count in np.flatnonzero(np.bincount(per_node)[1:]) + 1:
            alike = per_node == count
            nodes = np.flatnonzero(alike)
            choices = pairs.take(nodes, axis=1).T.nonzero()[1].reshape(-1, count).T.copy()
            places = choices * len(level) + nodes
            part, chosen = level.only(alike), orderings.take(places)
            sweep = Sweep(part, criterion, min_leaf, int(data.widths[chosen].max()))
            for block in blocks(len(chosen), len(part.rows)):
                ranks = part.ranks(chosen[block])
                if way == BY_ROW:
                    swept = sweep.row_by_row(ranks)
                else:
                    swept = sweep.value_by_value(ranks, categorical=way == BY_CATEGORY)
                for whole, piece in zip(gaps, sweep.best(swept)):
                    whole.reshape(-1)[places[block]] = piece
    return gaps


def _has_few_values(level: Level, orderings: np.ndarray) -> np.ndarray:
    """For each [choice, node], whether its table of counts would be small beside its rows."""
    widths = level.data.widths[orderings]
    affordable = level.sizes * ROW_COST / (VALUE_COST + len(level.counts))
    narrow = widths <= affordable @ level.sizes / len(level.rows)  # in a typical row's node
    return narrow & (affordable >= widths.max(where=narrow, initial=0))
