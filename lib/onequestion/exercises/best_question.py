"""Lesson 5: the search for the best question."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

from onequestion import impurity, splits, working
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.cases import search_cases
from onequestion.exercises.cases.search_cases import ALL_EQUAL, LABEL_KINDS, VALUE_KINDS
from onequestion.exercises.one_question import gini_gain, sides
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips import column_slips, gap_slips, search_slips, sweep_slips
from onequestion.exercises.slips.column_slips import Columns
from onequestion.exercises.slips.gap_slips import Values
from onequestion.exercises.slips.threshold_search import TIE, best_gain, curve, gain_at, highest
from onequestion.marking.problems import Choice, Exercise, Lesson, Number, Written
from onequestion.marking.spec import Kind, law

READY_MADE = ["best_question", "best_questions", "gain_curve"]


def _listed(values: Any) -> str:
    return ", ".join(f"{value:.8g}" for value in values)


def _ages(distinct: int, repeats: int, shuffle: int) -> list[int]:
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(1000 * shuffle + 10 * distinct + repeats).random
    ages = sorted(range(21, 60), key=lambda _: draw())[:distinct]
    return sorted(ages + ages[:repeats], key=lambda _: draw())


def _age_lists() -> Iterator[tuple[int, int, int]]:
    return itertools.product(range(4, 13), range(3, 6), range(6))


count_gaps = Number(
    "count_gaps",
    "How many thresholds?",
    1,
    variants=lambda: [variant for variant in _age_lists() if variant[1] <= variant[0]],
    asks=lambda *variant: (
        f"Some applicants are aged **{_listed(_ages(*variant))}**. In how many different ways can "
        "a question `age > threshold` split them, with someone on each side?"
    ),
    value=lambda distinct, repeats, _: distinct - 1,
    working=lambda distinct, repeats, _: (
        f"There are {distinct} distinct ages, with {distinct - 1} gaps between them."
    ),
    hints=["Write the ages in order, each one once. Where can a threshold go?"],
)


@count_gaps.mistake(
    "That is the number of distinct ages. A threshold goes between two of them, and one above the "
    "oldest leaves the yes side empty."
)
def values_for_gaps(distinct: int, repeats: int, _: int) -> int:
    return distinct


@count_gaps.mistake("That includes a threshold beyond each end, and those leave a side empty.")
def ends_included(distinct: int, repeats: int, _: int) -> int:
    return distinct + 1


@count_gaps.mistake("That counts a gap between people of the same age. No threshold parts them.")
def repeats_kept(distinct: int, repeats: int, _: int) -> int:
    return distinct + repeats - 1


@count_gaps.mistake("That is the number of applicants. Count the gaps between distinct ages.")
def rows_for_gaps(distinct: int, repeats: int, _: int) -> int:
    return distinct + repeats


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
    inputs=search_cases.value_lists,
    ladders=[large.thinned(lambda: ((list(range(n)),) for n in large.doubling(130, 3)))],
    kinds=[
        ALL_EQUAL,
        Kind(
            "two_values",
            "Your function mishandles a column with exactly two distinct values. It has one gap.",
            lambda values: len(set(values)) == 2,
        ),
        *VALUE_KINDS,
    ],
    laws=[one_for_each_gap, inside_the_values],
    working=lambda values: (
        f"in order, the distinct values are {_listed(sorted(set(values)))}, and each threshold is "
        "the average of two neighbours."
    ),
    hints=[
        "First get the distinct values in order. `set` drops repeats, and `sorted` makes a list.",
        "Each value but the last has a next one. Their midpoint is their sum divided by 2.",
    ],
)
gap_slips.declare_threshold_slips(candidate_thresholds)


def _split_made(result: Any, values: Values, labels: Labels, best: float) -> list[float]:
    """Which split a threshold makes, with every best one alike, and the gain claimed for it."""
    threshold, gain = result
    is_best = gain_at(values, labels, threshold) >= best - TIE
    return [-1 if is_best else sum(value <= threshold for value in values), gain]


@law("The gain returned must be the gain of `value > threshold` at the threshold returned.")
def gain_of_its_threshold(result: Any, values: Values, labels: Labels) -> bool:
    return abs(gain_at(values, labels, result[0]) - result[1]) < 1e-7


@law("No other threshold may gain more than the one returned.")
def none_better(result: Any, values: Values, labels: Labels) -> bool:
    return gain_at(values, labels, result[0]) >= best_gain(values, labels) - TIE


def _best_threshold(values: Values, labels: Labels) -> Any:
    """On a handful of rows, trying every gap is quicker than setting up the library's sweep."""
    best = highest(curve(values, labels))
    return best[0] if best else splits.best_threshold(values, labels)  # which says what is wrong


def _no_gain(test: Callable[..., bool]) -> Kind:
    return Kind(
        "no_gain",
        "When no question gains anything, one must still be returned, with rows on both sides and "
        "a gain of 0. A search that starts from a best gain of 0, and accepts only more, never "
        "picks one; and the highest value will not do as a threshold, since nothing is above it.",
        test,
        edge=True,
    )


best_threshold = Exercise(
    "best_threshold",
    "The best threshold",
    3,
    reference=_best_threshold,
    inputs=search_cases.labelled_columns,
    # Enough lines to try half of the long column's gaps. A search that tries more is let off.
    ladders=[large.thinned(lambda: map(large.long_column, (42, 202)), steps=70_000)],
    builds_on=[gini_gain, candidate_thresholds],
    kinds=[
        _no_gain(lambda *rows: best_gain(*rows) < TIE),
        search_cases.NEAR_TIE,
        *VALUE_KINDS,
        *LABEL_KINDS,
    ],
    laws=[gain_of_its_threshold, none_better],
    meaning=lambda result, values, labels: _split_made(
        result, values, labels, best_gain(values, labels)
    ),
    working=lambda *rows: (
        "; ".join(
            f"the question `value > {t:.8g}` has a gain of {abs(g):.3f}" for t, g in curve(*rows)
        )
        + "."
    ),
    forbids=READY_MADE,
    hints=[
        "Loop over `candidate_thresholds(values)`. For each one, build the two lists of labels.",
        "`zip(values, labels)` gives each value with its label. `gini_gain` scores the two lists.",
        "Keep the best threshold and its gain in two variables. Start the gain below 0, so that "
        "the first threshold always replaces it, and return both after the loop.",
    ],
)
search_slips.declare_search_slips(best_threshold, candidate_thresholds)

tied_thresholds = Choice(
    "tied_thresholds",
    "Two answers",
    1,
    right="c",
    options={
        "a": "Work out the gain at 3.5 as well. Is it any lower?",
        "b": "Work out the gain at 1.5 as well. Is it any lower?",
        "c": "Each peels off one 'no' and leaves two 'yes' with the other, so both gain 1/6. Which "
        "one a program returns depends only on how it breaks ties.",
        "d": "That makes two sides of the same size, but each is half 'yes', just like the whole "
        "group. What does that gain?",
    },
    hints=["There are only three gaps. Write down the two sides for each."],
)


def _swept(good: int, bad: int, good_below: int, bad_below: int) -> tuple[Labels, Labels]:
    return sides(good_below, bad_below, good - good_below, bad - bad_below)


sweep_by_hand = Number(
    "sweep_by_hand",
    "A gap from its counts",
    1,
    variants=lambda: itertools.product(range(9, 17), range(7, 11), range(1, 4), range(3, 7)),
    asks=lambda good, bad, good_below, bad_below: (
        f"In all, **{good} loans were repaid and {bad} were not**. A sweep from the lowest value "
        f"up has reached a gap, and has so far passed **{good_below} repaid and {bad_below} not "
        "repaid**. What is the weighted Gini impurity of the split at this gap?"
    ),
    value=lambda *counts: impurity.split_impurity(*_swept(*counts)),
    working=lambda good, bad, a, b: (
        f"That leaves {good - a} and {bad - b} for the yes side, so the weighted impurity is "
        f"{working.split_impurity(*_swept(good, bad, a, b))}."
    ),
    hints=[
        "The rows passed are the no side. The yes side is whatever remains of each class.",
        "Work out each side's impurity, and weight it by that side's share of all the loans.",
    ],
)


@sweep_by_hand.mistake(
    "That uses the totals as the yes side. The rows that have been passed are no longer on it."
)
def totals_for_side(good: int, bad: int, good_below: int, bad_below: int) -> float:
    return impurity.split_impurity(*sides(good_below, bad_below, good, bad))


@sweep_by_hand.mistake("That is the plain average of the two sides. Weight them by size.")
def unweighted(*counts: int) -> float:
    return sum(map(impurity.gini, _swept(*counts))) / 2


@sweep_by_hand.mistake("That is the impurity of the rows passed. The other side counts too.")
def one_side_only(*counts: int) -> float:
    return impurity.gini(_swept(*counts)[0])


@sweep_by_hand.mistake("That is the gain. The problem asks for the impurity that is left.")
def gain_instead(*counts: int) -> float:
    return impurity.gini_gain(*_swept(*counts))


@law("There is one count for each gap, so one fewer than there are distinct values.")
def count_for_each_gap(result: list[int], values: Values, *_: Any) -> bool:
    return len(result) == len(set(values)) - 1


@law("A running count never falls.")
def never_falls(result: list[int], *_: Any) -> bool:
    return list(result) == sorted(result)


running_counts = Exercise(
    "running_counts",
    "Counting as you go",
    2,
    reference=sweep_slips.running_counts,
    inputs=search_cases.columns_with_a_target,
    ladders=[large.long_lists(lambda: ((*large.long_column(n), "no") for n in (66, 132, 264)))],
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
    laws=[count_for_each_gap, never_falls],
    working=lambda values, labels, target: (
        f"in order, the rows are `{sweep_slips.in_order(values, labels)}`, and a count is recorded "
        "wherever the next value is different."
    ),
    hints=[
        "`sorted(zip(values, labels))` is a list of (value, label) pairs in order of value.",
        "Go through every position but the last. First add 1 to the count if that row's label is "
        "the target.",
        "Then, if the next row's value is different, you are at a gap: append the count.",
    ],
)
sweep_slips.declare_count_slips(running_counts)


def _best_column(columns: Columns, labels: Labels) -> Any:
    return column_slips.over_columns(columns, labels)[0]


def _question_asked(result: Any, columns: Columns, labels: Labels) -> list[Any]:
    name, *rest = result
    split, gain = _split_made(rest, columns[name], labels, _best_column(columns, labels)[2])
    return [name if split >= 0 else "a best column", split, gain]


best_column = Exercise(
    "best_column",
    "The best of all the columns",
    2,
    reference=_best_column,
    inputs=search_cases.tables,
    ladders=search_cases.TABLE_LADDERS,
    builds_on=[best_threshold],
    kinds=[
        Kind(
            "constant_column",
            "Your function goes wrong only when some column's values are all equal. That column "
            "has no threshold, so it must not reach `best_threshold`. The columns after it must "
            "still be tried, each under its own name.",
            lambda columns, labels: any(len(set(values)) == 1 for values in columns.values()),
            edge=True,
        ),
        _no_gain(lambda *table: _best_column(*table)[2] < TIE),
        search_cases.NEAR_TIE,
        Kind(
            "close_values",
            "Your function goes wrong only when a column's values are very close together. A "
            "column can be split as soon as two of its values differ, by however little.",
            lambda columns, labels: any(map(search_cases.has_close_values, columns.values())),
        ),
    ],
    meaning=_question_asked,
    working=lambda columns, labels: (
        "; ".join(
            f"`{name}` gains at most {abs(best_gain(values, labels)):.3f}"
            for name, values in columns.items()
            if len(set(values)) > 1
        )
        + "."
    ),
    forbids=["best_question", "best_questions"],
    hints=[
        "`for name, values in columns.items():` goes through the columns.",
        "A column can be split if `len(set(values))` is more than 1. Call `best_threshold` on it.",
        "This is the search of problem 3 again: keep the best so far, comparing by gain.",
    ],
)
column_slips.declare_column_slips(best_column)

numbered_categories = Choice(
    "numbered_categories",
    "Why not number them?",
    1,
    right="a",
    options={
        "a": "Parents is 2, between 1 and 3, so any threshold leaves it with one of its "
        "neighbours. The numbers have invented an order, and the order decides what can be asked.",
        "b": "`home > 1.5` puts the owners alone on the no side.",
        "c": "`home > 2.5` puts the renters alone on the yes side.",
        "d": "Three distinct values have only two gaps. Write down the sides that each one makes.",
    },
    hints=["Which homes are on each side of 1.5? And of 2.5?"],
)

explain_first_question = Written(
    "explain_first_question",
    "Report to the lender",
    2,
    rubric=[
        "1 point: says that the winner has the highest gain of all the questions tried, and reads "
        "the gain rightly: the chance that two loans disagree falls from about 0.405 to 0.373.",
        "1 point: gives a caution backed by the output, such as that Seniority gains almost as "
        "much, that both sides are still mixed, or that a gain shows association and not cause.",
    ],
)

lesson = Lesson(
    "05_best_question",
    "The best question",
    [
        count_gaps,
        candidate_thresholds,
        best_threshold,
        tied_thresholds,
        sweep_by_hand,
        running_counts,
        best_column,
        numbered_categories,
        explain_first_question,
    ],
)
