"""`gini_gain`: the impurity before a question, minus the impurity after it."""

from onequestion import impurity, working
from onequestion.authoring import AnyOf, Exercise
from onequestion.exercises.how_mixed.gini import gini
from onequestion.exercises.one_question import split_impurity as after
from onequestion.exercises.one_question.two_sides import SIDE_KINDS, SIDE_LADDERS, two_groups
from onequestion.exercises.shared.labels import never_negative
from onequestion.plain import Labels

gini_gain = Exercise(
    "gini_gain",
    "The gain of a question",
    2,
    reference=impurity.gini_gain,
    inputs=two_groups,
    builds_on=[gini, after.split_impurity],
    ladders=SIDE_LADDERS,
    kinds=SIDE_KINDS,
    laws=[never_negative],
    working=working.gini_gain,
    hints=[
        "You need two numbers: the impurity before the question and the impurity after it.",
        "Before the question the rows were one group. `+` joins two lists into a new one.",
        "`gini` measures the joined list, and your `split_impurity` measures the two sides.",
    ],
)


@gini_gain.mistake(
    "The gain has the wrong sign. It is the impurity before the question minus the impurity "
    "after. (If that is your order, check that you measure impurity, 1 − Σp², and not just Σp².)"
)
def wrong_sign(left: Labels, right: Labels) -> float:
    return -impurity.gini_gain(left, right)


@gini_gain.mistake(
    "This is the impurity left after the question. The gain is how far the impurity fell, so it "
    "needs the impurity before the question as well."
)
def after_instead(left: Labels, right: Labels) -> float:
    return impurity.split_impurity(left, right)


@gini_gain.mistake(after.LABELS_AS_COUNTS, clue="gini_from_counts")
def labels_as_counts(left: Labels, right: Labels) -> float:
    return impurity.gini_from_counts(left + right) - after_instead(left, right)


@gini_gain.mistake(
    "The gain is 0 even for a useful question. Either the function returns too soon, or its before "
    "and after are the same number. Before is the impurity of all the labels as one group; after "
    "is the weighted impurity of the separate sides."
)
def no_difference(left: Labels, right: Labels) -> float:
    return 0


@gini_gain.mistake(
    "The impurity before the question is taken from one side only. Before the question the rows "
    "of both sides were one group."
)
def before_from_one_side(left: Labels, right: Labels) -> AnyOf:
    return AnyOf(impurity.gini(side) - after_instead(left, right) for side in (left, right))


@gini_gain.mistake(
    "You make the impurity before the question from the sides' impurities. Two pure sides can "
    "come from a mixed group, so join the labels first, and then measure."
)
def before_from_impurities(left: Labels, right: Labels) -> AnyOf:
    befores = after.sides_added(left, right), after.unweighted(left, right)
    return AnyOf(before - after_instead(left, right) for before in befores)


@gini_gain.mistake(
    "The impurity before the question is a fixed number, such as 1, 1/2 or the twelve loans' "
    "35/72. Measure it from the rows that you are given."
)
def before_fixed(left: Labels, right: Labels) -> AnyOf:
    return AnyOf(before - after_instead(left, right) for before in (1 / 2, 1, 35 / 72))


@gini_gain.mistake(
    "The joined group is used as if it were one of the sides, as happens when one side is "
    "extended with the other. `a = left` does not copy a list; `left + right` makes a new one."
)
def joined_in_place(left: Labels, right: Labels) -> float:
    return impurity.gini(left + right) - after_instead(left + right, right)


@gini_gain.mistake(
    "The two sides' terms enter with opposite signs, where they should be added together. Check "
    "each sign and bracket: `x - a + b` is not `x - (a + b)`."
)
def sides_subtracted(left: Labels, right: Labels) -> float:
    a, b = after.one_side_only(left, right)
    return impurity.gini(left + right) - a + b


@gini_gain.mistake(after.UNWEIGHTED)
def unweighted(left: Labels, right: Labels) -> AnyOf:
    gain = impurity.gini(left + right) - after.unweighted(left, right)
    return AnyOf([gain, abs(gain), max(gain, 0)])  # students hide the negative gains


@gini_gain.mistake(after.SIDES_ADDED)
def sides_added(left: Labels, right: Labels) -> float:
    return impurity.gini(left + right) - after.sides_added(left, right)


@gini_gain.mistake(after.IMPURITIES_ROUNDED, minor=True)
def impurities_rounded(left: Labels, right: Labels) -> float:
    return round(impurity.gini(left + right), 2) - after.impurities_rounded(left, right)
