"""Grow a tree whose leaves hold means."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from onequestion import regression
from onequestion.authoring import Exercise, Kind
from onequestion.plain import Rows, Tree, majority_label, split_rows
from onequestion.regression import Numbers, best_split, mean


def table(chance: Random, size: int) -> tuple[Rows, Numbers]:
    width = chance.choice([1, 2])
    rows: Rows = [[chance.randrange(9) for _ in range(width)] for _ in range(size)]
    return rows, [chance.randrange(-3, 20) for _ in rows]


def inputs(chance: Random) -> Iterator[tuple[Rows, Numbers, int]]:
    yield [[1], [2], [3]], [1, 2, 9], 0
    yield [[1], [2]], [4, 7], 1
    yield [[1], [2]], [4, 4], 1
    yield [[3], [3]], [1, 2], 2
    yield [[3], [-1], [0]], [1, 1, 3], 4
    yield [[1], [1], [1], [2]], [20, 35, 9, 1], 1
    yield [[1], [1], [1], [2]], [5, 5, 5, 1], 1
    yield [[2], [3], [2], [2], [2]], [2, 3, 2, 1, 3], 3
    yield [[5], [5], [2]], [0, 0.5, 0], 2
    yield [[-1], [1], [2], [3]], [0.5, 6, 7.25, 6], 1
    for size, depth in [(3, 1), (4, 2), (5, 1), (6, 2), (7, 9), (9, 2), (10, 3)] * 3:
        yield *table(chance, size), depth


grow_regression_tree = Exercise(
    "grow_regression_tree",
    "Grow a regression tree",
    3,
    reference=regression.grow_regression_tree,
    inputs=inputs,
    kinds=[
        Kind(
            "rows_alike",
            "Your function goes wrong only when equal rows have different targets. No question can "
            "part them, so they share a leaf, which holds their mean like any other.",
            lambda rows, targets, _: (
                len({*map(tuple, rows)}) < len({*zip(map(tuple, rows), targets)})
            ),
        )
    ],
    hints=[
        "Start from your `grow_tree` of lesson 6. Only the search and the leaf change.",
        "Return a leaf if `max_depth` is 0 or `best_split` returns `None`. Otherwise it is a pair: "
        "unpack it, call `split_rows`, and grow each side with `max_depth - 1`.",
    ],
)


def relabelled(rows: Rows, targets: Numbers, depth: int, leaf: Callable[[Numbers], float]) -> Tree:
    """The right questions, with another rule for the leaves."""
    split = best_split(rows, targets) if depth else None
    if split is None:
        return {"label": leaf(targets)}
    sides = split_rows(rows, targets, *split)
    no, yes = relabelled(*sides[:2], depth - 1, leaf), relabelled(*sides[2:], depth - 1, leaf)
    return {"column": split[0], "threshold": split[1], "no": no, "yes": yes}


@grow_regression_tree.mistake(
    "A leaf holds one of its targets, as if they were classes. The number with the least squared "
    "error is their mean."
)
def leaf_votes(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, depth, majority_label)


@grow_regression_tree.version_of("leaf_votes")
def leaf_takes_first(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, depth, lambda group: group[0])


@grow_regression_tree.mistake("A leaf holds the median. With squared errors, the mean does best.")
def leaf_median(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, depth, median)


@grow_regression_tree.mistake(
    "The tree grows past `max_depth`. Each side may ask one question fewer than its parent."
)
def depth_never_falls(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, 99 if depth else 0, mean)


@grow_regression_tree.mistake("The tree is one level too deep. At a depth of 0 it is a leaf.")
def one_level_more(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, depth + 1, mean)


@grow_regression_tree.mistake("The tree stops a level early. At a depth of 1 it may ask once.")
def one_level_fewer(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, max(depth - 1, 0), mean)


@grow_regression_tree.mistake(
    "The tree never asks more than one question. Each side is a smaller table, to be grown into a "
    "tree of its own in just the same way."
)
def asks_only_once(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, min(depth, 1), mean)


@grow_regression_tree.mistake(
    "A leaf holds the total of its targets, which grows with their number. It predicts their mean."
)
def leaf_total(rows: Rows, targets: Numbers, depth: int) -> Tree:
    return relabelled(rows, targets, depth, sum)
