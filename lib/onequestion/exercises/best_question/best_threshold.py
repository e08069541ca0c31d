"""`best_threshold`: try every gap of one column, and keep the best."""

import math
from collections.abc import Callable
from operator import iadd
from typing import Any

from onequestion import impurity, splits
from onequestion.authoring import AnyOf, Exercise, law
from onequestion.exercises.best_question.candidate_thresholds import candidate_thresholds
from onequestion.exercises.best_question.columns import (
    LABEL_KINDS,
    NEAR_TIE,
    STARTING_GAINS,
    TIE,
    VALUE_KINDS,
    Scored,
    Values,
    best_gain,
    curve,
    divide,
    gain_at,
    highest,
    labelled_columns,
    long_column,
    midpoints,
    no_gain,
    split_made,
    thinned,
)
from onequestion.exercises.one_question.gini_gain import gini_gain
from onequestion.exercises.one_question.gini_gain import impurities_rounded as rough_gain
from onequestion.exercises.one_question.gini_gain import unweighted as unweighted_gain
from onequestion.exercises.one_question.split_impurity import IMPURITIES_ROUNDED, UNWEIGHTED
from onequestion.plain import Labels


@law("The gain returned must be the gain of `value > threshold` at the threshold returned.")
def gain_of_its_threshold(result: Any, values: Values, labels: Labels) -> bool:
    return abs(gain_at(values, labels, result[0]) - result[1]) < 1e-7


def _best_threshold(values: Values, labels: Labels) -> Any:
    """On a handful of rows, trying every gap is quicker than setting up the library's sweep."""
    best = highest(curve(values, labels))
    return best[0] if best else splits.best_threshold(values, labels)  # which says what is wrong


best_threshold = Exercise(
    "best_threshold",
    "The best threshold",
    3,
    reference=_best_threshold,
    inputs=labelled_columns,
    ladders=[
        thinned(lambda: [long_column(42)]),
        thinned(lambda: [long_column(202)], clue="10 100 sample percentile quantile linspace"),
    ],
    builds_on=[gini_gain, candidate_thresholds],
    kinds=[no_gain(lambda *rows: best_gain(*rows) < TIE), NEAR_TIE, *VALUE_KINDS, *LABEL_KINDS],
    laws=[gain_of_its_threshold],
    meaning=lambda result, values, labels: split_made(
        result, values, labels, best_gain(values, labels)
    ),
    working=lambda *rows: (
        "; ".join(
            f"the question `value > {t:.8g}` has a gain of {abs(g):.3f}" for t, g in curve(*rows)
        )
        + "."
    ),
    forbids=["best_question", "best_questions", "gain_curve"],
    hints=[
        "Loop over `candidate_thresholds(values)`. For each one, build the two lists of labels.",
        "`zip(values, labels)` gives each value with its label. `gini_gain` scores the two lists.",
        "Keep the best threshold and its gain in two variables. Start the gain below 0, so that "
        "the first threshold always replaces it, and return both after the loop.",
    ],
)


def best_of(scored: Scored) -> AnyOf:
    """A mistake can leave no gain above the starting one, which the search then returns."""
    top = max((gain for _, gain in scored), default=-math.inf)
    starts = [(at, gain) for at in (None, 0) for gain in STARTING_GAINS if gain >= top - TIE]
    return AnyOf(highest(scored) + starts)


def scored_by(score: Callable[[Labels, Labels], float], values: Values, labels: Labels) -> Scored:
    return [(at, score(*divide(values, labels, at))) for at, _ in curve(values, labels)]


@best_threshold.mistake(
    "The second result is the weighted impurity that the threshold leaves. The problem asks for "
    "the gain: how far the impurity falls."
)
def impurity_returned(values: Values, labels: Labels) -> Any:
    at, gain = _best_threshold(values, labels)
    return at, impurity.gini(labels) - gain


@best_threshold.mistake("Only the threshold is returned. Return the pair `threshold, gain`.")
def threshold_only(values: Values, labels: Labels) -> AnyOf:
    return AnyOf(at for at, _ in highest(curve(values, labels)))


@best_threshold.mistake("The search keeps the lowest gain. A good question has a high one.")
def lowest_gain(values: Values, labels: Labels) -> AnyOf:
    return AnyOf((at, -loss) for at, loss in highest([(t, -g) for t, g in curve(values, labels)]))


@best_threshold.mistake(
    "The first threshold that is accepted always wins, whatever the later ones gain. Each must be "
    "scored on its own two sides, and compared with the best so far, before anything is returned."
)
def first_tried(values: Values, labels: Labels) -> AnyOf:
    scored = curve(values, labels)
    return AnyOf(scored[:1] + [(at, gain) for at, gain in scored if gain > TIE][:1])


@best_threshold.mistake(
    "The last threshold wins, whatever the others gained. Keep the best gain so far from one turn "
    "of the loop to the next, compare with it inside the loop, and return what you kept. (`max` "
    "of pairs compares their first items.)"
)
def last_tried(values: Values, labels: Labels) -> AnyOf:
    scored = curve(values, labels)
    return AnyOf(scored[-1:] + [(at, gain) for at, gain in scored if gain > TIE][-1:])


@best_threshold.mistake(
    "The gain returned is still a starting value, and the last threshold wins. Whenever a better "
    "one is found, update the gain as well as the threshold."
)
def best_gain_not_updated(values: Values, labels: Labels) -> AnyOf:
    return AnyOf((at, start) for at, _ in last_tried(values, labels) for start in STARTING_GAINS)


@best_threshold.mistake(
    "The values are sorted but the labels do not move with them, so rows get each other's labels. "
    "Either leave both lists in their order, or sort them as pairs."
)
def labels_left_behind(values: Values, labels: Labels) -> AnyOf:
    return best_of(curve(sorted(values), labels))


@best_threshold.mistake(
    "The two sides are filled with values. The value decides which side a row goes to, but what "
    "goes there is its label."
)
def values_for_labels(values: Values, labels: Labels) -> AnyOf:
    return best_of(curve(values, [repr(float(value)) for value in values]))


@best_threshold.mistake(
    "The sorted rows are cut at every position, even between two equal values. No threshold can "
    "part those, so that gain cannot be had. Cut only where the next value differs."
)
def split_between_equals(values: Values, labels: Labels) -> AnyOf:
    found, cuts = AnyOf(), list(enumerate(midpoints(sorted(values)), 1))
    for rows in sorted(zip(values, labels)), sorted(zip(values, labels), key=lambda row: row[0]):
        ordered = [label for _, label in rows]
        found += best_of([(at, impurity.gini_gain(ordered[:i], ordered[i:])) for i, at in cuts])
    return found


@best_threshold.mistake(
    "Rows exactly on the threshold are sent to the yes side, as by `>=`. The question is "
    "`value > threshold`, so the threshold that you return makes other sides than you scored.",
    clue=">= <",
)
def at_or_above(values: Values, labels: Labels) -> AnyOf:
    gains = [0, *(gain for _, gain in curve(values, labels))]
    return best_of(list(zip(sorted(set(values)), gains)))


@best_threshold.mistake("The last gap is never tried. The best threshold can be in any gap.")
def last_gap_missed(values: Values, labels: Labels) -> AnyOf:
    return best_of(curve(values, labels)[:-1])


@best_threshold.mistake(UNWEIGHTED)
def unweighted(values: Values, labels: Labels) -> AnyOf:
    return best_of(scored_by(lambda *sides: unweighted_gain(*sides)[0], values, labels))


@best_threshold.mistake(IMPURITIES_ROUNDED, minor=True)
def impurities_rounded(values: Values, labels: Labels) -> AnyOf:
    return AnyOf(highest(scored_by(rough_gain, values, labels)))


@best_threshold.mistake(
    "Your function rounds. Two close gains can then no longer be told apart, and a rounded "
    "threshold can fall outside its gap. Keep every digit, and round only when you print.",
    minor=True,
)
def rounded(values: Values, labels: Labels) -> AnyOf:
    best = highest(curve(values, labels))
    return AnyOf((at, round(gain, places)) for at, gain in best for places in range(2, 7))


@best_threshold.version_of("rounded")
def threshold_rounded(values: Values, labels: Labels) -> AnyOf:
    results = highest(curve(values, labels)) + rounded(values, labels)
    return AnyOf((round(at, places), gain) for at, gain in results for places in range(1, 5))


@best_threshold.mistake(
    "A best threshold of 0 is taken to mean that none has been found yet. `if not x:` is true for "
    "0 as well as for `None`; to test for `None` alone, write `x is None`.",
    minor=True,
)
def zero_forgotten(values: Values, labels: Labels) -> AnyOf:
    scored = curve(values, labels)
    forgets = any(at == 0 for at, _ in highest([tried for tried in scored if tried[0] <= 0]))
    return AnyOf(highest([tried for tried in scored if forgets and tried[0] > 0]) + highest(scored))


@best_threshold.mistake(
    "The sides still hold the rows of earlier thresholds. Each threshold needs two empty lists."
)
def sides_pile_up(values: Values, labels: Labels) -> AnyOf:
    no: Labels = []
    yes: Labels = []
    return best_of(
        scored_by(lambda a, b: impurity.gini_gain(iadd(no, a), iadd(yes, b)), values, labels)
    )
