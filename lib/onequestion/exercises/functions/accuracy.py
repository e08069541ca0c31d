"""Lesson 7's `accuracy`: the share of predictions that are right."""

import operator
import random
from collections import Counter
from collections.abc import Iterator

from onequestion import plain
from onequestion.exercises import shared
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.loop_slips import (
    declare_loop_slips,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step


def guesses(rng: random.Random) -> Iterator[Case]:
    for guessed, true in [
        ("a", "a"),
        ("a", "b"),
        ("aab", "abb"),
        ("abb", "bab"),
        ("abab", "abaa"),
        ("aaaa", "baaa"),
        ("cabcb", "cabcb"),
        ("abcab", "bcabc"),
        ("abccab", "acbcbb"),
    ]:
        yield list(guessed), list(true)
    yield [0, 0, 1], [0, 1, 1]
    for alphabet in shared.ALPHABETS:
        labels = shared.draw_labels(rng, alphabet, rng.choice((7, 9, 11, 13)))
        yield [label if rng.random() < 0.5 else rng.choice(alphabet) for label in labels], labels


accuracy = Exercise(
    "accuracy",
    "Accuracy",
    1,
    reference=plain.accuracy,
    inputs=guesses,
    kinds=[
        Kind(
            "none_right",
            "Your function mishandles the case in which no prediction is right, which gives 0.",
            lambda *case: plain.accuracy(*case) == 0,
            edge=True,
        ),
        *shared.label_kinds(lambda predictions, labels: predictions + labels)[:-1],
    ],
    laws=[shared.never_negative, shared.at_most_one],
    working=lambda predictions, labels: (
        f"{sum(map(operator.eq, predictions, labels))} of the {len(labels)} positions agree."
    ),
    forbids=["accuracy_score"],
    hints=[
        "`zip(predictions, labels)` gives each prediction with the label in the same position.",
        "Count the pairs that are equal, and divide by the number of labels after the loop.",
    ],
)


@accuracy.recipe
def marking(
    predictions: Labels,
    labels: Labels,
    pairs: Step = zip,
    visited: Step = list,
    agrees: Step = operator.eq,
    start: int = 0,
    total: Step = lambda right, labels: len(labels),
    divide: Step = operator.truediv,
) -> float:
    right = start + sum(agrees(*pair) for pair in visited(list(pairs(predictions, labels))))
    return divide(right, total(right, labels))


slip = accuracy.slip
slip(
    "error_rate_instead",
    "This is the share of predictions that are wrong. Accuracy is the share that are right.",
    agrees=operator.ne,
)
slip(
    "count_for_share",
    "This is the number of right predictions. Divide it by the number of predictions.",
    divide=lambda right, total: right,
)
slip(
    "floor_division",
    "`//` throws away the fraction, so every share below 1 becomes 0. Divide with `/`.",
    clue="//",
    divide=operator.floordiv,
)
slip(
    "share_upside_down",
    "The total is divided by the count. A share is the part divided by the whole.",
    divide=lambda right, total: total / right,
)
slip(
    "divided_by_wrong_ones",
    "The right predictions are divided by the wrong ones. Divide by all of them.",
    total=lambda right, labels: len(labels) - right,
)
slip(
    "divided_by_classes",
    "The count is divided by the number of classes. Divide by the number of predictions.",
    total=lambda right, labels: len(set(labels)),
)
slip(
    "total_one_short",
    "The count is divided by one less than the number of predictions, as happens when the last "
    "position is taken for the length.",
    total=lambda right, labels: len(labels) - 1,
)
slip(
    "total_one_over",
    "The count is divided by one more than the number of predictions.",
    total=lambda right, labels: len(labels) + 1,
)
slip("count_starts_at_one", "The count is one too large. It should start at 0.", start=1)
declare_loop_slips(accuracy, "visited", "prediction")
slip(
    "every_pair_compared",
    "Every prediction is compared with every label, as two nested loops do. Each belongs only "
    "with the label in the same position.",
    pairs=lambda predictions, labels: [(a, b) for a in predictions for b in labels],
)
accuracy.version_of("every_pair_compared")(
    lambda predictions, labels: sum(map(labels.count, predictions)) / len(labels) ** 2
)
slip(
    "found_anywhere",
    "A prediction counts as right if it occurs anywhere among the labels. It must equal the label "
    "in the same position.",
    pairs=lambda predictions, labels: [(guess in labels, True) for guess in predictions],
)
accuracy.version_of("found_anywhere")(
    lambda predictions, labels: sum(label in predictions for label in labels) / len(labels)
)
slip(
    "position_found_by_index",
    "`index` finds the first place at which a value occurs, not the place that the loop has "
    "reached. Go through both lists together.",
    clue="index",
    pairs=lambda predictions, labels: [(p, labels[predictions.index(p)]) for p in predictions],
)
slip(
    "order_lost",
    "The lists are compared as sets, as counts or sorted, which loses which prediction belongs "
    "with which label. Compare them position by position.",
    pairs=lambda predictions, labels: zip(sorted(predictions), sorted(labels)),
)
for overlap in (
    lambda a, b: len(set(a) & set(b)) / len(b),
    lambda a, b: len(set(a) & set(b)) / len(set(b)),
    lambda a, b: (Counter(a) & Counter(b)).total() / len(b),
):
    accuracy.version_of("order_lost")(overlap)
slip(
    "whole_lists_compared",
    "`==` on two lists gives one answer for the whole of them. Compare them item by item.",
    pairs=lambda predictions, labels: [(predictions, labels)] * len(labels),
)
accuracy.version_of("whole_lists_compared")(lambda a, b: (a == b) / len(b))
slip(
    "compared_with_is",
    "`is` asks whether two things are the very same object. Equal labels need not be, so compare "
    "them with `==`.",
    clue="is",
    agrees=operator.is_,
)


@accuracy.mistake(
    "The count never gets past 1. To add to it, write `+= 1`; `= 1` and `=+ 1` both replace it. "
    "Check too that `return` comes after the loop."
)
def count_stays_at_one(predictions: Labels, labels: Labels) -> float:
    return any(map(operator.eq, predictions, labels)) / len(labels)


accuracy.version_of("count_stays_at_one")(lambda *lists: count_stays_at_one(*lists) or None)
