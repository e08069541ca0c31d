"""Lists of labels, the kinds of list that an answer may overlook, and laws about them."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from onequestion.authoring import Kind, law
from onequestion.plain import Labels, Rows

RIGHT = "as good as any"  # what every right result comes to, where there are several
IS_FOR_EQUALS = (
    "`is` asks whether two things are the very same object. Equal labels need not be, so compare "
    "them with `==`."
)

# Some labels are false, negative or too large for Python to share, and some sort oddly.
ALPHABETS: list[Labels] = [
    ["yes", "no"],
    [0, 1],
    ["apple", "banana", "plum"],
    [0, 1, 2],
    [True, False],
    ["good", "bad"],
    [3, 7, -1, 1000],
    ["apple", "banana", "plum", "pear", "fig"],
]
# With nothing awkward in random cases, the fixed ones alone decide which kind is blamed.
PLAIN_LABELS: list[Labels] = [["good", "bad"], [1, 2], ["apple", "fig", "plum"], [3, 7, -1, 1000]]
FALSE_AND_TRUE: list[tuple[Any, Any]] = [(0, 7), (False, True), ("", "a")]


def tally(labels: Labels) -> list[int]:
    return list(Counter(labels).values())


def shares(labels: Labels) -> list[float]:
    return [count / len(labels) for count in tally(labels)]


def commonest(labels: Labels) -> Labels:
    counts = Counter(labels)
    most = max(counts.values(), default=0)
    return [label for label in counts if counts[label] == most]


def labels_from(counts: Sequence[int]) -> Labels:
    return [label for label, count in enumerate(counts) for _ in range(count)]


def sides(a: int, b: int, c: int, d: int) -> tuple[Labels, Labels]:
    """The labels of two sides, from how many on each did and did not repay."""
    return ["yes"] * a + ["no"] * b, ["yes"] * c + ["no"] * d


def draw_labels(rng: random.Random, alphabet: Labels, size: int) -> Labels:
    """Labels in uneven shares, because even shares hide most mistakes."""
    return rng.choices(alphabet, [rng.uniform(1, 3) for _ in alphabet], k=size)


def crowded(count: int, columns: int = 1) -> Iterator[tuple[Rows, Labels]]:
    """Small tables full of repeats and ties, which show faults that nobody thought to look for.

    They are the same for everyone, and many, so that the grader's few find nothing new.
    """
    rng = random.Random(count)
    for turn in range(count):
        size, values = 4 + turn % 6, [1, 2, 4, 7, 11][: 3 + turn % 3]
        rows: Rows = [list(rng.choices(values, k=columns)) for _ in range(size)]
        labels = rng.choices(PLAIN_LABELS[turn % 4], k=size)
        if len({row[0] for row in rows}) > 1 and len(set(labels)) > 1:
            yield rows, labels


def groups(rng: random.Random) -> Iterator[Any]:
    """Lists of labels, none of them empty."""
    yield from [
        ["apple"],
        ["plum", "plum", "plum"],
        [1, 1],
        [0, 0],
        [0, -1, 0],
        ["apple", "plum"],
        ["apple", "plum", "apple"],
        ["yes", "no", "no", "no"],
        [1, 0, 1, 1],
        [0, 0, 1, 1],
        [False, False, True, False],
        ["plum", "apple", "pear", "plum"],
        [2, 5, 5, 2, 5],
        ["a", "b", "c", "b", "a"],
        [0, 1, 2, 2, 1, 0],
        [-1, 1, 1, -2, -1, 1],
        [0, 0, 0, 1, 2],
        ["AA", "Aa", "A", "AA", "a"],
        ["rare"] + ["usual"] * 29 + ["other"] * 2,
        list("decisiontreesaskquestions"),
    ]
    for alphabet in ALPHABETS:
        for size in (rng.randint(6, 9), rng.randint(11, 19)):
            yield draw_labels(rng, alphabet, size)


def only_when(id: str, when: str, test: Callable[..., bool]) -> Kind:
    return Kind(id, f"Your function goes wrong only when {when}", test)


def false_label(labels_of: Callable[..., Labels], *, edge: bool = True) -> Kind:
    return Kind(
        "false_label",
        'Your function mishandles a label of 0, `False` or `""`, which `if`, `and` and `or` take '
        'for "nothing". It is a label like any other, so do not test whether it is true.',
        lambda *case: not all(labels_of(*case)),
        edge=edge,
        minor=True,
    )


def label_kinds(labels_of: Callable[..., Labels]) -> list[Kind]:
    """What an answer may assume of the labels. `labels_of` finds them in the arguments."""
    return [
        only_when(
            "two_classes_assumed",
            "there are more than two classes. Work with however many different labels there are.",
            lambda *case: len(set(labels_of(*case))) > 2,
        ),
        only_when(
            "text_labels",
            "the labels are text. A label is just a name: it can be counted and compared, but not "
            "added up or used as a position.",
            lambda *case: any(isinstance(label, str) for label in labels_of(*case)),
        ),
        only_when(
            "number_labels",
            "the labels are numbers or booleans. Treat a label as a name, whatever its type.",
            lambda *case: not any(isinstance(label, str) for label in labels_of(*case)),
        ),
        only_when(
            "labels_as_positions",
            "the labels are not small whole numbers from 0 up. A label is just a name, and cannot "
            "serve as a number or a position.",
            lambda *case: not set(labels_of(*case)) <= set(range(10)),
        ),
        only_when(
            "zero_one_assumed",
            "the labels are not 0 and 1. Find out from the list itself which labels it holds.",
            lambda *case: not set(labels_of(*case)) <= {0, 1},
        ),
        only_when(
            "yes_no_assumed",
            'the labels are not "yes" and "no". Find out from the list itself which it holds.',
            lambda *case: not set(labels_of(*case)) <= {"yes", "no"},
        ),
    ]


def rare_class(counts_of: Callable[..., Collection[int]]) -> Kind:
    return Kind(
        "rare_class",
        "Your function mishandles a class with a very small share. However rare a class is, it "
        "counts, and a group that holds it is not pure.",
        lambda *case: any(0 < 100 * n < sum(counts_of(*case)) for n in counts_of(*case)),
        edge=True,
    )


EMPTY = Kind(
    "empty_group",
    "Your function mishandles an empty group. It has no shares to work with, and the problem says "
    "what to return for it.",
    lambda labels: not labels,
    edge=True,
)
PURE = Kind(
    "pure_group",
    "Your function mishandles a group that holds only one class. Follow such a group through "
    "your code by hand.",
    lambda labels: len(set(labels)) == 1,
    edge=True,
)
EQUAL_COUNTS = only_when(
    "equal_counts",
    "two classes are equally common. A set of counts, or a dictionary with the counts as its "
    "keys, would merge them.",
    lambda labels: len(set(tally(labels))) < len(set(labels)),
)
GROUP_KINDS = [
    PURE,
    *label_kinds(list),
    false_label(list, edge=False),
    EQUAL_COUNTS,
]


@law("This quantity is never negative.")
def never_negative(result: float, *_: Any) -> bool:
    return result >= -1e-9


@law("A chance or a share is never more than 1.")
def at_most_one(result: float, *_: Any) -> bool:
    return result <= 1 + 1e-9


@law("A group with one class is not mixed at all, so it must give 0.")
def pure_is_zero(result: float, labels: Labels) -> bool:
    return len(set(labels)) != 1 or abs(result) < 1e-7
