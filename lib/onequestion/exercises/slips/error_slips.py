"""The error rate step by step, and the ways in which each step goes wrong."""

from collections import Counter

from onequestion.exercises import shared
from onequestion.exercises.how_mixed import gini
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gini_slips import tally
from onequestion.marking.spec import AnyOf, Spec, Step

# The commonest label is not first, last, largest, smallest, over half, or in the longest run.
LOPSIDED: list[tuple[Labels]] = [
    (["a", "b", "b", "c"],),
    ([0, 0, 1, 2, 1, 3, 1, 2],),
    (["no", "no", "yes", "yes"],),
    (["yes", "no", "no", "no", "yes"],),
    (["no", "yes", "yes", "no", "yes", "yes", "no"],),
    ([1, 0, 0, 0, 0, 1],),
]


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
    exercise.borrow(gini, ["count_one_short", "count_one_over", "runs_counted"])
    exercise.borrow(gini, ["counts_stay_at_one", "compared_with_is"], rare=True)
    exercise.rare_slip(
        "two_classes_assumed",
        "This is min(p, 1 − p), which is the error rate only for two classes. With more, the "
        "commonest label may have less than half of the rows, and all the rest are errors.",
        commonest=lambda counts, labels: [max(n, len(labels) - n) for n in counts],
    )
    exercise.rare_slip(
        "not_the_commonest",
        "The class that your function treats as the majority is not always the commonest one. "
        "Check how you keep the largest count: a `return` inside the loop, a missing comparison, "
        "or the order of a set can each leave you with another class.",
        commonest=lambda counts, labels: sorted(counts)[-2:] + counts,
    )


def _declare_rate_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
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
    exercise.also("difference_not_bracketed", finish=lambda right, size: (1 - right) / size)
    slip(
        "divided_by_classes",
        "The division is by the number of classes. A rate is a share of all the rows.",
        size=lambda labels, counts: len(counts),
    )
    exercise.also(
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
    exercise.also("divided_by_majority", finish=lambda right, size: 1 - size / right)
    rare(
        "floor_division",
        "`//` throws away the fraction, so every share below 1 becomes 0. Divide with `/`.",
        clue="//",
        finish=lambda right, size: 1 - right // size,
    )
    exercise.also("floor_division", finish=lambda right, size: (size - right) // size)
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
        exercise.also("total_out_by_one", size=lambda labels, counts, n=off: len(labels) + n)


def _declare_majority_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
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
    exercise.also("label_for_count", commonest=lambda counts, labels: _commonest(labels))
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
    exercise.also("last_label", commonest=lambda counts, labels: [labels.count(labels[-1])])
    rare(
        "return_inside_loop",
        "Only the first row is checked for an error. Is `return` inside the loop?",
        commonest=lambda counts, labels: [
            len(labels) - (k != labels[0]) for k in _commonest(labels)
        ],
    )
    rare(
        "pair_for_label",
        "Every row counts as an error, so what the labels are compared with is not a label. "
        "`most_common` gives a list of (label, count) pairs, and `.items()` gives pairs too.",
        clue="most_common items",
        commonest=lambda counts, labels: [0],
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
    exercise.also("classes_for_rows", commonest=lambda counts, labels: [len(counts)])
    exercise.also("classes_for_rows", count=lambda ls: tally(list(set(ls))), size=_total)


def _total(labels: Labels, counts: list[int]) -> int:
    return sum(counts)


def _commonest(labels: Labels) -> Labels:
    counts = Counter(labels)
    return [label for label in counts if counts[label] == max(counts.values())]
