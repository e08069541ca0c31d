"""The ways in which the error rate and entropy go wrong. Both count as `gini` does."""

import itertools
import math
import operator
from collections import Counter
from functools import partial
from typing import Any

from onequestion.exercises import shared
from onequestion.exercises.gini_slips import Step, tally
from onequestion.exercises.how_mixed import from_labels, gini
from onequestion.exercises.reuse import alone, also, borrow
from onequestion.exercises.shared import Labels
from onequestion.marking.spec import AnyOf, Spec

# The commonest label is not first, last, largest, smallest, over half, or in the longest run.
LOPSIDED: list[tuple[Labels]] = [
    (["a", "b", "b", "c"],),
    ([0, 0, 1, 2, 1, 3, 1, 2],),
    (["no", "no", "yes", "yes"],),
    (["yes", "no", "no", "no", "yes"],),
    (["no", "yes", "yes", "no", "yes", "yes", "no"],),
    ([1, 0, 0, 0, 0, 1],),
]
COUNTING_SLIPS = ["count_one_short", "count_one_over", "counts_stay_at_one", "keys_for_counts"]


def _error(
    labels: Labels,
    count: Step = tally,
    commonest: Step = lambda counts, labels: [max(counts)],
    size: Step = lambda labels, counts: len(labels),
    finish: Step = lambda right, size: 1 - right / size,
) -> AnyOf:
    counts = count(labels)
    return AnyOf(finish(right, size(labels, counts)) for right in commonest(counts, labels))


def declare_error_slips(exercise: Spec) -> None:
    exercise.recipe(_error)
    shared.other_measures(exercise, "majority_error")
    _declare_rate_slips(exercise)
    _declare_majority_slips(exercise)
    borrow(exercise, gini, ["count_one_short", "count_one_over", "runs_counted"])
    borrow(exercise, gini, ["counts_stay_at_one", "compared_with_is"], paired=False)
    alone(
        exercise,
        "two_classes_assumed",
        "This is min(p, 1 − p), which is the error rate only for two classes. With more, the "
        "commonest label may have less than half of the rows, and all the rest are errors.",
        commonest=lambda counts, labels: [max(n, len(labels) - n) for n in counts],
    )
    alone(
        exercise,
        "not_the_commonest",
        "The class that your function treats as the majority is not always the commonest one. "
        "Check how you keep the largest count: a `return` inside the loop, a missing comparison, "
        "or the order of a set can each leave you with another class.",
        commonest=lambda counts, labels: sorted(counts)[-2:] + counts,
    )


def _declare_rate_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, partial(alone, exercise)
    slip(
        "accuracy_instead",
        "This is the share of rows that the predicted label gets right. The error rate is the "
        "share that it gets wrong.",
        finish=lambda right, size: right / size,
    )
    slip(
        "count_for_share",
        "This is the number of errors. A rate is that number as a share of the whole group.",
        finish=lambda right, size: size - right,
    )
    slip(
        "count_taken_from_one",
        "A count is taken from 1. Turn it into a share of the group first.",
        finish=lambda right, size: 1 - right,
    )
    slip(
        "difference_not_bracketed",
        "The subtraction and the division happen in the wrong order. Python divides before it "
        "subtracts, so check the brackets: `a - b / c` is not `(a - b) / c`.",
        finish=lambda right, size: size - right / size,
    )
    also(exercise, "difference_not_bracketed", finish=lambda right, size: (1 - right) / size)
    slip(
        "divided_by_classes",
        "The division is by the number of classes. A rate is a share of all the rows.",
        size=lambda labels, counts: len(counts),
    )
    also(
        exercise,
        "divided_by_classes",
        size=lambda labels, counts: (len(labels), len(counts)),
        finish=lambda right, sizes: (sizes[0] - right) / sizes[1],
    )
    rare(
        "majority_count_returned",
        "This is how many rows have the commonest label. The error rate is the share of rows that "
        "do not have it.",
        finish=lambda right, size: right,
    )
    rare(
        "divided_by_majority",
        "The division is by the count of the commonest label. A rate is a share of all the rows.",
        finish=lambda right, size: (size - right) / right,
    )
    also(exercise, "divided_by_majority", finish=lambda right, size: 1 - size / right)
    rare(
        "floor_division",
        "`//` throws away the fraction, so every share below 1 becomes 0. Divide with `/`.",
        clue="//",
        finish=lambda right, size: 1 - right // size,
    )
    also(exercise, "floor_division", finish=lambda right, size: (size - right) // size)
    rare(
        "share_squared",
        "A share is squared, as in Gini impurity. The error rate has no squares.",
        finish=lambda right, size: 1 - (right / size) ** 2,
    )
    rare(
        "total_out_by_one",
        "The division is by one more or one less than the number of rows.",
        finish=lambda right, size: (size - right) / (size - 1),
    )
    for off in (-1, 1):
        also(exercise, "total_out_by_one", size=lambda labels, counts, n=off: len(labels) + n)


def _declare_majority_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, partial(alone, exercise)
    rare(
        "rarest_share",
        "This is the share of the rarest class. That is the error rate only when exactly two "
        "classes are present: the majority label is wrong about every class but its own.",
        commonest=lambda counts, labels: [len(labels) - min(counts)],
    )
    slip(
        "rarest_predicted",
        "The rarest label is predicted, not the commonest. Check `min` against `max`, the "
        "direction of a comparison, or which end of a sorted list you take.",
        commonest=lambda counts, labels: [min(counts)],
    )
    slip(
        "largest_label",
        "The label that is predicted is the largest, or the last in the alphabet, and not the "
        "commonest. `max` and `sorted` look at a dictionary's keys; the counts are its values.",
        commonest=lambda counts, labels: [labels.count(max(labels))],
    )
    slip(
        "label_for_count",
        "A label is used where its count is needed. `max` of a dictionary gives a key, and "
        "`most_common` gives pairs with the label first and its count second.",
        commonest=lambda counts, labels: [max(labels)],
    )
    also(exercise, "label_for_count", commonest=lambda counts, labels: _commonest(labels))
    slip(
        "first_label",
        "The first label in the list is taken to be the majority. The list can be in any order, "
        "so compare the counts of all the classes.",
        commonest=lambda counts, labels: counts[:1],
    )
    rare(
        "last_label",
        "The last label met is taken to be the majority. Keep a count only when it is larger than "
        "the best so far, and remember that best as well.",
        commonest=lambda counts, labels: counts[-1:],
    )
    also(exercise, "last_label", commonest=lambda counts, labels: [labels.count(labels[-1])])
    rare(
        "return_inside_loop",
        "Only the first row is checked for an error. Is `return` inside the loop?",
        commonest=lambda counts, labels: [
            len(labels) - (k != labels[0]) for k in _commonest(labels)
        ],
    )
    rare(
        "count_for_label",
        "The rows are compared with the largest count, where they should be compared with the "
        "label that has that count.",
        commonest=lambda counts, labels: [labels.count(max(counts))],
    )
    rare(
        "label_returned",
        "Your function returns the commonest label. The problem asks how often that label is "
        "wrong, as a share of the rows.",
        commonest=lambda counts, labels: _commonest(labels),
        finish=lambda label, size: label,
    )
    rare(
        "runner_up_only",
        "Only the second commonest class is counted as errors. The majority label is wrong about "
        "every other class.",
        commonest=lambda counts, labels: [len(labels) - sorted([0, *counts])[-2]],
    )
    rare(
        "ties_all_right",
        "When classes tie for commonest, all of them are counted as right. Only one label can be "
        "predicted, so the rows of the others are errors.",
        commonest=lambda counts, labels: [max(counts) * counts.count(max(counts))],
    )
    rare(
        "classes_for_rows",
        "The number of different labels is used where a number of rows is needed. The error rate "
        "depends on how many rows have the commonest label.",
        commonest=lambda counts, labels: [len(labels) - len(counts) + 1],
    )
    also(exercise, "classes_for_rows", commonest=lambda counts, labels: [len(counts)])
    also(exercise, "classes_for_rows", count=lambda ls: tally(list(set(ls))), size=_total)


def _total(labels: Labels, counts: list[int]) -> int:
    return sum(counts)


def _commonest(labels: Labels) -> Labels:
    counts = Counter(labels)
    return [label for label in counts if counts[label] == max(counts.values())]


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
    borrow(exercise, gini, ["divided_by_classes"])
    per_item = gini.mistakes["class_counted_per_item"]
    exercise.slip(per_item.finding.id, per_item.finding.explanation, count=per_item.steps["count"])
    also(exercise, per_item.finding.id, **per_item.steps)
    rare = ["running_total", "fixed_total", "total_one_short", "total_one_over", "floor_division"]
    rare += ["shares_in_percent", "shares_rounded", "repeated_counts_dropped", "one_class_skipped"]
    rare += ["labels_as_counts", "runs_counted"]
    borrow(exercise, gini, [*rare, *COUNTING_SLIPS], paired=False)
    also(exercise, "floor_division", share=operator.floordiv, term=lambda p, log: p * log(1 / p))


def _declare_logarithm_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, partial(alone, exercise)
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
        also(exercise, "log_times_two", log=log)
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
    slip, rare = exercise.slip, partial(alone, exercise)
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
    also(exercise, "taken_from_one", finish=lambda bits, counts: 1 + bits)
    also(exercise, "taken_from_one", finish=lambda bits, counts: bits - 1)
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
    also(exercise, "averaged_twice", finish=lambda bits, counts: bits / len(counts))
    rare(
        "share_upside_down",
        "Each surprise is multiplied by the total divided by the count. The weight is the share, "
        "count ÷ total; only inside the logarithm is it turned upside down.",
        term=lambda p, log: -log(p) / p,
    )
    also(exercise, "share_upside_down", term=lambda p, log: log(p) / p)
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
    also(exercise, "two_class_formula", term=lambda p, log: -p * log(p) - (1 - p) * log(1 - p))
    also(exercise, "two_class_formula", term=lambda p, log: -(1 - p) * log(p))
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
