"""Grow trees in turn, each on what the others left."""

from collections.abc import Iterator
from random import Random
from typing import Any

from onequestion import boosting
from onequestion.authoring import Exercise
from onequestion.exercises.boosting.boosted_predict import boosted_predict
from onequestion.exercises.predicting_a_number.grow_regression_tree import table
from onequestion.plain import Rows, Tree, predict
from onequestion.regression import Numbers, grow_regression_tree, mean

Model = tuple[float, list[Tree]]


def inputs(chance: Random) -> Iterator[tuple[Rows, Numbers, int, float, int]]:
    for rounds in (0, 1, 2, 3, 7):
        yield [[1], [2]], [2, 10], rounds, 0.25, 1
    for size, rounds, depth in [(3, 2, 1), (4, 3, 1), (5, 2, 2), (6, 4, 1), (8, 3, 2)] * 3:
        yield *table(chance, size), rounds, chance.choice([0.1, 0.25, 0.5, 1]), depth


def corrections(model: Model, rows: Rows, *_: Any) -> tuple[float, list[Numbers]]:
    """Rounding can add a question that changes nothing, so trees are compared by what they say."""
    start, trees = model
    return start, [[predict(tree, row) for row in rows] for tree in trees]


boost = Exercise(
    "boost",
    "Your own booster",
    3,
    reference=boosting.boost,
    inputs=inputs,
    meaning=corrections,
    builds_on=[boosted_predict],
    hints=[
        "Begin with `start = mean(targets)` and an empty list of trees. Then loop `rounds` times.",
        "In each round, a row's residual is its target minus `boosted_predict(start, trees, rate, "
        "row)`. Grow a tree on the rows and those residuals, and append it.",
    ],
)


@boost.mistake(
    "Every round grows the same tree, because the residuals never change. Work them out afresh "
    "after each tree."
)
def residuals_stale(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    return boosting.boost(rows, targets, rounds, 0, depth)


@boost.mistake("The trees are grown on the targets. Each should predict what is still left over.")
def fits_targets(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    return mean(targets), [grow_regression_tree(rows, targets, depth)] * rounds


@boost.mistake(
    "The residuals fall by each tree's whole correction, but the model takes only the share "
    "`rate` of it. The next tree must see what is really left."
)
def rate_unused(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    return boosting.boost(rows, targets, rounds, 1, depth)


@boost.mistake(
    "The residuals have the wrong sign, so each tree makes things worse. A residual is the target "
    "minus the prediction."
)
def residuals_negated(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    return mean(targets), boosting.boost(rows, [-t for t in targets], rounds, -rate, depth)[1]


@boost.mistake("Each tree corrects only the one before it. The prediction so far holds them all.")
def last_tree_only(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    start, trees = boosting.boost(rows, targets, 0, rate, depth)
    for _ in range(rounds):
        so_far = [boosting.boosted_predict(start, trees[-1:], rate, row) for row in rows]
        trees.append(grow_regression_tree(rows, [t - p for t, p in zip(targets, so_far)], depth))
    return start, trees


@boost.mistake("The corrections grow, since each is added to the residuals. It should use them up.")
def residuals_grow(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    return boosting.boost(rows, targets, rounds, -rate, depth)


@boost.mistake("That grows one tree too few. Each of the `rounds` adds a tree to the start.")
def one_round_short(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    return boosting.boost(rows, targets, max(rounds - 1, 0), rate, depth)


@boost.mistake(
    "The model starts from 0. Before any question is asked, the best prediction is the mean."
)
def starts_from_zero(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    _, trees = boosting.boost(rows, targets, 0, rate, depth)
    for _ in range(rounds):
        so_far = [boosting.boosted_predict(0, trees, rate, row) for row in rows]
        trees.append(grow_regression_tree(rows, [t - p for t, p in zip(targets, so_far)], depth))
    return 0, trees


@boost.mistake(
    "The whole prediction is taken from the last residuals, which have had it taken off already. "
    "Either take it from the targets, or take only the newest correction from the residuals."
)
def subtracted_again(rows: Rows, targets: Numbers, rounds: int, rate: float, depth: int) -> Model:
    start, trees = boosting.boost(rows, targets, 0, rate, depth)
    for _ in range(rounds):
        so_far = [boosting.boosted_predict(start, trees, rate, row) for row in rows]
        targets = [t - p for t, p in zip(targets, so_far)]
        trees.append(grow_regression_tree(rows, targets, depth))
    return start, trees
