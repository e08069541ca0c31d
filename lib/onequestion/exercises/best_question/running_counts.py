"""`running_counts`: how many rows of one class lie below each gap."""

import bisect
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any

from onequestion.authoring import AnyOf, Exercise, Kind, law
from onequestion.exercises.best_question.candidate_thresholds import candidate_thresholds
from onequestion.exercises.best_question.columns import (
    ALL_EQUAL,
    LABEL_KINDS,
    VALUE_KINDS,
    Values,
    labelled_columns,
    long_column,
    spelt,
)
from onequestion.exercises.shared import ladders
from onequestion.plain import Labels


def in_order(values: Values, labels: Labels) -> list[tuple[float, Any]]:
    return sorted(zip(values, labels), key=lambda row: row[0])


def below_each_gap(values: Values, labels: Labels, target: Any) -> list[int]:
    hits = sorted(value for value, label in zip(values, labels) if label == target)
    return [bisect.bisect(hits, value) for value in sorted(set(values))[:-1]]


def columns_with_a_target(rng: random.Random) -> Iterator[tuple[Values, Labels, Any]]:
    yield [4, 4], spelt("yn"), "yes"
    yield [1, 2, 3], spelt("nnn"), "yes"
    yield [3, 3, 6, 6, 6, 9], spelt("yynyyn"), "yes"
    yield [1, 2, 3, 4], ["AA", "a", "A", "A"], "A"
    for turn, (values, labels) in enumerate(labelled_columns(rng)):
        yield values, labels, labels[turn % len(labels)]


@law("There is one count for each gap, so one fewer than there are distinct values.")
def count_for_each_gap(result: list[int], values: Values, *_: Any) -> bool:
    return len(result) == len(set(values)) - 1


running_counts = Exercise(
    "running_counts",
    "Counting as you go",
    2,
    reference=below_each_gap,
    inputs=columns_with_a_target,
    ladders=[ladders.long_lists(lambda: [(*long_column(132), "no")], ladders.QUADRATIC)],
    builds_on=[candidate_thresholds],
    kinds=[
        ALL_EQUAL,
        Kind(
            "target_absent",
            "The target may not occur among the labels. Every count is then 0.",
            lambda values, labels, target: target not in labels,
            edge=True,
        ),
        *VALUE_KINDS,
        *LABEL_KINDS,
    ],
    laws=[count_for_each_gap],
    working=lambda values, labels, target: (
        f"in order, the rows are `{in_order(values, labels)}`, and a count is recorded "
        "wherever the next value is different."
    ),
    hints=[
        "`sorted(zip(values, labels))` is a list of (value, label) pairs in order of value.",
        "Go through every position but the last. First add 1 to the count if that row's label is "
        "the target.",
        "Then, if the next row's value is different, you are at a gap: append the count.",
    ],
)


def counts_after(rows: Sequence[int], values: Values, labels: Labels, target: Any) -> AnyOf:
    """The count after so many rows. Rows of equal value may be sorted by label too, or not."""
    orders = sorted(zip(values, labels)), in_order(values, labels)
    return AnyOf([sum(label == target for _, label in order[:n]) for n in rows] for order in orders)


def rows_below(values: Values) -> list[int]:
    return below_each_gap(values, [1] * len(values), 1)


@running_counts.mistake("The rows are gone through in the order given. Sort them by value first.")
def not_sorted(values: Values, labels: Labels, target: Any) -> list[int]:
    return [labels[:i].count(target) for i in range(1, len(values)) if values[i - 1] != values[i]]


@running_counts.mistake(
    "The values are sorted but the labels do not move with them, so rows get each other's labels. "
    "Pair each value with its label first, and sort the pairs."
)
def labels_left_behind(values: Values, labels: Labels, target: Any) -> list[int]:
    return below_each_gap(sorted(values), labels, target)


@running_counts.mistake(
    "A count is recorded between rows with the same value. No threshold can part those, so record "
    "one only when the next value is different."
)
def stops_between_equals(values: Values, labels: Labels, target: Any) -> AnyOf:
    return counts_after(range(1, len(values)), values, labels, target)


@running_counts.mistake(
    "A count is recorded after every row. Only the gaps need one: not between equal values, and "
    "not after the last row."
)
def stops_at_every_row(values: Values, labels: Labels, target: Any) -> AnyOf:
    return counts_after(range(1, len(values) + 1), values, labels, target)


@running_counts.mistake(
    "The first row beyond each gap is counted before the count is recorded, and that row is on "
    "the yes side. Check the order of the steps in your loop."
)
def stops_too_late(values: Values, labels: Labels, target: Any) -> AnyOf:
    return counts_after([n + 1 for n in rows_below(values)], values, labels, target)


@running_counts.mistake(
    "The count is recorded before the last row below the gap has been counted. Check the order of "
    "the steps in your loop, and where a slice ends."
)
def row_not_yet_counted(values: Values, labels: Labels, target: Any) -> AnyOf:
    return counts_after([n - 1 for n in rows_below(values)], values, labels, target)


@running_counts.mistake("There is an extra count after the highest value, where there is no gap.")
def count_after_the_end(values: Values, labels: Labels, target: Any) -> list[int]:
    return [*below_each_gap(values, labels, target), labels.count(target)]


@running_counts.mistake("The rows above each gap are counted. The problem asks for those below.")
def yes_side_counted(values: Values, labels: Labels, target: Any) -> list[int]:
    return [labels.count(target) - n for n in below_each_gap(values, labels, target)]


@running_counts.mistake(
    "The count starts again at each gap. A running count keeps all the rows so far."
)
def count_restarts(values: Values, labels: Labels, target: Any) -> list[int]:
    return [b - a for a, b in itertools.pairwise([0, *below_each_gap(values, labels, target)])]
