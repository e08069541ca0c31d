"""Lesson 2's problems that need no function."""

import itertools
from collections.abc import Iterable
from typing import Any

from onequestion import impurity
from onequestion.authoring import Choice, Construct, Number, Written


def _same(counts: Iterable[int]) -> int:
    return sum(count**2 for count in counts)


pairs_that_differ = Number(
    "pairs_that_differ",
    "Count the squares of the grid",
    1,
    variants=lambda: itertools.product(range(2, 10), repeat=3),
    asks=lambda a, b, c: (
        f"A basket holds **{a} apples, {b} bananas and {c} plums**. You draw a piece, put it back "
        "and draw again. Of all the pairs (first piece, second piece), **how many** disagree?"
    ),
    value=lambda *counts: sum(counts) ** 2 - _same(counts),
    working=lambda *counts: (
        f"There are {sum(counts)}² = {sum(counts) ** 2} pairs, of which "
        f"{' + '.join(f'{count}²' for count in counts)} = {_same(counts)} agree. "
        f"The other {sum(counts) ** 2 - _same(counts)} disagree."
    ),
    hints=[
        "The grid has a row and a column for every piece. How many squares is that in all?",
        "The pairs that agree form one square block for each kind. Take those away.",
    ],
)


@pairs_that_differ.mistake(
    "That counts each two pieces once. Apple then banana, and banana then apple, are two pairs."
)
def unordered_pairs(*counts: int) -> float:
    return (sum(counts) ** 2 - _same(counts)) / 2


@pairs_that_differ.mistake("That is the number of pairs that agree.")
def agreements_counted(*counts: int) -> float:
    return _same(counts)


@pairs_that_differ.mistake("That is the share of pairs that disagree. The problem asks how many.")
def share_for_count(*counts: int) -> float:
    return impurity.gini_from_counts(counts)


@pairs_that_differ.mistake("That is all the pairs, and some of them agree.")
def all_pairs(*counts: int) -> float:
    return sum(counts) ** 2


@pairs_that_differ.mistake(
    "That counts every pair of two different pieces, but two different apples still agree."
)
def different_pieces(*counts: int) -> float:
    return sum(counts) * (sum(counts) - 1)


two_class_impurity = Number(
    "two_class_impurity",
    "Two classes by hand",
    1,
    variants=lambda: ((percent,) for percent in range(8, 93)),
    asks=lambda percent: (
        f"In a crate of apples and bananas, **{percent}%** of the pieces are apples. What is the "
        "chance that two draws, with the first put back, disagree?"
    ),
    value=lambda percent: impurity.binary_gini(percent / 100),
    working=lambda percent: (
        f"2 × {percent / 100:g} × {1 - percent / 100:g} = {impurity.binary_gini(percent / 100):.4g}"
    ),
    hints=["There are two ways to disagree. Find the chance of each, and add them."],
)


@two_class_impurity.mistake("That is the chance of apple then banana. There is another order.")
def one_order_only(percent: int) -> float:
    return impurity.binary_gini(percent / 100) / 2


@two_class_impurity.mistake("That is the chance that the two draws agree.")
def chance_of_agreeing(percent: int) -> float:
    return 1 - impurity.binary_gini(percent / 100)


@two_class_impurity.mistake("That takes away two apples, but two bananas agree as well.")
def one_class_only(percent: int) -> float:
    return 1 - (percent / 100) ** 2


@two_class_impurity.mistake("That is the share of the rarer fruit: a chance for one draw, not two.")
def one_draw(percent: int) -> float:
    return min(percent, 100 - percent) / 100


same_impurity = Construct(
    "same_impurity",
    "Run the formula backwards",
    1,
    example=[0.2, 0.8],
    working=lambda _: (
        "2 × 0.2 × 0.8 = 0.32 either way round. Impurity says how mixed a group is, and not which "
        "class is ahead."
    ),
    hints=[
        "You need two shares that add up to 1 and multiply to 0.16.",
        "Once you have one value of p, swap the two classes.",
    ],
)


@same_impurity.fault(
    "Give a list of two shares, each between 0 and 1 and written with a point, as in `[0.1, 0.5]`.",
    example=[20, 80],
)
def not_two_shares(ps: Any) -> bool:
    return len(ps) != 2 or not all(0 <= p <= 1 for p in ps)


@same_impurity.fault("Both shares must give an impurity of 0.32.", example=[0.32, 0.68])
def another_impurity(ps: list[float]) -> str | bool:
    off = [p for p in ps if abs(impurity.binary_gini(p) - 0.32) > 1e-3]
    return bool(off) and f"p = {off[0]:g} gives {impurity.binary_gini(off[0]):.3f}."


@same_impurity.fault(
    "That is one share twice. The curve reaches this height on both sides of its peak.",
    example=[0.2, 0.2],
)
def one_share_twice(ps: list[float]) -> bool:
    return abs(ps[0] - ps[1]) < 0.1


def _kept_out(a: int, b: int) -> float:
    return 2 * a * b / ((a + b) * (a + b - 1))


not_put_back = Number(
    "not_put_back",
    "Keep the first piece out",
    1,
    variants=lambda: itertools.product(range(2, 13), repeat=2),
    asks=lambda a, b: (
        f"A basket holds **{a} apples and {b} bananas**. You draw a piece, **keep it out**, and "
        "draw another. What is the chance that the two disagree?"
    ),
    value=_kept_out,
    working=lambda a, b: (
        f"2 × {a} × {b} = {2 * a * b} pairs disagree, out of {a + b} × {a + b - 1} = "
        f"{(a + b) * (a + b - 1)}, which is {_kept_out(a, b):.3f}. With the piece put back it "
        f"would be {impurity.gini_from_counts([a, b]):.3f}."
    ),
    hints=[
        "The same pairs disagree as before. Only the number of possible pairs changes.",
        "With n pieces there are n choices for the first draw. How many are left for the second?",
    ],
)


@not_put_back.mistake(
    "That is the Gini impurity, for which the first piece goes back. Here the second draw has "
    "one piece fewer to choose from."
)
def put_back(a: int, b: int) -> float:
    return impurity.gini_from_counts([a, b])


@not_put_back.mistake("That is the chance of apple then banana. There is another order.")
def apple_first_only(a: int, b: int) -> float:
    return _kept_out(a, b) / 2


@not_put_back.mistake("Only the second draw has a piece fewer. The first has the whole basket.")
def both_draws_short(a: int, b: int) -> float:
    return 2 * a * b / (a + b - 1) ** 2


explain_replacement = Written(
    "explain_replacement",
    "When does putting back matter?",
    2,
    rubric=[
        "1 point: keeping the first piece out removes only pairs that agree (a piece with itself), "
        "so the same disagreeing pairs are a larger share of what is left.",
        "1 point: those are n of the n² pairs, a share of 1/n, so the difference fades as the "
        "basket grows.",
    ],
)

lucky_run = Choice(
    "lucky_run",
    "Two runs, two answers",
    1,
    right="b",
    options={
        "a": "Both can be right. Each run draws other pairs, so the share that disagree varies. "
        "Press Draw again with 100 pairs and see how far it moves.",
        "b": "A simulation only estimates. With 100 pairs, misses of 0.05 are common; a hundred "
        "times as many pairs makes the typical miss ten times smaller.",
        "c": "The impurity belongs to the basket, and the basket did not change. Only the "
        "estimates did.",
        "d": "More pairs bring the estimate closer, but chance never quite leaves it. Look at the "
        "band in the picture at 10,000 pairs.",
    },
    hints=["Set the picture to 100 pairs and press Draw again several times. Then try 10,000."],
)
