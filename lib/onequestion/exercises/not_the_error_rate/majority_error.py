"""`majority_error`: the share of rows that the commonest label gets wrong."""

from typing import Any

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    GROUP_KINDS,
    commonest,
    groups,
    never_negative,
    pure_is_zero,
    shares,
    tally,
)
from onequestion.plain import Labels

# The commonest label is not first, last, largest, smallest, over half, or in the longest run.
LOPSIDED: list[Labels] = [
    ["a", "b", "b", "c"],
    [0, 0, 1, 2, 1, 3, 1, 2],
    ["no", "no", "yes", "yes"],
    ["yes", "no", "no", "no", "yes"],
    ["no", "yes", "yes", "no", "yes", "yes", "no"],
    [1, 0, 0, 0, 0, 1],
]


majority_error = Exercise(
    "majority_error",
    "The majority's error rate",
    2,
    reference=impurity.majority_error,
    inputs=lambda rng: [*groups(rng), *LOPSIDED],
    ladders=ladders.GROUP_LADDERS,
    kinds=GROUP_KINDS,
    laws=[never_negative, pure_is_zero],
    working=working.majority_error,
    hints=[
        "You need to know how common the commonest label is, but not which label it is.",
        "`Counter(labels).values()` are the counts, and `max` finds the largest.",
        "Every other row is an error. Divide their number by the length of the list.",
    ],
)


def error_of(guess: Any, labels: Labels) -> float:
    return 1 - labels.count(guess) / len(labels)


@majority_error.mistake(
    "This is the share of rows that the predicted label gets right. The error rate is the share "
    "that it gets wrong."
)
def accuracy_instead(labels: Labels) -> float:
    return max(shares(labels))


@majority_error.mistake("This is the number of errors. A rate is their share of the whole group.")
def count_for_share(labels: Labels) -> float:
    return len(labels) - max(tally(labels))


@majority_error.mistake(
    "The division is by the number of classes. A rate is a share of all the rows."
)
def divided_by_classes(labels: Labels) -> AnyOf:
    classes = len(set(labels))
    return AnyOf([1 - max(tally(labels)) / classes, count_for_share(labels) / classes])


@majority_error.mistake(
    "This is the share of the rarest class. That is the error rate only when exactly two classes "
    "are present: the majority label is wrong about every class but its own."
)
def rarest_share(labels: Labels) -> float:
    return min(shares(labels))


@majority_error.mistake(
    "The rarest label is predicted, not the commonest. Check `min` against `max`, the direction "
    "of a comparison, or which end of a sorted list you take."
)
def rarest_predicted(labels: Labels) -> float:
    return 1 - min(shares(labels))


@majority_error.mistake(
    "The label that is predicted is the largest, or the last in the alphabet, and not the "
    "commonest. (`max` and `sorted` look at a dictionary's keys; the counts are its values.)"
)
def largest_label(labels: Labels) -> float:
    return error_of(max(labels), labels)


@majority_error.mistake(
    "A label is used where its count is needed. `max` of a dictionary gives a key, and "
    "`most_common` gives pairs with the label first and its count second."
)
def label_for_count(labels: Labels) -> AnyOf:
    return AnyOf(1 - label / len(labels) for label in [max(labels), *commonest(labels)])


@majority_error.mistake(
    "Every row counts as an error, so what the labels are compared with is not a label. "
    "`most_common` gives a list of (label, count) pairs, and `.items()` gives pairs too.",
    clue="most_common items",
)
def pair_for_label(labels: Labels) -> float:
    return 1


@majority_error.mistake(
    "When classes tie for commonest, all of them are counted as right. Only one label can be "
    "predicted, so the rows of the others are errors."
)
def ties_all_right(labels: Labels) -> float:
    return 1 - max(shares(labels)) * len(commonest(labels))
