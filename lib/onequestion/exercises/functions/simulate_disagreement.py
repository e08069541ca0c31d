"""Lesson 2's randomised exercise. Its mistakes return what they would give on average."""

import math
import operator
import random
import statistics
from collections.abc import Iterator

from onequestion import impurity
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.shared import Labels
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Ladder, Step, law

BAD_LUCK = 1e-10  # the most that one case may fail a right answer


def experiments(rng: random.Random) -> Iterator[tuple[Labels, int]]:
    # These groups keep the known mistakes far outside the margin.
    yield from [(["apple", "plum"], 700), (["plum", "plum"], 50), (["pear"] * 3, 20)]
    yield from [(["apple", "plum", "plum"], trials) for trials in (2, 4)]
    yield [0, 1, 2], 400
    yield from [(["fig", "plum", "plum", "plum"], 1600), (["plum", "plum", "plum", "fig"], 1600)]
    yield [1000] * 9 + rng.sample(range(300, 900), 9), 700
    yield list(range(10)), 1


def margin(labels: Labels, trials: int) -> float:
    """How far a right simulation can stray, by Hoeffding's inequality."""
    return math.sqrt(math.log(2 / BAD_LUCK) / (2 * trials)) if len(set(labels)) > 1 else 1e-7


def as_share(result: float, labels: Labels, trials: int) -> tuple[bool, float]:
    """A result above 1 is put on the scale of the margin, so that its mistake can be told."""
    if len(set(labels)) == 1 and 0 < result < 1:  # a pure group has no margin for such luck
        return False, 0.5
    if trials < 5:  # too few trials to tell one mistake from another
        return False, min(result, 1)
    return (True, result / trials) if result > 1 else (False, result)


@law(
    "The result is not a whole number of trials out of `trials`. Play the game exactly that many "
    "times, count the disagreements, and divide by `trials`; the formula will not do here.",
    required=True,
)
def not_a_share_of_trials(result: float, labels: Labels, trials: int) -> bool:
    return abs(result * trials - round(result * trials)) < 1e-4 and 0 <= result <= 1


# An answer that sets a seed makes much the same draws each time, so only a long list will do.
SIZES = large.doubling(11, 10)


def ever_disagrees(shares: list[float]) -> bool | None:
    if any(shares):
        return True
    return False if len(shares) == len(SIZES) else None


ONE_TRIAL = Ladder(
    "one_trial_short",
    "With `trials` at 1 your function returned 0 every time, on lists whose labels all differ, so "
    "it plays one trial too few. `range(trials)` has exactly `trials` steps.",
    lambda: ((list(range(size)), 1) for size in SIZES),
    settle=ever_disagrees,
)
ONE_RARE, FEW = [0] * 19 + [1], 15


def odd_often_enough(shares: list[float]) -> bool | None:
    """Wald's sequential test. A rare piece that serves two trials makes an even count."""
    odd = sum(round(share * FEW) % 2 for share in shares)
    reused = impurity.gini(ONE_RARE)  # the chance of an odd count, if each draw is used twice
    fresh = (1 - (1 - 2 * reused) ** FEW) / 2
    odds = (reused / fresh) ** odd * ((1 - reused) / (1 - fresh)) ** (len(shares) - odd)
    # An answer that sets a seed repeats itself, and its results are not separate evidence.
    changes = sum(map(operator.ne, shares, shares[1:]))
    if odds > 1 / BAD_LUCK and changes > len(shares) / 2:
        return False
    return True if odds < 1e-6 or (not changes and len(shares) > 20) else None


FRESH_DRAWS = Ladder(
    "draw_used_twice",
    "Your results are right on average, but over many short runs the trials are not independent, "
    "as when one trial's second draw is the next one's first. Each trial needs two fresh draws.",
    lambda: [(ONE_RARE, FEW)] * 300,
    settle=odd_often_enough,
)
simulate_disagreement = Exercise(
    "simulate_disagreement",
    "Run the experiment",
    2,
    reference=lambda labels, trials: impurity.gini(labels),
    inputs=experiments,
    ladders=[ONE_TRIAL, FRESH_DRAWS],
    margin=margin,
    meaning=as_share,
    laws=[not_a_share_of_trials],
    hints=[
        "`random.choice(labels)` draws one label and leaves the list as it was.",
        "Inside a loop that runs `trials` times, draw twice, and count when the two differ.",
        "After the loop, divide the count by `trials`.",
    ],
)


@simulate_disagreement.recipe
def on_average(
    labels: Labels,
    trials: int,
    chances: Step = lambda labels: [impurity.gini(labels)],
    event: Step = lambda chance: chance,
    finish: Step = lambda share, labels, trials: share,
) -> AnyOf:
    return AnyOf(finish(event(chance), labels, trials) for chance in chances(labels))


slip = simulate_disagreement.slip
slip(
    "without_replacement",
    "The first piece is not put back, so the same piece can never come up twice. `random.sample` "
    "draws like that; two calls of `random.choice` are independent.",
    chances=lambda labels: [impurity.gini(labels) * len(labels) / (len(labels) - 1)],
)
slip(
    "kinds_drawn",
    "The draws are made from the different kinds, each equally likely. Draw from the pieces, so "
    "that a common kind comes up more often.",
    chances=lambda labels: [1 - 1 / len(set(labels))],
)
slip(
    "pieces_compared",
    "The two draws' positions are compared, or their identity with `is`. Compare their labels "
    "with `!=`: two different plums agree.",
    chances=lambda labels: [1 - 1 / len(labels)],
)
slip(
    "agreeing_draws",
    "The trials in which the draws agree are counted, not those in which they differ.",
    event=lambda chance: 1 - chance,
)
slip(
    "not_divided",
    "This is a number of trials. Return their share of all the trials.",
    finish=lambda share, labels, trials: share * trials,
)
slip(
    "percentage",
    "This is a percentage. Return a share, between 0 and 1.",
    finish=lambda share, labels, trials: share * 100,
)
slip(
    "divided_by_pieces",
    "The count is divided by the number of pieces, not of trials.",
    finish=lambda share, labels, trials: share * trials / len(labels),
)
slip(
    "divided_by_draws",
    "The count is divided by the number of draws, which is twice the number of trials.",
    finish=lambda share, labels, trials: share / 2,
)
slip(
    "floor_division",
    "`//` throws away the fraction. Divide with `/`.",
    clue="//",
    finish=lambda share, labels, trials: 0,
)
slip(
    "trials_not_counted",
    "Next to no trials are counted as disagreeing. Look for a `return` inside the loop, a count "
    "that is reset on each turn, or draws that are not made afresh in each trial.",
    chances=lambda labels: [0],
)
slip(
    "drawn_once",
    "Every trial comes out the same way. Both draws must be made afresh inside the loop, and a "
    "seed, if you set one, only once before it.",
    chances=lambda labels: [1, 0] if len(set(labels)) > 1 else [0],
)
slip(
    "first_drawn_once",
    "The first piece is the same in every trial. Each trial needs two fresh draws.",
    chances=lambda labels: [1 - labels.count(x) / len(labels) for x in dict.fromkeys(labels)],
)
slip(
    "two_classes_assumed",
    "A draw is either one particular label or 'the other', so all the rest count as one kind. "
    "Draw from the list itself, which can hold any number of kinds.",
    chances=lambda labels: [impurity.gini([x == y for y in labels]) for x in dict.fromkeys(labels)],
)
slip(
    "one_piece_never_drawn",
    "The first or the last piece is never drawn. `random.choice` reaches every piece, and so "
    "does `random.randrange(len(labels))`.",
    chances=lambda labels: [
        statistics.fmean(a != b for a in first for b in second)
        for second in (labels[1:], labels[:-1])
        for first in (second, labels)
    ],
)
