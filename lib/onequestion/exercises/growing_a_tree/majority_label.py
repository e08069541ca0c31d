"""`majority_label`: what a leaf says. Lesson 8's `vote` shares its hard cases."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Exercise, Kind, law
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    EQUAL_COUNTS,
    FALSE_AND_TRUE,
    PURE,
    RIGHT,
    commonest,
    false_label,
    groups,
    label_kinds,
    only_when,
    shares,
    tally,
)
from onequestion.plain import Labels

HARD_COUNTS: list[Labels] = [
    # The commonest is not the first, the last, the middle one when sorted, or the longest run.
    *map(list, ["baacd", "bdcdaade", "cabbadaeef", "hjljk", "aba", "aaabcc", "bbaccc"]),
    *map(list, ["abb", "bba", "baac", "bcab", "acbcdca", "bbcacac", "caaab", "abccc"]),
    # These trip an answer that ignores case, or strips spaces, or searches the labels as text.
    ["yes", "Yes", "no", "yes ", "no", "Yes", "no", "yes ", "yes"],
    ["pineapple", "apple", "Fig ", "Apple", "Fig ", "apple ", "Fig ", "Apple", "apple ", "apple"],
    *([true, false, false] for false, true in FALSE_AND_TRUE),
    *([false, false, true] for false, true in FALSE_AND_TRUE),
    *([-1, 2, -1], [3, -3, 5, 5, -3, 3, 5], [12, 1, 21, 12], [9, 2, 2], [16, 3, 3, 16, 3]),
    *([9, 4, 4, 7], [5, 8, 2, 8, 6]),
    list("a" * 9 + "b" * 10),  # as text, 9 is the larger count
    list("b" * 11 + "a" * 12),
    list("ac" * 30 + "c"),
]


def leaves(rng: random.Random) -> Iterator[Any]:
    for labels in groups(rng):
        top = commonest(labels)
        if len(top) == 1 or all(top):  # a tie with a false label could be blamed on either
            yield labels
    yield from [list("dbabccb"), list("bcaaad"), [0, 0, 1], [1, 0, 0], *HARD_COUNTS]


def majority_kinds(labels_of: Callable[..., Labels]) -> list[Kind]:
    """What makes a commonest label hard to find. `labels_of` finds the labels in a case."""
    return [
        Kind(
            "tied_labels",
            "Your function mishandles a tie. When several labels are equally common, return any "
            "one of them, on its own.",
            lambda *case: len(commonest(labels_of(*case))) > 1,
            edge=True,
        ),
        false_label(lambda *case: commonest(labels_of(*case))),
        only_when(
            "no_outright_majority",
            "no label has more than half. With three or more classes, the commonest can have less.",
            lambda *case: max(shares(labels_of(*case))) <= 1 / 2,
        ),
        *label_kinds(labels_of),
    ]


@law("The result must be one of the labels in the list.")
def one_of_the_labels(result: Any, labels: Labels) -> bool:
    return result in labels


majority_label = Exercise(
    "majority_label",
    "What a leaf says",
    1,
    reference=plain.majority_label,
    inputs=leaves,
    ladders=[ladders.MANY_CLASSES, ladders.LONG_GROUP],
    meaning=lambda label, labels: RIGHT if label in commonest(labels) else [label],
    kinds=[*majority_kinds(list), PURE, EQUAL_COUNTS],
    laws=[one_of_the_labels],
    hints=[
        "`labels.count(label)` says how often one label occurs.",
        "Go through the labels, and remember the one with the highest count so far, and that "
        "count. Return the label after the loop.",
    ],
)

LARGEST_LABEL = (
    "This is the label that sorts last, not the one that occurs most. `max` of a list, a set or a "
    "dictionary compares the labels themselves; it is their counts that matter."
)
COUNT_FOR_LABEL = "This is how often the commonest label occurs. Return the label itself."
LABEL_WITH_COUNT = (
    "The label comes back together with its count, as `most_common` gives them: a list of (label, "
    "count) pairs. Return the label alone."
)
ORDER_OF_A_SET = (
    "The label is whichever comes first or last in a set, so the counts play no part. Count in "
    "the whole list, keep the highest count so far, and return only after the loop."
)


@majority_label.mistake(LARGEST_LABEL)
def largest_label(labels: Labels) -> Any:
    return max(labels)


@majority_label.mistake(COUNT_FOR_LABEL)
def count_for_label(labels: Labels) -> int:
    return max(tally(labels))


@majority_label.mistake(LABEL_WITH_COUNT)
def label_with_count(labels: Labels) -> AnyOf:
    pairs = [(label, max(tally(labels))) for label in commonest(labels)]
    return AnyOf([*pairs, *([pair] for pair in pairs)])


@majority_label.mistake(
    "This is the rarest label. Check the direction of your comparison, or which end of the sorted "
    "counts you take."
)
def rarest_label(labels: Labels) -> AnyOf:
    return AnyOf(label for label, n in Counter(labels).items() if n == min(tally(labels)))


@majority_label.mistake(
    "The first label is returned, whatever the others are. Every label must be counted, and the "
    "counts compared, before anything is returned."
)
def first_only(labels: Labels) -> Any:
    return labels[0]


@majority_label.mistake(
    "The last label met always wins. If you track the best so far, update its count as well as its "
    "label, and return that label."
)
def last_only(labels: Labels) -> AnyOf:
    return AnyOf([labels[-1], list(Counter(labels))[-1]])


@majority_label.mistake(ORDER_OF_A_SET)
def order_of_a_set(labels: Labels, end: int = 0) -> AnyOf:
    """A set's order is fixed for numbers, and differs from one run to the next for text."""
    order = list(set(labels))
    return AnyOf([order[end], *(order if isinstance(order[0], str) else [])])


majority_label.version_of("order_of_a_set")(lambda labels: order_of_a_set(labels, -1))


@majority_label.mistake(
    "A label is returned only if it has more than half. With three or more classes, the commonest "
    "can have less."
)
def more_than_half_needed(labels: Labels) -> Any:
    return plain.majority_label(labels) if max(shares(labels)) > 1 / 2 else None


@majority_label.mistake(
    'Only "yes" and "no" are counted. Labels can be anything, so find out from the list itself '
    "which ones it holds."
)
def labels_assumed(labels: Labels) -> AnyOf:
    return AnyOf(commonest(labels) if set(labels) <= {"yes", "no"} else ["no", "yes"])


@majority_label.mistake(
    "A position among the counts is looked up in `labels`. There is one count for each different "
    "label, so the two lists do not line up."
)
def position_among_counts(labels: Labels) -> Any:
    return labels[tally(labels).index(max(tally(labels)))]
