"""Grow trees a level at a time.

Most nodes hold only a few rows, and sweeping a whole level together costs little more than
sweeping one of them. There is also no recursion to run out of.
"""

import numpy as np

from onequestion.engine.estimator import Rules
from onequestion.engine.gaps import NO_SPLIT, TIE
from onequestion.engine.level import Level
from onequestion.engine.nodes import Nodes, assemble
from onequestion.engine.pruning import pruned
from onequestion.engine.search import as_questions, leaders, search


def grow(level: Level, rules: Rules) -> list[Nodes]:
    """One tree from each node of this level, all grown together."""
    data, history = level.data, []
    for depth in range(rules.max_depth + 1):
        counts = level.counts
        mixed = counts.max(axis=0) < level.sizes
        asking = mixed & (level.sizes >= rules.min_split) & (depth < rules.max_depth)
        if not np.count_nonzero(asking):
            break

        level = level.only(asking)
        found = _choose(level, rules)
        decrease = found[0]["score"] * level.sizes / data.n_rows
        worthwhile = decrease >= rules.min_decrease - TIE
        if not np.count_nonzero(worthwhile):
            break

        asking[asking] = worthwhile
        found = found.compress(worthwhile, axis=1)
        level = level.only(worthwhile)
        history.append((counts, asking, as_questions(data, found, level.sizes)))
        level = level.divided(found[0])
    trees = assemble(data, rules.criterion, history, last=counts)
    return [pruned(nodes, rules.max_leaves, rules.alpha) for nodes in trees]


def _choose(level: Level, rules: Rules) -> np.ndarray:
    """Each node's best gap and runner-up, among the columns that it is offered."""
    n_columns, offered = level.data.n_columns, rules.columns_offered
    columns = np.arange(n_columns)[None].repeat(len(level), axis=0)  # [node, choice]
    if offered < n_columns:
        rules.random.permuted(columns, axis=1, out=columns)
    gaps = search(level, columns[:, :offered].T.copy(), rules.criterion, rules.min_leaf)
    found, start = leaders(level, gaps, rules.criterion, places=2), offered
    # A node that can split on none of its columns is offered others, until there are no more.
    # Several offers are searched at once, and those after the first that splits are struck out.
    while start < n_columns and np.count_nonzero(stuck := found[0]["score"] < 0):
        part, others, start = level.only(stuck), columns[stuck, start : 4 * start], 4 * start
        gaps = search(part, others.T.copy(), rules.criterion, rules.min_leaf)
        first = (gaps["score"] > NO_SPLIT).argmax(axis=0) // offered
        gaps["score"][np.arange(len(gaps))[:, None] // offered > first] = NO_SPLIT
        found[:, stuck] = leaders(part, gaps, rules.criterion, places=2)
    return found
