"""Count the four outcomes of a prediction."""

from collections.abc import Iterator
from random import Random
from typing import Any

from onequestion import judging
from onequestion.authoring import Exercise
from onequestion.plain import Labels

Counts = tuple[int, int, int, int]


def inputs(chance: Random) -> Iterator[tuple[Labels, Labels, Any]]:
    yield ["bad"], ["good"], "bad"
    yield ["bad", "good", "good"], ["bad", "bad", "bad"], "bad"
    yield ["good", "good"], ["good", "good"], "bad"
    classes: Any
    for classes in (["bad", "good"], ["yes", "no"], [0, 1], [False, True]):
        for size in (2, 4, 7, 12):
            for positive in classes:
                yield chance.choices(classes, k=size), chance.choices(classes, k=size), positive


confusion = Exercise(
    "confusion",
    "Count the four outcomes",
    2,
    reference=judging.confusion,
    inputs=inputs,
    forbids=["confusion_matrix"],
    hints=[
        "Start four counts at 0, and go through `zip(predictions, labels)`.",
        "Ask two things of each row: is the prediction `positive`, and is the label?",
    ],
)


@confusion.mistake(
    "The two kinds of mistake have changed places. A false positive is named for its prediction: "
    "the model said positive, and that was false."
)
def mistakes_swapped(predictions: Labels, labels: Labels, positive: Any) -> Counts:
    return judging.confusion(labels, predictions, positive)


@confusion.mistake(
    'That always takes "bad" as the positive class. The third argument says which class it is.'
)
def bad_assumed(predictions: Labels, labels: Labels, positive: Any) -> Counts:
    return judging.confusion(predictions, labels, "bad")


@confusion.mistake("Those are the right counts in another order. The true negatives come last.")
def negatives_out_of_order(predictions: Labels, labels: Labels, positive: Any) -> Counts:
    tp, fp, fn, tn = judging.confusion(predictions, labels, positive)
    return tp, fp, tn, fn


@confusion.version_of("negatives_out_of_order")
def right_ones_first(predictions: Labels, labels: Labels, positive: Any) -> Counts:
    tp, fp, fn, tn = judging.confusion(predictions, labels, positive)
    return tp, tn, fp, fn


@confusion.mistake(
    "Every right prediction is counted as a true positive. That name is only for those that are "
    "right and also say the positive class."
)
def every_hit_positive(predictions: Labels, labels: Labels, positive: Any) -> Counts:
    tp, fp, fn, tn = judging.confusion(predictions, labels, positive)
    return tp + tn, fp, fn, 0


@confusion.mistake(
    "The true negatives take in rows that have been counted already. Each row has one outcome, and "
    "an `else` belongs only to the `if` just before it: look for an `if` that should be `elif`."
)
def counted_twice(predictions: Labels, labels: Labels, positive: Any) -> Counts:
    tp, fp, fn, _ = judging.confusion(predictions, labels, positive)
    return tp, fp, fn, len(labels) - fn
