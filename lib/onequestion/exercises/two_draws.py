"""Lesson 2: impurity is the chance that two draws disagree."""

import itertools
import math
import operator
import random
from collections.abc import Iterable, Iterator
from typing import Any

from onequestion import impurity, working
from onequestion.exercises import shared
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.functions.simulate_disagreement import simulate_disagreement
from onequestion.exercises.how_mixed import gini
from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gini_slips import tally
from onequestion.marking.problems import Choice, Construct, Exercise, Lesson, Number, Written
from onequestion.marking.spec import AnyOf, Kind, Step, law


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


def count_pairs(
    labels: Labels,
    pairs: Step = lambda n: itertools.product(range(n), repeat=2),
    differ: Step = operator.ne,
    finish: Step = lambda count, n: count,
) -> Any:
    size = len(labels)
    return finish(sum(differ(labels[i], labels[j]) for i, j in pairs(size)), size) if size else 0


count_disagreements = Exercise(
    "count_disagreements",
    "Count every pair",
    2,
    reference=lambda labels: len(labels) ** 2 - _same(tally(labels)),
    inputs=lambda rng: [([],), *shared.groups(rng)],
    ladders=[large.MANY_CLASSES, large.LONG_GROUP],
    kinds=shared.GROUP_KINDS,
    laws=[shared.never_negative, shared.pure_is_zero],
    working=lambda labels: pairs_that_differ.working(*tally(labels)) if labels else "no pairs.",
    hints=[
        "One loop chooses the first piece. A second loop, inside it, chooses the second.",
        "Both loops go through the whole list. Add 1 to a count whenever the two labels differ.",
    ],
)
count_disagreements.recipe(count_pairs)
count_disagreements.slip(
    "unordered_pairs",
    "Each two pieces are counted once. The draws have an order, so apple then banana and banana "
    "then apple are two pairs: both loops go through the whole list.",
    pairs=lambda n: itertools.combinations(range(n), 2),
)
count_disagreements.also(
    "unordered_pairs", pairs=lambda n: itertools.combinations_with_replacement(range(n), 2)
)
count_disagreements.slip(
    "neighbours_only",
    "Each label is compared only with its neighbour. Every piece must be paired with every "
    "piece, which takes one loop inside another.",
    pairs=lambda n: itertools.pairwise(range(n)),
)
count_disagreements.slip(
    "first_piece_only",
    "Only pairs that start with the first piece are counted. Is `return` inside the outer loop?",
    pairs=lambda n: ((0, j) for j in range(n)),
)
count_disagreements.slip(
    "last_piece_only",
    "Only the pairs that start with the last piece are counted. Is the count set back to 0 inside "
    "the outer loop?",
    pairs=lambda n: ((n - 1, j) for j in range(n)),
)
for id, what, pairs in [
    ("first_skipped", "The first piece is never drawn", lambda n: [range(1, n)] * 2),
    ("last_skipped", "The last piece is never drawn", lambda n: [range(n - 1)] * 2),
    ("first_skipped_once", "One loop misses the first piece", lambda n: [range(n), range(1, n)]),
    ("last_skipped_once", "One loop misses the last piece", lambda n: [range(n), range(n - 1)]),
]:
    count_disagreements.slip(
        id,
        f"{what}. `range(n)` gives every position, from 0 to n − 1.",
        pairs=lambda n, pairs=pairs: itertools.product(*pairs(n)),
    )
count_disagreements.slip(
    "agreements_counted",
    "The pairs that agree are counted, not those that differ.",
    differ=operator.eq,
)
count_disagreements.slip(
    "compared_with_is",
    gini.mistakes["compared_with_is"].finding.explanation,
    clue="is",
    differ=operator.is_not,
)
count_disagreements.slip(
    "every_pair_counted",
    "Every pair is counted, whether its labels differ or not. Is the count inside the `if`?",
    differ=lambda first, second: True,
)
count_disagreements.slip(
    "share_for_count",
    "This is the share of pairs that disagree. The problem asks how many there are.",
    finish=lambda count, n: count / n**2,
)
count_disagreements.slip(
    "share_without_replacement",
    "This divides the count by n × (n − 1). The problem asks for the count itself.",
    finish=lambda count, n: count / max(n * (n - 1), 1),
)
count_disagreements.slip(
    "divided_by_pieces",
    "The count is divided by the number of pieces. The problem asks for the count itself.",
    finish=lambda count, n: count / n,
)
count_disagreements.slip(
    "count_starts_at_one",
    "The count is one too high. Does it start at 0?",
    finish=lambda count, n: count + 1,
)
count_disagreements.rare_slip(
    "cut_short",
    "The count is sometimes 1 too low, as happens when a decimal is cut down to a whole number. "
    "Decimals are not exact: 11.999… becomes 11 with `int`, and 12 with `round`.",
    minor=True,
    clue="int floor",
    finish=lambda count, n: AnyOf([count - 1, count]),
)
count_disagreements.slip(
    "self_pairs_removed",
    "The count is short by one for each piece. A piece drawn twice is a pair like any other, and "
    "it agrees, so it must be taken away once at most.",
    finish=lambda count, n: count - n,
)
count_disagreements.slip(
    "self_pairs_added",
    "The count is over by one for each piece. A piece drawn twice agrees with itself.",
    finish=lambda count, n: count + n,
)
count_disagreements.slip(
    "count_never_grows",
    "The count never gets past 1. Look for `= 1` or `=+ 1` where `+= 1` is meant.",
    finish=lambda count, n: min(count, 1),
)


@count_disagreements.mistake(
    "The positions are compared, not the labels that stand there. Two different pieces agree when "
    "they are of the same kind."
)
def positions_compared(labels: Labels) -> int:
    return len(labels) * (len(labels) - 1)


@count_disagreements.mistake(
    "Kinds are paired, not pieces. Three apples and one plum can disagree in six ways."
)
def kinds_paired(labels: Labels) -> int:
    return count_pairs(list(set(labels)))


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


def shares(rng: random.Random) -> Iterator[tuple[float]]:
    yield from ((p,) for p in (0.25, 0.9, 0.1, 0.5, 0.75, 1 / 3, 0, 1, 0.0, 1.0, 0.001, 0.999))
    yield from ((round(rng.uniform(0.01, 0.99), 4),) for _ in range(10))


@law("Two classes can never give more than 1/2.")
def at_most_half(result: float, p: float) -> bool:
    return result <= 0.5 + 1e-9


binary_gini = Exercise(
    "binary_gini",
    "The two-class formula",
    1,
    reference=impurity.binary_gini,
    inputs=shares,
    kinds=[
        Kind(
            "pure_group",
            "A share of exactly 0 or 1 is allowed. It is a group with one class, and gives 0.",
            lambda p: p in (0, 1),
            edge=True,
        ),
        Kind("above_half", "Your function goes wrong only when p is above 1/2.", lambda p: p > 0.5),
        Kind("below_half", "Your function goes wrong only when p is below 1/2.", lambda p: p < 0.5),
    ],
    laws=[shared.never_negative, at_most_half],
    working=working.binary_gini,
    hints=[
        "If one class has share p, what share has the other?",
        "Multiply the two shares for one order of disagreeing. There are two orders.",
    ],
)


@binary_gini.recipe
def two_classes(
    p: float,
    first: Step = lambda p: p,
    other: Step = lambda p: 1 - p,
    combine: Step = lambda p, q: 2 * p * q,
) -> float:
    return combine(first(p), other(p))


def _binary_entropy(p: float, q: float) -> float:
    return -sum(share * math.log2(share) for share in (p, q) if share)


for id, explanation, combine in [
    (
        "one_order_only",
        "This is the chance of one class and then the other. The draws can also disagree in the "
        "opposite order.",
        lambda p, q: p * q,
    ),
    (
        "chance_of_agreeing",
        "This is the chance that the two draws agree. Impurity is the chance that they do not.",
        lambda p, q: p**2 + q**2,
    ),
    (
        "one_class_only",
        "Only one class's square is taken from 1. The other class, with share 1 − p, has one too.",
        lambda p, q: 1 - p**2,
    ),
    (
        "other_class_only",
        "Only the square of 1 − p is taken from 1. The class with share p has one too.",
        lambda p, q: 1 - q**2,
    ),
    (
        "second_square_added",
        "The second square is added, where both must be taken away. A minus reaches over a sum "
        "only when the sum is in brackets.",
        lambda p, q: 1 - p**2 + q**2,
    ),
    (
        "share_returned",
        "This is just p, the share of one class. Impurity needs both.",
        lambda p, q: p,
    ),
    (
        "shares_added",
        "The two shares are added, or doubled, where they should be multiplied. The chance of one "
        "thing and then another is a product.",
        lambda p, q: 2 * (p + q),
    ),
    (
        "doubled_not_squared",
        "Each share is multiplied by 2. A square is `p ** 2`, with two stars.",
        lambda p, q: 1 - 2 * p - 2 * q,
    ),
    (
        "two_added_once",
        "A `+` stands where the formula multiplies: 2p(1 − p) is 2 times p times (1 − p).",
        lambda p, q: 2 * p + q,
    ),
    ("p_squared", "This has p² where the formula has 2 × p.", lambda p, q: p**2 * q),
    ("rest_squared", "1 − p is squared. In 2p(1 − p) nothing is.", lambda p, q: 2 * p * q**2),
    (
        "majority_error_instead",
        "This is the share of the rarer class, a chance for one draw. Impurity is about two.",
        min,
    ),
    ("entropy_instead", "This is the entropy, another measure of mixture.", _binary_entropy),
]:
    binary_gini.slip(id, explanation, combine=combine)
binary_gini.slip(
    "brackets_missing",
    "The result is just p. Python multiplies before it subtracts, so `1 - p` needs brackets.",
    clue="*",
    combine=lambda p, q: p,
)
binary_gini.slip(
    "same_share_twice",
    "p is used for both classes. If one has share p, the other has the rest.",
    other=lambda p: p,
)
binary_gini.slip(
    "rest_reversed",
    "The other class's share is 1 − p. Yours is p − 1, which is negative.",
    other=lambda p: p - 1,
)
binary_gini.slip(
    "rest_added", "The other class's share is 1 − p, not 1 + p.", other=lambda p: 1 + p
)
binary_gini.slip(
    "p_in_percent",
    "p is treated as a percentage. It is a share already, between 0 and 1.",
    first=lambda p: p / 100,
    other=lambda p: 1 - p / 100,
)


@binary_gini.mistake(
    "The square of 1 − p is written as 1 − p². Put the brackets round `1 - p`, and square that."
)
def square_inside_brackets(p: float) -> float:
    return 1 - p**2 - (1 - p**2)


@binary_gini.version_of("square_inside_brackets")
def square_without_brackets(p: float) -> float:
    return 1 - p**2 - 1 - p**2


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


@same_impurity.fault("Give a list of two shares, each between 0 and 1.", example=[20, 80])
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

lesson = Lesson(
    "02_two_draws",
    "Two draws",
    [
        pairs_that_differ,
        count_disagreements,
        two_class_impurity,
        binary_gini,
        same_impurity,
        not_put_back,
        explain_replacement,
        simulate_disagreement,
        lucky_run,
    ],
)
