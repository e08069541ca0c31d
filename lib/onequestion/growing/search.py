"""Send each node's columns through the sweep, and turn the gaps it finds into questions."""

from collections.abc import Iterator

import numpy as np

from onequestion.growing.criteria import Criterion
from onequestion.growing.gaps import TIE, Gaps
from onequestion.growing.level import Level
from onequestion.question import QUESTION, midpoint
from onequestion.sweep import Sweep
from onequestion.tables.ranks import blocks

WAYS = Sweep.row_by_row, Sweep.value_by_value, Sweep.category_by_category
BY_ROW, BY_VALUE, BY_CATEGORY, UNWANTED = range(4)
# Going by row has a cost for each row and each node, and going by value one for each value, where
# one cell of a table of counts costs 1. They decide only which way is taken, never what it finds.
ROW_COST, NODE_COST, VALUE_COST = 4, 16, 6
WORTH_DIVIDING = 8000  # the fewest values that repay going two ways rather than one


def search(
    level: Level, columns: np.ndarray, criterion: Criterion, min_leaf: int, places: int
) -> np.ndarray:
    """The best question of each node's best `places` columns, as records [place, node].

    `columns` [choice, node] says which columns each node may ask about; a tie goes to the earlier
    choice. A place that cannot be filled has a negative gain.
    """
    data = level.data
    ways = _ways(level, columns)
    gaps = _sweep(level, columns, ways, criterion, min_leaf)
    missing_last = np.zeros(columns.shape, bool)
    orderings = columns
    if data.missing_first.any():
        missing_last = np.isnan(data.value(columns, gaps.highest)) & ~data.categorical[columns]
        ways[~missing_last] = UNWANTED
        other = _sweep(level, data.missing_first[columns], ways, criterion, min_leaf)
        better = other.score > gaps.score + TIE
        gaps = Gaps(*(np.where(better, new, old) for new, old in zip(other, gaps)))
        orderings = np.where(better, data.missing_first[columns], columns)

    chosen, gains = _leaders(gaps.score, places)
    column, ordering = columns.take(chosen), orderings.take(chosen)
    rank = gaps.below.take(chosen)
    below, above = data.value(ordering, rank), data.value(ordering, gaps.above.take(chosen))
    categorical = data.categorical[column]
    asks_if_missing = np.isnan(below) | (np.isnan(above) & ~categorical)
    # Where training met no missing value, one that turns up later follows the larger side.
    yes_is_larger = 2 * gaps.no_rows.take(chosen) < level.sizes
    missing = np.where(missing_last.take(chosen), ordering == column, yes_is_larger & ~categorical)

    found = np.empty(gains.shape, QUESTION)
    found["gain"], found["column"] = gains, column
    found["ordering"], found["rank"] = ordering, rank
    found["cut"] = np.where(categorical, below, midpoint(below, above))
    found["cut"][asks_if_missing] = np.inf
    found["equals"], found["missing"] = categorical, missing | asks_if_missing
    return found


def _leaders(gains: np.ndarray, places: int) -> tuple[np.ndarray, np.ndarray]:
    """The flat positions of each node's highest gains, and those gains, indexed [place, node]."""
    remaining, nodes = gains.copy(), np.arange(gains.shape[1])
    chosen, best = np.empty((places, len(nodes)), int), np.empty((places, len(nodes)))
    for place in range(places):
        first = (remaining >= remaining.max(axis=0) - TIE).argmax(axis=0)
        chosen[place] = first * len(nodes) + nodes
        best[place] = remaining.take(chosen[place])
        remaining.put(chosen[place], -1)
    return chosen, best


def _sweep(
    level: Level, orderings: np.ndarray, ways: np.ndarray, criterion: Criterion, min_leaf: int
) -> Gaps:
    """Sweep each [choice, node] pair in the given way. The scores returned are gains."""
    gaps = Gaps(np.full(ways.shape, -1.0), *np.zeros((4, *ways.shape), int))
    for way, part, places in _rectangles(level, ways):
        chosen = orderings.take(places)
        width = int(level.data.widths.take(chosen).max(initial=2))
        sweep, size = Sweep(part, criterion, min_leaf, width), len(part.rows)
        if way == BY_VALUE:  # its memory goes on the table of counts: ranks are small
            size = size // 8 + part.counts.size * width
        for block in blocks(len(chosen), size):
            best = WAYS[way](sweep, part.ranks(chosen[block])).best(part.sizes)
            for whole, piece in zip(gaps, best._replace(score=sweep.gain(best.score))):
                whole.reshape(-1)[places[block]] = piece
    return gaps


def _rectangles(level: Level, ways: np.ndarray) -> Iterator[tuple[int, Level, np.ndarray]]:
    """Nodes that have equally many columns to sweep in one way, which NumPy can take at once.

    Yields the way, those nodes, and the flat positions of their [choice, node] pairs.
    """
    for way in np.bincount(ways.ravel())[:UNWANTED].nonzero()[0].tolist():
        pairs = ways == way
        if pairs.all():
            yield way, level, np.arange(ways.size).reshape(ways.shape)
            return
        per_node = pairs.sum(axis=0)
        for count in np.bincount(per_node)[1:].nonzero()[0] + 1:
            alike = per_node == count
            [nodes] = alike.nonzero()
            choices = pairs.take(nodes, axis=1).T.nonzero()[1].reshape(-1, count).T.copy()
            yield way, level.only(alike), choices * len(level) + nodes


def _ways(level: Level, columns: np.ndarray) -> np.ndarray:
    """For each [choice, node], the quickest way: by value if its table of counts is small."""
    gaps = level.data.widths - 1
    affordable = (level.sizes * ROW_COST + NODE_COST) / (VALUE_COST + len(level.counts))
    typical = affordable @ level.sizes / len(level.rows)  # in a typical row's node
    # Columns counted together all pay for the widest, so stop where the saving is greatest.
    ascending = np.sort(gaps)
    widest = ascending[((typical - ascending) * np.arange(1, len(gaps) + 1)).argmax()]
    few = (gaps.take(columns) <= widest) & (affordable >= max(widest, 1))
    if not few.all() and few.sum(axis=0) @ level.sizes < WORTH_DIVIDING:
        few[:] = False
    ways = np.where(few, BY_VALUE, BY_ROW)
    ways[level.data.categorical.take(columns)] = BY_CATEGORY
    return ways
