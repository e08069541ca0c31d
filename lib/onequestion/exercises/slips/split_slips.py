"""The weighted impurity and the gain step by step, and the ways in which each step goes wrong."""

import itertools
import math
import operator

from onequestion import impurity
from onequestion.exercises.how_mixed import gini
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gini_slips import tally
from onequestion.marking.spec import AnyOf, Mistake, Spec, Step

OWN_GINI = "The slip is in your own working of a group's impurity."
# An answer with none of these leaves the impurity to `gini`, and cannot have slipped in it.
COUNTING_WORDS = frozenset(["**", "count", "Counter", "unique", "get", "values", "items", "set"])


def weighted(
    left: Labels,
    right: Labels,
    measure: Step = impurity.gini,
    impurities: Step = lambda measure, left, right: (measure(left), measure(right)),
    weights: Step = lambda a, b: (a / (a + b), b / (a + b)),
    combine: Step = lambda weights, impurities: sum(map(operator.mul, weights, impurities)),
) -> float:
    return combine(weights(len(left), len(right)), impurities(measure, left, right))


def gain(
    left: Labels,
    right: Labels,
    measure: Step = impurity.gini,
    before: Step = lambda measure, left, right: measure(left + right),
    finish: Step = operator.sub,
    **steps: Step,
) -> float:
    return finish(before(measure, left, right), weighted(left, right, measure, **steps))


def declare_side_slips(exercise: Spec) -> None:
    """The slips of any exercise whose recipe includes `weighted`."""
    _declare_weight_slips(exercise)
    _declare_rare_weight_slips(exercise)
    _declare_impurity_slips(exercise)


def _declare_weight_slips(exercise: Spec) -> None:
    slip = exercise.slip
    slip(
        "unweighted",
        "The two sides count equally, so one lone row weighs as much as eleven. Weight each side "
        "by its share of the rows: how likely is a random row to land there?",
        weights=lambda a, b: (1 / 2, 1 / 2),
    )
    exercise.also("unweighted", weights=lambda a, b: (1, 1 / 2))
    slip(
        "sides_added",
        "The two sides' impurities are used as they stand, with no weights. Multiply each by its "
        "side's share of the rows.",
        weights=lambda a, b: (1, 1),
    )
    slip(
        "weights_swapped",
        "Each side is given the other side's weight. The side with more rows should count more.",
        weights=lambda a, b: (b / (a + b), a / (a + b)),
    )
    slip(
        "sizes_for_weights",
        "Each impurity is multiplied by its side's number of rows, and never divided by the total. "
        "A weight is a share, so the two weights add up to 1.",
        weights=lambda a, b: (a, b),
    )
    slip(
        "divided_by_sides",
        "The sizes are divided by 2, the number of sides. A weight is a side's size divided by the "
        "number of rows on both sides together.",
        weights=lambda a, b: (a / 2, b / 2),
    )
    slip(
        "one_weight_twice",
        "The same side's weight is used for both sides. Look for a copied line in which `left` or "
        "`right` was not changed.",
        weights=lambda a, b: (a / (a + b),) * 2,
    )
    exercise.also("one_weight_twice", weights=lambda a, b: (b / (a + b),) * 2)
    slip(
        "one_side_only",
        "Only one side reaches the result. Both must be added in: look for a `return` inside a "
        "loop, `=` in place of `+=`, or a sum that breaks off at the end of a line.",
        weights=lambda a, b: (a / (a + b), 0),
    )
    exercise.also("one_side_only", weights=lambda a, b: (0, b / (a + b)))
    slip(
        "sum_not_bracketed",
        "Only one side's term is divided by the total. Python divides before it adds, so a sum "
        "needs brackets round it if all of it is to be divided.",
        weights=lambda a, b: (a, b / (a + b)),
    )


_WRONG_TOTALS: list[Step] = [
    lambda a, b: a,
    lambda a, b: b,
    lambda a, b: 2 * a,
    lambda a, b: 2 * b,
    lambda a, b: a + b - 1,
    lambda a, b: a + b + 1,
    operator.mul,
    max,
]


def _declare_rare_weight_slips(exercise: Spec) -> None:
    rare = exercise.rare_slip
    rare(
        "total_not_bracketed",
        "The division is by one side's size, and the other size is added afterwards. Python "
        "divides before it adds, so the total needs brackets round it.",
        weights=lambda a, b: (a / a + b, b / a + b),
    )
    exercise.also("total_not_bracketed", weights=lambda a, b: (a / a + b, 1 - (a / a + b)))
    exercise.also(
        "total_not_bracketed",
        weights=lambda a, b: (a, b),
        combine=lambda n, g: (n[0] * g[0] + n[1] * g[1]) / n[0] + n[1],
    )
    rare(
        "fixed_total",
        "The sizes are divided by 12. That suits the twelve loans, but there can be any number of "
        "rows.",
        weights=lambda a, b: (a / 12, b / 12),
    )
    rare(
        "fixed_weights",
        "The weights are always 7/12 and 5/12, as in the lesson's example. Work them out from the "
        "lengths of the two lists.",
        weights=lambda a, b: (7 / 12, 5 / 12),
    )
    exercise.also("fixed_weights", weights=lambda a, b: (5 / 12, 7 / 12))
    rare(
        "weights_floored",
        "`//` throws away the fraction, and the weights and impurities here are all fractions. "
        "Divide with `/`.",
        clue="//",
        weights=lambda a, b: (a // (a + b), b // (a + b)),
    )
    exercise.also("weights_floored", weights=lambda a, b: (a // (a + b), 1 - a // (a + b)))
    exercise.also("weights_floored", weights=lambda a, b: (0, 0))
    rare(
        "weights_upside_down",
        "The weights are upside down. A weight is a side's size divided by the total, and the "
        "side's impurity is multiplied by it.",
        weights=lambda a, b: ((a + b) / a, (a + b) / b),
    )
    rare(
        "wrong_total",
        "The sizes are not divided by the number of rows on both sides together, so the two "
        "weights do not add up to 1. Check how you work out the total.",
        weights=lambda a, b: (a / b, b / a),
    )
    for total in _WRONG_TOTALS:
        exercise.also("wrong_total", weights=lambda a, b, n=total: (a / n(a, b), b / n(a, b)))
    exercise.also(
        "wrong_total",
        weights=lambda a, b: (a, b),
        impurities=lambda m, a, b: [m(side) / len(set(a + b)) for side in (a, b)],
    )
    rare(
        "sizes_left_out",
        "The impurities are divided by a number of rows, but never multiplied by their own side's "
        "size. Each needs the weight size ÷ total.",
        weights=lambda a, b: (1 / (a + b),) * 2,
    )
    exercise.also("sizes_left_out", weights=lambda a, b: (1 / a, 1 / b))
    rare(
        "one_side_unweighted",
        "Only one side is multiplied by its weight. Each side needs its own.",
        weights=lambda a, b: (a / (a + b), 1),
    )
    exercise.also("one_side_unweighted", weights=lambda a, b: (1, b / (a + b)))
    rare(
        "weights_squared",
        "The weights are squared. Only the shares of the classes inside a side are squared.",
        weights=lambda a, b: ((a / (a + b)) ** 2, (b / (a + b)) ** 2),
    )
    rare(
        "averaged_twice",
        "The weighted sum is divided once more. The weights add up to 1, so it is an average "
        "already.",
        weights=lambda a, b: (a / (a + b) / 2, b / (a + b) / 2),
    )
    exercise.also("averaged_twice", weights=lambda a, b: (a / (a + b) ** 2, b / (a + b) ** 2))
    rare(
        "weighted_by_classes",
        "The sides are weighted by how many different labels they hold. A weight counts rows, "
        "repeats included.",
        weights=lambda a, b: (1, 1),
        impurities=lambda measure, *sides: [
            measure(side) * len(set(side)) / sum(len(set(s)) for s in sides) for side in sides
        ],
    )


def _shares_of_all_rows(measure: Step, left: Labels, right: Labels) -> list[float]:
    rows = len(left) + len(right)
    return [1 - sum((count / rows) ** 2 for count in tally(side)) for side in (left, right)]


def _declare_impurity_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "one_impurity_twice",
        "Only one side's impurity counts, as if it stood for both. Look for a side that is never "
        "measured, or a copied line in which `left` or `right` was not changed.",
        impurities=lambda measure, left, right: (measure(left),) * 2,
    )
    exercise.also("one_impurity_twice", impurities=lambda m, left, right: (m(right),) * 2)
    slip(
        "shares_of_all_rows",
        "Inside a side, each count is divided by the rows on both sides together. A side's "
        "impurity uses shares of that side alone; the total belongs only in the weights.",
        impurities=_shares_of_all_rows,
    )
    slip(
        "sides_subtracted",
        "The two sides' terms enter with opposite signs, where they should be added together. "
        "Check each sign and bracket: `x - a + b` is not `x - (a + b)`.",
        combine=lambda w, g: w[0] * g[0] - w[1] * g[1],
    )
    exercise.also("sides_subtracted", combine=lambda w, g: abs(g[0] - g[1]))
    rare(
        "weighted_by_impurity",
        "Each side's impurity is multiplied by itself, or by a weight made from the impurities. A "
        "weight comes from the number of rows alone.",
        combine=lambda w, g: (g[0] ** 2 + g[1] ** 2) / sum(g),
    )
    exercise.also("weighted_by_impurity", impurities=lambda m, a, b: (m(a) ** 2, m(b) ** 2))
    rare(
        "classes_from_one_side",
        "The classes are looked for on one side only, so any that occur only on the other are "
        "left out of its sum.",
        impurities=lambda m, a, b: (m(a), 1 - sum((b.count(k) / len(b)) ** 2 for k in set(a))),
    )
    rare(
        "sum_not_restarted",
        "The second side's squares are added to the first side's. Start the sum afresh for each.",
        impurities=lambda measure, left, right: (measure(left), measure(left) + measure(right) - 1),
    )
    slip(
        "impurities_rounded",
        "The impurities are rounded before they are used, and the error carries into the result. "
        "Keep every digit, and round only when you print.",
        minor=True,
        measure=lambda labels: round(impurity.gini(labels), 2),
    )
    rare(
        "sides_multiplied",
        "The two sides' terms are multiplied together. A weighted average adds them.",
        combine=lambda w, g: math.prod([*w, *g]),
    )
    rare(
        "weights_added",
        "Each weight is added to its side's impurity. It should multiply it.",
        combine=lambda w, g: sum([*w, *g]),
    )
    rare(
        "one_side_chosen",
        "Only the purer or only the more mixed side is used. Rows land on both sides, so both "
        "count, each by its share of the rows.",
        combine=lambda w, g: min(g),
    )
    exercise.also("one_side_chosen", combine=lambda w, g: max(g))
    rare(
        "size_for_labels",
        "`gini` is given a number, such as a side's length. It needs the list of labels itself.",
        measure=lambda labels: impurity.gini(len(labels)),  # type: ignore[arg-type]
    )
    rare(
        "labels_as_counts",
        "`gini_from_counts` is given labels, and it takes counts. For labels there is `gini`.",
        clue="gini_from_counts",
        measure=impurity.gini_from_counts,
    )


def inherit_gini(exercise: Spec, common: list[str], rare: list[str]) -> None:
    """Declare lesson 1's mistakes for answers that work out an impurity themselves."""
    exercise.inherit(gini, "measure", OWN_GINI, common)
    exercise.inherit(gini, "measure", OWN_GINI, rare, rare=True)
    for id in [*common, *rare]:
        exercise.mistakes[id].clues = COUNTING_WORDS
        for version in gini.mistakes[id].versions[1:]:
            exercise.also(id, measure=Mistake(gini.mistakes[id].finding, [version]).run)


def _one_square(labels: Labels) -> set[float]:
    return {1 - (count / len(labels)) ** 2 for count in tally(labels)} or {0}


def any_one_class(left: Labels, right: Labels) -> AnyOf:
    """The weighted impurity from one class's square a side. A loop over a set may keep any."""
    choices = itertools.product(_one_square(left), _one_square(right))
    return AnyOf(weighted(left, right, impurities=lambda *_, g=g: g) for g in choices)


def gain_of_any_one_class(left: Labels, right: Labels) -> AnyOf:
    afters = any_one_class(left, right)
    return AnyOf(before - after for before in _one_square(left + right) for after in afters)
