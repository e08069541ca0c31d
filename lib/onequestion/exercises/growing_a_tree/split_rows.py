"""`split_rows`: which rows go to each side."""

import contextlib
import itertools
import random
from collections.abc import Iterator
from operator import ge, gt, le, lt
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind, close
from onequestion.exercises.growing_a_tree.predict import AT_LEAST, EQUAL_LOST
from onequestion.exercises.shared.labels import FALSE_AND_TRUE, false_label, only_when
from onequestion.exercises.shared.trees import AROUND_A_THRESHOLD, draw_table, value_kinds
from onequestion.plain import Labels, Rows


def tables_to_split(rng: random.Random) -> Iterator[Case]:
    yield from [
        ([[5], [1]], ["a", "b"], 0, 3),
        ([[5], [1]], ["a", "b"], 0, 9),
        ([[5], [1]], ["a", "b"], 0, 0.5),
        ([[1, 8], [6, 2], [3, 9]], ["a", "b", "c"], 1, 5),
        ([[4], [2], [3]], ["a", "b", "c"], 0, 3),
        ([[7, 1], [7, 1], [2, 4]], ["a", "b", "a"], 0, 4.5),
        ([[2, 3], [9, 1], [2, 3], [9, 1]], [5, 8, 8, 5], 1, 1),
        ([[0.7], [0.2], [0.1], [0.4]], [2, 1, 2, 2], 0, 0.3),
        ([[6], [2], [6], [2]], ["a", "b", "a", "b"], 0, 4),
        ([[4], [1], [5], [2]], ["Yes ", "yes", "yes!", "Yes "], 0, 3),
        ([[4, 4], [1, 1]], ["a", "a"], 1, 2),
        ([[4]], ["a"], 0, 2),
        ([[3], [3]], ["a", "b"], 0, 3),
        ([[8] * 11 + [2], [2] * 11 + [8]], ["a", "b"], 11, 5),
    ]
    for below, threshold, above in AROUND_A_THRESHOLD:
        yield [[above], [below]], ["a", "b"], 0, threshold
    for false, true in FALSE_AND_TRUE:
        yield [[5], [1], [4], [2]], [false, true, true, false], 0, 3
    # A set of a few positions keeps their order only while they are all small.
    for size, few, many in ((12, 60, 1), (12, 1, 60), (36, 60, 1), (36, 1, 60)):
        rows: Rows = [[(few if i in (3, size - 4, size - 2) else many) + i] for i in range(size)]
        yield rows, list(range(1, size + 1)), 0, 50
    for size, columns in ((4, 3), (5, 2), (6, 3), (7, 4), (9, 3)):
        rows, labels = draw_table(rng, size, columns)
        column = size % columns
        yield rows, labels, column, sorted(row[column] for row in rows)[size // 2] + size % 2 / 2


def as_sides(lists: Any, *case: Any) -> Any:
    """The lists themselves, except that all wrong orders of the right rows come to the same."""

    def sides(four: Any) -> list[Any]:
        no_rows, no, yes_rows, yes = four
        pairs = zip(no_rows, no, strict=True), zip(yes_rows, yes, strict=True)
        return [sorted((list(row), label) for row, label in side) for side in pairs]

    right = plain.split_rows(*case)
    with contextlib.suppress(TypeError, ValueError):
        if not close(lists, right) and sides(lists) == sides(right):
            return "the right rows out of order"
    return lists


split_rows = Exercise(
    "split_rows",
    "Send each row to its side",
    2,
    reference=plain.split_rows,
    inputs=tables_to_split,
    meaning=as_sides,
    kinds=[
        Kind(
            "empty_side",
            "Your function mishandles a question that sends every row the same way. The other "
            "side is then two empty lists.",
            lambda *case: not all(plain.split_rows(*case)),
            edge=True,
        ),
        false_label(lambda rows, labels, *_: labels),
        *value_kinds(lambda rows, _, column, at: [(row[column], at) for row in rows]),
        only_when(
            "equal_rows",
            "two rows are equal. Each is a row of its own, "
            "with its own label, so neither can be looked up by its values.",
            lambda rows, *_: len(set(map(tuple, rows))) < len(rows),
        ),
    ],
    hints=[
        "Start with four empty lists, each made with a `[]` of its own.",
        "`for row, label in zip(rows, labels)` gives each row with its label. The value to test is "
        "`row[column]`.",
        "Append the whole row and its label to the two lists of one side. After the loop, return "
        "all four, the no side first.",
    ],
)


def sent(tests: Any, rows: Rows, labels: Labels, column: int, at: float) -> list[list[Any]]:
    """The four lists, given how a value is tested for the no side and for the yes side."""
    return [
        [item for row, item in zip(rows, items) if test(row[column], at)]
        for test in tests
        for items in (rows, labels)
    ]


@split_rows.mistake(AT_LEAST, minor=True)
def at_least_for_above(*case: Any) -> Any:
    return sent((lt, ge), *case)


@split_rows.mistake(EQUAL_LOST, minor=True)
def equal_value_lost(*case: Any) -> Any:
    return sent((lt, gt), *case)


@split_rows.mistake(
    "A value equal to the threshold goes to both sides. It is not above it, so it answers no.",
    minor=True,
)
def equal_value_twice(*case: Any) -> Any:
    return sent((le, ge), *case)


@split_rows.mistake(
    "The two sides have changed places. Rows above the threshold answer yes, and the no side is "
    "returned first."
)
def sides_swapped(*case: Any) -> AnyOf:
    return AnyOf([sent((gt, le), *case), sent((ge, lt), *case)])


@split_rows.mistake(
    "The four lists are in another order than the one asked for: the no side's rows, its labels, "
    "the yes side's rows, its labels."
)
def rows_before_labels(*case: Any) -> Any:
    no_rows, no, yes_rows, yes = plain.split_rows(*case)
    return no_rows, yes_rows, no, yes


@split_rows.mistake(
    "Only the tested value is kept. The next question may be about another column, so keep the "
    "whole row."
)
def value_for_row(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    no_rows, no, yes_rows, yes = plain.split_rows(rows, labels, column, threshold)
    return [row[column] for row in no_rows], no, [row[column] for row in yes_rows], yes


@split_rows.mistake(
    "Only the first row is used. Every row must reach its side before anything is returned."
)
def return_inside_loop(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    return plain.split_rows(rows[:1], labels[:1], column, threshold)


@split_rows.mistake(
    "Several names stand for one list. `a = b = []` makes a single list; give each its own `[]`."
)
def one_list_shared(rows: Rows, labels: Labels, column: int, threshold: float) -> AnyOf:
    return AnyOf([[[item for pair in zip(rows, labels) for item in pair]] * 4, [rows, labels] * 2])


@split_rows.mistake(
    "`rows.index(row)` finds the first row with those values, so of two equal rows the second "
    "gets the wrong label. Go through the rows and the labels together.",
    minor=True,
    clue="index",
)
def label_found_by_index(rows: Rows, labels: Labels, column: int, threshold: float) -> AnyOf:
    """With any treatment of a value on the threshold, since both faults are minor."""
    found = [labels[rows.index(row)] for row in rows]
    tests = itertools.product((le, lt), (gt, ge))
    return AnyOf(sent(pair, rows, found, column, threshold) for pair in tests)


@split_rows.mistake(
    "The sides are right, but their rows are not in the order of the table. Sorting changes the "
    "order, and so can a set.",
    minor=True,
)
def rows_out_of_order(*case: Any) -> AnyOf:
    right = plain.split_rows(*case)
    return AnyOf([[items[::-1] for items in right], right])
