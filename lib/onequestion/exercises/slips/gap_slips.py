"""The midpoints of the gaps step by step, and the ways in which each step goes wrong."""

import itertools
import math
import statistics
from functools import partial
from typing import Any

from onequestion.marking.spec import AnyOf, Spec, Step

Values = list[float]


def midpoints(
    values: Values,
    distinct: Step = set,
    order: Step = sorted,
    neighbours: Step = itertools.pairwise,
    middle: Step = lambda low, high: (low + high) / 2,
    finish: Step = lambda found, ordered: found,
) -> Any:
    ordered = order(distinct(values))
    return finish([middle(low, high) for low, high in neighbours(ordered)], ordered)


def declare_threshold_slips(exercise: Spec) -> None:
    exercise.recipe(midpoints)
    _declare_order_slips(exercise)
    _declare_neighbour_slips(exercise)
    _declare_middle_slips(exercise)


def _unequal(ordered: Values) -> list[tuple[float, float]]:
    return [(a, b) for a, b in itertools.pairwise(ordered) if a != b]


def _from_the_wrong_list(values: Values) -> Values:
    return midpoints(values[: len(set(values))], distinct=list, order=list)


def _declare_order_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "repeats_kept",
        "Repeated values are kept, so a 'midpoint' is taken between a value and itself. There is "
        "no gap between equal values: keep each value once.",
        distinct=list,
    )
    exercise.also("repeats_kept", distinct=list, finish=lambda found, _: sorted(set(found)))
    slip(
        "not_sorted",
        "The values are not in order when neighbours are paired. A set has no order, so sort after "
        "removing repeats; and `sorted` returns a new list, which has to be kept.",
        order=list,
    )
    for form in (
        {"distinct": dict.fromkeys},
        {"distinct": lambda values: set(sorted(values))},  # noqa: C414 (the order of entry matters)
        {"distinct": list, "neighbours": _unequal},
        {"distinct": list, "neighbours": lambda v: [(a, b) for a, b in _unequal(v) if a < b]},
        {"finish": lambda found, _: sorted(found)},
        {"distinct": dict.fromkeys, "finish": lambda found, _: sorted(found)},
        {"distinct": list, "neighbours": _unequal, "finish": lambda found, _: sorted(set(found))},
    ):
        exercise.also("not_sorted", order=list, **form)
    exercise.version_of("not_sorted")(_from_the_wrong_list)
    rare(
        "sorted_too_late",
        "Midpoints are taken between neighbours in the list as it was given, and only then put in "
        "order. Sort the values, and drop their repeats, before pairing them.",
        distinct=list,
        order=list,
        finish=lambda found, _: sorted(set(found)),
    )
    exercise.also("sorted_too_late", distinct=list, order=list, finish=lambda f, _: sorted(f))
    rare(
        "order_lost",
        "The midpoints pass through a set, which loses their order. They must be ascending.",
        finish=lambda found, _: list(set(found)),
    )
    rare(
        "repeated_values_dropped",
        "A value that occurs more than once is dropped altogether. It should be kept, once.",
        distinct=lambda values: [value for value in values if values.count(value) == 1],
    )
    rare(
        "equal_pairs_kept",
        "A midpoint is kept only where two neighbours are equal. The gaps are where they differ.",
        distinct=list,
        neighbours=lambda ordered: [(a, b) for a, b in itertools.pairwise(ordered) if a == b],
    )
    rare(
        "values_returned",
        "Your function returns the values themselves. The thresholds lie halfway between them, so "
        "there is one fewer.",
        finish=lambda found, ordered: ordered,
    )
    exercise.also("values_returned", distinct=list, finish=lambda found, ordered: ordered)
    rare(
        "even_grid",
        "The thresholds are evenly spaced, whatever lies between the lowest value and the highest. "
        "Each should be halfway between two neighbouring values.",
        finish=lambda found, v: AnyOf(_grids(v[0], v[-1], len(v))),
    )


def _grids(low: float, high: float, size: int) -> list[Values]:
    def spaced(points: int) -> Values:
        return [low + (high - low) * n / max(points - 1, 1) for n in range(points)]

    grids = [spaced(n) for n in (10, 11, 20, 50, 100, size - 1, size)]
    grids += [spaced(n)[1:-1] for n in (11, 12, size + 1)]
    for step in (1, 0.5, 0.1):
        grids.append([low + n * step for n in range(math.ceil((high - low) / step))])
    whole = range(int(low), int(high))
    return [*grids, list(whole), [*whole, int(high)], [n + 0.5 for n in whole]]


def _declare_neighbour_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    pairs = itertools.pairwise
    slip(
        "last_gap_missed",
        "The last gap is left out. With n distinct values there are n − 1 gaps, and `range` "
        "already stops one short of its end.",
        neighbours=lambda ordered: pairs(ordered[:-1]),
    )
    exercise.also("last_gap_missed", distinct=list, neighbours=lambda v: _unequal(v[:-1]))
    slip(
        "first_gap_missed",
        "The first gap is left out. Positions in a list start at 0.",
        neighbours=lambda ordered: pairs(ordered[1:]),
    )
    exercise.also("first_gap_missed", distinct=list, neighbours=lambda v: _unequal(v[1:]))
    slip(
        "wraps_round",
        "The lowest value is paired with the highest. Position −1 is the end of a list, so a loop "
        "that looks back at `i - 1` has to start at 1.",
        neighbours=lambda ordered: pairs(ordered[-1:] + ordered),
    )
    exercise.also("wraps_round", neighbours=lambda ordered: pairs(ordered + ordered[:1]))
    exercise.also("wraps_round", neighbours=lambda v: pairs(v[-1:] + v[:-1]))
    slip(
        "first_gap_only",
        "Only the first gap is dealt with. Is `return` inside the loop? It ends the function at "
        "once.",
        neighbours=lambda ordered: pairs(ordered[:2]),
    )
    exercise.also("first_gap_only", finish=lambda found, _: found[0] if found else None)
    exercise.also("first_gap_only", finish=lambda found, _: found[:1] or None)
    rare(
        "last_gap_only",
        "Only the last gap's midpoint is kept. Create the list before the loop, and add to it "
        "inside the loop.",
        neighbours=lambda ordered: pairs(ordered[-2:]),
    )
    exercise.also("last_gap_only", finish=lambda found, _: found[-1] if found else [])
    rare(
        "every_other_gap",
        "The values are taken two at a time, so every other gap is missed. Each value but the "
        "first and last borders two gaps.",
        neighbours=lambda ordered: zip(ordered[::2], ordered[1::2]),
    )
    rare(
        "every_pair",
        "Midpoints are taken between values that are not neighbours. Pair each value only with "
        "the next one up.",
        neighbours=lambda ordered: itertools.combinations(ordered, 2),
    )
    for tidy in (sorted, lambda found: sorted(set(found))):
        finish = {"finish": lambda found, _, tidy=tidy: tidy(found)}
        exercise.also("every_pair", neighbours=partial(itertools.combinations, r=2), **finish)
    exercise.also("every_pair", neighbours=lambda ordered: zip(ordered, ordered[2:]))
    rare(
        "previous_not_updated",
        "Every value is paired with the lowest one. The 'previous' value has to move along at "
        "each turn of the loop.",
        neighbours=lambda ordered: [(ordered[0], value) for value in ordered[1:]],
    )
    rare(
        "zero_skipped",
        "A gap next to a value of 0 is left out. `if x:` is false for 0 as well as for `None`; to "
        "test for `None` alone, write `x is None`.",
        neighbours=lambda ordered: [(low, high) for low, high in pairs(ordered) if low],
    )
    exercise.also("zero_skipped", neighbours=lambda v: [pair for pair in pairs(v) if all(pair)])
    rare(
        "threshold_outside",
        "There is an extra threshold at an end of the list, which is not between two of the "
        "values. A threshold there leaves one side empty.",
        finish=lambda found, v: AnyOf(
            [*low, *found, *high]
            for low in ([], [v[0]], [v[0] / 2], [v[0] - 1], [v[0] - 0.5])
            for high in ([], [v[-1]], [v[-1] + 1], [v[-1] + 0.5])
            if low or high
        ),
    )
    rare(
        "positions_for_values",
        "The positions 0, 1, 2 … are averaged in place of the values that stand there.",
        neighbours=lambda ordered: pairs(range(len(ordered))),
    )
    rare(
        "one_middle",
        "There is a single threshold, in the middle of all the values. Every gap between "
        "neighbours needs its own.",
        finish=lambda found, v: [(v[0] + v[-1]) / 2],
    )
    for distinct in (set, list):
        exercise.also("one_middle", distinct=distinct, finish=lambda _, v: [statistics.fmean(v)])


def _declare_middle_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "sum_not_bracketed",
        "Only one of the two neighbours is halved. Python divides before it adds, so their sum "
        "needs brackets round it.",
        middle=lambda low, high: low + high / 2,
    )
    exercise.also("sum_not_bracketed", middle=lambda low, high: high + low / 2)
    slip(
        "width_for_middle",
        "The neighbours are subtracted, which measures the width of a gap and not where it is. "
        "The midpoint is their average.",
        middle=lambda low, high: (high - low) / 2,
    )
    for middle in (lambda a, b: (a - b) / 2, lambda a, b: b - a, lambda a, b: a + (a - b) / 2):
        exercise.also("width_for_middle", middle=middle)
    slip(
        "whole_midpoints",
        "The midpoints are cut to whole numbers, as `//`, `int` and `round` do. The midpoint of 2 "
        "and 3 is 2.5, so divide with `/` and keep the fraction.",
        middle=lambda low, high: (low + high) // 2,
    )
    exercise.also("whole_midpoints", middle=lambda low, high: int((low + high) / 2))
    exercise.also("whole_midpoints", middle=lambda low, high: round((low + high) / 2))
    slip(
        "not_halved",
        "The two neighbours are added but not divided by 2.",
        middle=lambda low, high: low + high,
    )
    slip(
        "fixed_step",
        "Each threshold is a fixed step away from one value. That is halfway only for one width "
        "of gap. Check too that it is the position that has 1 added: `v[i + 1]`, not `v[i] + 1`.",
        middle=lambda low, high: low + 0.5,
    )
    exercise.also("fixed_step", middle=lambda low, high: high - 0.5)
    exercise.also("fixed_step", middle=lambda low, high: low + 1)
    exercise.also("fixed_step", finish=lambda found, ordered: [value + 0.5 for value in ordered])
    rare(
        "edge_for_middle",
        "Each threshold is one of the two neighbours. It should be halfway between them.",
        middle=min,
    )
    exercise.also("edge_for_middle", middle=max)
