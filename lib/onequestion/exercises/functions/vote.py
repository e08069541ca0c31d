"""Lesson 8's `vote`: the label that most trees predict."""

import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases.tree_shapes import (
    RIGHT,
    ask,
    commonest,
    leaf,
)
from onequestion.exercises.functions.majority_label import majority_label
from onequestion.exercises.functions.predict import predict
from onequestion.exercises.slips.loop_slips import declare_skips
from onequestion.exercises.slips.majority_slips import TIED, declare_majority_slips, winners
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step
from onequestion.plain import Labels, Row, Tree


def ballots(forest: list[Tree], row: Row) -> Labels:
    return [plain.predict(tree, row) for tree in forest]


def elections(rng: random.Random) -> Iterator[Case]:
    for labels in (
        *("a", "ab", "abb", "bba", "aab", "baa", "baac", "bcab", "acbcdca", "bbcacac", "caaab"),
        *("aabbb", "abaccdc", "abccc", [0, 0, 1]),
        *([1, 0, 0], [0, 1, 1], [True, False, False], [9, 4, 4, 7], [5, 8, 2, 8, 6]),
    ):
        yield [leaf(label) for label in labels], [1]
    stumps = [ask(0, 2, "a", "b"), ask(1, 5, "a", "c"), ask(0, 6, "c", "b")]
    yield from ((stumps, row) for row in ([1, 3], [4, 9], [7, 9], [2, 5]))
    forks = [ask(0, n, ask(1, n, "good", "bad"), ask(1, 9 - n, "bad", "good")) for n in (2, 4, 7)]
    yield from ((forks, [rng.randint(0, 9), rng.randint(0, 9)]) for _ in range(3))


vote = Exercise(
    "vote",
    "Take the vote",
    1,
    reference=plain.vote,
    inputs=elections,
    builds_on=[majority_label, predict],
    meaning=lambda label, *case: RIGHT if label in commonest(ballots(*case)) else [label],
    kinds=[
        Kind("tied_labels", TIED, lambda *case: len(commonest(ballots(*case))) > 1, edge=True),
        Kind(
            "two_classes_assumed",
            "Your function goes wrong only when the trees give more than two different labels.",
            lambda *case: len(set(ballots(*case))) > 2,
        ),
        Kind(
            "text_labels",
            "Your function goes wrong only when the labels are text. Votes are counted, not added "
            "up or averaged.",
            lambda *case: isinstance(ballots(*case)[0], str),
        ),
        Kind(
            "number_labels",
            "Your function goes wrong only when the labels are numbers or booleans. Treat a label "
            "as a name, whatever its type.",
            lambda *case: not isinstance(ballots(*case)[0], str),
        ),
    ],
    working=lambda *case: f"the trees predict {ballots(*case)}.",
    hints=[
        "Make a list with one `predict(tree, row)` for each tree of the forest.",
        "You have met a function that finds the commonest label in a list.",
    ],
)


@vote.recipe
def voting(
    forest: list[Tree],
    row: Row,
    voters: Step = list,
    asked: Step = plain.predict,
    choose: Step = winners,
) -> Any:
    return choose([asked(tree, row) for tree in voters(forest) or forest])


declare_majority_slips(vote)
slip = vote.slip
slip(
    "votes_not_counted",
    "This is every tree's prediction. Return the one that most of them give.",
    {"choose": list},
)
declare_skips(vote, "voters", "tree")
slip(
    "three_trees_assumed",
    "Only the first three trees vote. A forest can have any number.",
    {"voters": lambda forest: forest[:3]},
)
slip(
    "trees_not_asked",
    "The trees themselves are counted. Ask each for its prediction, and count those.",
    {"asked": lambda tree, row: tree},
)
slip(
    "label_of_a_question",
    'Your function reads `"label"` straight from a tree, and only a leaf has one. `predict` '
    "follows the questions down to the leaf for this row.",
    {"asked": lambda tree, row: tree["label"]},
)
slip(
    "predict_misused",
    "`predict` takes one tree and then the row. It has been given a list in place of the tree: the "
    "whole forest, or the row.",
    {"asked": lambda tree, row: plain.predict(row, tree)},
)
