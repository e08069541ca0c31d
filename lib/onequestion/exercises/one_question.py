"""Lesson 3: one question, its two sides, and its gain."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from onequestion import impurity, working
from onequestion.exercises import shared
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.how_mixed import gini
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips import gain_slips, split_slips
from onequestion.exercises.slips.split_slips import gain, weighted
from onequestion.marking.problems import Choice, Construct, Exercise, Lesson, Number, Written
from onequestion.marking.spec import Kind, Ladder, law

more_useful_question = Choice(
    "more_useful_question",
    "Which question helps most?",
    1,
    right="c",
    options={
        "a": "The sides are the same size, but each is still half and half. Would hearing the "
        "answer change your guess about anyone?",
        "b": "That settles one applicant, and leaves the other nineteen almost as mixed as they "
        "were. Which question helps with most of the twenty?",
        "c": "Whichever answer you hear, you can now guess right for 8 applicants in 10. No side "
        "is pure, but every row is in a group that is much less mixed than before.",
    },
    hints=["Imagine hearing the answer for one applicant after another. How often does it help?"],
)


def sides(a: int, b: int, c: int, d: int) -> tuple[Labels, Labels]:
    """The labels of two sides, from how many on each did and did not repay."""
    return ["yes"] * a + ["no"] * b, ["yes"] * c + ["no"] * d


def _told(a: int, b: int, c: int, d: int) -> str:
    return (
        f"A question splits {a + b + c + d} loans. On the yes side, **{a} repaid and {b} did "
        f"not**. On the no side, **{c} repaid and {d} did not**."
    )


def _side_working(*counts: int) -> str:
    yes, no = map(working.gini, sides(*counts))
    return f"The yes side has {yes}, and the no side has {no}."


weighted_by_hand = Number(
    "weighted_by_hand",
    "Weigh the sides by hand",
    1,
    variants=lambda: itertools.product(range(4, 15), range(1, 4), range(1, 6), range(2, 8)),
    asks=lambda *counts: f"{_told(*counts)} What is the weighted Gini impurity of the two sides?",
    value=lambda *counts: impurity.split_impurity(*sides(*counts)),
    working=lambda *counts: (
        f"{_side_working(*counts)} Weighted, {working.split_impurity(*sides(*counts))}."
    ),
    hints=[
        "Work out each side's impurity first, with shares of that side alone.",
        "Multiply each impurity by its side's share of all the loans, and add the two products.",
    ],
)


@weighted_by_hand.mistake(
    "That is the plain average of the two impurities. The larger side should count for more."
)
def unweighted(*counts: int) -> float:
    return sum(map(impurity.gini, sides(*counts))) / 2


@weighted_by_hand.mistake("That adds the two impurities with no weights.")
def sides_added(*counts: int) -> float:
    return 2 * unweighted(*counts)


@weighted_by_hand.mistake("Each side has been given the other side's weight.")
def weights_swapped(*counts: int) -> float:
    return weighted(*sides(*counts), weights=lambda a, b: (b / (a + b), a / (a + b)))


@weighted_by_hand.mistake("That multiplies by each side's size. A weight is a share of the total.")
def sizes_for_weights(*counts: int) -> float:
    return weighted(*sides(*counts), weights=lambda a, b: (a, b))


@weighted_by_hand.mistake(
    "That is the impurity of all the loans together, before the question. Measure each side."
)
def before_instead(a: int, b: int, c: int, d: int) -> float:
    return impurity.gini_from_counts([a + c, b + d])


@weighted_by_hand.mistake(
    "That is how far the impurity falls. The problem asks for the impurity that is left."
)
def gain_instead(*counts: int) -> float:
    return impurity.gini_gain(*sides(*counts))


def two_groups(rng: random.Random) -> Iterator[tuple[Labels, Labels]]:
    fixed: list[tuple[Labels, Labels]] = [
        ([], ["yes", "no", "no"]),
        (["yes", "no"], []),
        ([1, 1], []),
        (["no"], ["yes", "yes", "no"]),
        (["yes", "no", "no", "no"], ["yes"]),
        (["yes", "yes", "yes"], ["no", "no"]),
        (["yes", "no"], ["no", "no", "yes", "no", "no"]),
        (["yes", "no", "yes"], ["no", "no", "yes"]),
        ([0, 1, 1], [1, 0, 1, 1, 0, 1]),
        ([1, 0, 0, 0], [1, 1, 0]),
        ([0, 1], [1, 1, 1]),
        ([0, 0], [1, 0, 1]),
        ([True, False, True], [False]),
        (["yes", "no"], ["no", "no"]),
        ([3, 3, 3], [3, 7, 7]),
        ([7, 7], [7, 7, 7]),
        (["a", "b", "c", "a"], ["c", "c", "b"]),
        (["a", "b"], ["c", "b", "c", "d", "c"]),
        ([2, 5, 5, 9], [9, 2, 9, 9]),
        (["AA", "Aa", "A"], ["a", "AA", "A", "A"]),
        (["yes", "no", "no", "no", "no"], ["no", "no", "yes", "no", "no"]),
        ([1] * 2 + [0] * 7, [1] * 3 + [0] * 10),
    ]
    yield from fixed
    for alphabet in shared.ALPHABETS:
        sizes = rng.sample(range(4, 12), 2)
        left, right = (shared.draw_labels(rng, alphabet, size) for size in sizes)
        yield left, right


TINY_GAIN = Kind(
    "tiny_gain",
    "Your function mishandles two sides whose mixes are almost the same. The gain is then tiny, "
    "but it is not 0, and it is not rounding error.",
    lambda left, right: 1e-7 < impurity.gini_gain(left, right) < 1e-4,
    edge=True,
)
SIDE_LADDERS = [
    large.long_lists(lambda: ((group[:-9], group[-20:]) for group in large.long_groups())),
    Ladder(
        "tiny_side",
        "Your function mishandles a side that is tiny beside the other. However small its weight "
        "is, it counts.",
        lambda: (([0, 1], [0] * n) for n in large.doubling(130, 4)),
    ),
    Ladder(
        TINY_GAIN.id,
        TINY_GAIN.explanation,
        lambda: (([0] * n + [1] * n, [0] * n + [1] * (n + 1)) for n in large.doubling(60, 2)),
    ),
]
SIDE_KINDS = [
    Kind(
        "empty_side",
        "A side may be empty. It then has a weight of 0 and adds nothing, and the other side "
        "still counts in full.",
        lambda left, right: not left or not right,
        edge=True,
    ),
    Kind(
        "pure_group",
        "Your function mishandles a split in which every row has the same label. Follow one "
        "through your code by hand.",
        lambda left, right: len(set(left + right)) == 1,
        edge=True,
    ),
    TINY_GAIN,
    Kind(
        "equal_impurities",
        "Your function goes wrong only when the two sides are equally impure. Each still counts, "
        "with its own weight; a set or a dictionary's keys would merge them.",
        lambda left, right: abs(impurity.gini(left) - impurity.gini(right)) < 1e-9,
    ),
    Kind(
        "equal_sizes",
        "Your function goes wrong only when the two sides are the same size. Each still counts; a "
        "set or a dictionary's keys would merge them.",
        lambda left, right: len(left) == len(right),
    ),
    Kind(
        "false_side",
        "Your function mishandles a side whose labels are all 0 or `False`. It is not empty: "
        "test a side's length, since `any` looks at the labels themselves.",
        lambda *sides: all(sides) and not all(map(any, sides)),
        edge=True,
    ),
    Kind(
        "pure_side",
        "Your function goes wrong only when a side is pure. That side's impurity is 0, but the "
        "other side still counts.",
        lambda left, right: 1 in (len(set(left)), len(set(right))),
    ),
    Kind(
        "class_on_one_side",
        "Your function goes wrong only when a class occurs on one side and not on the other. "
        "Each side has its own classes and its own counts.",
        lambda left, right: set(left) != set(right),
    ),
    Kind(
        "class_only_on_right",
        "Your function goes wrong only when the right side has a class that the left lacks. Take "
        "the classes from both sides, or from each side for itself.",
        lambda left, right: bool(set(right) - set(left)),
    ),
    *(k for k in shared.label_kinds(lambda left, right: left + right) if k.id != "equal_counts"),
]
RARE_GINI_SLIPS = [
    "counts_not_shares",
    "divided_by_classes",
    "only_total_squared",
    "total_not_squared",
    "one_class_only",
    "ceiling_instead",
    "without_replacement",
    "squares_averaged",
    "rest_squared",
]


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
    laws=[shared.never_negative, between_the_sides],
    working=working.split_impurity,
    hints=[
        "`gini(left)` is one side's impurity, and `len(left)` is its number of rows.",
        "A side's weight is its length divided by the two lengths added together.",
        "Multiply each side's impurity by its own weight, and return the sum of the two products.",
    ],
)
split_impurity.recipe(weighted)
split_slips.declare_side_slips(split_impurity)
split_slips.inherit_gini(
    split_impurity,
    ["purity", "class_counted_per_item"],
    [*RARE_GINI_SLIPS, "not_squared", "doubled_not_squared", "each_taken_from_one", "one_missing"],
)
split_impurity.version_of("one_class_only")(split_slips.any_one_class)
split_impurity.slip(
    "error_instead",
    "Each side is measured by the share that is not of its commonest class, which is called the "
    "error rate. This problem asks for Gini impurity.",
    measure=lambda labels: impurity.majority_error(labels) if labels else 0,
)
split_impurity.slip(
    "entropy_instead",
    "Each side is measured by its entropy, with logarithms. This problem asks for Gini impurity.",
    measure=lambda labels: impurity.entropy(labels) if labels else 0,
)
split_impurity.rare_slip(
    "before_instead",
    "The two sides are joined and measured as one group, which gives the impurity before the "
    "question. Measure each side on its own.",
    impurities=lambda measure, left, right: (measure(left + right),) * 2,
)
split_impurity.rare_slip(
    "impurities_left_out",
    "The result depends only on the sizes of the sides. The labels matter too: each weight "
    "multiplies the impurity of its side.",
    combine=lambda w, g: 1 - w[0] ** 2 - w[1] ** 2,
)


@split_impurity.mistake(
    "One side is extended with the other to count the rows, and keeps the extra rows when it is "
    "measured. `a = left` does not copy a list. Add the two lengths instead."
)
def joined_in_place(left: Labels, right: Labels) -> float:
    return impurity.gini(left + right) + len(right) / len(left + right) * impurity.gini(right)


@split_impurity.mistake(
    "This is how far the impurity falls, which is called the gain. The problem asks for the "
    "impurity that is left after the question."
)
def gain_returned(left: Labels, right: Labels) -> float:
    return gain(left, right)


two_draws_after = Choice(
    "two_draws_after",
    "What is it the chance of?",
    1,
    right="a",
    options={
        "a": "The first row lands on each side as often as that side's weight says, and the second "
        "then disagrees with it as often as that side's impurity says.",
        "b": "A coin picks each side half of the time, however few rows it has. That game gives "
        "the plain average, 0.282.",
        "c": "That game never uses the question. It gives the impurity before, 35/72.",
        "d": "That compares one side with the other, and a good question makes it high. Impurity "
        "is about disagreement within a side.",
    },
    hints=["In which game is the yes side used 7 times in 12, with both draws made from it?"],
)

explain_weights = Written(
    "explain_weights",
    "Why the weights?",
    2,
    rubric=[
        "1 point: says that a side with one row is always pure, and that the plain average lets "
        "it count for half of the score, although it settles only one applicant.",
        "1 point: says that weighting by the share of rows makes every row count equally (or is "
        "the chance of landing on that side), so that the large, still mixed side decides.",
    ],
)

gain_by_hand = Number(
    "gain_by_hand",
    "A gain by hand",
    1,
    variants=lambda: itertools.product(range(3, 13), range(3), range(1, 4), range(3, 13)),
    asks=lambda *counts: f"{_told(*counts)} What is the question's gain in Gini impurity?",
    value=lambda *counts: impurity.gini_gain(*sides(*counts)),
    working=lambda *counts: (
        f"{_side_working(*counts)} Weighted, {working.split_impurity(*sides(*counts))}. "
        f"Before minus after is {working.gini_gain(*sides(*counts))}."
    ),
    hints=[
        "Before the question the loans were one group. How many of them repaid, and how many not?",
        "Work out that group's impurity, and take away the weighted impurity of the two sides.",
    ],
)
gain_by_hand.mistake("That is the impurity before the question. How far does it fall?")(
    before_instead
)


@gain_by_hand.mistake("That is the impurity after the question. The gain is how far it fell.")
def after_instead(*counts: int) -> float:
    return impurity.split_impurity(*sides(*counts))


@gain_by_hand.mistake("That takes away the plain average of the sides. Weight them by size.")
def unweighted_gain(*counts: int) -> float:
    return before_instead(*counts) - unweighted(*counts)


@gain_by_hand.mistake("That takes away both impurities in full. Weight each by its side's share.")
def both_taken_away(*counts: int) -> float:
    return before_instead(*counts) - sides_added(*counts)


@gain_by_hand.mistake(
    "That starts from 1/2, which is the impurity of an even mix. Count the classes in this group."
)
def before_fixed(*counts: int) -> float:
    return 1 / 2 - after_instead(*counts)


@law("A question cannot remove more impurity than there was before it.")
def at_most_before(result: float, left: Labels, right: Labels) -> bool:
    return result <= impurity.gini(left + right) + 1e-9


gini_gain = Exercise(
    "gini_gain",
    "The gain of a question",
    2,
    reference=impurity.gini_gain,
    inputs=two_groups,
    builds_on=[gini, split_impurity],
    ladders=SIDE_LADDERS,
    kinds=SIDE_KINDS,
    laws=[shared.never_negative, at_most_before],
    working=working.gini_gain,
    hints=[
        "You need two numbers: the impurity before the question and the impurity after it.",
        "Before the question the rows were one group. `+` joins two lists into a new one.",
        "`gini` measures the joined list, and your `split_impurity` measures the two sides.",
    ],
)
gini_gain.recipe(gain)
gini_gain.slip(
    "wrong_sign",
    "The gain has the wrong sign. It is the impurity before the question minus the impurity "
    "after. (If that is your order, check that you measure impurity, 1 − Σp², and not just Σp².)",
    finish=lambda before, after: after - before,
)
gini_gain.rare_slip(
    "after_instead",
    "This is the impurity left after the question. The gain is how far the impurity fell, so it "
    "needs the impurity before the question as well.",
    finish=lambda before, after: after,
)
gini_gain.rare_slip(
    "before_instead",
    "This is the impurity before the question. The impurity after it still has to be taken away.",
    finish=lambda before, after: before,
)
gini_gain.rare_slip(
    "no_difference",
    "The gain is always 0, so your before and after are the same number. Before is the impurity "
    "of all the labels as one group; after is the weighted impurity of the separate sides. (If "
    "you work out impurities yourself, check too that each share is squared.)",
    finish=lambda before, after: 0.0,
)
gini_gain.rare_slip(
    "added_not_subtracted",
    "The impurities before and after are added or multiplied. The gain is their difference.",
    finish=lambda before, after: before + after,
)
gini_gain.also("added_not_subtracted", finish=lambda before, after: before * after)
gini_gain.rare_slip(
    "ratio_for_difference",
    "One impurity is divided by another. The gain is a plain difference, before minus after.",
    finish=lambda before, after: (before - after) / before if before else 0,
)
gini_gain.also("ratio_for_difference", finish=lambda before, after: before and after / before)
gini_gain.also("ratio_for_difference", finish=lambda before, after: before / after)
gain_slips.declare_before_slips(gini_gain)
split_slips.declare_side_slips(gini_gain)
split_slips.inherit_gini(gini_gain, ["class_counted_per_item"], RARE_GINI_SLIPS)
gini_gain.version_of("one_class_only")(split_slips.gain_of_any_one_class)
gini_gain.rare_slip(
    "divided_again",
    "The gain is divided by the number of rows. The weights have allowed for that already.",
    before=lambda measure, left, right: (measure(left + right), len(left + right)),
    finish=lambda before, after: (before[0] - after) / before[1],
)
gini_gain.slip(
    "purity_before",
    "The group before the question is measured by Σp², its purity. Its impurity is 1 minus that.",
    before=lambda measure, left, right: 1 - measure(left + right),
)
for _id in ("unweighted", "sides_added"):  # students hide the negative gains that these give
    _steps = gini_gain.mistakes[_id].steps
    gini_gain.also(_id, finish=lambda before, after: abs(before - after), **_steps)
    gini_gain.also(_id, finish=lambda before, after: max(before - after, 0), **_steps)
gini_gain.borrow(split_impurity, ["error_instead", "entropy_instead"])

useless_question = Construct(
    "useless_question",
    "A question that gains nothing",
    1,
    example=[2, 1],
    working=lambda yes: (
        f"The gain is {working.gini_gain(*_rest_of_eighteen(yes))}. Two thirds repaid on each "
        "side, just as before, so hearing the answer tells you nothing about repaying."
    ),
    hints=["What share of the whole group repaid? Give the yes side that same share."],
)


def _rest_of_eighteen(yes: list[int]) -> tuple[Labels, Labels]:
    repaid, other = map(int, yes)
    return sides(repaid, other, 12 - repaid, 6 - other)


@useless_question.fault(
    "Give a list of two whole numbers for the yes side: from 0 to 12 who repaid, and then from 0 "
    "to 6 who did not.",
    example=[4, 8],
)
def not_a_side(yes: Any) -> bool:
    return len(yes) != 2 or yes[0] not in range(13) or yes[1] not in range(7)


@useless_question.fault("Each side must have at least one loan.", example=[12, 6])
def empty_side(yes: list[int]) -> bool:
    return sum(yes) in (0, 18)


@useless_question.fault("The two sides must be of different sizes.", example=[6, 3])
def equal_sides(yes: list[int]) -> bool:
    return sum(yes) == 9


@useless_question.fault(
    "Your sides differ in the share who repaid, so the answer does say something about repaying.",
    example=[3, 3],
)
def some_gain(yes: list[int]) -> str | bool:
    found = working.gini_gain(*_rest_of_eighteen(yes))
    return found.value > 0 and f"The gain is {found}."


lesson = Lesson(
    "03_one_question",
    "One question",
    [
        more_useful_question,
        weighted_by_hand,
        split_impurity,
        two_draws_after,
        explain_weights,
        gain_by_hand,
        gini_gain,
        useless_question,
    ],
)
