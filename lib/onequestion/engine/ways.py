"""Send each column of each node through the sweep in whichever way is quickest for it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from onequestion.engine.criteria import Criterion
from onequestion.engine.gaps import GAP
from onequestion.engine.level import Level
from onequestion.engine.sweep import Sweep
from onequestion.tables.ranking import largest
from onequestion.tables.ranks import blocks

WAYS = Sweep.row_by_row, Sweep.value_by_value, Sweep.category_by_category
BY_ROW, BY_VALUE, BY_CATEGORY = 1, 2, 3  # 0 marks a pair that is not wanted
# Going by row has a cost for each row and each node, and going by value one for each value, where
# one cell of a table of counts costs 1. They decide only which way is taken, never what it finds.
ROW_COST, NODE_COST, VALUE_COST = 12, 128, 12
WORTH_DIVIDING = 25_000  # the fewest values that repay going two ways rather than all by row
MOST_PARTS = 24  # nodes that divide differently are swept apart, which multiplies that number


def best_gaps(
    level: Level, orderings: np.ndarray, criterion: Criterion, min_leaf: int, wanted: Any = True
) -> np.ndarray:
    """The best gap of each wanted [choice, node] pair."""
    found, widths = np.zeros(orderings.shape, GAP), level.data.widths.take(orderings)
    if_numeric = np.uint8(BY_ROW) + _by_value(level, widths, wanted)  # or BY_VALUE, the next
    ways = np.maximum(level.data.categorical.take(orderings) * np.uint8(BY_CATEGORY), if_numeric)
    for way, part, pairs in _rectangles(level, ways * wanted):
        width = max(2, largest(widths.take(pairs)))
        sweep = Sweep(part, criterion, min_leaf, width)
        size = 3 * len(part.rows) // 2  # several numbers are kept for each gap
        if way == BY_VALUE:  # its ranks and its table of counts are narrower than 8 bytes
            size = (len(part.rows) + part.counts.size * width * part.count_type.itemsize) // 8 + 1
        for block in blocks(len(pairs), size):
            ranks = part.ranks(orderings.take(pairs[block]))
            found.put(pairs[block], WAYS[way - 1](sweep, ranks).best(part.sizes))
    found["ordering"] = orderings
    return found


def _by_value(level: Level, widths: np.ndarray, wanted: Any) -> np.ndarray | bool:
    """Whether going by value is quicker than by row: for each [choice, node], or for them all."""
    rows, sizes, per_value = len(level.rows), level.sizes, VALUE_COST + len(level.counts)
    for_all = (largest(widths) - 1) * per_value <= rows / len(sizes) * ROW_COST + NODE_COST
    worthwhile = WORTH_DIVIDING * min(len(sizes), MOST_PARTS) * (2 if for_all else 1)
    if rows * len(widths) < worthwhile:
        return for_all
    affordable = (sizes * ROW_COST + NODE_COST) // per_value  # floats would wake BLAS's threads
    typical = affordable @ sizes / sizes.sum()  # in a typical row's node
    # Columns counted together all pay for the widest, so stop where the saving is greatest.
    gaps = np.sort(level.data.widths[: level.data.n_columns]) - 1
    most = gaps[((typical - gaps) * np.arange(1, len(gaps) + 1)).argmax()]
    few = (widths <= most + 1) & (affordable >= max(most, 1))
    return few if (few & wanted).sum(axis=0) @ sizes >= worthwhile else for_all


def _rectangles(level: Level, ways: np.ndarray) -> Iterator[tuple[int, Level, np.ndarray]]:
    """Nodes that have equally many columns to sweep in one way, which NumPy can take at once.

    Yields the way, those nodes, and the flat positions of their [choice, node] pairs.
    """
    if not np.count_nonzero(ways != ways.item(0)):
        yield ways.item(0), level, np.arange(ways.size).reshape(ways.shape)
        return
    for way in BY_ROW, BY_VALUE, BY_CATEGORY:
        if not np.count_nonzero(pairs := ways == way):
            continue
        per_node = np.add.reduce(pairs)
        for count in np.bincount(per_node)[1:].nonzero()[0] + 1:
            alike = per_node == count
            [nodes] = alike.nonzero()
            choices = pairs.take(nodes, axis=1).T.nonzero()[1].reshape(-1, count).T.copy()
            yield way, level.only(alike), choices * len(level) + nodes
