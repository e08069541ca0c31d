"""How far a group of numbers lies from its mean."""

from collections.abc import Iterator
from random import Random

from onequestion import regression
from onequestion.authoring import Exercise, Kind
from onequestion.regression import Numbers, mean


def numbers(chance: Random, size: int) -> Numbers:
    scale = chance.choice([1, 1, 0.25])
    return [chance.randrange(-4, 13) * scale for _ in range(size)]


def inputs(chance: Random) -> Iterator[object]:
    yield from [[], [7], [1, 5], [2, 2, 2], [0, 0, 1], [3, -1, -2], [0.01, 0.04]]
    yield [3750, 3800, 3250]
    yield from (numbers(chance, size) for size in [2, 3, 4, 5, 8, 13] * 4)


variance = Exercise(
    "variance",
    "Variance",
    2,
    reference=regression.variance,
    inputs=inputs,
    kinds=[Kind("empty", "An empty group has a variance of 0.", lambda v: not v, edge=True)],
    working=lambda values: (
        f"The mean is {mean(values or [0]):g}, and the squared distances from it are "
        f"{[round((value - mean(values)) ** 2, 4) for value in values]}. Take their mean."
    ),
    hints=[
        "Deal with the empty list first. Then work out the mean, once.",
        "Square each value's distance from the mean, with `** 2`, and take the mean of those.",
    ],
)


@variance.mistake(
    "That divides by one less than the number of values, as statisticians do to estimate from a "
    "sample. Here it is the plain mean of the squared distances."
)
def one_fewer(values: Numbers) -> float:
    return regression.variance(values) * len(values) / (len(values) - 1) if values else 0


@variance.version_of("one_fewer")
def one_fewer_guarded(values: Numbers) -> float:
    return one_fewer(values) if len(values) > 1 else 0


@variance.mistake("That is the sum of the squared distances, which grows with the group.")
def not_averaged(values: Numbers) -> float:
    return regression.variance(values) * len(values)


@variance.mistake("That is the standard deviation. The variance is its square: take no root.")
def root_taken(values: Numbers) -> float:
    return regression.variance(values) ** 0.5


@variance.mistake("That is the mean distance. Square each distance before taking the mean.")
def not_squared(values: Numbers) -> float:
    return mean([abs(value - mean(values)) for value in values]) if values else 0


@variance.mistake("That squares the values themselves. Square their distances from the mean.")
def not_centred(values: Numbers) -> float:
    return mean([value**2 for value in values]) if values else 0


@variance.mistake(
    "The result is always 0, as when the misses are added up before they are squared: those above "
    "the mean cancel those below. Square each miss first."
)
def misses_cancel(values: Numbers) -> float:
    return 0
