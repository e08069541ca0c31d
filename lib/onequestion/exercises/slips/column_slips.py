"""The search over columns step by step, and the ways in which each step goes wrong."""

import itertools
import math
from typing import Any

from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gap_slips import Values
from onequestion.exercises.slips.threshold_search import (
    STARTING_GAINS,
    TIE,
    Scored,
    curve,
    highest,
    last_gaining,
    lowest,
)
from onequestion.marking.spec import AnyOf, Spec, Step

Columns = dict[str, Values]
STARTS = list(itertools.product((None, ""), (None, 0), (*STARTING_GAINS, 1, math.inf)))


def over_columns(
    columns: Columns,
    labels: Labels,
    usable: Step = lambda values: len(set(values)) > 1,
    prepare: Step = list,
    choose: Step = highest,
    report: Step = lambda best, scored, columns: [best],
) -> AnyOf:
    """Every equally good (name, threshold, gain)."""
    scored = [
        (name, *best)
        for name, values in columns.items()
        if usable(values)
        for best in highest(curve(prepare(values), labels))
    ]
    found = AnyOf(result for best in choose(scored) for result in report(best, scored, columns))
    return found or AnyOf(STARTS)


def _of_column(scored: Scored, name: str) -> Scored:
    return [tried for tried in scored if tried[0] == name]


def _first(scored: Scored) -> Scored:
    gaining = [tried for tried in scored if tried[2] > TIE] or scored
    return _of_column(scored, scored[0][0]) + _of_column(scored, gaining[0][0])


def _last(scored: Scored) -> Scored:
    return [tried for last in last_gaining(scored) for tried in _of_column(scored, last[0])]


def _highest_by_max(scored: Scored) -> Scored:
    """`max` raises an error when every column has been skipped."""
    return highest(scored) or [max(scored)]


def _highest_threshold(scored: Scored) -> Scored:
    # A column with tied thresholds may offer any of them.
    floor = max(min(t for _, t, _ in _of_column(scored, name)) for name, _, _ in scored)
    return sorted((tried for tried in scored if tried[1] >= floor), key=lambda tried: -tried[1])


def declare_column_slips(exercise: Spec) -> None:
    exercise.recipe(over_columns)
    _declare_choice_slips(exercise)
    _declare_result_slips(exercise)

    @exercise.mistake(
        "`best_threshold` is given a column's name in place of its values. A loop over a "
        "dictionary gives the keys; `.items()` gives each key with its value."
    )
    def name_for_values(columns: Columns, labels: Labels) -> Any:
        return [curve(list(name), labels) for name in columns]  # type: ignore[arg-type]


def _declare_choice_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "first_tried",
        "The search ends at the first column that it accepts. Is `return` inside the loop? It "
        "belongs after it, when every column has been tried.",
        choose=_first,
    )
    slip(
        "last_tried",
        "The last column wins, whatever the others gained. Keep the best gain so far from one turn "
        "of the loop to the next, compare with it inside the loop, and return what you kept.",
        choose=_last,
    )
    slip(
        "lowest_gain",
        "The column with the lowest gain is kept. The best question has the highest.",
        choose=lowest,
    )
    slip(
        "highest_threshold",
        "The columns are compared by their thresholds, which are in different units and say "
        "nothing of how good a question is. Compare the gains: `best_threshold` returns the "
        "threshold first and the gain second.",
        choose=_highest_threshold,
    )
    slip(
        "last_name",
        "The column whose name is last in the alphabet wins. `max` and `sorted` compare tuples by "
        "their first items, and dictionaries by their keys. Compare the gains.",
        choose=lambda scored: _of_column(scored, max(scored)[0]),
    )
    rare(
        "best_gain_not_updated",
        "The best gain keeps its starting value, so every column seems to beat it. Whenever a "
        "better one is found, update the gain as well.",
        choose=_last,
        report=lambda best, *_: [(*best[:2], start) for start in STARTING_GAINS],
    )
    rare(
        "never_updated",
        "The search returns its starting values, so no column ever replaced them. Check the "
        "direction of each comparison, and that the names you update are the names you return.",
        choose=lambda scored: [],
    )
    slip(
        "usable_column_skipped",
        "A column that can be split is skipped. Two distinct values are enough, and repeats do no "
        "harm: skip a column only when all its values are equal.",
        usable=lambda values: len(set(values)) > 2,
    )
    rare(
        "zero_threshold_skipped",
        "A best threshold of 0 is passed over, because `if` takes 0 for 'nothing'. It is a number "
        "like any other.",
        choose=lambda scored: highest([tried for tried in scored if tried[1]]),
    )
    for usable in (
        lambda v: len(set(v)) == len(v),
        lambda v: v[0] != v[-1],
        lambda v: v[0] != v[1],
    ):
        for choose in (highest, _highest_by_max):
            exercise.also("usable_column_skipped", usable=usable, choose=choose)
    rare(
        "labels_left_behind",
        "A column is sorted but the labels do not move with it, so rows get each other's labels. "
        "`best_threshold` takes the values in any order.",
        prepare=sorted,
    )


def _reordered(order: tuple[int, ...]) -> Step:
    return lambda best, *_: [tuple(best[i] for i in order)]


def _mixed_with_last(*from_last: int) -> Step:
    def report(best: tuple[Any, ...], scored: Scored, columns: Columns) -> Scored:
        lasts = _of_column(scored, scored[-1][0])
        lasts += [(list(columns)[-1], *last[1:]) for last in lasts]
        return [tuple((last if i in from_last else best)[i] for i in range(3)) for last in lasts]

    return report


def _declare_result_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "wrong_order",
        "The three results are in another order than the one asked for: name, threshold, gain.",
        report=_reordered((0, 2, 1)),
    )
    for order in ((1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)):
        exercise.also("wrong_order", report=_reordered(order))
    slip(
        "results_missing",
        "Not all three results are returned. Return the name, the threshold and the gain.",
        report=lambda best, *_: [best[0], best[1], best[2], best[:2], best[1:], best[::2]],
    )
    slip(
        "results_nested",
        "The threshold and gain are returned as a pair inside the result. Unpack them, and return "
        "three things side by side.",
        report=lambda best, *_: [(best[0], best[1:])],
    )
    slip(
        "results_from_last_column",
        "Part of the result comes from the best column and part from the last one tried. Remember "
        "the name, the threshold and the gain together, and return those, not the loop's own.",
        report=_mixed_with_last(1),
    )
    for from_last in ((0,), (2,), (0, 1), (1, 2)):
        exercise.also("results_from_last_column", report=_mixed_with_last(*from_last))
    rare(
        "result_not_updated",
        "The gain is right, but the name or the threshold keeps its starting value. Whenever a "
        "better gain is found, all three must be updated.",
        report=lambda best, *_: [
            *((start, *best[1:]) for start in (None, "")),
            *((best[0], start, best[2]) for start in (None, 0)),
        ],
    )
    rare(
        "name_not_returned",
        "The first result is the column's position or its values. Return its name, which is its "
        "key in the dictionary.",
        report=lambda best, scored, columns: [
            (list(columns).index(best[0]), *best[1:]),
            (columns[best[0]], *best[1:]),
        ],
    )
    slip(
        "rounded",
        "The gain is rounded, so two close questions can no longer be told apart. Keep every "
        "digit, and round only when you print.",
        minor=True,
        report=lambda best, *_: [(*best[:2], round(best[2], n)) for n in (2, 3, 4)],
    )
