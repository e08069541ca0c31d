"""The ways in which the search for the best threshold goes wrong."""

import itertools
import math
import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

from onequestion.exercises.one_question import gini_gain
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gap_slips import Values, midpoints
from onequestion.exercises.slips.sweep_slips import in_order
from onequestion.exercises.slips.threshold_search import (
    STARTING_GAINS,
    STARTS,
    TIE,
    Scored,
    at_thresholds,
    curve,
    divide,
    highest,
    last_gaining,
    lowest,
    search,
)
from onequestion.marking.spec import AnyOf, Spec, Step


def declare_search_slips(exercise: Spec, thresholds: Spec) -> None:
    exercise.recipe(search)
    _declare_result_slips(exercise)
    _declare_choice_slips(exercise)
    _declare_side_slips(exercise)
    _declare_threshold_slips(exercise, thresholds)
    exercise.borrow(gini_gain, ["unweighted"])
    rare = ["sides_added", "weights_swapped", "sizes_for_weights", "sides_subtracted"]
    rare += ["before_from_one_side", "before_fixed", "error_instead", "entropy_instead"]
    rare += ["class_counted_per_item", "shares_of_all_rows", "wrong_sign"]
    rare += ["one_impurity_twice", "one_side_only", "ratio_for_difference", "impurities_rounded"]
    exercise.borrow(gini_gain, rare, rare=True)
    _declare_grid(exercise)


def _declare_result_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "impurity_returned",
        "The second result is the weighted impurity that the threshold leaves. The problem asks "
        "for the gain: how far the impurity falls.",
        finish=lambda before, after: after,
        choose=lowest,
    )
    exercise.also("impurity_returned", finish=lambda before, after: -after)
    rare(
        "highest_impurity",
        "The search keeps the threshold with the highest weighted impurity, and returns that as "
        "the gain. The gain is how far the impurity falls, and `gini_gain` gives it.",
        finish=lambda before, after: after,
    )
    rare(
        "threshold_only",
        "Only the threshold is returned. Return the pair `threshold, gain`.",
        report=lambda threshold, gain, scored: [threshold],
    )
    exercise.also("threshold_only", thresholds=set, report=lambda t, gain, scored: [t])
    rare(
        "gain_only",
        "Only the gain is returned. Return the pair `threshold, gain`.",
        report=lambda threshold, gain, scored: [gain],
    )
    slip(
        "last_threshold_returned",
        "The best gain is returned with the last threshold tried. Remember the threshold whenever "
        "you remember a gain, and return that one, not the loop's variable.",
        report=lambda threshold, gain, scored: [(scored[-1][0], gain)],
    )
    slip(
        "last_gain_returned",
        "The best threshold is returned with the gain of the last one tried. Return the gain that "
        "you remembered, not the loop's variable.",
        report=lambda threshold, gain, scored: [(threshold, scored[-1][1])],
    )
    rare(
        "threshold_not_updated",
        "The best gain is right, but the threshold keeps its starting value. Whenever a better "
        "gain is found, both must be updated; check the spelling of the names.",
        report=lambda threshold, gain, scored: [(start, gain) for start in (None, 0, scored[0][0])],
    )
    rare(
        "position_returned",
        "The first result is the best threshold's position in a list, not the threshold itself.",
        report=lambda t, gain, scored: [(scored.index((t, gain)) + n, gain) for n in (0, 1)],
    )
    exercise.also("position_returned", splits=_at_row_numbers)
    rare(
        "position_in_values",
        "The position of the best gain is looked up in the values. It is a position among the "
        "thresholds, which are another list.",
        splits=lambda values, labels, *_: (
            (value, sides) for value, (_, sides) in zip(values, at_thresholds(values, labels))
        ),
    )
    rare(
        "threshold_cut_short",
        "The threshold is made a whole number after its gain was worked out, and can then fall "
        "outside its gap. Return it as it was tried.",
        clue="int",
        report=lambda threshold, gain, scored: [(int(threshold), gain)],
    )
    rare(
        "neighbouring_gap",
        "The gain is the best one, but the threshold makes the split next door. Either a position "
        "is out by one, or the threshold is the value just above the gap, which `>` sends to the "
        "no side.",
        report=lambda t, gain, scored: [
            (other, gain)
            for other in _next_door([threshold for threshold, _ in scored], scored.index((t, gain)))
        ],
    )
    for shift in (-1, 1):
        exercise.also("neighbouring_gap", splits=partial(_cut_out_by, shift))
    slip(
        "rounded",
        "Your function rounds. Two close gains can then no longer be told apart, and a rounded "
        "threshold can fall outside its gap. Keep every digit, and round only when you print.",
        minor=True,
        report=lambda t, gain, scored: [(t, round(gain, n)) for n in (2, 3, 4, 5, 6)],
    )
    exercise.also(
        "rounded",
        report=lambda t, gain, scored: [
            (round(t, n), g)
            for n in (1, 2, 3, 4)
            for g in (gain, *map(partial(round, gain), (2, 3, 4)))
        ],
    )


def _at_row_numbers(values: Values, labels: Labels, *_: Step) -> Iterator[tuple[float, Any]]:
    return ((len(no), (no, yes)) for _, (no, yes) in at_thresholds(values, labels))


def _cut_out_by(
    shift: int, values: Values, labels: Labels, *_: Step
) -> Iterator[tuple[float, Any]]:
    ordered = [label for _, label in sorted(zip(values, labels))]
    for threshold in midpoints(values):
        cut = sum(value <= threshold for value in values) + shift
        yield threshold, (ordered[:cut], ordered[cut:])


def _next_door(thresholds: Values, i: int) -> Values:
    # Beyond either end there is no gap, and any threshold there makes the same empty side.
    padded = [-1e9, *thresholds, 1e9]
    return [padded[i], padded[i + 2], thresholds[i - 1]]


def _first_peak(scored: Scored) -> Scored:
    falls = [a for a, b in itertools.pairwise(scored) if b[1] < a[1] - TIE]
    stalls = [a for a, b in itertools.pairwise(scored) if b[1] < a[1] + TIE]
    return (falls or scored[-1:])[:1] + stalls[:1]


def _past_zero(scored: Scored) -> Scored:
    below = highest([tried for tried in scored if tried[0] <= 0])
    above = [tried for tried in scored if tried[0] > 0]
    return (highest(above) if any(t == 0 for t, _ in below) else []) + highest(scored)


def _last_rise(scored: Scored) -> Scored:
    rises = scored[:1] + [b for a, b in itertools.pairwise(scored) if b[1] > a[1] + TIE]
    return rises[-1:] + [b for a, b in itertools.pairwise(scored) if abs(b[1] - a[1]) < TIE]


def _declare_choice_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "lowest_gain",
        "The search keeps the lowest gain. A good question has a low impurity but a high gain.",
        choose=lowest,
    )
    slip(
        "first_tried",
        "The first threshold that is accepted always wins. Is `return` inside the loop? It belongs "
        "after it. If not, check that each turn of the loop scores its own two sides afresh.",
        choose=lambda scored: scored[:1] + [tried for tried in scored if tried[1] > TIE][:1],
    )
    slip(
        "last_tried",
        "The last threshold wins, whatever the others gained. Keep the best gain so far from one "
        "turn of the loop to the next, compare with it inside the loop, and return what you kept. "
        "(`max` of pairs compares their first items.)",
        choose=last_gaining,
    )
    rare(
        "best_gain_not_updated",
        "The best gain keeps its starting value, so every threshold seems to beat it. Whenever a "
        "better one is found, update the gain as well as the threshold.",
        choose=last_gaining,
        report=lambda threshold, gain, scored: [(threshold, start) for start in STARTING_GAINS],
    )
    rare(
        "never_updated",
        "The search returns its starting values, so no threshold ever replaced them. Check the "
        "direction of the comparison, that the starting gain is lower than any real one, and that "
        "the names you update are the names you return.",
        choose=lambda scored: [*STARTS, (None, None), *itertools.product((None, 0), (1, math.inf))],
    )
    rare(
        "zero_forgotten",
        "A best threshold of 0 is taken to mean that none has been found yet. `if not x:` is true "
        "for 0 as well as for `None`; to test for `None` alone, write `x is None`.",
        minor=True,
        choose=_past_zero,
    )
    rare(
        "first_peak",
        "The search stops as soon as the gain stops rising. It can rise again further on, so try "
        "every gap.",
        choose=_first_peak,
    )
    rare(
        "compared_with_previous",
        "Each gain is compared with the one just before it, not with the best so far.",
        choose=_last_rise,
    )


def _by_position(values: Values, labels: Labels, *_: Step) -> Iterator[tuple[float, Any]]:
    for i in range(1, len(values)):
        yield (values[i - 1] + values[i]) / 2, (labels[:i], labels[i:])


def _by_gap_number(values: Values, labels: Labels, *_: Step) -> Iterator[tuple[float, Any]]:
    return ((t, (labels[:i], labels[i:])) for i, t in enumerate(midpoints(values), 1))


def _piling_up(values: Values, labels: Labels, *_: Step) -> Iterator[tuple[float, Any]]:
    no: Labels = []
    yes: Labels = []
    for threshold, (below, above) in at_thresholds(values, labels):
        no, yes = no + below, yes + above
        yield threshold, (no, yes)


def _sorted_rows(values: Values, labels: Labels) -> Any:
    return zip(*in_order(values, labels))


def _below_and_from(values: Values, labels: Labels, threshold: float) -> tuple[Any, Any]:
    return divide(values, labels, math.nextafter(threshold, -math.inf))


def _declare_side_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "labels_left_behind",
        "The values are sorted but the labels do not move with them, so rows get each other's "
        "labels. Either leave both lists in their order, or sort them as pairs.",
        rows=lambda values, labels: (sorted(values), labels),
    )
    exercise.also("labels_left_behind", rows=lambda v, labels: (sorted(v), sorted(labels)))
    exercise.also("labels_left_behind", rows=lambda v, labels: (sorted(set(v)), labels))
    slip(
        "values_for_labels",
        "The two sides are filled with values. The value decides which side a row goes to, but "
        "what goes there is its label.",
        rows=lambda values, labels: (values, values),
    )
    exercise.also("values_for_labels", rows=lambda v, labels: (v, list(zip(v, labels))))
    rare(
        "split_between_equals",
        "The sorted rows are cut at every position, even between two equal values. No threshold "
        "can part those, so that gain cannot be had. Cut only where the next value differs.",
        rows=_sorted_rows,
        splits=_by_position,
    )
    by_label_too = {"rows": lambda values, labels: zip(*sorted(zip(values, labels)))}
    exercise.also("split_between_equals", splits=_by_position, **by_label_too)
    rare(
        "split_by_position",
        "The labels are cut at a position in the list. That matches the threshold only if the rows "
        "are sorted and no value repeats. Send each row to a side by comparing its value.",
        splits=_by_gap_number,
    )
    exercise.also("split_by_position", splits=_by_position)
    exercise.also("split_by_position", splits=_by_gap_number, rows=_sorted_rows)
    exercise.also("split_by_position", splits=_by_gap_number, **by_label_too)
    rare(
        "repeats_lost",
        "Rows that share a value are given one label between them, as happens with a dictionary "
        "or `.index`. Each row has its own label: `zip` keeps them together.",
        rows=lambda values, labels: zip(*dict(zip(values, labels)).items()),
    )
    exercise.also("repeats_lost", rows=lambda v, labels: (v, [labels[v.index(x)] for x in v]))
    rare(
        "row_left_out",
        "The first or last row goes to neither side. Check where the loop over the rows starts "
        "and stops.",
        split=lambda values, labels, threshold: divide(values[:-1], labels, threshold),
    )
    exercise.also("row_left_out", split=lambda v, labels, t: divide(v[1:], labels[1:], t))
    rare(
        "sides_not_emptied",
        "The two sides keep the rows from earlier thresholds. Start both lists afresh for each "
        "threshold, inside the loop.",
        splits=_piling_up,
    )
    rare(
        "at_or_above",
        "Rows exactly on the threshold are sent to the yes side, as by `>=`. The question is "
        "`value > threshold`, so the threshold that you return makes other sides than you scored.",
        clue=">= <",
        thresholds=lambda values: sorted(set(values)),
        split=_below_and_from,
    )
    with_repeats = partial(midpoints, distinct=list)
    exercise.also(
        "at_or_above",
        thresholds=with_repeats,
        split=_below_and_from,
        choose=lambda scored: highest(scored)[::-1],
    )
    rare(
        "rows_on_threshold_lost",
        "Rows exactly on the threshold go to neither side, or to both. Every row goes to one: yes "
        "if its value is above the threshold, and no otherwise.",
        thresholds=set,
        split=lambda *rows: (_below_and_from(*rows)[0], divide(*rows)[1]),
    )
    exercise.also(
        "rows_on_threshold_lost",
        thresholds=set,
        split=lambda *rows: (divide(*rows)[0], _below_and_from(*rows)[1]),
    )
    exercise.also(
        "rows_on_threshold_lost",
        thresholds=with_repeats,
        split=lambda *rows: (_below_and_from(*rows)[0], divide(*rows)[1]),
    )
    rare(
        "every_gain_zero",
        "Every gain comes out as 0, as it does when both lists hold the same side, or when one "
        "holds every row. Check the two conditions, and what you pass to `gini_gain`. (If you "
        "work out impurities yourself, check too that each share is squared.)",
        split=lambda values, labels, threshold: (labels, labels),
    )
    rare(
        "side_against_all",
        "One side is scored against all the labels. `gini_gain` takes the two sides, and joins "
        "them itself.",
        split=lambda values, labels, threshold: (labels, divide(values, labels, threshold)[0]),
    )
    exercise.also("side_against_all", split=lambda v, ls, t: (ls, divide(v, ls, t)[1]))


def _declare_threshold_slips(exercise: Spec, thresholds: Spec) -> None:
    where = "The slip is in the thresholds that you try."
    exercise.inherit(thresholds, "thresholds", where, ["last_gap_missed", "first_gap_missed"])
    for id in ("last_gap_missed", "first_gap_missed"):  # `max` raises when no gap is left
        exercise.also(id, choose=lambda s: highest(s) or max(s), **exercise.mistakes[id].steps)
    rare = ["not_sorted", "sum_not_bracketed", "width_for_middle", "whole_midpoints"]
    exercise.inherit(thresholds, "thresholds", where, rare, rare=True)
    exercise.mistakes["whole_midpoints"].clues = frozenset(["//", "round"])  # or it is like a grid
    exercise.also("whole_midpoints", thresholds=lambda v: list(map(round, midpoints(v))))
    exercise.also("first_gap_missed", thresholds=lambda values: sorted(set(values))[1:])
    exercise.also("not_sorted", thresholds=partial(midpoints, distinct=list, order=list))
    exercise.also("not_sorted", thresholds=partial(midpoints, distinct=dict.fromkeys, order=list))
    exercise.rare_slip(
        "end_gaps_missed",
        "The first and last gaps are never chosen. A side with a single row or value is allowed, "
        "and is sometimes the best.",
        thresholds=lambda values: midpoints(values)[1:-1],
    )
    exercise.also(
        "end_gaps_missed",
        thresholds=lambda v: [t for t in midpoints(v) if min(map(len, divide(v, v, t))) > 1],
    )
    exercise.rare_slip(
        "thresholds_from_range",
        "The thresholds tried are 0, 1, 2 and so on, whatever the values are. They have to come "
        "from the values: one in each gap.",
        clue="range arange",
        thresholds=lambda values: range(len(values)),
    )
    exercise.also("thresholds_from_range", thresholds=lambda v: range(max(1, math.ceil(max(v)))))
    exercise.rare_slip(
        "middle_only",
        "Only one threshold is tried, in the middle of the values. The best one can be in any gap.",
        thresholds=lambda values: [statistics.fmean(values)],
    )
    exercise.also("middle_only", thresholds=lambda values: [statistics.median(values)])
    exercise.also("middle_only", thresholds=lambda values: [(min(values) + max(values)) / 2])


def _declare_grid(exercise: Spec) -> None:
    @exercise.mistake(
        "The search misses the best gap when that gap is narrow, as happens when thresholds are "
        "rounded, or tried at fixed steps. No step is small enough for every column: try "
        "one threshold in each gap."
    )
    def grid_of_thresholds(values: Values, labels: Labels) -> AnyOf:
        narrow = max(1, (max(values) - min(values)) / 9) - TIE
        widths = [high - low for low, high in itertools.pairwise(sorted(set(values)))]
        scored = curve(values, labels)
        surely = max((g for (_, g), width in zip(scored, widths) if width > narrow), default=0)
        return AnyOf(sorted((s for s in scored if s[1] >= surely - TIE), key=lambda s: s[1]))

    exercise.version_of("grid_of_thresholds")(
        lambda values, labels: search(values, labels, thresholds=lambda v: range(min(v), max(v)))
    )
