"""The columns that lesson 5's functions are tried on, and what each gap of a column gains."""

import functools
import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from onequestion import plain
from onequestion.authoring import Case, Kind, Ladder
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    ALPHABETS,
    crowded,
    draw_labels,
    false_label,
    label_kinds,
    only_when,
)
from onequestion.plain import Labels

Values = list[float]
Scored = list[tuple[Any, ...]]  # things tried, each ending in its gain
TIE = 1e-9
STARTING_GAINS = (0, -1, -math.inf)


def listed(values: Iterable[float]) -> str:
    return ", ".join(f"{value:.8g}" for value in values)


def midpoints(ordered: Iterable[float]) -> Values:
    return [(low + high) / 2 for low, high in itertools.pairwise(ordered)]


def divide(values: Sequence[float], labels: Sequence[Any], at: float) -> tuple[Labels, Labels]:
    no = [label for value, label in zip(values, labels) if value <= at]
    return no, [label for value, label in zip(values, labels) if value > at]


@functools.lru_cache(maxsize=4096)
def _curve(values: tuple[float, ...], labels: tuple[Any, ...]) -> Scored:
    return list(plain.sweep(list(values), list(labels)).items())


def curve(values: Values, labels: Labels) -> Scored:
    """Each gap's midpoint and gain."""
    return _curve(tuple(values), tuple(labels))


def best_gain(values: Values, labels: Labels) -> float:
    return max((gain for _, gain in curve(values, labels)), default=-1)


def gain_at(values: Values, labels: Labels, threshold: float) -> float:
    """The gain of a threshold, or −1 if it leaves a side empty."""
    gap = sum(value <= threshold for value in set(values)) - 1
    return curve(values, labels)[gap][1] if 0 <= gap < len(set(values)) - 1 else -1


def highest(scored: Scored) -> Scored:
    top = max((tried[-1] for tried in scored), default=0)
    return [tried for tried in scored if tried[-1] >= top - TIE]


def split_made(result: Any, values: Values, labels: Labels, best: float) -> list[float]:
    """Which split a threshold makes, with every best one alike, and the gain claimed for it."""
    threshold, gain = result
    is_best = gain_at(values, labels, threshold) >= best - TIE
    return [-1 if is_best else sum(value <= threshold for value in values), gain]


def spelt(letters: str) -> Labels:
    return [{"y": "yes", "n": "no"}.get(letter, letter) for letter in letters]


# The gaps after 1 and after 2 gain 0.02189 and 0.02192.
ALMOST_TIED: tuple[Values, Labels] = (
    [*[1] * 10, *[2] * 9, *[3] * 12],
    spelt("yyynnnnnnn" + "yyyynnnnn" + "yyyyyyynnnnn"),
)


def draw_column(rng: random.Random, size: int) -> Values:
    """Unsorted whole numbers, usually with repeats, and never all equal."""
    pool = rng.sample(range(1, 20), size - 2)
    return rng.sample([*pool, *rng.choices(pool, k=2)], size)


def labelled_columns(rng: random.Random) -> Iterator[Case]:
    yield from [
        ([8, 3], spelt("yy")),
        ([9, 4, 9, 4], spelt("yynn")),
        ([2, 5], spelt("ny")),
        ([2, 3, 4], [0, -1, -1]),
        ([1, 2, 3, 4], spelt("nyyy")),
        ([1, 2, 3, 4], spelt("yyyn")),
        ([1, 2, 3, 4, 5], spelt("nnyyn")),
        ([30, 10, 40, 20], spelt("ynyn")),
        ([1, 20, 2, 30], spelt("ynnn")),
        ([3, 3, 6, 6, 9], spelt("nnnyy")),
        ([2, 1, 1, 1, 3, 2], [2, 3, 2, 3, 2, 3]),
        ([5, 3, 3, 2, 5, 5], [3, 2, 3, 3, 3, 1]),
        ([5, 2, 2, 5, 2], [1, 1, 0, 1, 0]),
        ([15, 5, 3, 1, 5, 4, 1], [2, 1, 1, 1, 1, 2, 2]),
        ([1, 4, 4, 4, 7], [0, 0, 1, 1, 1]),
        ([-7, -2, -5, -1, -4], [0, 1, 0, 0, 1]),
        ([0, 3, -2], spelt("nyn")),
        ([2, 0, 5], spelt("yny")),
        ([0, -1, 0, 5], spelt("ynyy")),
        ([-2, 2, 4, 6], [True, False, False, False]),
        ([0.25, 0.5, 0.75, 4.5], spelt("nnyy")),
        ([0.5, 2.6, 2.7, 2.8, 6.0], [1, 1, 0, 0, 1]),
        ([-1, 1.0000113, 1.0000115, 3], spelt("nnyy")),
        ([-1, 1, 2, 3], spelt("nyyn")),
        ([1, 2, 3, 4, 5], ["A", "a", "a", "AA", "A"]),
        ALMOST_TIED,
        ([-value for value in ALMOST_TIED[0]], ALMOST_TIED[1]),
        ([16, 1, 9, 8, 24], spelt("ynyny")),
        ([1, 2, 3, 4, 5, 6], spelt("ynnyyy")),
        ([1, 2, 3, 4, 5, 6], spelt("aabcbc")),
        ([6, 5, 4, 3, 2, 1], [7, 3, 5, 5, 3, 3]),
        ([2, 4, 6, 8, 10, 12, 14], spelt("nnnynyn")),
    ]
    yield from (([value for (value,) in rows], labels) for rows, labels in crowded(40))
    for alphabet in ALPHABETS[2:6]:
        yield draw_column(rng, 7), draw_labels(rng, alphabet, 7)


def long_column(n: int) -> tuple[list[int], Labels]:
    """The best gap is the last but one, which no thinning of the gaps keeps."""
    return list(range(n)), ["no"] * (n - 2) + ["yes"] * 2


def thinned(
    rungs: Callable[[], Iterable[Case]], steps: int = ladders.QUADRATIC, clue: str = ""
) -> Ladder:
    return Ladder(
        "long_column",
        "Your function is right on short columns, but not on this long one. Every gap counts, "
        "however many there are. Look for a slice, a sample, percentiles or a least size for a "
        f"side. {ladders.SPEED_IS_FREE}",
        rungs,
        steps,
        clue=clue,
    )


def has_close_values(values: Values) -> bool:
    return any(0 < b - a < 1e-3 for a, b in itertools.pairwise(sorted(values)))


def no_gain(test: Callable[..., bool]) -> Kind:
    return Kind(
        "no_gain",
        "When no question gains anything, one must still be returned, with rows on both sides and "
        "a gain of 0. A search that starts from a best gain of 0, and accepts only more, never "
        "picks one; and the highest value will not do as a threshold, since nothing is above it.",
        test,
        edge=True,
    )


NEAR_TIE = Kind(
    "near_tie",
    "Your function mishandles two questions whose gains are almost equal. That is not a tie: "
    "compare the gains as they are, without rounding them or allowing a margin.",
    lambda _, labels: labels == ALMOST_TIED[1],
    edge=True,
)

ALL_EQUAL = Kind(
    "all_equal",
    "When all the values are equal there are no gaps, and the result should be an empty list.",
    lambda values, *_: len(set(values)) == 1,
    edge=True,
)
VALUE_KINDS = [
    only_when(
        "repeated_values",
        "a value occurs more than once. Equal values have no gap between them, and always go to "
        "the same side. Check too that a loop's length comes from the list that it goes through.",
        lambda values, *_: len(set(values)) < len(values),
    ),
    only_when(
        "unsorted_values",
        "the values are not in ascending order already. They can come in any order.",
        lambda values, *_: values != sorted(values),
    ),
    only_when(
        "negative_values",
        "some values are negative or 0. Look for a starting value of 0, or a test that treats 0 "
        "as 'nothing'.",
        lambda values, *_: min(values) <= 0,
    ),
    only_when(
        "fractional_values",
        "the values are not whole numbers. Look for `int`, `//`, `round` or `range`.",
        lambda values, *_: any(value != int(value) for value in values),
    ),
    only_when(
        "close_values",
        "two values are very close together. However narrow a gap is, it needs its own threshold, "
        "so do not round, and do not use a fixed step.",
        lambda values, *_: has_close_values(values),
    ),
]
LABEL_KINDS = [
    *label_kinds(lambda values, labels, *_: labels),
    false_label(lambda values, labels, *_: labels, edge=False),
]
