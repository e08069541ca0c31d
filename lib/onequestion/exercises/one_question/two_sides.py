"""The splits that both of lesson 3's functions are tried on."""

import operator
import random
from collections.abc import Iterator
from dataclasses import replace

from onequestion import impurity
from onequestion.authoring import Case, Kind, Ladder
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    ALPHABETS,
    PURE,
    crowded,
    draw_labels,
    false_label,
    label_kinds,
)


def two_groups(rng: random.Random) -> Iterator[Case]:
    yield from [
        ([], ["yes", "no", "no"]),
        (["yes", "no"], []),
        ([1, 1], []),
        (["no"], ["yes", "yes", "no"]),
        ([2, 1, 2, 1], [3]),
        ([0, -1], [-1, 0, 0]),
        (["yes", "no", "no", "no"], ["yes"]),
        (["yes", "yes", "yes"], ["no", "no"]),
        (["yes", "no"], ["no", "no", "yes", "no", "no"]),
        (["yes", "no", "yes"], ["no", "no", "yes"]),
        ([0, 1, 1], [1, 0, 1, 1, 0, 1]),
        ([1, 0, 0, 0], [1, 1, 0]),
        ([0, 1], [1, 1, 1]),
        ([0, 0], [1, 0, 1]),
        ([True, False, True], [False]),
        (["yes", "no"], ["no", "no"]),
        ([3, 3, 3], [3, 7, 7]),
        ([7, 7], [7, 7, 7]),
        (["a", "b", "c", "a"], ["c", "c", "b"]),
        (["a", "b"], ["c", "b", "c", "d", "c"]),
        ([2, 5, 5, 9], [9, 2, 9, 9]),
        (["AA", "Aa", "A"], ["a", "AA", "A", "A"]),
        (["yes", "no", "no", "no", "no"], ["no", "no", "yes", "no", "no"]),
        ([1] * 2 + [0] * 7, [1] * 3 + [0] * 10),
    ]
    yield from ((labels[:2], labels[2:]) for _, labels in crowded(6))
    for alphabet in ALPHABETS:
        sizes = rng.sample(range(4, 12), 2)
        left, right = (draw_labels(rng, alphabet, size) for size in sizes)
        yield left, right


TINY_GAIN = Kind(
    "tiny_gain",
    "Your function mishandles two sides whose mixes are almost the same. The gain is then tiny, "
    "but it is not 0, and it is not rounding error.",
    lambda left, right: 1e-7 < impurity.gini_gain(left, right) < 1e-4,
    edge=True,
)

SIDE_LADDERS = [
    ladders.long_lists(lambda: [(ladders.LONG[:-9], ladders.LONG[-20:])]),
    Ladder(
        "tiny_side",
        "Your function mishandles a side that is tiny beside the other. However small its weight "
        "is, it counts.",
        lambda: [([0, 1], [0] * 2080)],
        clue="10 100 1000 round",
    ),
    Ladder(
        TINY_GAIN.id,
        TINY_GAIN.explanation,
        lambda: [([0] * 240 + [1] * 240, [0] * 240 + [1] * 241)],
    ),
]

SIDE_KINDS = [
    Kind(
        "empty_side",
        "A side may be empty. It then has a weight of 0 and adds nothing, and the other side "
        "still counts in full.",
        lambda left, right: not left or not right,
        edge=True,
    ),
    replace(PURE, test=lambda left, right: len(set(left + right)) == 1),
    TINY_GAIN,
    Kind(
        "false_side",
        "Your function mishandles a side whose labels are all 0 or `False`. It is not empty: "
        "test a side's length, since `any` looks at the labels themselves.",
        lambda *sides: all(sides) and not all(map(any, sides)),
        edge=True,
    ),
    *label_kinds(operator.add),
    false_label(operator.add, edge=False),
]
