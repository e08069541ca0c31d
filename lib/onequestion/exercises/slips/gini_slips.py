"""The formula 1 − Σp² step by step, and the ways in which each step goes wrong."""

import itertools
import math
import operator
from collections import Counter

from onequestion.exercises.shared import Labels
from onequestion.marking.spec import Spec, Step


def formula(
    counts: list[int],
    size: int,
    kinds: Step = list,
    totals: Step = lambda counts, size: itertools.repeat(size),
    share: Step = operator.truediv,
    term: Step = lambda p: p**2,
    combine: Step = sum,
    finish: Step = lambda squares, counts: 1 - squares,
) -> float:
    if size == 0:
        return 0.0
    shares = map(share, kinds(counts), totals(counts, size))
    return finish(combine([term(p) for p in shares]), counts)


def tally(labels: Labels) -> list[int]:
    return list(Counter(labels).values())


def inequality(counts: list[int]) -> float:
    """The Gini coefficient of economics."""
    gaps = sum(abs(a - b) for a in counts for b in counts)
    return gaps / (2 * len(counts) * sum(counts))


def declare_formula_slips(exercise: Spec) -> None:
    """The slips of any exercise whose recipe ends in `formula`."""
    _declare_share_slips(exercise.slip)
    _declare_sum_slips(exercise.slip)
    _declare_other_formulas(exercise.slip)


def _declare_share_slips(slip: Step) -> None:
    slip(
        "divided_by_classes",
        "Each count is divided by the number of classes. A share is a count divided by the number "
        "of items in the whole group.",
        totals=lambda counts, size: itertools.repeat(len(counts)),
    )
    slip(
        "running_total",
        "Each count is divided by the total so far, which is still growing. Finish adding up the "
        "whole group before working out any share.",
        totals=lambda counts, size: itertools.accumulate(counts),
    )
    slip(
        "fixed_total",
        "Each count is divided by 12. That suits the baskets in the lesson, but a group can be of "
        "any size.",
        totals=lambda counts, size: itertools.repeat(12),
    )
    slip(
        "divided_by_largest",
        "Each count is divided by the largest count, where a share needs the size of the group.",
        totals=lambda counts, size: itertools.repeat(max(counts)),
    )
    slip(
        "total_one_short",
        "Each count is divided by one less than the size of the group, so the shares add up to "
        "more than 1.",
        totals=lambda counts, size: itertools.repeat(size - 1),
    )
    slip(
        "total_one_over",
        "Each count is divided by one more than the size of the group, so the shares add up to "
        "less than 1.",
        totals=lambda counts, size: itertools.repeat(size + 1),
    )
    slip(
        "counts_not_shares",
        "The counts themselves are squared. Turn each into a share of the group first.",
        share=lambda count, total: count,
    )
    slip(
        "total_not_squared",
        "The count is squared but the total is not. It is the whole share that must be squared.",
        share=lambda count, total: count / math.sqrt(total),
    )
    slip(
        "only_total_squared",
        "Only the total is squared. Python does `**` before `/`, so a share needs brackets round "
        "it before it is squared.",
        share=lambda count, total: math.sqrt(count) / total,
    )
    slip(
        "floor_division",
        "`//` throws away the fraction, so every share below 1 becomes 0. Divide with `/`.",
        clue="//",
        share=operator.floordiv,
    )
    slip(
        "share_upside_down",
        "The total is divided by each count. A share is the part divided by the whole.",
        share=lambda count, total: total / count,
    )
    slip(
        "shares_in_percent",
        "The shares are percentages. The formula needs them between 0 and 1.",
        share=lambda count, total: 100 * count / total,
    )
    for places, id in ((1, "shares_rounded_to_tenths"), (2, "shares_rounded")):
        slip(
            id,
            "The shares are rounded before they are used, and the error carries into the result. "
            "Keep every digit, and round only when you print.",
            minor=True,
            share=lambda count, total, places=places: round(count / total, places),
        )


def _declare_sum_slips(slip: Step) -> None:
    slip(
        "not_squared",
        "The shares are added up before being squared, or never squared, and shares always add "
        "up to 1. Square each share first, and then add.",
        term=lambda p: p,
    )
    slip(
        "doubled_not_squared",
        "Each share is multiplied by 2. A square is `p ** 2`, with two stars.",
        term=lambda p: p * 2,
    )
    slip("square_root", "A square root is taken where the formula has a square.", term=math.sqrt)
    slip("cubed", "The shares are raised to the power 3, not 2.", term=lambda p: p**3)
    slip(
        "two_to_the_share",
        "2 is raised to the power of each share. The share goes first: `p ** 2`.",
        term=lambda p: 2**p,
    )
    slip(
        "rest_squared",
        "What is squared is 1 − p. Square the share itself, and take from 1 only at the end.",
        term=lambda p: (1 - p) ** 2,
    )
    slip(
        "each_taken_from_one",
        "Every square is taken from a 1 of its own. Add up the squares first, and take the sum "
        "from 1 once.",
        finish=lambda squares, counts: len(counts) - squares,
    )
    slip(
        "purity",
        "This is the sum of the squared shares, which is largest for a group of one class: it "
        "measures purity. Impurity is what is left when that sum is taken from 1. (If you add up "
        "p × (1 − p), that is the impurity already.)",
        finish=lambda squares, counts: squares,
    )
    slip(
        "added_to_one",
        "The squares are added to 1, not taken from it. Check the sign, and that a running sum "
        "starts at 0.",
        finish=lambda squares, counts: 1 + squares,
    )
    slip(
        "one_missing",
        "The result is 1 too small. Either the squares are taken from 0, or their sum starts at 1.",
        finish=lambda squares, counts: -squares,
    )
    slip(
        "squared_again",
        "The sum of the squares is squared once more. Only the shares are squared.",
        combine=lambda squares: sum(squares) ** 2,
    )
    slip(
        "squares_multiplied",
        "The squared shares are multiplied together. Σ means add.",
        combine=math.prod,
    )
    slip(
        "squares_averaged",
        "The squared shares are averaged. They only need adding.",
        combine=lambda squares: sum(squares) / len(squares),
    )
    slip(
        "running_sum_squared",
        "The running total of the shares is squared at each turn. Square each share on its own.",
        term=lambda p: p,
        combine=lambda shares: sum(total**2 for total in itertools.accumulate(shares)),
    )
    slip(
        "largest_square_only",
        "Only the largest share is used. Every class has its own square in the sum.",
        combine=max,
    )
    slip(
        "repeated_counts_dropped",
        "Two classes with the same count are treated as one, as happens when counts or shares go "
        "into a set or become a dictionary's keys.",
        kinds=set,
    )


def _declare_other_formulas(slip: Step) -> None:
    slip(
        "ceiling_instead",
        "This is 1 − 1/K, the most that K classes can give, and it is the impurity only when they "
        "are equally common. Your result does not depend on how many there are of each.",
        finish=lambda squares, counts: 1 - 1 / len(counts),
    )
    slip(
        "inequality_coefficient",
        "This is the Gini coefficient, which economists use for inequality. It shares a name with "
        "Gini impurity and is a different formula.",
        finish=lambda squares, counts: inequality(counts),
    )
    slip(
        "without_replacement",
        "This uses n × (n − 1), as if the first item drawn were not put back. Gini impurity "
        "squares each share as it stands.",
        finish=lambda squares, counts: (1 - squares) * sum(counts) / max(sum(counts) - 1, 1),
    )
    slip(
        "rescaled_to_one",
        "The result is stretched so that an even mix gives 1. Gini impurity is left as it is.",
        finish=lambda squares, counts: (1 - squares) * len(counts) / max(len(counts) - 1, 1),
    )
    slip(
        "divided_again",
        "The result is divided by the size of the group. The shares have allowed for that already.",
        finish=lambda squares, counts: (1 - squares) / sum(counts),
    )
    slip(
        "averaged_over_classes",
        "The result is divided by the number of classes. The formula has no such step.",
        finish=lambda squares, counts: (1 - squares) / len(counts),
    )
