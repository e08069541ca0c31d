"""Lesson 6's `split_rows`: which rows go to each side."""

import contextlib
import functools
import itertools
import operator
import random
from collections.abc import Iterator
from typing import Any, cast

from onequestion import plain
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases.tree_shapes import draw_table
from onequestion.exercises.slips.loop_slips import (
    EQUAL_LOST,
    declare_loop_slips,
    declare_question_slips,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, Step
from onequestion.marking.values import close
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
    for below, threshold, above in awkward.AROUND_A_THRESHOLD:
        yield [[above], [below]], ["a", "b"], 0, threshold
    for false, true in awkward.FALSE_AND_TRUE:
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
        awkward.false_label(lambda rows, labels, *_: labels),
        *awkward.value_kinds(lambda rows, _, column, at: [(row[column], at) for row in rows]),
        Kind(
            "number_labels",
            "Your function goes wrong only when the labels are numbers or booleans. Pass each "
            "label on as it is.",
            lambda rows, labels, *_: not isinstance(labels[0], str),
        ),
        Kind(
            "equal_rows",
            "Your function goes wrong only when two rows are equal. Each is a row of its own, "
            "with its own label, so neither can be looked up by its values.",
            lambda rows, *_: len(set(map(tuple, rows))) < len(rows),
        ),
        Kind(
            "repeated_labels",
            "Your function goes wrong only when two rows have the same label. Each keeps its own "
            "place, so a row cannot be looked up by its label.",
            lambda rows, labels, *_: len(set(labels)) < len(labels),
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


@split_rows.recipe
def splitting(
    rows: Rows,
    labels: Labels,
    column: int,
    threshold: float,
    visited: Step = list,
    value: Step = operator.getitem,
    says_yes: Step = operator.gt,
    says_no: Step | None = None,
    row_items: Step = lambda rows, i, column: [rows[i]],
    label_items: Step = lambda rows, labels, i: [labels[i]],
    result: Step = lambda *lists: lists,
) -> Any:
    lists: list[list[Any]] = [[], [], [], []]
    for i in visited(range(len(rows))):
        yes = says_yes(tested := value(rows[i], column), threshold)
        for start in [0] * (says_no(tested, threshold) if says_no else not yes) + [2] * yes:
            lists[start] += row_items(rows, i, column)
            lists[start + 1] += label_items(rows, labels, i)
    return result(*lists)


slip = split_rows.slip
declare_question_slips(split_rows)
slip("equal_value_lost", EQUAL_LOST, minor=True, says_no=operator.lt)
slip(
    "equal_value_twice",
    "A value equal to the threshold goes to both sides. It is not above it, so it answers no.",
    minor=True,
    says_yes=operator.ge,
    says_no=operator.le,
)
slip(
    "sides_swapped",
    "The two sides have changed places. Rows above the threshold answer yes, and the no side is "
    "returned first.",
    result=lambda *lists: lists[2:] + lists[:2],
)
slip(
    "else_missing",
    "Every row goes to the no side, even one that has gone to the yes side. Is an `else` missing?",
    says_no=lambda value, threshold: True,
)
slip(
    "no_side_empty",
    "Rows that answer no are dropped. They belong in the first two lists.",
    says_no=lambda value, threshold: False,
)
slip(
    "rows_before_labels",
    "The four lists are in another order than the one asked for: the no side's rows, its labels, "
    "the yes side's rows, its labels.",
    result=lambda a, b, c, d: (a, c, b, d),
)
for order in itertools.permutations(range(4)):
    if order not in ((0, 1, 2, 3), (2, 3, 0, 1), (0, 2, 1, 3)):
        reordered = split_rows.cooked({"result": lambda *lists, o=order: [lists[i] for i in o]})
        split_rows.version_of("rows_before_labels")(reordered)
slip(
    "two_pairs",
    "The lists come back as two pairs. Return the four side by side, with no inner brackets.",
    result=lambda *lists: (lists[:2], lists[2:]),
)
slip(
    "labels_left_out",
    "Only the rows come back. Each side needs its labels too, so there are four lists.",
    result=lambda *lists: lists[::2],
)
slip(
    "rows_left_out",
    "Only the labels come back. Each side needs its rows too, to be asked the next question.",
    result=lambda *lists: lists[1::2],
)
slip(
    "value_for_row",
    "Only the tested value is kept. The next question may be about another column, so keep the "
    "whole row.",
    row_items=lambda rows, i, column: [rows[i][column]],
)
slip(
    "position_for_row",
    "A row's position is kept in place of the row that stands there.",
    row_items=lambda rows, i, column: [i],
)
slip(
    "rows_run_together",
    "The rows' values are run together in one flat list. `+=` and `extend` add each value of a "
    "row; `append` adds the row as one item.",
    row_items=lambda rows, i, column: rows[i],
)
slip(
    "whole_table_appended",
    "The whole table is appended each time. Append the one row that you have just tested.",
    row_items=lambda rows, i, column: [rows],
)
slip(
    "all_labels_appended",
    "The whole list of labels is appended each time. Append only this row's label.",
    label_items=lambda rows, labels, i: [labels],
)
slip(
    "labels_not_kept",
    "The lists of labels stay empty. Whenever a row joins a side, its label must too.",
    label_items=lambda rows, labels, i: [],
)
slip(
    "label_position_stuck",
    "Every row gets the same label. The position in `labels` has to move on with the row.",
    label_items=lambda rows, labels, i: labels[:1],
)
slip(
    "label_found_by_index",
    "`rows.index(row)` finds the first row with those values, so of two equal rows the second "
    "gets the wrong label. Go through the rows and the labels together.",
    minor=True,
    clue="index",
    label_items=lambda rows, labels, i: [labels[rows.index(rows[i])]],
)
slip(
    "first_column_only",
    "The first column is always tested. `column` says which one to use.",
    value=lambda row, column: row[0],
)
split_rows.rare_slip(
    "column_removed",
    "The tested column is taken out of the rows. It may be asked about again, so keep rows whole.",
    row_items=lambda rows, i, column: [rows[i][:column] + rows[i][column + 1 :]],
)
split_rows.rare_slip(
    "column_not_used",
    "The last value of a row is tested, or every value. Test only the one in `column`.",
    value=lambda row, column: row[-1],
)
split_rows.also("column_not_used", value=lambda row, column: max(row))
split_rows.also("column_not_used", value=lambda row, column: min(row))
declare_loop_slips(split_rows, "visited", "row")


@split_rows.mistake(
    "The sides are right, but their rows are not in the order of the table. Sorting changes the "
    "order, and so can a set.",
    minor=True,
)
def rows_out_of_order(rows: Rows, labels: Labels, column: int, threshold: float) -> AnyOf:
    case = rows, labels, column, threshold
    return AnyOf([splitting(*case, visited=reversed), plain.split_rows(*case)])


@split_rows.mistake(
    "The rows reach the right sides, but the labels are dealt out in their old order. A label "
    "must go wherever its own row goes."
)
def labels_dealt_in_order(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    no_rows, _, yes_rows, _ = plain.split_rows(rows, labels, column, threshold)
    no, yes = len(no_rows), len(yes_rows)
    return AnyOf((no_rows, labels[:no], yes_rows, rest) for rest in (labels[no:], labels[:yes]))


@split_rows.mistake(
    "Several names stand for one list. `a = b = []` makes a single list; give each its own `[]`."
)
def one_list_shared(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    return [[item for pair in zip(rows, labels) for item in pair]] * 4


split_rows.version_of("one_list_shared")(lambda rows, labels, *_: [rows, labels] * 2)
split_rows.version_of("rows_run_together")(
    split_rows.cooked(
        {
            "row_items": lambda rows, i, column: rows[i],
            "label_items": lambda rows, labels, i: list(labels[i]),
        }
    )
)
split_rows.version_of("label_position_stuck")(
    lambda rows, labels, column, at: splitting(rows, [labels[column]] * len(rows), column, at)
)


@split_rows.mistake(
    "The rows reach the right sides, but the labels do not. Check which list each label joins, and "
    "that it is appended in the same branch as its row."
)
def labels_astray(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    no_rows, no, yes_rows, yes = plain.split_rows(rows, labels, column, threshold)
    places = [(labels, yes), (no, labels), (labels, []), ([], labels), (labels, labels)]
    return AnyOf((no_rows, first, yes_rows, second) for first, second in places)


@split_rows.mistake("The two positions are the wrong way round. A value is `rows[i][column]`.")
def column_before_row(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    values = iter([rows[column][i] for i in range(len(rows))])
    return splitting(rows, labels, column, threshold, value=lambda *_: next(values))


@split_rows.mistake(
    "A list is replaced by the result of `append`, which is `None`. `append` changes the list "
    "itself, so call it without assigning."
)
def append_assigned(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    def grown(items: list[Any]) -> Any:
        return functools.reduce(lambda kept, item: kept.append(item), items, cast(Any, []))

    return [grown(items) for items in plain.split_rows(rows, labels, column, threshold)]
