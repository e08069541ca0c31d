"""How far a question lowers the variance."""

from collections.abc import Iterator
from random import Random

from onequestion import regression
from onequestion.authoring import AnyOf, Exercise, Kind
from onequestion.exercises.predicting_a_number import variance as earlier
from onequestion.impurity import gini, gini_gain
from onequestion.regression import Numbers, variance


def inputs(chance: Random) -> Iterator[tuple[Numbers, Numbers]]:
    yield [1], [5]
    yield [2], [4, 9]
    yield [1, 3], [0, 4]
    yield [], [1, 4]
    yield [2, 6], []
    yield [3, 8], [-1, 1]  # a side whose sum is 0 is not empty
    yield [0], [0, 0.5]
    yield [0.01, 0.01], [0.02, 0.05]
    for left, right in [(1, 3), (2, 2), (3, 2), (2, 5), (4, 4), (7, 3)] * 4:
        yield earlier.numbers(chance, left), earlier.numbers(chance, right)


variance_gain = Exercise(
    "variance_gain",
    "The gain, for numbers",
    2,
    reference=regression.variance_gain,
    inputs=inputs,
    builds_on=[earlier.variance],
    kinds=[Kind("empty_side", "With an empty side the gain is 0.", lambda *s: [] in s, edge=True)],
    working=lambda left, right: (
        f"The variance is {variance(left + right):g} before. After, it is {variance(left):g} on "
        f"{len(left)} of the {len(left + right)} rows and {variance(right):g} on the rest."
    ),
    hints=[
        "The group before the question is `left + right`.",
        "Weight each side's variance by its share of the rows, and subtract both from before.",
    ],
)


@variance_gain.mistake(
    "Both sides count equally here, so peeling off one row looks good, as it did in lesson 3. "
    "Weight each side by its share of the rows."
)
def unweighted(left: Numbers, right: Numbers) -> float:
    return variance(left + right) - (variance(left) + variance(right)) / 2


@variance_gain.version_of("unweighted")
def both_subtracted(left: Numbers, right: Numbers) -> float:
    return variance(left + right) - variance(left) - variance(right)


@variance_gain.mistake("That is the variance left after the question. The gain is how far it fell.")
def after_only(left: Numbers, right: Numbers) -> float:
    return variance(left + right) - regression.variance_gain(left, right)


@variance_gain.mistake("Each side has the other side's weight.")
def weights_swapped(left: Numbers, right: Numbers) -> float:
    after = len(right) * variance(left) + len(left) * variance(right)
    return variance(left + right) - after / len(left + right)


@variance_gain.mistake("The weights are numbers of rows. They should be shares, which add up to 1.")
def counts_as_weights(left: Numbers, right: Numbers) -> float:
    return variance(left + right) - len(left) * variance(left) - len(right) * variance(right)


@variance_gain.mistake(
    "The variance before is not the sum of the sides' variances: that misses the gap between "
    "their means. Put the values together first."
)
def variances_added(left: Numbers, right: Numbers) -> float:
    return variance(left) + variance(right) - after_only(left, right)


@variance_gain.mistake(
    "The gain is measured from one side's variance. Before the question, both sides were one group."
)
def before_from_one_side(left: Numbers, right: Numbers) -> float:
    return variance(left) - after_only(left, right)


@variance_gain.mistake(
    "One side's term is added, where both must be taken away. Check each sign and bracket: "
    "`x - a + b` is not `x - (a + b)`."
)
def second_side_added(left: Numbers, right: Numbers) -> float:
    after = len(left) * variance(left) - len(right) * variance(right)
    return variance(left + right) - after / len(left + right)


@variance_gain.mistake(
    "Gini impurity treats each number as a class of its own, however close two are. For numbers, "
    "every group is measured by its variance.",
    clue="gini",
)
def gini_kept(left: Numbers, right: Numbers) -> AnyOf:
    return AnyOf([gini_gain(left, right), gini(left + right) - after_only(left, right)])
