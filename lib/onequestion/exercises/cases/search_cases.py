"""The columns that lesson 5's functions are tried on, and the kinds of column among them."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

from onequestion.exercises import shared
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.column_slips import Columns
from onequestion.exercises.slips.gap_slips import Values
from onequestion.marking.spec import Kind, Ladder


def _spelt(letters: str) -> Labels:
    return [{"y": "yes", "n": "no"}.get(letter, letter) for letter in letters]


# The gaps after 1 and after 2 gain 0.02189 and 0.02192.
_ALMOST_TIED: tuple[Values, Labels] = (
    [*[1] * 10, *[2] * 9, *[3] * 12],
    _spelt("yyynnnnnnn" + "yyyynnnnn" + "yyyyyyynnnnn"),
)


def _column(rng: random.Random, size: int) -> Values:
    """Unsorted whole numbers, usually with repeats, and never all equal."""
    pool = rng.sample(range(1, 20), size - 2)
    return rng.sample([*pool, *rng.choices(pool, k=2)], size)


def value_lists(rng: random.Random) -> Iterator[tuple[Values]]:
    fixed: list[Values] = [
        [5],
        [4, 4, 4],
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
    yield from ((values,) for values in fixed)
    yield from ((_column(rng, size),) for size in (6, 7, 8, 9))


def labelled_columns(rng: random.Random) -> Iterator[tuple[Values, Labels]]:
    fixed: list[tuple[Values, Labels]] = [
        ([8, 3], _spelt("yy")),
        ([9, 4, 9, 4], _spelt("yynn")),
        ([2, 5], _spelt("ny")),
        ([1, 2, 3, 4], _spelt("nyyy")),
        ([1, 2, 3, 4], _spelt("yyyn")),
        ([1, 2, 3, 4, 5], _spelt("nnyyn")),
        ([30, 10, 40, 20], _spelt("ynyn")),
        ([1, 20, 2, 30], _spelt("ynnn")),
        ([3, 3, 6, 6, 9], _spelt("nnnyy")),
        ([5, 2, 2, 5, 2], [1, 1, 0, 1, 0]),
        ([1, 4, 4, 4, 7], [0, 0, 1, 1, 1]),
        ([-7, -2, -5, -1, -4], [0, 1, 0, 0, 1]),
        ([0, 3, -2], _spelt("nyn")),
        ([2, 0, 5], _spelt("yny")),
        ([0, -1, 0, 5], _spelt("ynyy")),
        ([-2, 2, 4, 6], [True, False, False, False]),
        ([0.25, 0.5, 0.75, 4.5], _spelt("nnyy")),
        ([0.5, 2.6, 2.7, 2.8, 6.0], [1, 1, 0, 0, 1]),
        ([-1, 1.0000113, 1.0000115, 3], _spelt("nnyy")),
        ([-1, 1, 2, 3], _spelt("nyyn")),
        ([1, 2, 3, 4, 5], ["A", "a", "a", "AA", "A"]),
        _ALMOST_TIED,
        ([-value for value in _ALMOST_TIED[0]], _ALMOST_TIED[1]),
        ([16, 1, 9, 8, 24], _spelt("ynyny")),
        ([1, 2, 3, 4, 5, 6], _spelt("ynnyyy")),
        ([1, 2, 3, 4, 5, 6], _spelt("aabcbc")),
        ([6, 5, 4, 3, 2, 1], [7, 3, 5, 5, 3, 3]),
        ([2, 4, 6, 8, 10, 12, 14], _spelt("nnnynyn")),
    ]
    yield from fixed
    for alphabet in shared.ALPHABETS[2:6]:
        yield _column(rng, 7), shared.draw_labels(rng, alphabet, 7)


def columns_with_a_target(rng: random.Random) -> Iterator[tuple[Values, Labels, Any]]:
    yield [4, 4], _spelt("yn"), "yes"
    yield [1, 2, 3], _spelt("nnn"), "yes"
    yield [3, 3, 6, 6, 6, 9], _spelt("yynyyn"), "yes"
    yield [1, 2, 3, 4], ["AA", "a", "A", "A"], "A"
    for turn, (values, labels) in enumerate(labelled_columns(rng)):
        yield values, labels, labels[turn % len(labels)]


def tables(rng: random.Random) -> Iterator[tuple[Columns, Labels]]:
    fixed: list[tuple[Columns, Labels]] = [
        ({"age": [30, 20]}, _spelt("yn")),
        ({"age": [30, 20], "debt": [1, 2]}, _spelt("yy")),
        ({"debt": [5, 5, 5], "age": [20, 30, 40]}, _spelt("nyy")),
        ({"age": [20, 30, 40], "debt": [5, 5, 5], "rent": [3, 1, 2]}, _spelt("yny")),
        ({"debt": [1, 2, 3], "income": [20, 40, 30]}, _spelt("nny")),
        ({"income": [20, 40, 30], "debt": [1, 2, 3]}, _spelt("nny")),
        ({"rent": [10, 20, 30, 40], "cars": [1, 1, 0, 1], "age": [7, 5, 6, 9]}, [0, 0, 1, 0]),
        ({"age": [24, 21, 22, 23], "rent": [2, 2, 1, 1], "debt": [9, 3, 7, 5]}, _spelt("yynn")),
        ({"cash": [-4, -2, -3, -1], "debt": [8, 6, 6, 8], "age": [3, 4, 5, 6]}, _spelt("abac")),
        ({"debt": [1, 2, 2, 1], "age": [7, 8, 5, 6], "rent": [30, 50, 20, 40]}, _spelt("yynn")),
        ({"cash": [-1, 1, -1], "debt": [0, 0, 4]}, _spelt("nyn")),
        ({"cash": [-10, -1, -5, 3]}, _spelt("nyyy")),
        ({"cash": [16, 1, 9, 8], "debt": [1, 1, 2, 2]}, _spelt("ynyn")),
        ({"rent": [4, 9, 9, 4]}, _spelt("yynn")),
        ({"rent": [5, 6, 7, 8, 9], "debt": [0.5, 0.1, 0.2, 0.1, 0.4]}, [1, 0, 1, 1, 1]),
        ({"age": [20, 30, 40], "dose": [0.000001, 0.000003, 0.000002]}, _spelt("nyn")),
    ]
    yield from fixed
    values, labels = _ALMOST_TIED
    nearly_tied: list[tuple[str, Values]] = [
        (name, [int(v > cut) for v in values]) for name, cut in (("cars", 1), ("pets", 2))
    ]
    yield from ((dict(columns), labels) for columns in (nearly_tied, reversed(nearly_tied)))
    for alphabet in shared.ALPHABETS[:2]:
        names = rng.sample(["age", "debt", "income", "rent"], 2)
        yield {name: _column(rng, 5) for name in names}, shared.draw_labels(rng, alphabet, 5)


def _wide_table() -> tuple[Columns, Labels]:
    columns: Columns = {f"x{n}": [1, 2, 2] for n in range(33)}
    return columns | {"x31": [1, 1, 2]}, _spelt("nny")


def _long_table(n: int) -> tuple[Columns, Labels]:
    values, labels = large.long_column(n)
    return {"age": list(values)}, labels


TABLE_LADDERS = [
    Ladder(
        "many_columns",
        "Your function goes wrong only on a table with dozens of columns. Every one must be tried.",
        lambda: [_wide_table()],
    ),
    large.thinned(lambda: map(_long_table, [66])),
]


def _kind(id: str, when: str, test: Callable[[Values], bool]) -> Kind:
    return Kind(id, f"Your function goes wrong only when {when}", lambda values, *_: test(values))


def has_close_values(values: Values) -> bool:
    return any(0 < b - a < 1e-3 for a, b in itertools.pairwise(sorted(values)))


NEAR_TIE = Kind(
    "near_tie",
    "Your function mishandles two questions whose gains are almost equal. That is not a tie: "
    "compare the gains as they are, without rounding them or allowing a margin.",
    lambda _, labels: labels == _ALMOST_TIED[1],
    edge=True,
)
VALUE_KINDS = [
    _kind(
        "repeated_values",
        "a value occurs more than once. Equal values have no gap between them, and always go to "
        "the same side. Check too that a loop's length comes from the list that it goes through.",
        lambda values: len(set(values)) < len(values),
    ),
    _kind(
        "unsorted_values",
        "the values are not in ascending order already. They can come in any order.",
        lambda values: values != sorted(values),
    ),
    _kind(
        "negative_values",
        "some values are negative or 0. Look for a starting value of 0, or a test that treats 0 "
        "as 'nothing'.",
        lambda values: min(values) <= 0,
    ),
    _kind(
        "lowest_is_zero",
        "the lowest value is 0. Look for a starting value of 0, which the first row then equals.",
        lambda values: min(values) == 0,
    ),
    _kind(
        "fractional_values",
        "the values are not whole numbers. Look for `int`, `//`, `round` or `range`.",
        lambda values: any(value != int(value) for value in values),
    ),
    _kind(
        "close_values",
        "two values are very close together. However narrow a gap is, it needs its own threshold, "
        "so do not round, and do not use a fixed step.",
        has_close_values,
    ),
]
ALL_EQUAL = Kind(
    "all_equal",
    "When all the values are equal there are no gaps, and the result should be an empty list.",
    lambda values, *_: len(set(values)) == 1,
    edge=True,
)
LABEL_KINDS = [
    kind
    for kind in shared.label_kinds(lambda values, labels, *_: labels)
    if kind.id != "equal_counts"
]
