"""Lesson 8's `vote`: the label that most trees predict."""

import operator
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.cases.tree_shapes import (
    RIGHT,
    ask,
    commonest,
    leaf,
    leaves_of,
)
from onequestion.exercises.functions.majority_label import majority_label
from onequestion.exercises.functions.predict import predict
from onequestion.exercises.slips.loop_slips import declare_skips
from onequestion.exercises.slips.majority_slips import (
    TIE_BREAKS,
    declare_majority_slips,
    hard_counts,
    majority_kinds,
    winners,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step
from onequestion.plain import Labels, Row, Tree


def ballots(forest: list[Tree], row: Row) -> Labels:
    return [plain.predict(tree, row) for tree in forest]


def elections(rng: random.Random) -> Iterator[Case]:
    for labels in (
        *("a", "ab", "abb", "bba", "aab", "baa", "baac", "bcab", "acbcdca", "bbcacac", "caaab"),
        *("aabbb", "abaccdc", "abccc"),
        *([0, 1, 1], [False, True, True], [9, 4, 4, 7], [5, 8, 2, 8, 6]),
        *hard_counts(),
    ):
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
    ladders=[
        large.long_lists(lambda: [([leaf(label) for label in next(large.long_groups())], [1])])
    ],
    builds_on=[majority_label, predict],
    meaning=lambda label, *case: RIGHT if label in commonest(ballots(*case)) else [label],
    kinds=[
        *majority_kinds(ballots),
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
declare_skips(vote, "voters", "tree", *TIE_BREAKS)
slip(
    "first_trees_only",
    "Only the first few trees vote. A forest can have any number.",
    *({"voters": operator.itemgetter(slice(few))} | TIE_BREAKS[0] for few in (3, 5, 10)),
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
vote.rare_slip(
    "equal_trees_vote_once",
    "Trees that are equal get one vote between them. Every tree in the list has its own.",
    voters=lambda forest: list({repr(tree): tree for tree in forest}.values()),
    choose=plain.majority_label,
)
vote.rare_slip(
    "every_leaf_votes",
    "Every leaf of a tree gets a vote. A tree has one vote: the leaf that this row reaches.",
    voters=lambda forest: [end for tree in forest for end in leaves_of(tree)],
    choose=plain.majority_label,
)
vote.inherit(
    predict,
    "asked",
    "Where your function follows a tree:",
    ["at_least_for_above", "sides_swapped", "stops_too_soon", "first_column_only"],
    rare=True,
)
