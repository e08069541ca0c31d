"""Inputs, kinds of input, laws and mix-ups that several lessons' exercises have in common."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from onequestion import impurity
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.marking.spec import Kind, Spec, law
from onequestion.plain import Labels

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


def draw_labels(rng: random.Random, alphabet: Labels, size: int) -> Labels:
    """Labels in uneven shares, because even shares hide most mistakes."""
    return rng.choices(alphabet, [rng.uniform(1, 3) for _ in alphabet], k=size)


def groups(rng: random.Random) -> Iterator[tuple[Labels]]:
    """Lists of labels, none of them empty."""
    fixed: list[Labels] = [
        ["apple"],
        ["plum", "plum", "plum"],
        [1, 1],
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
        list("decision trees ask questions".replace(" ", "")),
    ]
    yield from ((labels,) for labels in fixed)
    for alphabet in ALPHABETS:
        for size in (rng.randint(6, 9), rng.randint(11, 19)):
            yield (draw_labels(rng, alphabet, size),)


def label_kinds(labels_of: Callable[..., Labels]) -> list[Kind]:
    """The kinds of labels that an answer may overlook. `labels_of` finds them in the arguments."""

    def kind(id: str, explanation: str, test: Callable[[Labels], bool]) -> Kind:
        return Kind(id, explanation, lambda *args: test(labels_of(*args)))

    return [
        kind(
            "two_classes_assumed",
            "Your function goes wrong only when there are more than two classes. Work with "
            "however many different labels there are.",
            lambda labels: len(set(labels)) > 2,
        ),
        kind(
            "text_labels",
            "Your function goes wrong only when the labels are text. A label is just a name: it "
            "can be counted and compared, but not added up or used as a position.",
            lambda labels: any(isinstance(label, str) for label in labels),
        ),
        kind(
            "number_labels",
            "Your function goes wrong only when the labels are numbers or booleans. Treat a label "
            "as a name, whatever its type.",
            lambda labels: not any(isinstance(label, str) for label in labels),
        ),
        kind(
            "labels_as_positions",
            "Your function goes wrong only when the labels are not small whole numbers from 0 "
            "up, as if it used them as positions. A dictionary can count labels of any sort.",
            lambda labels: not set(labels) <= set(range(10)),
        ),
        kind(
            "zero_one_assumed",
            "Your function goes wrong only when the labels are not 0 and 1. Find out from the "
            "list itself which labels it holds.",
            lambda labels: not set(labels) <= {0, 1},
        ),
        kind(
            "yes_no_assumed",
            'Your function goes wrong only when the labels are not "yes" and "no". Find out from '
            "the list itself which labels it holds.",
            lambda labels: not set(labels) <= {"yes", "no"},
        ),
        kind(
            "negative_labels",
            "Your function goes wrong only when a label is a negative number. A label is just a "
            "name, so its sign and size mean nothing.",
            lambda labels: any(isinstance(label, int) and label < 0 for label in labels),
        ),
        awkward.false_label(labels_of, edge=False),
        awkward.alike_labels(labels_of),
        kind(
            "equal_counts",
            "Your function goes wrong only when two classes are equally common.",
            lambda labels: len(set(Counter(labels).values())) < len(set(labels)),
        ),
    ]


EMPTY = Kind(
    "empty_group",
    "An empty group needs a case of its own: it has no shares to work with, and the problem says "
    "what to return for it.",
    lambda labels, *_: not labels,
    edge=True,
)
PURE = Kind(
    "pure_group",
    "Your function mishandles a group that holds only one class. Follow such a group through "
    "your code by hand.",
    lambda labels, *_: len(set(labels)) == 1,
    edge=True,
)


def rare_class(counts_of: Callable[..., Collection[int]]) -> Kind:
    return Kind(
        "rare_class",
        "Your function mishandles a class with a very small share. However rare a class is, it "
        "counts, and a group that holds it is not pure.",
        lambda *args: any(0 < 100 * n < sum(counts_of(*args)) for n in counts_of(*args)),
        edge=True,
    )


GROUP_KINDS = [EMPTY, PURE, *label_kinds(lambda labels, *_: labels)]


@law("This quantity is never negative.")
def never_negative(result: float, *_: Any) -> bool:
    return result >= -1e-9


@law("A chance or a share is never more than 1.")
def at_most_one(result: float, *_: Any) -> bool:
    return result <= 1 + 1e-9


@law("A group with one class is not mixed at all, so it must give 0.")
def pure_is_zero(result: float, labels: Labels, *_: Any) -> bool:
    return len(set(labels)) != 1 or abs(result) < 1e-7


def labels_from(counts: Sequence[int]) -> Labels:
    return [label for label, count in enumerate(counts) for _ in range(count)]


_MEASURES: dict[str, tuple[str, Callable[[Labels], float]]] = {
    "gini": ("the Gini impurity, 1 − Σp²", impurity.gini),
    "majority_error": (
        "the share that is not of the commonest class, which is called the error rate",
        impurity.majority_error,
    ),
    "entropy": ("the entropy, which is built on logarithms", impurity.entropy),
}


def other_measures(exercise: Spec, own: str, *, from_counts: bool = False) -> None:
    """Declare the course's other measures of one group as mistakes of this exercise."""
    for id, (description, measure) in _MEASURES.items():
        if id != own:

            def instead(group: Labels, measure: Callable[[Labels], float] = measure) -> float:
                labels = labels_from(group) if from_counts else group
                return measure(labels) if labels else 0.0

            instead.__name__ = f"{id}_instead"
            exercise.mistake(
                f"Your function computes {description}. That is another quantity than the one "
                "asked for here."
            )(instead)
