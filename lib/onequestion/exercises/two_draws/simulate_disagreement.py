"""`simulate_disagreement`. Results are random, so each mistake returns what it gives on average."""

import math
import operator
import random
from collections.abc import Iterator

from onequestion import impurity
from onequestion.authoring import AnyOf, Exercise, Ladder, law
from onequestion.exercises.shared.labels import shares
from onequestion.plain import Labels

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
SIZES = [11 * 2**step for step in range(11)]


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


@simulate_disagreement.mistake(
    "The first piece is not put back, so the same piece can never come up twice. `random.sample` "
    "draws like that; two calls of `random.choice` are independent."
)
def without_replacement(labels: Labels, trials: int) -> float:
    return impurity.gini(labels) * len(labels) / (len(labels) - 1)


@simulate_disagreement.mistake(
    "The draws are made from the different kinds, each equally likely. Draw from the pieces, so "
    "that a common kind comes up more often."
)
def kinds_drawn(labels: Labels, trials: int) -> float:
    return 1 - 1 / len(set(labels))


@simulate_disagreement.mistake(
    "Any two different pieces are counted as disagreeing, as when their positions are compared, or "
    "their identity with `is`. Compare their labels: two different plums agree."
)
def pieces_compared(labels: Labels, trials: int) -> float:
    return 1 - 1 / len(labels)


@simulate_disagreement.mistake("The trials in which the draws agree are counted, not the others.")
def agreeing_draws(labels: Labels, trials: int) -> float:
    return 1 - impurity.gini(labels)


@simulate_disagreement.mistake("This is a number of trials. Return their share of all the trials.")
def not_divided(labels: Labels, trials: int) -> float:
    return impurity.gini(labels) * trials


@simulate_disagreement.mistake("The count is divided by the number of pieces, not of trials.")
def divided_by_pieces(labels: Labels, trials: int) -> float:
    return impurity.gini(labels) * trials / len(labels)


@simulate_disagreement.mistake(
    "The result is 0, or next to it, even for a mixed basket. Are all the trials played, each with "
    "two fresh draws, and does every disagreement count towards the share?"
)
def trials_not_counted(labels: Labels, trials: int) -> float:
    return 0


@simulate_disagreement.mistake(
    "The result is 0 or 1, as if every trial came out the same way. Each needs two fresh draws, "
    "so both belong inside the loop. If you use `random.seed`, that belongs outside it."
)
def drawn_once(labels: Labels, trials: int) -> AnyOf:
    return AnyOf([1, 0] if len(set(labels)) > 1 else [0])


@simulate_disagreement.mistake(
    "The first piece is the same in every trial. Each needs two fresh draws."
)
def first_drawn_once(labels: Labels, trials: int) -> AnyOf:
    return AnyOf(1 - p for p in shares(labels))
