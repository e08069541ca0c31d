"""`entropy`: the mean surprise of a label, in bits."""

import math
from collections.abc import Iterable

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise
from onequestion.exercises.how_mixed import gini_from_counts as counted
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    GROUP_KINDS,
    groups,
    never_negative,
    pure_is_zero,
    rare_class,
    shares,
    tally,
)
from onequestion.plain import Labels

entropy = Exercise(
    "entropy",
    "Entropy",
    2,
    reference=impurity.entropy,
    inputs=lambda rng: [*groups(rng), [1] + [0] * 109],
    ladders=ladders.GROUP_LADDERS,
    kinds=[*GROUP_KINDS, rare_class(tally)],
    laws=[never_negative, pure_is_zero],
    working=working.entropy,
    hints=[
        "As for `gini`, start by counting the labels and turning each count into a share.",
        "Each class adds `p * math.log2(1 / p)` to a running sum. Nothing is taken from 1.",
    ],
)


def bits(ps: Iterable[float]) -> float:
    return -sum(p * math.log2(p) for p in ps)


@entropy.mistake(
    "The logarithm is the natural one, to base e, which `log` on its own gives. Bits need base 2."
)
def natural_log(labels: Labels) -> float:
    return -sum(p * math.log(p) for p in shares(labels))


@entropy.mistake("The logarithm is to base 10. Entropy in bits needs base 2.")
def log_base_ten(labels: Labels) -> float:
    return -sum(p * math.log10(p) for p in shares(labels))


@entropy.mistake(
    "The result has the wrong sign. The logarithm of a share is negative, so use either log₂(1/p) "
    "or one minus sign in front of log₂ p, and not both."
)
def wrong_sign(labels: Labels) -> float:
    return -bits(shares(labels))


@entropy.mistake(
    "The result is 1 plus the entropy, or 1 minus it. Unlike Gini impurity, entropy is the sum "
    "itself, starting from 0."
)
def taken_from_one(labels: Labels) -> AnyOf:
    return AnyOf([1 - bits(shares(labels)), 1 + bits(shares(labels))])


@entropy.mistake(
    "The surprises are added up as they stand. Multiply each by its class's share, so that a rare "
    "class counts for little."
)
def surprises_added(labels: Labels) -> float:
    return -sum(map(math.log2, shares(labels)))


@entropy.mistake("Every class's surprise counts equally in the average. Weight each by its share.")
def surprises_averaged(labels: Labels) -> float:
    return surprises_added(labels) / len(set(labels))


@entropy.mistake("The counts themselves go into the formula. Turn each into a share first.")
def counts_not_shares(labels: Labels) -> float:
    return bits(tally(labels))


@entropy.mistake(counted.BY_CLASSES)
def divided_by_classes(labels: Labels) -> float:
    return bits(count / len(set(labels)) for count in tally(labels))


@entropy.mistake(counted.TERM_FOR_EACH_ITEM)
def class_counted_per_item(labels: Labels) -> float:
    return bits(labels.count(label) / len(labels) for label in labels)


@entropy.mistake(
    "Only one class's term is used. Every class must be in the sum before anything is returned."
)
def one_class_only(labels: Labels) -> AnyOf:
    return AnyOf(bits([p]) for p in shares(labels))


@entropy.mistake(
    "A small constant is added inside the logarithm, and it shifts every result. A class that "
    "occurs has a share above 0, so none is needed.",
    minor=True,
)
def constant_in_log(labels: Labels) -> AnyOf:
    return AnyOf(-sum(p * math.log2(p + c) for p in shares(labels)) for c in (0.001, 0.01))


@entropy.mistake(counted.SHARES_ROUNDED, minor=True)
def shares_rounded(labels: Labels) -> float:
    return bits(round(p, 2) for p in shares(labels))
