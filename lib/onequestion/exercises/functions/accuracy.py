"""Lesson 7's `accuracy`: the share of predictions that are right."""

import itertools
import operator
import random
from collections import Counter
from collections.abc import Iterator

from onequestion import plain
from onequestion.exercises import shared
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.cases.tree_shapes import PLAIN_LABELS
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.loop_slips import (
    declare_loop_slips,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step


def guesses(rng: random.Random) -> Iterator[Case]:
    for guessed, actual in [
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
        yield list(guessed), list(actual)
    for false, true in awkward.FALSE_AND_TRUE:
        yield [false, false, true, true, false], [false, true, true, false, false]
    yield from [
        (list("acdb"), list("abbb")),
        (list("a" * 150), list("a" * 149 + "b")),
        (list("a" * 120), list("b" * 119 + "a")),
        (["Yes", "yes ", "yes", "no", "yes!"], ["yes", "yes", "yes!", "no", "yes"]),
        (["apple", "pineapple", "fig ", "Fig", "fig"], ["pineapple", "apple", "fig", "fig", "fig"]),
        ([-1, 2, 3, 10**15, 12], [1, 2, 4, 10**15 + 1, 1]),
        ([10**15, 5, -5, 21], [10**15 + 1, 5, 5, 1]),
    ]
    for alphabet in PLAIN_LABELS:
        labels = shared.draw_labels(rng, alphabet, rng.choice((7, 9, 11, 13)))
        yield [label if rng.random() < 0.5 else rng.choice(alphabet) for label in labels], labels


accuracy = Exercise(
    "accuracy",
    "Accuracy",
    1,
    reference=plain.accuracy,
    inputs=guesses,
    ladders=[large.long_lists(lambda: ((group, sorted(group)) for group in large.long_groups()))],
    kinds=[
        Kind(
            "none_right",
            "Your function mishandles the case in which no prediction is right, which gives 0.",
            lambda *case: plain.accuracy(*case) == 0,
            edge=True,
        ),
        awkward.false_label(operator.add),
        Kind(
            "alike_numbers",
            "Your function goes wrong only when two labels are numbers that are close, or differ "
            "in their sign. A prediction is right only if it is equal to the label.",
            lambda predictions, labels: 10**15 in predictions,
        ),
        Kind(
            "long_lists",
            "Your function goes wrong only on long lists. Every position counts, however many "
            "there are.",
            lambda predictions, labels: len(labels) > 100,
        ),
        *(
            kind
            for kind in shared.label_kinds(operator.add)
            if kind.id not in ("equal_counts", "false_label")
        ),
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
accuracy.rare_slip(
    "equal_pairs_merged",
    "The pairs go through a set or a dictionary, which keeps only one of each. Every position "
    "counts, even when another holds the same.",
    visited=set,
)
for merged in (
    lambda a, b: set(zip(a, b)),
    lambda a, b: dict(zip(a, b)).items(),
    lambda a, b: dict(zip(b, a)).items(),
):
    accuracy.version_of("equal_pairs_merged")(
        lambda a, b, merged=merged: plain.accuracy(*map(list, zip(*merged(a, b))))
    )
accuracy.also("equal_pairs_merged", visited=lambda pairs: dict(pairs).items())
accuracy.rare_slip(
    "stops_at_first_miss",
    "Counting ends at the first wrong prediction. Later ones may be right, so go on to the end.",
    visited=lambda pairs: itertools.takewhile(lambda pair: pair[0] == pair[1], pairs),
)
accuracy.rare_slip(
    "truth_compared",
    "The labels are treated as true or false, so any two that are true agree. Compare the labels "
    "themselves, with `==`.",
    agrees=lambda guess, label: bool(guess) == bool(label),
)
accuracy.also("truth_compared", agrees=lambda guess, label: bool(guess and label))


@accuracy.mistake(
    "Each class gets a share of its own, and those are averaged, so a rare class weighs as much "
    "as a common one. Here every prediction weighs the same."
)
def averaged_over_classes(predictions: Labels, labels: Labels) -> float:
    right = Counter(label for guess, label in zip(predictions, labels) if guess == label)
    return sum(right[label] / size for label, size in Counter(labels).items()) / len(set(labels))


accuracy.version_of("averaged_over_classes")(lambda a, b: averaged_over_classes(b, a))


@accuracy.mistake(
    "The count never gets past 1. To add to it, write `+= 1`; `= 1` and `=+ 1` both replace it. "
    "Check too that `return` comes after the loop."
)
def count_stays_at_one(predictions: Labels, labels: Labels) -> float:
    return any(map(operator.eq, predictions, labels)) / len(labels)


accuracy.version_of("count_stays_at_one")(lambda *lists: count_stays_at_one(*lists) or None)
