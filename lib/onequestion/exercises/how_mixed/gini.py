"""`gini`: count the labels, and measure the counts."""

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise
from onequestion.exercises.how_mixed import gini_from_counts as counted
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    EMPTY,
    GROUP_KINDS,
    at_most_one,
    groups,
    never_negative,
    pure_is_zero,
    shares,
    tally,
)
from onequestion.plain import Labels

gini = Exercise(
    "gini",
    "Impurity from labels",
    2,
    reference=impurity.gini,
    inputs=lambda rng: [[], *groups(rng)],
    builds_on=[counted.gini_from_counts],
    ladders=ladders.GROUP_LADDERS,
    kinds=[EMPTY, *GROUP_KINDS],
    laws=[never_negative, at_most_one, pure_is_zero],
    working=working.gini,
    hints=[
        "You have a function that takes counts. All that is missing is to count the labels.",
        "`Counter(labels)` is a dictionary from each label to how often it occurs.",
        "Its `.values()` are the counts. Make a list of them and hand that on.",
    ],
)


def one_less_squares(counts: list[int], size: int) -> float:
    """The formula, without the library's refusal of counts that make no sense."""
    return 1 - sum((count / size) ** 2 for count in counts) if size else 0


@gini.mistake(counted.PURITY)
def purity(labels: Labels) -> float:
    return counted.purity(tally(labels))


@gini.mistake(counted.NOT_SQUARED)
def not_squared(labels: Labels) -> float:
    return 0


@gini.mistake(counted.COUNTS_SQUARED)
def counts_not_shares(labels: Labels) -> float:
    return counted.counts_not_shares(tally(labels))


@gini.mistake(counted.BY_CLASSES)
def divided_by_classes(labels: Labels) -> float:
    return counted.divided_by_classes(tally(labels))


@gini.mistake(counted.SHARES_ROUNDED, minor=True)
def shares_rounded(labels: Labels) -> float:
    return counted.shares_rounded(tally(labels))


gini.version_of("shares_rounded")(lambda labels: counted.shares_rounded(tally(labels), 1))


@gini.mistake(
    "Only one class's square is used. Every class must be in the sum before anything is returned."
)
def one_class_only(labels: Labels) -> AnyOf:
    return AnyOf([1 - p**2 for p in shares(labels)] or [0])


@gini.mistake(counted.TERM_FOR_EACH_ITEM)
def class_counted_per_item(labels: Labels) -> AnyOf:
    counts = [labels.count(label) for label in labels]
    return AnyOf(one_less_squares(counts, size) for size in (len(labels), sum(counts)))


@gini.mistake(
    "The labels themselves are used as if they were counts. Count how often each occurs first."
)
def labels_as_counts(labels: Labels) -> float:
    return one_less_squares(labels, sum(labels))


gini.version_of("labels_as_counts")(impurity.gini_from_counts)


@gini.mistake(
    "The different labels are used in place of their counts. Going through a dictionary gives its "
    "keys; `.values()` gives the counts."
)
def keys_for_counts(labels: Labels) -> float:
    return labels_as_counts(list(set(labels)))


gini.version_of("keys_for_counts")(lambda labels: impurity.gini_from_counts(set(labels)))
gini.version_of("keys_for_counts")(lambda labels: one_less_squares([*set(labels)], len(labels)))


@gini.mistake(
    "Every class is counted once, however often it occurs. Does a count grow when its label is "
    "met again, and do you count in the original list rather than in a set?"
)
def counts_stay_at_one(labels: Labels) -> AnyOf:
    counts = [1] * len(set(labels))
    return AnyOf(one_less_squares(counts, size) for size in (len(counts), len(labels)))


@gini.mistake(
    "Only the fruit from the lesson is counted. Labels can be anything, so find out from the list "
    "itself which ones it holds."
)
def fruit_assumed(labels: Labels) -> float:
    return impurity.gini([label for label in labels if label in ("apple", "banana", "plum")])
