"""`gini_from_counts`: 1 − Σp², from the count of each kind."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise, Kind, Ladder
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    PURE,
    at_most_one,
    never_negative,
    only_when,
    rare_class,
)


def baskets(rng: random.Random) -> Iterator[list[int]]:
    yield from [[], [0], [5], [0, 0], [1, 2], [1, 3], [2, 2], [0, 4], [3, 0, 1], [2, 1, 1]]
    yield from [[0, 0, 0], [3, 3, 6], [4, 4, 4], [0, 2, 5, 0], [90, 10], [1], [1, 1], [1, 109]]
    for kinds in (2, 2, 2, 3, 3, 3, 4, 4, 5, 7, 12):
        yield [rng.randint(1, 9) for _ in range(kinds)]


gini_from_counts = Exercise(
    "gini_from_counts",
    "Impurity from counts",
    2,
    reference=impurity.gini_from_counts,
    inputs=baskets,
    ladders=[
        replace(ladders.MANY_CLASSES, rungs=lambda: [([1] * 30 + [2] * 25,)]),
        Ladder(
            "large_counts",
            "Your function goes wrong only when the counts are large. Only their shares matter. "
            "Look for a fixed limit, or a number type too small to hold a count's square.",
            lambda: (([n, n // 2 + 1],) for n in (1100, 1_100_000)),
            clue="1000 int8 int16 int32 uint8 uint16 uint32",
        ),
        ladders.rare_class(lambda: [([1, 1100],)]),
        ladders.rare_class(lambda: (([1, n],) for n in (11_000, 1_100_000)), clue="1000 round"),
    ],
    kinds=[
        Kind(
            "empty_group",
            "Your function mishandles a basket with nothing in it. That can be an empty list or a "
            "list of zeros; either way its total is 0, and the result should be 0.",
            lambda counts: sum(counts) == 0,
            edge=True,
        ),
        Kind(
            "zero_count",
            "Your function mishandles a count of 0 beside other counts. An absent kind has a share "
            "of 0, and changes nothing.",
            lambda counts: 0 in counts,
            edge=True,
        ),
        replace(PURE, test=lambda counts: len(counts) == 1),
        rare_class(list),
        only_when(
            "two_classes_assumed",
            "there are more than two kinds. Go through every count, however many there are.",
            lambda counts: len(counts) > 2,
        ),
        only_when(
            "three_classes_assumed",
            "there are not three kinds. Go through every count, however many there are.",
            lambda counts: len(counts) != 3,
        ),
    ],
    laws=[never_negative, at_most_one],
    working=working.gini_from_counts,
    forbids=["binary_gini"],
    hints=[
        "Add up the counts first. If the total is 0, you can return straight away.",
        "Keep a running sum that starts at 0. For each count, add the square of its share.",
        "After the loop, not inside it, return 1 minus that sum.",
    ],
)

PURITY = (
    "This is the sum of the squared shares, which is largest for a group of one class: it "
    "measures purity. Impurity is what is left when that sum is taken from 1. (If you add up "
    "p × (1 − p), that is the impurity already.)"
)
NOT_SQUARED = (
    "Your function returns 0 even for a mixed group. That happens if the shares are added up "
    "before they are squared, since shares always add up to 1. It also happens if the function "
    "returns before every class is in the sum."
)
BY_CLASSES = (
    "Each count is divided by the number of classes. A share is a count divided by the number of "
    "items in the whole group."
)
TERM_FOR_EACH_ITEM = (
    "Every label in the list gets a term, so a class with five members enters the sum five times. "
    "Each different label should enter once."
)
COUNTS_SQUARED = "The counts themselves are squared. Turn each into a share of the group first."
SHARES_ROUNDED = (
    "The shares are rounded before they are used, and the error carries into the result. Keep "
    "every digit, and round only when you print."
)


@gini_from_counts.mistake(PURITY)
def purity(counts: list[int]) -> float:
    return 1 - impurity.gini_from_counts(counts) if any(counts) else 0


@gini_from_counts.mistake(NOT_SQUARED)
def not_squared(counts: list[int]) -> float:
    return 0


@gini_from_counts.mistake(COUNTS_SQUARED)
def counts_not_shares(counts: list[int]) -> float:
    return 1 - sum(count**2 for count in counts)


@gini_from_counts.mistake(BY_CLASSES)
def divided_by_classes(counts: list[int]) -> float:
    return 1 - sum((count / len(counts)) ** 2 for count in counts)


@gini_from_counts.mistake(
    "That is the ceiling for so many kinds, which holds only when their shares are equal. Work "
    "out each kind's own share from its count."
)
def ceiling_instead(counts: list[int]) -> AnyOf:
    kinds = len(counts), sum(map(bool, counts))
    return AnyOf(1 - 1 / k if any(counts) else 0 for k in kinds)


@gini_from_counts.mistake(
    "The result is always −1, as when each share is multiplied by 2. A square is `p ** 2`."
)
def doubled_not_squared(counts: list[int]) -> float:
    return -1


@gini_from_counts.mistake(
    "Only the total is squared. Python does `**` before `/`, so a share needs brackets round it "
    "before it is squared."
)
def only_total_squared(counts: list[int]) -> float:
    return 1 - sum(count / sum(counts) ** 2 for count in counts)


@gini_from_counts.mistake("The count is squared but the total is not. Square the whole share.")
def total_not_squared(counts: list[int]) -> float:
    return 1 - sum(count**2 / sum(counts) for count in counts)


@gini_from_counts.mistake(
    "Each count is divided by the total so far, which is still growing. Finish adding up the "
    "whole group before working out any share."
)
def running_total(counts: list[int]) -> float:
    return 1 - sum((n / so_far) ** 2 for n, so_far in zip(counts, itertools.accumulate(counts)))


@gini_from_counts.mistake(
    "Every square is taken from a 1 of its own. Add up the squares first, and take the sum from 1 "
    "once."
)
def each_taken_from_one(counts: list[int]) -> float:
    return sum(1 - (count / sum(counts)) ** 2 for count in counts)


@gini_from_counts.mistake(
    "Only the first count is used. Every count must be in the sum before anything is returned."
)
def return_inside_loop(counts: list[int]) -> float:
    return 1 - (counts[0] / sum(counts)) ** 2


@gini_from_counts.mistake(
    "Only the last count is used. A running sum starts before a loop and grows inside it, where "
    "`+=` adds to it and `=` would replace it."
)
def last_only(counts: list[int]) -> float:
    return 1 - (counts[-1] / sum(counts)) ** 2


@gini_from_counts.mistake(SHARES_ROUNDED, minor=True)
def shares_rounded(counts: list[int], places: int = 2) -> float:
    return 1 - sum(round(n / sum(counts), places) ** 2 for n in counts) if any(counts) else 0


gini_from_counts.version_of("shares_rounded")(lambda counts: shares_rounded(counts, 1))
