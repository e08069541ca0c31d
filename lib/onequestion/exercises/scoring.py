"""Lesson 7's functions for judging a tree: its accuracy, and the depth that scores best."""

import operator
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises import shared
from onequestion.exercises.gini_slips import Step
from onequestion.exercises.shared import Labels
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind


def guesses(rng: random.Random) -> Iterator[Case]:
    for guessed, true in [
        ("a", "a"),
        ("a", "b"),
        ("aab", "abb"),
        ("abb", "bab"),
        ("abab", "abaa"),
        ("aaaa", "baaa"),
        ("cabcb", "cabcb"),
        ("abcab", "bcabc"),
        ("abccab", "acbcbb"),
    ]:
        yield list(guessed), list(true)
    yield [0, 0, 1], [0, 1, 1]
    for alphabet in shared.ALPHABETS:
        labels = shared.draw_labels(rng, alphabet, rng.choice((7, 9, 11, 13)))
        yield [label if rng.random() < 0.5 else rng.choice(alphabet) for label in labels], labels


accuracy = Exercise(
    "accuracy",
    "Accuracy",
    1,
    reference=plain.accuracy,
    inputs=guesses,
    kinds=[
        Kind(
            "none_right",
            "Your function mishandles the case in which no prediction is right, which gives 0.",
            lambda *case: plain.accuracy(*case) == 0,
            edge=True,
        ),
        *shared.label_kinds(lambda predictions, labels: predictions + labels)[:-1],
    ],
    laws=[shared.never_negative, shared.at_most_one],
    working=lambda predictions, labels: (
        f"{sum(map(operator.eq, predictions, labels))} of the {len(labels)} positions agree."
    ),
    forbids=["accuracy_score"],
    hints=[
        "`zip(predictions, labels)` gives each prediction with the label in the same position.",
        "Count the pairs that are equal, and divide by the number of labels after the loop.",
    ],
)


@accuracy.recipe
def marking(
    predictions: Labels,
    labels: Labels,
    pairs: Step = zip,
    visited: Step = list,
    agrees: Step = operator.eq,
    start: int = 0,
    total: Step = lambda right, labels: len(labels),
    divide: Step = operator.truediv,
) -> float:
    right = start + sum(agrees(*pair) for pair in visited(list(pairs(predictions, labels))))
    return divide(right, total(right, labels))


slip = accuracy.slip
slip(
    "error_rate_instead",
    "This is the share of predictions that are wrong. Accuracy is the share that are right.",
    agrees=operator.ne,
)
slip(
    "count_for_share",
    "This is the number of right predictions. Divide it by the number of predictions.",
    divide=lambda right, total: right,
)
slip(
    "floor_division",
    "`//` throws away the fraction, so every share below 1 becomes 0. Divide with `/`.",
    clue="//",
    divide=operator.floordiv,
)
slip(
    "share_upside_down",
    "The total is divided by the count. A share is the part divided by the whole.",
    divide=lambda right, total: total / right,
)
slip(
    "divided_by_wrong_ones",
    "The right predictions are divided by the wrong ones. Divide by all of them.",
    total=lambda right, labels: len(labels) - right,
)
slip(
    "divided_by_classes",
    "The count is divided by the number of classes. Divide by the number of predictions.",
    total=lambda right, labels: len(set(labels)),
)
slip(
    "total_one_short",
    "The count is divided by one less than the number of predictions, as happens when the last "
    "position is taken for the length.",
    total=lambda right, labels: len(labels) - 1,
)
slip(
    "total_one_over",
    "The count is divided by one more than the number of predictions.",
    total=lambda right, labels: len(labels) + 1,
)
slip("count_starts_at_one", "The count is one too large. It should start at 0.", start=1)
slip(
    "return_inside_loop",
    "Only the first prediction is looked at. Is `return` inside the loop? It ends the function.",
    visited=lambda pairs: pairs[:1],
)
slip(
    "last_only",
    "Only the last prediction counts. Start the count before the loop, and add to it inside.",
    visited=lambda pairs: pairs[-1:],
)
slip(
    "first_skipped",
    "The first prediction is left out. Positions in a list start at 0.",
    visited=lambda pairs: pairs[1:],
)
slip(
    "last_skipped",
    "The last prediction is left out. `range(n)` already stops at n − 1.",
    visited=lambda pairs: pairs[:-1],
)
slip(
    "every_pair_compared",
    "Every prediction is compared with every label, as two nested loops do. Each belongs only "
    "with the label in the same position.",
    pairs=lambda predictions, labels: [(a, b) for a in predictions for b in labels],
)
accuracy.version_of("every_pair_compared")(
    lambda predictions, labels: sum(map(labels.count, predictions)) / len(labels) ** 2
)
slip(
    "found_anywhere",
    "A prediction counts as right if it occurs anywhere among the labels. It must equal the label "
    "in the same position.",
    pairs=lambda predictions, labels: [(guess in labels, True) for guess in predictions],
)
accuracy.version_of("found_anywhere")(
    lambda predictions, labels: sum(label in predictions for label in labels) / len(labels)
)
slip(
    "position_found_by_index",
    "`index` finds the first place at which a value occurs, not the place that the loop has "
    "reached. Go through both lists together.",
    clue="index",
    pairs=lambda predictions, labels: [(p, labels[predictions.index(p)]) for p in predictions],
)
slip(
    "order_lost",
    "The lists are compared as sets, as counts or sorted, which loses which prediction belongs "
    "with which label. Compare them position by position.",
    pairs=lambda predictions, labels: zip(sorted(predictions), sorted(labels)),
)
for overlap in (
    lambda a, b: len(set(a) & set(b)) / len(b),
    lambda a, b: len(set(a) & set(b)) / len(set(b)),
    lambda a, b: (Counter(a) & Counter(b)).total() / len(b),
):
    accuracy.version_of("order_lost")(overlap)
slip(
    "whole_lists_compared",
    "`==` on two lists gives one answer for the whole of them. Compare them item by item.",
    pairs=lambda predictions, labels: [(predictions, labels)] * len(labels),
)
accuracy.version_of("whole_lists_compared")(lambda a, b: (a == b) / len(b))
slip(
    "compared_with_is",
    "`is` asks whether two things are the very same object. Equal labels need not be, so compare "
    "them with `==`.",
    clue="is",
    agrees=operator.is_,
)


@accuracy.mistake(
    "The count never gets past 1. To add to it, write `+= 1`; `= 1` and `=+ 1` both replace it. "
    "Check too that `return` comes after the loop."
)
def count_stays_at_one(predictions: Labels, labels: Labels) -> float:
    return any(map(operator.eq, predictions, labels)) / len(labels)


accuracy.version_of("count_stays_at_one")(lambda *lists: count_stays_at_one(*lists) or None)


def depth_scores(rng: random.Random) -> Iterator[Case]:
    yield from [
        ([3], [0.7]),
        ([1, 2], [0.6, 0.8]),
        ([2, 5], [0.9, 0.7]),
        ([1, 2, 3], [0.7, 0.8, 0.6]),
        ([2, 4, 8], [0.6, 0.8, 0.8]),
        ([0, 3, 6], [0.75, 0.7, 0.72]),
        ([4, 6, 9], [0.0, 0.0, 0.0]),
        ([1, 3, 5, 7], [0.7, 0.6, 0.9, 0.8]),
        ([2, 3, 5, 10], [0.8, 0.7, 0.8, 0.6]),
        ([1, 2, 4, 8], [0.3, 0.35, 0.4, 0.45]),
        ([3, 4, 6, 9], [0.781, 0.784, 0.77, 0.779]),
        ([2, 4, 6, 8, 10], [0.7, 0.9, 0.6, 0.9, 0.8]),
    ]
    for size in (5, 6, 7, 8):
        scores = [score / 100 for score in rng.sample(range(55, 95), size)]
        yield sorted(rng.sample(range(1, 21), size)), scores


best_depth = Exercise(
    "best_depth",
    "Choose the depth",
    1,
    reference=plain.best_depth,
    inputs=depth_scores,
    kinds=[
        Kind(
            "all_scores_zero",
            "Your function mishandles scores that are all 0, as happens when the best so far "
            "starts at 0 and nothing beats it. Start from the first depth and its score.",
            lambda depths, scores: not any(scores),
            edge=True,
        ),
        Kind(
            "one_depth",
            "Your function mishandles a list with only one depth, which is then the best.",
            lambda depths, scores: len(depths) == 1,
            edge=True,
        ),
    ],
    hints=[
        "Find the position of the highest score first. The answer is the depth at that position.",
        "`scores.index(value)` gives the first position at which a value occurs.",
    ],
)


def last_of(scores: list[float], score: float) -> int:
    return len(scores) - 1 - scores[::-1].index(score)


@best_depth.recipe
def picking(
    depths: list[int],
    scores: list[float],
    visited: Step = list,
    target: Step = max,
    find: Step = list.index,
    result: Step = lambda depths, scores, i: depths[i],
) -> Any:
    depths, scores = visited(depths) or depths, visited(scores) or scores
    return result(depths, scores, find(scores, target(scores)))


slip = best_depth.slip
slip(
    "deepest_of_a_tie",
    "Of depths with the same score, the deepest is chosen. The smaller tree should win, so a later "
    "depth must beat the best so far, not merely equal it.",
    minor=True,
    find=last_of,
)
slip("lowest_score", "This is the depth with the lowest score. Higher is better.", target=min)
slip(
    "scores_rounded",
    "The scores are rounded before they are compared, so two close ones count as a tie.",
    minor=True,
    visited=lambda numbers: [round(number, 2) for number in numbers],
)
slip(
    "score_for_depth",
    "This is the best score. Return the depth that earned it.",
    result=lambda depths, scores, i: scores[i],
)
slip(
    "position_for_depth",
    "This is where the best score stands in the list. The depths need not be 0, 1, 2 … or 1, 2, "
    "3 …, so look up the depth at that position.",
    result=lambda depths, scores, i: i,
)
best_depth.version_of("position_for_depth")(best_depth.cooked({"result": lambda d, s, i: i + 1}))
slip(
    "depth_with_score",
    "The depth comes back together with its score. Return the depth alone.",
    result=lambda depths, scores, i: (depths[i], scores[i]),
)
best_depth.version_of("depth_with_score")(
    best_depth.cooked({"result": lambda depths, scores, i: (scores[i], depths[i])})
)
slip(
    "neighbouring_depth",
    "This is the depth next to the best one. A score and its depth have the same position.",
    result=lambda depths, scores, i: depths[i - 1],
)
best_depth.version_of("neighbouring_depth")(
    best_depth.cooked({"result": lambda depths, scores, i: depths[i + 1]})
)
slip(
    "first_skipped",
    "The first depth is never chosen. Positions in a list start at 0.",
    visited=lambda numbers: numbers[1:],
)
slip(
    "last_skipped",
    "The last depth is never chosen. `range(n)` already stops at n − 1.",
    visited=lambda numbers: numbers[:-1],
)


@best_depth.mistake(
    "The last depth always wins. If you keep the best so far, update its score as well as its "
    "depth, and return that depth. If you use `max`, it must compare the scores."
)
def always_the_deepest(depths: list[int], scores: list[float]) -> int:
    return depths[-1]


@best_depth.mistake(
    "The first depth always wins. Look for a `return` inside the loop, or a comparison that is "
    "never true."
)
def always_the_shallowest(depths: list[int], scores: list[float]) -> int:
    return depths[0]


@best_depth.mistake(
    "The search ends as soon as the score stops rising. Held-out scores wobble, and a later one "
    "may be higher, so look at them all."
)
def stops_at_first_fall(depths: list[int], scores: list[float]) -> int:
    return next((d for d, a, b in zip(depths, scores, scores[1:]) if b <= a), depths[-1])


@best_depth.version_of("stops_at_first_fall")
def stops_below(depths: list[int], scores: list[float]) -> int:
    return next((d for d, a, b in zip(depths, scores, scores[1:]) if b < a), depths[-1])


@best_depth.mistake(
    "Each score is compared with the one before it, or with the first. Compare it with the best "
    "so far, and keep that up to date."
)
def best_not_kept(depths: list[int], scores: list[float]) -> int:
    return max([depths[0], *(d for d, a, b in zip(depths[1:], scores, scores[1:]) if b > a)])


@best_depth.version_of("best_not_kept")
def compared_with_first(depths: list[int], scores: list[float]) -> int:
    return max([depths[0], *(d for d, score in zip(depths, scores) if score > scores[0])])


@best_depth.mistake(
    "The scores are sorted and the depths are not, so a score no longer stands at its depth's "
    "position. `max` finds the highest score without moving anything.",
    clue="sort sorted",
)
def scores_sorted(depths: list[int], scores: list[float]) -> int:
    return picking(depths, sorted(scores))


@best_depth.mistake("This is a list of all the best depths. Return just the smallest of them.")
def every_best_depth(depths: list[int], scores: list[float]) -> list[int]:
    return [depth for depth, score in zip(depths, scores) if score == max(scores)]
