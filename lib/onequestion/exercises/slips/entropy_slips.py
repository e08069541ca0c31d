"""Entropy step by step, and the ways in which each step goes wrong."""

import itertools
import math
import operator
from typing import Any

from onequestion.exercises import shared
from onequestion.exercises.how_mixed import from_labels, gini
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gini_slips import tally
from onequestion.marking.spec import Spec, Step

COUNTING_SLIPS = ["count_one_short", "count_one_over", "counts_stay_at_one", "keys_for_counts"]


def _entropy(
    labels: Labels,
    log: Step = math.log2,
    term: Step = lambda p, log: -p * log(p),
    finish: Step = lambda bits, counts: bits,
    **steps: Step,
) -> Any:
    return from_labels(labels, term=lambda p: term(p, log), finish=finish, **steps)


def declare_entropy_slips(exercise: Spec) -> None:
    exercise.recipe(_entropy)
    shared.other_measures(exercise, "entropy")
    _declare_logarithm_slips(exercise)
    _declare_surprise_slips(exercise)
    exercise.borrow(gini, ["divided_by_classes"])
    per_item = gini.mistakes["class_counted_per_item"]
    exercise.slip(per_item.finding.id, per_item.finding.explanation, count=per_item.steps["count"])
    exercise.also(per_item.finding.id, **per_item.steps)
    rare = ["running_total", "fixed_total", "total_one_short", "total_one_over", "floor_division"]
    rare += ["shares_in_percent", "shares_rounded", "repeated_counts_dropped", "one_class_skipped"]
    rare += ["labels_as_counts", "runs_counted"]
    exercise.borrow(gini, [*rare, *COUNTING_SLIPS], rare=True)
    exercise.also("floor_division", share=operator.floordiv, term=lambda p, log: p * log(1 / p))


def _declare_logarithm_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "natural_log",
        "`log` on its own is the natural logarithm, to base e. Entropy in bits needs base 2.",
        log=math.log,
    )
    slip(
        "log_base_ten",
        "The logarithm is to base 10. Entropy in bits needs base 2.",
        log=math.log10,
    )
    rare(
        "log_arguments_swapped",
        "`math.log` takes the number first and the base second, and here they are swapped.",
        log=lambda p: math.log(2, p),
    )
    rare(
        "log_times_two",
        "The 2 is used as a factor or a divisor. It is the base of the logarithm: `math.log2`.",
        log=lambda p: math.log(p) / 2,
    )
    for log in (lambda p: 2 * math.log(p), lambda p: math.log(2) * p, lambda p: math.log(2 * p)):
        exercise.also("log_times_two", log=log)
    rare(
        "brackets_missing",
        "`1 / count / n` divides by both. One over the share is `1 / (count / n)`.",
        finish=lambda bits, counts: bits - 2 * math.log2(sum(counts)),
    )
    rare(
        "constant_in_log",
        "A small constant is added inside the logarithm, and it shifts every result. A class that "
        "occurs has a share above 0, so none is needed.",
        log=lambda p: math.log2(p + 1e-3),
        minor=True,
    )
    exercise.also("constant_in_log", log=lambda p: math.log2(p + 1e-2))
    rare(
        "rescaled_to_one",
        "The result is scaled so that an even mix gives 1, as happens when the number of classes "
        "is the logarithm's base. The base is always 2, so three classes can exceed 1 bit.",
        finish=lambda bits, counts: bits and bits / math.log2(len(counts)),
    )
    rare(
        "ceiling_instead",
        "This is log₂ K, the most that K classes can give, and it is the entropy only when they "
        "are equally common. Use each class's own share.",
        finish=lambda bits, counts: math.log2(len(counts)),
    )
    rare(
        "log_of_the_size",
        "The logarithm is taken of the number of rows, so every class is equally surprising. It "
        "needs each class's own share.",
        finish=lambda bits, counts: math.log2(sum(counts)),
    )
    rare(
        "log_of_the_sum",
        "The logarithm is taken once, after adding up. Each class has a logarithm of its own, "
        "inside the sum.",
        term=lambda p, log: p * p,
        combine=lambda squares: -math.log2(sum(squares)),
    )
    rare(
        "always_zero",
        "The result is always 0. Either the logarithm is of something that is always 1, such as "
        "p × 1/p or the sum of the shares, or the terms never get added to the running sum.",
        clue="log2 log",
        term=lambda p, log: 0.0,
    )


def _counts_inside(labels: Labels) -> float:
    return -sum(count / len(labels) * math.log2(count) for count in tally(labels))


def _declare_surprise_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    slip(
        "wrong_sign",
        "The result has the wrong sign. The logarithm of a share is negative, so use either "
        "log₂(1/p) or one minus sign in front of log₂ p, and not both.",
        finish=lambda bits, counts: -bits,
    )
    slip(
        "taken_from_one",
        "A 1 is added, or the sum is taken from 1 as in Gini impurity. Entropy is the sum itself, "
        "starting from 0.",
        finish=lambda bits, counts: 1 - bits,
    )
    exercise.also("taken_from_one", finish=lambda bits, counts: 1 + bits)
    exercise.also("taken_from_one", finish=lambda bits, counts: bits - 1)
    slip(
        "surprises_added",
        "The surprises are added up as they stand. Multiply each by its class's share, so that a "
        "rare class counts for little.",
        term=lambda p, log: -log(p),
    )
    rare(
        "surprises_averaged",
        "Every class's surprise counts equally in the average. Weight each by its class's share.",
        term=lambda p, log: -log(p),
        combine=lambda terms: sum(terms) / len(terms),
    )
    slip(
        "counts_not_shares",
        "The counts themselves go into the formula. Turn each into a share of the group first.",
        share=lambda count, total: count,
    )
    slip(
        "weighted_by_count",
        "Each surprise is multiplied by its class's count, which gives the total for the group. "
        "Entropy is the average for one row.",
        finish=lambda bits, counts: bits * sum(counts),
    )
    slip(
        "one_class_only",
        "Only one class's term is used. Look for a `return` inside the loop, or `=` where a "
        "running sum needs `+=`.",
        kinds=lambda counts: counts[:1],
    )
    rare(
        "averaged_twice",
        "The sum is divided by the number of rows or of classes. The shares add up to 1, so it is "
        "an average already.",
        finish=lambda bits, counts: bits / sum(counts),
    )
    exercise.also("averaged_twice", finish=lambda bits, counts: bits / len(counts))
    rare(
        "share_upside_down",
        "Each surprise is multiplied by the total divided by the count. The weight is the share, "
        "count ÷ total; only inside the logarithm is it turned upside down.",
        term=lambda p, log: -log(p) / p,
    )
    exercise.also("share_upside_down", term=lambda p, log: log(p) / p)
    rare(
        "share_squared",
        "The share is squared, as in Gini impurity. Here it is multiplied by its surprise alone.",
        term=lambda p, log: -p * p * log(p),
    )
    rare(
        "logarithm_missing",
        "No logarithm is taken, so each term is p × 1/p and the sum only counts the classes.",
        term=lambda p, log: 1.0,
    )
    rare(
        "two_class_formula",
        "1 − p appears in each class's term. That belongs to the formula for exactly two classes; "
        "in a loop over the classes, each needs only its own share.",
        term=lambda p, log: -p * log(1 - p),
    )
    exercise.also("two_class_formula", term=lambda p, log: -p * log(p) - (1 - p) * log(1 - p))
    exercise.also("two_class_formula", term=lambda p, log: -(1 - p) * log(p))
    rare(
        "share_added",
        "Each share is added to its surprise. It should multiply it.",
        term=lambda p, log: p - log(p),
    )
    rare(
        "terms_multiplied",
        "The classes' terms are multiplied together. Σ means add.",
        combine=math.prod,
    )
    rare(
        "sign_flipped_each_turn",
        "The running sum changes sign at every turn of the loop. Look for a minus that covers the "
        "whole sum so far, and not just the new term.",
        combine=lambda terms: sum(t * s for t, s in zip(terms[::-1], itertools.cycle([1, -1]))),
    )

    @exercise.mistake(
        "The logarithm is taken of each class's count. It needs the share: the surprise of a class "
        "is log₂(1/p)."
    )
    def log_of_count(labels: Labels) -> float:
        return _counts_inside(labels)

    exercise.version_of("log_of_count")(lambda labels: -_counts_inside(labels))
