"""Lesson 6's first two functions: what a leaf says, and which rows go to each side."""

import functools
import itertools
import operator
import random
from collections.abc import Iterator
from typing import Any, cast

from onequestion import plain
from onequestion.exercises import shared
from onequestion.exercises.gini_slips import Step
from onequestion.exercises.majority_slips import TIED, declare_majority_slips, winners
from onequestion.exercises.tree_shapes import RIGHT, commonest, draw_table
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, law
from onequestion.plain import Labels, Rows

AT_THRESHOLD = (
    "A value equal to the threshold is sent to the yes side. The question is `value > threshold`, "
    "so such a value answers no."
)
EQUAL_LOST = (
    "A value equal to the threshold goes to neither side. Whatever is not above it answers no."
)


def leaves(rng: random.Random) -> Iterator[tuple[Labels]]:
    yield from shared.groups(rng)
    for letters in ("abb", "bba", "baac", "bcab", "acbcdca", "bbcacac", "dbabccb", "caaab"):
        yield (list(letters),)
    yield from ((list("abccc"),), (list("bcaaad"),), ([0, 0, 1],), ([False, False, False, True],))
    yield from (([1, 0, 0],), ([True, False, False],), ([9, 4, 4, 7],), ([5, 8, 2, 8, 6],))


@law("The result must be one of the labels in the list.")
def one_of_the_labels(result: Any, labels: Labels) -> bool:
    return result in labels


majority_label = Exercise(
    "majority_label",
    "What a leaf says",
    1,
    reference=plain.majority_label,
    inputs=leaves,
    meaning=lambda label, labels: RIGHT if label in commonest(labels) else [label],
    kinds=[
        Kind("tied_labels", TIED, lambda labels: len(commonest(labels)) > 1, edge=True),
        *shared.GROUP_KINDS[1:],
    ],
    laws=[one_of_the_labels],
    hints=[
        "`labels.count(label)` says how often one label occurs.",
        "Go through the labels, and remember the one with the highest count so far, and that "
        "count. Return the label after the loop.",
    ],
)


@majority_label.recipe
def choosing(labels: Labels, counted: Step = list, choose: Step = winners) -> Any:
    return choose(counted(labels) or labels)


declare_majority_slips(majority_label)
majority_label.slip(
    "first_skipped",
    "The first label is not counted. Positions in a list start at 0.",
    counted=lambda labels: labels[1:],
)
majority_label.slip(
    "last_skipped",
    "The last label is not counted. `range(n)` already stops at n − 1.",
    counted=lambda labels: labels[:-1],
)


@majority_label.mistake(
    'A label of 0 or `False` loses its place, because `if` takes it for "nothing yet". Test with '
    "`is None`, or start from the first label.",
    minor=True,
)
def false_label(labels: Labels) -> Any:
    best = None
    for label in labels:
        if not best or labels.count(label) > labels.count(best):
            best = label
    return best


def tables_to_split(rng: random.Random) -> Iterator[Case]:
    yield from [
        ([[5], [1]], ["a", "b"], 0, 3),
        ([[5], [1]], ["a", "b"], 0, 9),
        ([[5], [1]], ["a", "b"], 0, 0),
        ([[1, 8], [6, 2], [3, 9]], ["a", "b", "c"], 1, 5),
        ([[4], [2], [3]], ["a", "b", "c"], 0, 3),
        ([[7, 1], [7, 1], [2, 4]], ["a", "b", "a"], 0, 4.5),
        ([[2, 1], [9, 0], [2, 1], [9, 0]], [0, 1, 1, 0], 1, 0),
        ([[0.7], [0.2], [-1.5], [0.4]], [True, False, True, True], 0, 0.3),
    ]
    for size, columns in ((4, 3), (5, 2), (6, 3), (7, 4), (9, 3)):
        rows, labels = draw_table(rng, size, columns)
        column = size % columns
        yield rows, labels, column, sorted(row[column] for row in rows)[size // 2] + size % 2 / 2


split_rows = Exercise(
    "split_rows",
    "Send each row to its side",
    2,
    reference=plain.split_rows,
    inputs=tables_to_split,
    kinds=[
        Kind(
            "empty_side",
            "Your function mishandles a question that sends every row the same way. The other "
            "side is then two empty lists.",
            lambda *case: not all(plain.split_rows(*case)),
            edge=True,
        )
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
slip("at_least_for_above", AT_THRESHOLD, minor=True, says_yes=operator.ge)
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
    "equals_for_above",
    "The value is tested for being equal to the threshold. The question is whether it is above.",
    says_yes=operator.eq,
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
slip(
    "columns_from_one",
    "The column before the right one is tested. Columns are numbered from 0, like any list.",
    value=lambda row, column: row[column - 1],
)
slip(
    "column_number_compared",
    "The column's number is compared with the threshold. Compare the row's value in that column.",
    value=lambda row, column: column,
)
slip(
    "whole_row_compared",
    "A whole row is compared with the threshold. Pick one row first, and then its value in the "
    "column: `rows[column]` is a row, not a column.",
    value=lambda row, column: row,
)
slip(
    "return_inside_loop",
    "Only the first row is sorted. Is `return` inside the loop? It ends the function at once.",
    visited=lambda positions: positions[:1],
)
slip(
    "last_only",
    "Only the last row is kept. Make the lists before the loop, and do the testing inside it.",
    visited=lambda positions: positions[-1:],
)
slip(
    "first_skipped",
    "The first row is left out. Positions in a list start at 0.",
    visited=lambda positions: positions[1:],
)
slip(
    "last_skipped",
    "The last row is left out. `range(n)` already stops at n − 1.",
    visited=lambda positions: positions[:-1],
)


@split_rows.mistake(
    "The sides are right, but their rows have been sorted. Keep them in the order of the table.",
    minor=True,
)
def rows_sorted(rows: Rows, labels: Labels, column: int, threshold: float) -> Any:
    order = sorted(range(len(rows)), key=lambda i: rows[i][column])
    return splitting(rows, labels, column, threshold, visited=lambda _: order)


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
