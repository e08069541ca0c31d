"""Lesson 1: how mixed is a group?"""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from onequestion import impurity, working
from onequestion.exercises import shared
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gini_slips import declare_formula_slips, formula, tally
from onequestion.inputs import valid_counts
from onequestion.marking.problems import Choice, Construct, Exercise, Lesson, Number, Written
from onequestion.marking.spec import AnyOf, Kind, Step

least_mixed = Choice(
    "least_mixed",
    "Which is less mixed?",
    1,
    right="b",
    options={
        "a": "That basket has fewer kinds, but think of guessing a piece: with half of each, any "
        "guess is wrong half the time. How the pieces are shared out matters too.",
        "b": "Ten of its twelve pieces are apples, so a piece from it holds little surprise, even "
        "though it has more kinds. A good measure has to look at the shares.",
        "c": "They hold the same number of pieces, but size is not mixture. From which basket "
        "could you guess a piece with more confidence?",
    },
    hints=["For each basket, pick the best guess, and count how many pieces would prove it wrong."],
)

basket_impurity = Number(
    "basket_impurity",
    "One basket by hand",
    1,
    variants=lambda: itertools.product(range(2, 12), repeat=3),
    asks=lambda a, b, c: (
        f"A basket holds **{a} apples, {b} bananas and {c} plums**. What is its Gini impurity?"
    ),
    value=lambda *counts: impurity.gini_from_counts(counts),
    working=lambda *counts: working.gini_from_counts(counts),
    hints=[
        "Start with the total number of pieces. Each share is a count divided by that total.",
        "Square the three shares and add the squares. Then take the sum from 1.",
    ],
)


@basket_impurity.mistake("That is the sum of the squared shares. One step remains.")
def purity(*counts: int) -> float:
    return 1 - impurity.gini_from_counts(counts)


@basket_impurity.mistake(
    "That is the share of pieces that are not of the commonest kind. Gini impurity uses the "
    "square of every share."
)
def majority_error_instead(*counts: int) -> float:
    return 1 - max(counts) / sum(counts)


@basket_impurity.mistake(
    "That is the value for three kinds in equal shares. The shares in your basket are not equal."
)
def ceiling_instead(*counts: int) -> float:
    return 2 / 3


@basket_impurity.mistake("The shares add up to 1 unless each is squared before you add them.")
def not_squared(*counts: int) -> float:
    return 0


@basket_impurity.mistake("That uses the counts themselves. Turn each into a share first.")
def counts_not_shares(*counts: int) -> float:
    return 1 - sum(count**2 for count in counts)


@basket_impurity.mistake("Each square was taken from its own 1. Take their sum from 1, once.")
def each_taken_from_one(*counts: int) -> float:
    return 2 + impurity.gini_from_counts(counts)


def baskets(rng: random.Random) -> Iterator[tuple[list[int]]]:
    fixed = [[], [0], [5], [0, 0], [1, 2], [1, 3], [2, 2], [0, 4], [3, 0, 1], [2, 1, 1], [0, 0, 0]]
    yield from ((counts,) for counts in [*fixed, [3, 3, 6], [4, 4, 4], [0, 2, 5, 0], [90, 10]])
    yield ([1, 109],)
    for kinds in (2, 2, 2, 3, 3, 3, 4, 4, 5, 7, 12):
        yield ([rng.randint(1, 9) for _ in range(kinds)],)


gini_from_counts = Exercise(
    "gini_from_counts",
    "Impurity from counts",
    2,
    reference=impurity.gini_from_counts,
    inputs=baskets,
    ladders=large.COUNT_LADDERS,
    kinds=[
        Kind(
            "empty_group",
            "A basket with nothing in it needs a case of its own. It can be an empty list or a "
            "list of zeros; either way its total is 0, and the result should be 0.",
            lambda counts: sum(counts) == 0,
            edge=True,
        ),
        Kind(
            "zero_count",
            "Your function mishandles a count of 0 beside other counts. An absent kind has a share "
            "of 0, and changes nothing.",
            lambda counts: 0 in counts,
            edge=True,
        ),
        Kind(shared.PURE.id, shared.PURE.explanation, lambda counts: len(counts) == 1, edge=True),
        shared.rare_class(list),
        Kind(
            "two_classes_assumed",
            "Your function goes wrong only when there are more than two kinds. Go through every "
            "count in the list, however many there are.",
            lambda counts: len(counts) > 2,
        ),
        Kind(
            "three_classes_assumed",
            "Your function is right only for three kinds. Go through every count in the list, "
            "however many there are.",
            lambda counts: len(counts) != 3,
        ),
    ],
    laws=[shared.never_negative, shared.at_most_one],
    working=working.gini_from_counts,
    forbids=["binary_gini"],
    hints=[
        "Add up the counts first. If the total is 0, you can return straight away.",
        "Keep a running sum that starts at 0. For each count, add the square of its share.",
        "After the loop, not inside it, return 1 minus that sum.",
    ],
)


@gini_from_counts.recipe
def from_counts(counts: list[int], **steps: Step) -> float:
    return formula(counts, sum(counts), **steps)


declare_formula_slips(gini_from_counts)
shared.other_measures(gini_from_counts, "gini", from_counts=True)
gini_from_counts.slip(
    "return_inside_loop",
    "Only the first count is used. Is `return` inside the loop? It ends the function at once.",
    kinds=lambda counts: counts[:1],
)
gini_from_counts.slip(
    "last_only",
    "Only the last count is used. Inside a loop, `=` replaces a running sum and `+=` adds to it; "
    "check too that the sum starts before the loop and grows inside it.",
    kinds=lambda counts: counts[-1:],
)
gini_from_counts.slip(
    "first_skipped",
    "The first count is left out of the sum. Positions in a list start at 0.",
    kinds=lambda counts: counts[1:],
)
gini_from_counts.slip(
    "last_skipped",
    "The last count is left out of the sum. `range(n)` already stops at n − 1.",
    kinds=lambda counts: counts[:-1],
)
gini_from_counts.slip(
    "positions_for_counts",
    "The positions 0, 1, 2 … are used in place of the counts that stand there.",
    kinds=lambda counts: range(len(counts)),
)


@gini_from_counts.mistake(
    "The numbers are treated as labels, and their repeats are counted. They are counts already: "
    "`[3, 1]` means three of one kind and one of another."
)
def counts_as_labels(counts: list[int]) -> float:
    return impurity.gini(counts)


doubled_basket = Choice(
    "doubled_basket",
    "A bigger basket",
    1,
    right="c",
    options={
        "a": "The counts grow tenfold, but so does the total. What happens to each share?",
        "b": "More pieces do not make a piece harder to guess. Work out the shares of both.",
        "c": "Each share is a count divided by the total, and both grew tenfold. The formula sees "
        "only shares, so both baskets give 5/8.",
        "d": "Each single piece is a smaller part of the basket, but the formula uses the share of "
        "each kind. Work those out for both baskets.",
    },
    hints=["What share of each basket is plums?"],
)

most_mixed_basket = Construct(
    "most_mixed_basket",
    "As mixed as ten can be",
    1,
    example=[3, 3, 2, 2],
    working=lambda counts: (
        f"{working.gini_from_counts(counts)}. That is a little short of the ceiling of 3/4, "
        "because ten pieces cannot be shared evenly among four kinds."
    ),
    hints=["Moving a piece from a commoner kind to a rarer one raises the impurity. Keep going."],
)


@most_mixed_basket.fault(
    "Give a list of four whole numbers, none negative: the count of each kind.",
    example=[2.5, 2.5, 2.5, 2.5],
)
def not_four_counts(counts: Any) -> bool:
    return len(counts) != 4 or any(count != int(count) or count < 0 for count in counts)


@most_mixed_basket.fault("The basket must hold exactly ten pieces.", example=[3, 3, 3, 3])
def wrong_total(counts: list[int]) -> bool:
    return sum(counts) != 10


@most_mixed_basket.fault(
    "Ten pieces can be more mixed than that. What happens if you move a piece from your commonest "
    "kind to your rarest?",
    example=[4, 2, 2, 2],
)
def not_the_most_mixed(counts: list[int]) -> str | bool:
    return max(counts) - min(counts) > 1 and f"It gives {working.gini_from_counts(counts)}."


impurity_ceiling = Number(
    "impurity_ceiling",
    "The ceiling",
    1,
    variants=lambda: itertools.product(range(3, 10), range(3, 15)),
    asks=lambda kinds, each: (
        f"A crate holds **{kinds * each} pieces** of fruit, and you may choose each piece from "
        f"**{kinds} kinds**. What is the highest Gini impurity that the crate can have?"
    ),
    value=lambda kinds, each: 1 - 1 / kinds,
    working=lambda kinds, each: (
        f"With {each} of each kind every share is 1/{kinds}, so G = 1 − 1/{kinds} = "
        f"{kinds - 1}/{kinds}. The number of pieces only decides whether an even split exists."
    ),
    hints=["Share the pieces out evenly. What is the share of each kind then?"],
)


@impurity_ceiling.mistake(
    "That is 1 − 1/n with n the number of pieces, which would need every piece to be of its own "
    "kind. The ceiling is set by the number of kinds."
)
def items_for_classes(kinds: int, each: int) -> float:
    return 1 - 1 / (kinds * each)


@impurity_ceiling.mistake("That is the sum of the squared shares, before it is taken from 1.")
def share_only(kinds: int, each: int) -> float:
    return 1 / kinds


@impurity_ceiling.mistake("1/2 is the ceiling for two kinds. More kinds can be more mixed.")
def two_classes_assumed(kinds: int, each: int) -> float:
    return 1 / 2


@impurity_ceiling.mistake("Impurity never reaches 1: some of the squares are always above 0.")
def one_assumed(kinds: int, each: int) -> float:
    return 1


gini = Exercise(
    "gini",
    "Impurity from labels",
    2,
    reference=impurity.gini,
    inputs=lambda rng: [([],), *shared.groups(rng)],
    builds_on=[gini_from_counts],
    ladders=large.GROUP_LADDERS,
    kinds=shared.GROUP_KINDS,
    laws=[shared.never_negative, shared.at_most_one, shared.pure_is_zero],
    working=working.gini,
    hints=[
        "You have a function that takes counts. All that is missing is to count the labels.",
        "`Counter(labels)` is a dictionary from each label to how often it occurs.",
        "Its `.values()` are the counts. Make a list of them and hand that on.",
    ],
)


@gini.recipe
def from_labels(
    labels: Labels,
    count: Step = tally,
    size: Step = lambda labels, counts: len(labels),
    **steps: Step,
) -> Any:
    counts = count(labels)
    # A loop over a set meets the classes in any order, which matters once it drops some of them.
    turns = range(len(counts)) if "kinds" in steps and counts else [0]
    return AnyOf(formula(counts[n:] + counts[:n], size(labels, counts), **steps) for n in turns)


def recounted(labels: Labels, counts: list[int]) -> int:
    """The size of the group according to `gini_from_counts`, when it is given these counts."""
    return sum(counts)


def miscount(id: str, explanation: str, count: Step, clue: str = "") -> None:
    """Declare a slip in counting, whether the counts are then divided by their sum or by len."""
    gini.slip(id, explanation, clue=clue, count=count, size=recounted)
    gini.also(id, count=count)


declare_formula_slips(gini)
shared.other_measures(gini, "gini")
gini.slip(
    "one_class_only",
    "Only one class's square is used. Look for a `return` inside the loop, or `=` where a running "
    "sum needs `+=`.",
    kinds=lambda counts: counts[:1],
)
gini.slip(
    "one_class_skipped",
    "One class is left out of the sum. Check where your loop starts and stops.",
    kinds=lambda counts: counts[1:],
)
miscount(
    "class_counted_per_item",
    "The loop goes through every label in the list, so a class with five members enters the sum "
    "five times. Each different label should enter once.",
    lambda labels: [labels.count(label) for label in labels],
)
gini.version_of("class_counted_per_item")(
    lambda labels: sum(n * n / len(labels) * (1 - n / len(labels)) for n in tally(labels))
)
miscount(
    "labels_as_counts",
    "The labels themselves are used as if they were counts. Count how often each occurs first.",
    list,
)
miscount(
    "keys_for_counts",
    "The different labels are used in place of their counts. Going through a dictionary gives "
    "its keys; `.values()` gives the counts.",
    lambda labels: list(Counter(labels)),
)
miscount(
    "count_one_short",
    "Every count is one too small. The first time a label is met, it has been seen once.",
    lambda labels: [count - 1 for count in tally(labels)],
)
miscount(
    "count_one_over",
    "Every count is one too large. A new label starts at 1 and is then increased as well.",
    lambda labels: [count + 1 for count in tally(labels)],
)
miscount(
    "runs_counted",
    "Equal labels are counted together only when they stand next to each other. The list can be "
    "in any order.",
    lambda labels: [len(list(run)) for _, run in itertools.groupby(labels)],
)
miscount(
    "compared_with_is",
    "`is` asks whether two things are the very same object. Equal labels need not be, so compare "
    "them with `==`.",
    lambda labels: [sum(other is label for other in labels) for label in set(labels)],
    clue="is",
)
for id, count in {"labels_as_counts": list, "keys_for_counts": Counter}.items():
    # The library refuses negative counts, where a student's own function carries on.
    refusing = {"count": lambda labels, count=count: valid_counts(list(count(labels)))}
    gini.also(id, **refusing | {"size": recounted})
gini.also(
    "repeated_counts_dropped",
    **{"count": lambda labels: list(set(tally(labels))), "size": recounted},
)
for id, names in {
    "fruit_assumed": ["apple", "banana", "plum"],
    "four_fruits_assumed": ["apple", "banana", "plum", "pear"],
}.items():
    miscount(
        id,
        "Only the fruit from the lesson is counted. Labels can be anything, so find out from the "
        "list itself which ones it holds.",
        lambda labels, names=names: [labels.count(name) for name in names],
    )
gini.slip(
    "counts_stay_at_one",
    "Every class is counted once, however often it occurs. Does a count grow when its label is "
    "met again, and do you count in the original list rather than in a set?",
    count=lambda labels: [1] * len(set(labels)),
)

explain_squares = Written(
    "explain_squares",
    "Why not count the kinds?",
    2,
    rubric=[
        "1 point: two baskets with the same number of kinds and clearly different shares, each "
        "with its Gini impurity.",
        "1 point: says that counting kinds ignores how common each is, while Gini impurity uses "
        "the shares, so that a rare kind adds little.",
    ],
)

lesson = Lesson(
    "01_how_mixed",
    "How mixed is a group?",
    [
        least_mixed,
        basket_impurity,
        gini_from_counts,
        doubled_basket,
        impurity_ceiling,
        most_mixed_basket,
        gini,
        explain_squares,
    ],
)
