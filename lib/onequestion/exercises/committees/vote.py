"""`vote`: the label that most trees predict."""

import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise
from onequestion.exercises.growing_a_tree import majority_label as counting
from onequestion.exercises.growing_a_tree import predict as following
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import RIGHT, commonest
from onequestion.exercises.shared.trees import ask, leaf
from onequestion.plain import Labels, Row, Tree


def ballots(forest: list[Tree], row: Row) -> Labels:
    return [plain.predict(tree, row) for tree in forest]


def elections(rng: random.Random) -> Iterator[Case]:
    letters = map(list, ["a", "ab", "abb", "bba", "aab", "baa", "aabbb", "abaccdc"])
    numbers: list[Labels] = [[0, 1, 1], [False, True, True]]
    for labels in [*letters, *counting.HARD_COUNTS, *numbers]:
        yield [leaf(label) for label in labels], [1]
    stumps = [ask(0, 2, "a", "b"), ask(1, 5, "a", "c"), ask(0, 6, "c", "b")]
    yield from ((stumps, row) for row in ([1, 3], [4, 9], [7, 9], [2, 5]))
    # Trees that all differ, and agree or not by the row alone.
    steps = [ask(0, n, "low", "high") for n in (5, 1, 7, 3, 9)]
    yield from ((steps, [value]) for value in (2, 4, 5, 5.25, 8))
    yield [ask(0, n, "low", "high") for n in (-4, 3, -6)], [-5]
    deep = ask(0, 1, "a", ask(1, 6, ask(0, 7, ask(1, 3, "b", "c"), "d"), "e"))
    yield from (([leaf("a"), deep, deep], row) for row in ([4, 3], [4, 5], [8, 2]))
    yield [leaf("a"), deep, leaf("a")], [8, 2]
    forks = [ask(0, n, ask(1, n, "good", "bad"), ask(1, 9 - n, "bad", "good")) for n in (2, 4, 7)]
    yield from ((forks, [rng.randint(1, 9), rng.randint(1, 9)]) for _ in range(3))


vote = Exercise(
    "vote",
    "Take the vote",
    1,
    reference=plain.vote,
    inputs=elections,
    ladders=[ladders.long_lists(lambda: [([leaf(label) for label in ladders.LONG[::4]], [1])])],
    builds_on=[counting.majority_label, following.predict],
    meaning=lambda label, *case: RIGHT if label in commonest(ballots(*case)) else [label],
    kinds=counting.majority_kinds(ballots),
    working=lambda *case: f"the trees predict {ballots(*case)}.",
    hints=[
        "Make a list with one `predict(tree, row)` for each tree of the forest.",
        "You have met a function that finds the commonest label in a list.",
    ],
)


@vote.mistake("This is every tree's prediction. Return the one that most of them give.")
def votes_not_counted(forest: list[Tree], row: Row) -> Labels:
    return ballots(forest, row)


@vote.mistake(
    "The first tree decides alone. Every tree's vote must be counted before anything is returned."
)
def first_only(forest: list[Tree], row: Row) -> Any:
    return plain.predict(forest[0], row)


@vote.mistake("The last tree decides alone. Keep every tree's prediction, and then count them.")
def last_only(forest: list[Tree], row: Row) -> Any:
    return plain.predict(forest[-1], row)


@vote.mistake(counting.LARGEST_LABEL)
def largest_label(forest: list[Tree], row: Row) -> Any:
    return max(ballots(forest, row))


@vote.mistake(counting.COUNT_FOR_LABEL)
def count_for_label(forest: list[Tree], row: Row) -> int:
    return counting.count_for_label(ballots(forest, row))


@vote.mistake(counting.LABEL_WITH_COUNT)
def label_with_count(forest: list[Tree], row: Row) -> AnyOf:
    return counting.label_with_count(ballots(forest, row))


@vote.mistake(counting.ORDER_OF_A_SET)
def order_of_a_set(forest: list[Tree], row: Row) -> AnyOf:
    return counting.order_of_a_set(ballots(forest, row))


@vote.mistake("The trees themselves are counted. Ask each for its prediction, and count those.")
def trees_not_asked(forest: list[Tree], row: Row) -> Any:
    return plain.majority_label(forest)


@vote.mistake(
    'Your function reads `"label"` straight from a tree, and only a leaf has one. `predict` '
    "follows the questions down to the leaf for this row."
)
def label_of_a_question(forest: list[Tree], row: Row) -> Any:
    return plain.majority_label([tree["label"] for tree in forest])


@vote.mistake(f"Where your function follows a tree: {following.AT_LEAST}", minor=True)
def at_least_for_above(forest: list[Tree], row: Row) -> AnyOf:
    return AnyOf(commonest([following.at_least_for_above(tree, row) for tree in forest]))
