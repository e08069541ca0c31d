"""`count_disagreements`: how many ordered pairs have different labels."""

import itertools
from collections import Counter

from onequestion import impurity
from onequestion.authoring import AnyOf, Exercise
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    EMPTY,
    GROUP_KINDS,
    IS_FOR_EQUALS,
    groups,
    never_negative,
    pure_is_zero,
    tally,
)
from onequestion.exercises.two_draws.small_problems import pairs_that_differ
from onequestion.plain import Labels


def differing(firsts: Labels, seconds: Labels) -> int:
    counts = Counter(seconds)
    return sum(len(seconds) - counts[label] for label in firsts)


count_disagreements = Exercise(
    "count_disagreements",
    "Count every pair",
    2,
    reference=lambda labels: differing(labels, labels),
    inputs=lambda rng: [[], *groups(rng)],
    ladders=[ladders.MANY_CLASSES, ladders.LONG_GROUP],
    kinds=[EMPTY, *GROUP_KINDS],
    laws=[never_negative, pure_is_zero],
    working=lambda labels: pairs_that_differ.working(*tally(labels)) if labels else "no pairs.",
    hints=[
        "One loop chooses the first piece. A second loop, inside it, chooses the second.",
        "Both loops go through the whole list. Add 1 to a count whenever the two labels differ.",
    ],
)


@count_disagreements.mistake(
    "Each two pieces are counted once. The draws have an order, so apple then banana and banana "
    "then apple are two pairs: both loops go through the whole list."
)
def unordered_pairs(labels: Labels) -> int:
    return differing(labels, labels) // 2


@count_disagreements.mistake("The pairs that agree are counted, not those that differ.")
def agreements_counted(labels: Labels) -> int:
    return len(labels) ** 2 - differing(labels, labels)


@count_disagreements.version_of("agreements_counted")
def unordered_agreements(labels: Labels) -> AnyOf:
    return AnyOf((agreements_counted(labels) + sign * len(labels)) // 2 for sign in (-1, 1))


@count_disagreements.mistake(
    "Each label is compared only with its neighbour. Every piece must be paired with every piece, "
    "which takes one loop inside another."
)
def neighbours_only(labels: Labels) -> int:
    return sum(a != b for a, b in itertools.pairwise(labels))


@count_disagreements.mistake(
    "Only the pairs that start with the first piece are counted. Every piece must have its turn "
    "before anything is returned."
)
def first_piece_only(labels: Labels) -> int:
    return differing(labels[:1], labels)


@count_disagreements.mistake(
    "Only the pairs that start with the last piece are counted. The count must keep those of every "
    "earlier piece too."
)
def last_piece_only(labels: Labels) -> int:
    return differing(labels[-1:], labels)


@count_disagreements.mistake("This is the share of pairs that disagree. The problem asks how many.")
def share_for_count(labels: Labels) -> float:
    return impurity.gini(labels)


@count_disagreements.mistake(
    "Any two different pieces are counted as disagreeing, as when positions are compared in place "
    "of the labels there. Two pieces of the same kind agree."
)
def positions_compared(labels: Labels) -> int:
    return len(labels) * (len(labels) - 1)


@count_disagreements.mistake(
    "Kinds are paired, not pieces. Three apples and one plum can disagree in six ways."
)
def kinds_paired(labels: Labels) -> int:
    return positions_compared(list(set(labels)))


@count_disagreements.mistake(IS_FOR_EQUALS, clue="is")
def compared_with_is(labels: Labels) -> int:
    return sum(a is not b for a in labels for b in labels)


@count_disagreements.mistake(
    "The count is sometimes 1 too low, as happens when a decimal is cut down to a whole number. "
    "Decimals are not exact: 11.999… becomes 11 with `int`, and 12 with `round`.",
    minor=True,
    clue="int floor",
)
def cut_short(labels: Labels) -> AnyOf:
    count = differing(labels, labels)
    return AnyOf([count - 1, count] if labels else [0])
