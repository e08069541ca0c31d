"""How mixed a group is, and how much less mixed a question leaves it."""

from collections.abc import Iterable
from math import log2

from onequestion.inputs import Labels, class_counts, label_list, valid_counts, valid_share


def gini_from_counts(counts: Iterable[float]) -> float:
    """The chance that two independent draws disagree: 1 − Σp². An empty group gives 0."""
    counts = valid_counts(counts)
    total = sum(counts)
    if total == 0:
        return 0.0
    return 1 - sum((count / total) ** 2 for count in counts)


def gini(labels: Labels) -> float:
    """The Gini impurity of a group, given the label of each member."""
    return gini_from_counts(class_counts(labels))


def binary_gini(p: float) -> float:
    """The Gini impurity of two classes with shares p and 1 − p."""
    p = valid_share(p)
    return 2 * p * (1 - p)


def majority_error(labels: Labels) -> float:
    """How often it is wrong to give every member the commonest label."""
    counts = class_counts(labels, allow_empty=False)
    return 1 - max(counts) / sum(counts)


def entropy(labels: Labels) -> float:
    """The mean surprise of a label, in bits: Σ p log₂(1/p)."""
    counts = class_counts(labels, allow_empty=False)
    total = sum(counts)
    return sum(count / total * log2(total / count) for count in counts)


def split_impurity(left: Labels, right: Labels) -> float:
    """The Gini impurity of the two sides, each weighted by its share of the rows."""
    sides = [class_counts(left), class_counts(right)]
    rows = sum(sum(side) for side in sides)
    if rows == 0:
        return 0.0
    return sum(sum(side) / rows * gini_from_counts(side) for side in sides)


def gini_gain(left: Labels, right: Labels) -> float:
    """The impurity before a question, minus the impurity after it."""
    left, right = label_list(left), label_list(right)
    gain = gini(left + right) - split_impurity(left, right)
    return max(gain, 0.0)  # only rounding can take it below zero
