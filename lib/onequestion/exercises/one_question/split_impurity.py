"""`split_impurity`: the two sides' impurities, each weighted by its share of the rows."""

from collections.abc import Callable

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise, law
from onequestion.exercises.how_mixed.gini import gini
from onequestion.exercises.one_question.two_sides import SIDE_KINDS, SIDE_LADDERS, two_groups
from onequestion.exercises.shared.labels import never_negative, tally
from onequestion.plain import Labels


@law("A weighted average lies between the impurities of the two sides.")
def between_the_sides(result: float, left: Labels, right: Labels) -> bool:
    low, high = sorted([impurity.gini(left), impurity.gini(right)])
    return low - 1e-9 <= result <= high + 1e-9


split_impurity = Exercise(
    "split_impurity",
    "The impurity after a question",
    2,
    reference=impurity.split_impurity,
    inputs=two_groups,
    builds_on=[gini],
    ladders=SIDE_LADDERS,
    kinds=SIDE_KINDS,
    laws=[never_negative, between_the_sides],
    working=working.split_impurity,
    hints=[
        "`gini(left)` is one side's impurity, and `len(left)` is its number of rows.",
        "A side's weight is its length divided by the two lengths added together.",
        "Multiply each side's impurity by its own weight, and return the sum of the two products.",
    ],
)

UNWEIGHTED = (
    "The two sides count equally, so one lone row weighs as much as eleven. Weight each side by "
    "its share of the rows: how likely is a random row to land there?"
)
SIDES_ADDED = (
    "The two sides' impurities are used as they stand, with no weights. Multiply each by its "
    "side's share of the rows."
)
IMPURITIES_ROUNDED = (
    "The impurities are rounded before they are used, and the error carries into the result. Keep "
    "every digit, and round only when you print."
)
LABELS_AS_COUNTS = (
    "`gini_from_counts` takes one count for each class. `left` and `right` hold one label for each "
    "row, even where the labels are numbers. Which function measures labels?"
)


def weighted(measure: Callable[[Labels], float], left: Labels, right: Labels) -> float:
    return sum(len(side) * measure(side) for side in (left, right) if side) / len(left + right)


@split_impurity.mistake(UNWEIGHTED)
def unweighted(left: Labels, right: Labels) -> float:
    return (impurity.gini(left) + impurity.gini(right)) / 2


@split_impurity.mistake(SIDES_ADDED)
def sides_added(left: Labels, right: Labels) -> float:
    return impurity.gini(left) + impurity.gini(right)


@split_impurity.mistake("Each side is given the other side's weight. The larger should count more.")
def weights_swapped(left: Labels, right: Labels) -> float:
    return (len(right) * impurity.gini(left) + len(left) * impurity.gini(right)) / len(left + right)


@split_impurity.mistake(
    "Each impurity is multiplied by its side's number of rows, and never divided by the total. A "
    "weight is a share, so the two weights add up to 1."
)
def sizes_for_weights(left: Labels, right: Labels) -> float:
    return len(left) * impurity.gini(left) + len(right) * impurity.gini(right)


@split_impurity.mistake(
    "Only one side reaches the result. Both must be added in before anything is returned."
)
def one_side_only(left: Labels, right: Labels) -> AnyOf:
    return AnyOf(len(side) / len(left + right) * impurity.gini(side) for side in (left, right))


@split_impurity.mistake(LABELS_AS_COUNTS, clue="gini_from_counts")
def labels_as_counts(left: Labels, right: Labels) -> float:
    return weighted(impurity.gini_from_counts, left, right)


@split_impurity.mistake(IMPURITIES_ROUNDED, minor=True)
def impurities_rounded(left: Labels, right: Labels) -> float:
    return weighted(lambda side: round(impurity.gini(side), 2), left, right)


@split_impurity.mistake(
    "Only one side's term is divided by the total, and both must be. Python divides before it "
    "adds, so a sum needs brackets if all of it is to be divided."
)
def sum_not_bracketed(left: Labels, right: Labels) -> float:
    return len(left) * impurity.gini(left) + len(right) * impurity.gini(right) / len(left + right)


@split_impurity.mistake(
    "The sizes are divided by 2, the number of sides. A weight is a side's size divided by the "
    "number of rows on both sides together."
)
def divided_by_sides(left: Labels, right: Labels) -> float:
    return sizes_for_weights(left, right) / 2


@split_impurity.mistake(
    "Inside a side, each count is divided by the rows on both sides together. A side's impurity "
    "uses shares of that side alone; the total belongs only in the weights."
)
def shares_of_all_rows(left: Labels, right: Labels) -> float:
    rows = len(left + right)
    return weighted(lambda side: 1 - sum((n / rows) ** 2 for n in tally(side)), left, right)


@split_impurity.mistake(
    "The two sides are joined and measured as one group, which gives the impurity before the "
    "question. Measure each side on its own."
)
def before_instead(left: Labels, right: Labels) -> float:
    return impurity.gini(left + right)


@split_impurity.mistake(
    "This is how far the impurity falls, which is called the gain. The problem asks for the "
    "impurity that is left after the question."
)
def gain_returned(left: Labels, right: Labels) -> float:
    return impurity.gini_gain(left, right)


@split_impurity.mistake(
    "A side's size is divided by the size of one side, and the other is then added. Python divides "
    "before it adds, so the total needs brackets round it."
)
def total_not_bracketed(left: Labels, right: Labels) -> float:
    return sum((len(side) / len(left) + len(right)) * impurity.gini(side) for side in (left, right))
