"""The ways in which the impurity before a question goes wrong."""

from collections import Counter
from typing import Any

from onequestion import impurity
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gini_slips import tally
from onequestion.marking.spec import Spec, Step


def declare_before_slips(exercise: Spec) -> None:
    """The slips of a recipe that includes `gain`, in the impurity before the question."""
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "before_from_one_side",
        "The impurity before the question is taken from one side only. Before the question the "
        "rows of both sides were one group.",
        before=lambda measure, left, right: measure(left),
    )
    exercise.also("before_from_one_side", before=lambda measure, left, right: measure(right))
    exercise.also("before_from_one_side", before=lambda m, *sides: m(max(sides, key=len)))
    slip(
        "before_from_impurities",
        "The impurity before the question is made from the two sides' impurities. "
        "Two pure sides can come from a mixed group, so join the labels first, and then measure.",
        before=lambda measure, left, right: measure(left) + measure(right),
    )
    exercise.also("before_from_impurities", before=lambda m, a, b: (m(a) + m(b)) / 2)
    exercise.also("before_from_impurities", before=lambda m, a, b: max(m(a), m(b)))
    slip(
        "before_fixed",
        "The impurity before the question is a fixed number, such as 1, 1/2 or the twelve loans' "
        "35/72. Measure it from the rows that you are given.",
        before=lambda *_: 1 / 2,
    )
    for fixed in (1, 35 / 72, 0.486):
        exercise.also("before_fixed", before=lambda *_, fixed=fixed: fixed)
    rare(
        "before_without_repeats",
        "The joined group keeps each label only once, as a set does, so its classes all look "
        "equally common. Join the lists and keep the repeats.",
        before=lambda measure, left, right: measure(list(set(left + right))),
    )
    rare(
        "before_from_sizes",
        "The impurity before the question is worked out from the sizes of the two sides. It "
        "depends on how many rows each class has, whichever side they went to.",
        before=lambda measure, left, right: impurity.gini_from_counts([len(left), len(right)]),
    )
    rare(
        "counts_not_merged",
        "In the joined group, a class that occurs on both sides is not counted as one class with "
        "the two counts added. Join the labels first, and count them afterwards.",
        before=lambda measure, left, right: impurity.gini_from_counts(tally(left) + tally(right)),
    )
    exercise.also("counts_not_merged", before=lambda m, left, right: _overwritten(left, right))
    exercise.also("counts_not_merged", before=lambda m, left, right: _overwritten(right, left))
    rare(
        "joined_in_place",
        "The joined group is used as if it were one of the sides, as happens when one side is "
        "extended with the other. `a = left` does not copy a list; `left + right` "
        "makes a new one.",
        before=_extended,
    )
    exercise.also("joined_in_place", before=lambda m, left, right: _extended(m, right, left))
    rare(
        "joined_to_none",
        "`extend` and `append` change a list in place and return `None`, so there is no joined "
        "group to measure. Two lists are joined into a new one with `+`.",
        before=lambda measure, left, right: measure(None),
    )
    rare(
        "lists_not_joined",
        "The two lists are put inside another list, whose items are then whole lists and not "
        "labels. Two lists are joined end to end with `+`.",
        before=lambda measure, left, right: measure([left, right]),
    )
    exercise.also("lists_not_joined", before=lambda measure, left, right: measure([*left, right]))
    rare(
        "rows_paired",
        "`zip` pairs the two lists item by item. The group before the question needs them joined "
        "end to end.",
        clue="zip",
        before=lambda measure, left, right: measure(list(zip(left, right))),
    )


def _overwritten(first: Labels, second: Labels) -> float:
    return impurity.gini_from_counts({**Counter(first), **Counter(second)})


def _extended(measure: Step, first: Labels, second: Labels) -> Any:
    first.extend(second)
    return measure(first)
