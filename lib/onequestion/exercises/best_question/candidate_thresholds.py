"""`candidate_thresholds`: the midpoint of each gap."""

import itertools
import math
import random
from collections.abc import Iterator

from onequestion import splits
from onequestion.authoring import AnyOf, Exercise, Ladder, law
from onequestion.exercises.best_question.columns import (
    ALL_EQUAL,
    VALUE_KINDS,
    Values,
    draw_column,
    listed,
    midpoints,
    thinned,
)


def value_lists(rng: random.Random) -> Iterator[object]:
    yield from [
        [5],
        [4, 4, 4],
        [-1, -1, -2],
        [2, 5],
        [1, 2, 6],
        [10, 3, 8],
        [1, 3, 3, 8],
        [7, 2, 7, 2],
        [-3, -1, 4],
        [0, 3, 4, 9],
        [2, 2, 2, 5, 9, 9],
        [0.5, 0.75, 2.0],
        [1 / 7, 2 / 3, 1.1],
        [1.0000003, 1.0000005, 3],
        [4, -6, 0, -1, 4],
        [2.5, 0.25, -1.5, 0.25],
        [100, 9, 25, 64, 17],
        [18, 22, 25, 28, 32, 45],
    ]
    yield from (draw_column(rng, size) for size in (6, 7, 8, 9))


@law("There is one threshold for each gap, so one fewer than there are distinct values.")
def one_for_each_gap(result: Values, values: Values) -> bool:
    return len(result) == len(set(values)) - 1


@law("Every threshold lies strictly between the lowest value and the highest.")
def inside_the_values(result: Values, values: Values) -> bool:
    return all(min(values) < threshold < max(values) for threshold in result)


candidate_thresholds = Exercise(
    "candidate_thresholds",
    "One threshold for each gap",
    2,
    reference=splits.candidate_thresholds,
    inputs=value_lists,
    ladders=[thinned(lambda: [(list(range(1100)),)], Ladder.steps)],
    kinds=[
        ALL_EQUAL,
        *VALUE_KINDS,
    ],
    laws=[one_for_each_gap, inside_the_values],
    working=lambda values: (
        f"in order, the distinct values are {listed(sorted(set(values)))}, and each threshold is "
        "the average of two neighbours."
    ),
    hints=[
        "First get the distinct values in order. `set` drops repeats, and `sorted` makes a list.",
        "Each value but the last has a next one. Their midpoint is their sum divided by 2.",
    ],
)


def gaps(values: Values) -> list[tuple[float, float]]:
    return list(itertools.pairwise(sorted(set(values))))


@candidate_thresholds.mistake(
    "Repeated values are kept, so a 'midpoint' is taken between a value and itself. There is no "
    "gap between equal values: keep each value once."
)
def repeats_kept(values: Values) -> Values:
    return midpoints(sorted(values))


@candidate_thresholds.mistake(
    "The values are not in order when neighbours are paired. Sort them, and do so last: a set has "
    "no order, and `sorted` returns a new list, which has to be kept."
)
def not_sorted(values: Values) -> AnyOf:
    orders = set(values), set(iter(sorted(values))), dict.fromkeys(values), values
    return AnyOf(map(midpoints, orders))


@candidate_thresholds.mistake(
    "Your function returns the values themselves. The thresholds lie halfway between them, so "
    "there is one fewer."
)
def values_returned(values: Values) -> Values:
    return sorted(set(values))


@candidate_thresholds.mistake(
    "The last gap is left out. With n distinct values there are n − 1 gaps."
)
def last_gap_missed(values: Values) -> Values:
    return midpoints(sorted(set(values)))[:-1]


@candidate_thresholds.mistake(
    "The lowest value is paired with the highest. Position −1 is the end of a list, so a loop "
    "that looks back at `i - 1` has to start at 1."
)
def wraps_round(values: Values) -> Values:
    return midpoints([max(values), *sorted(set(values))])


@candidate_thresholds.mistake(
    "Only one of the two neighbours is halved. Python divides before it adds, so a sum needs "
    "brackets if all of it is to be halved."
)
def sum_not_bracketed(values: Values) -> Values:
    return [low + high / 2 for low, high in gaps(values)]


@candidate_thresholds.mistake(
    "The neighbours are subtracted, which measures the width of a gap and not where it is. The "
    "midpoint is their average."
)
def width_for_middle(values: Values) -> Values:
    return [(high - low) / 2 for low, high in gaps(values)]


@candidate_thresholds.mistake(
    "The midpoints are cut to whole numbers, as `//`, `int` and `round` do. The midpoint of 2 and "
    "3 is 2.5, so divide with `/` and keep the fraction."
)
def whole_midpoints(values: Values) -> AnyOf:
    exact = midpoints(sorted(set(values)))
    return AnyOf(list(map(whole, exact)) for whole in (math.floor, int, round))


@candidate_thresholds.mistake(
    "The thresholds are evenly spaced, whatever lies between the lowest value and the highest. "
    "Each should be halfway between two neighbouring values."
)
def even_grid(values: Values) -> AnyOf:
    low, width = min(values), max(values) - min(values)
    return AnyOf([low + width * i / (n - 1) for i in range(n)] for n in (10, 11, 20, 50, 100))
