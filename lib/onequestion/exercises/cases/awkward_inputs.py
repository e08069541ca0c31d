"""Labels and values that trip a nearly right tree function, and the kinds that name them.

An answer is told of a kind when it fails on that kind alone, so a case should belong to only one.
"""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

from onequestion.marking.spec import Kind
from onequestion.plain import Labels

# A false label, and another of its type.
FALSE_AND_TRUE: list[tuple[Any, Any]] = [(0, 7), (False, True), ("", "a")]
# Each trips an answer that ignores case, or strips spaces, or searches the labels as text.
ALIKE_LABELS: list[Labels] = [
    ["yes", "Yes", "no", "yes ", "no", "Yes", "no", "yes ", "yes"],
    ["pineapple", "apple", "Fig ", "Apple", "Fig ", "apple ", "Fig ", "Apple", "apple ", "apple"],
]
# The commonest label is not the first, the last, the middle one when sorted, or in the longest run.
NO_MAJORITY = ["baacd", "bdcdaade", "cabbadaeef", "hjljk"]

# A value that answers no, the threshold, and a value that answers yes.
ZERO = [(-0.25, 0, 0.25), (0, 2, 3), (-3, -2, 0), (0, 0, 4)]
NEGATIVE = [(-7, -4, -2), (-5, 3, 6), (-2.5, -1.5, -0.5)]
CLOSE = [(0.499999, 0.5, 0.500001), (1e-9, 2e-9, 3e-9), (10**9 - 1, 10**9, 10**9 + 1)]
ORDINARY = [(9, 20, 100), (2.2, 2.4, 2.6), (2.6, 2.7, 2.8), (4000, 2e9, 5e9)]
AROUND_A_THRESHOLD = ZERO + NEGATIVE + CLOSE + ORDINARY


def false_label(labels_of: Callable[..., Labels], *, edge: bool = True) -> Kind:
    return Kind(
        "false_label",
        'Your function mishandles a label of 0, `False` or `""`, which `if`, `and` and `or` take '
        'for "nothing". It is a label like any other, so do not test whether it is true.',
        lambda *case: not all(labels_of(*case)),
        edge=edge,
        minor=True,
    )


def _look_alike(labels: Labels) -> bool:
    texts = [label.lower() for label in set(labels) if label and isinstance(label, str)]
    return any(one in other for one, other in itertools.permutations(texts, 2))


def alike_labels(labels_of: Callable[..., Labels]) -> Kind:
    return Kind(
        "alike_labels",
        "Your function goes wrong only when two labels look alike. A capital, a space or an extra "
        "letter makes another label: compare them whole and unchanged, with `==`.",
        lambda *case: _look_alike(labels_of(*case)),
    )


def value_kinds(compared: Callable[..., Iterable[tuple[float, float]]]) -> list[Kind]:
    """`compared` takes a case, and gives each value that is tested along with its threshold."""

    def any_pair(test: Callable[[float, float], bool]) -> Callable[..., bool]:
        return lambda *case: any(itertools.starmap(test, compared(*case)))

    return [
        Kind(
            "close_values",
            "Your function mishandles a value that is very close to the threshold. Use both "
            "exactly as they are, with no rounding and no margin.",
            any_pair(lambda value, at: 0 < abs(value - at) < 1e-5 * max(1, abs(at))),
            edge=True,
        ),
        Kind(
            "zero_value",
            "Your function mishandles a value or a threshold of 0, which `if`, `and` and `or` take "
            'for "nothing". It is a number like any other.',
            any_pair(lambda value, at: 0 in (value, at)),
            edge=True,
        ),
        Kind(
            "negative_values",
            "Your function goes wrong only when a value or a threshold is negative.",
            any_pair(lambda value, at: min(value, at) < 0),
        ),
        Kind(
            "large_values",
            "Your function goes wrong only when a value or a threshold is large. They can be of "
            "any size.",
            any_pair(lambda value, at: max(value, at) > 1000),
        ),
    ]
