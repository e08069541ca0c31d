"""Compare the best gaps of each node's columns, and turn the leaders into questions."""

import numpy as np

from onequestion.engine.criteria import Criterion
from onequestion.engine.gaps import NO_SPLIT, TIE
from onequestion.engine.level import Level
from onequestion.engine.question import QUESTION, midpoint
from onequestion.engine.sweep import gains
from onequestion.engine.ways import best_gaps
from onequestion.tables.ranks import Ranked


def search(level: Level, columns: np.ndarray, criterion: Criterion, min_leaf: int) -> np.ndarray:
    """The best gap in each of the columns [choice, node] that a node may ask about."""
    data, gaps = level.data, best_gaps(level, columns, criterion, min_leaf)
    # Missing values came last, so try them first as well.
    if data.has_missing and (gappy := gaps["highest"] == data.missing_rank.take(columns)).any():
        others = best_gaps(level, data.missing_first.take(columns), criterion, min_leaf, gappy)
        [better] = (gappy & (others["score"] > gaps["score"] + TIE * level.sizes)).ravel().nonzero()
        gaps.put(better, others.take(better))
    return gaps


def leaders(level: Level, gaps: np.ndarray, criterion: Criterion, places: int) -> np.ndarray:
    """Each node's best gaps [place, node], now scored by gain. A tie goes to the earlier choice.

    A place that cannot be filled has a negative gain.
    """
    remaining, tie, nodes = gaps["score"].copy(), TIE * level.sizes, np.arange(len(level))
    chosen, scores = np.empty((places, len(nodes)), int), np.empty((places, len(nodes)))
    for place in range(places):
        first = (remaining >= np.maximum.reduce(remaining) - tie).argmax(axis=0)
        chosen[place] = best = first * len(nodes) + nodes
        scores[place] = remaining.take(best)
        remaining.put(best, NO_SPLIT)
    found = gaps.take(chosen)
    found["score"] = gains(scores, level, criterion)
    return found


def as_questions(data: Ranked, gaps: np.ndarray, sizes: np.ndarray | int) -> np.ndarray:
    """The leaders of nodes of these sizes, in terms of values rather than ranks."""
    ordering = gaps["ordering"].astype(np.intp)
    categorical = data.categorical.take(ordering)
    below, above = data.values(ordering, np.array([gaps["below"], gaps["above"]]))
    above = np.where(categorical, below, above)
    asks_if_missing = np.isnan(np.maximum(below, above))
    came_last = gaps["highest"] == data.missing_rank.take(ordering)
    # Where training met no missing value, one that turns up later follows the larger side.
    follows = (gaps["no_rows"] < sizes / 2) & ~categorical & (ordering < data.n_columns)

    found = np.empty(gaps.shape, QUESTION)
    found["gain"], found["column"] = gaps["score"], data.column.take(ordering)
    found["cut"] = np.where(asks_if_missing, np.inf, midpoint(below, above))
    found["equals"], found["missing"] = categorical, came_last | follows | asks_if_missing
    return found
