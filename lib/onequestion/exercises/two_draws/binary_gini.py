"""`binary_gini`: 2p(1 − p)."""

import random
from collections.abc import Iterator

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise, Kind, law
from onequestion.exercises.shared.labels import never_negative


def some_shares(rng: random.Random) -> Iterator[float]:
    yield from (0.25, 0.9, 0.1, 0.5, 0.75, 1 / 3, 0, 1, 0.0, 1.0, 0.001, 0.999)
    yield from (round(rng.uniform(0.01, 0.99), 4) for _ in range(10))


@law("Two classes can never give more than 1/2.")
def at_most_half(result: float, p: float) -> bool:
    return result <= 0.5 + 1e-9


binary_gini = Exercise(
    "binary_gini",
    "The two-class formula",
    1,
    reference=impurity.binary_gini,
    inputs=some_shares,
    kinds=[
        Kind(
            "pure_group",
            "A share of exactly 0 or 1 is allowed. It is a group with one class, and gives 0.",
            lambda p: p in (0, 1),
            edge=True,
        ),
    ],
    laws=[never_negative, at_most_half],
    working=working.binary_gini,
    hints=[
        "If one class has share p, what share has the other?",
        "Multiply the two shares for one order of disagreeing. There are two orders.",
    ],
)


@binary_gini.mistake(
    "This is the chance of one class and then the other. The draws can also disagree in the "
    "opposite order."
)
def one_order_only(p: float) -> float:
    return p * (1 - p)


@binary_gini.mistake(
    "This is the chance that the two draws agree. Impurity is the chance that they do not."
)
def chance_of_agreeing(p: float) -> float:
    return p**2 + (1 - p) ** 2


@binary_gini.mistake("Only one class's square is taken from 1. The other class has one too.")
def one_class_only(p: float) -> AnyOf:
    return AnyOf([1 - p**2, 1 - (1 - p) ** 2])


@binary_gini.mistake(
    "The second square is added, where both must be taken away. Check each sign: a minus reaches "
    "over a sum only when the sum is in brackets."
)
def second_square_added(p: float) -> float:
    return 1 - p**2 + (1 - p) ** 2


@binary_gini.mistake(
    "The result is just p, as when `1 - p` has no brackets: Python multiplies before it subtracts.",
    clue="*",
)
def brackets_missing(p: float) -> float:
    return 2 * p * 1 - p


@binary_gini.mistake("p is used for both classes. If one has share p, the other has the rest.")
def same_share_twice(p: float) -> AnyOf:
    return AnyOf([2 * p * p, 1 - p**2 - p**2])
