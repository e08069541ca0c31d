"""`best_depth`: the depth that scores best on held-out rows."""

import functools
import operator
import random
from collections.abc import Iterator

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind
from onequestion.exercises.shared.labels import only_when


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
        ([0, 1, 2], [0.6, 0.6, 0.5]),
        ([1, 2], [0.8, 0.8]),
        ([1, 4, 5, 7], [0.5, 1.0, 1.0, 1.0]),
        ([1, 2, 3], [0.5, 0.96, 1.0]),
        ([2, 3, 4], [0.0, 0.04, 0.01]),
        ([9, 10, 12], [0.8, 0.8, 0.7]),
        ([5, 200, 1500, 2000], [0.6, 0.7, 0.9, 0.9]),
        ([2, 6], [0.8000001, 0.8000003]),
        ([2, 6], [0.8000003, 0.8000001]),
        ([1, 3, 8], [0.7, 0.7502, 0.7504]),
        (list(range(1, 25)), [0.7] + [0.6] * 21 + [0.8, 0.5]),
    ]
    for size in (5, 6, 7, 8):
        scores = [score / 100 for score in rng.sample(range(55, 95, 2), size)]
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
        Kind(
            "depth_of_zero",
            'Your function mishandles a depth of 0, which `if` and `or` take for "nothing yet". A '
            "single leaf has that depth, and it can be the best.",
            lambda depths, scores: 0 in depths,
            edge=True,
        ),
        Kind(
            "close_scores",
            "Your function mishandles scores that are close but not equal. The higher one wins, "
            "however small its lead, so compare them with no rounding and no margin.",
            lambda depths, scores: any(0 < max(scores) - score < 0.015 for score in scores),
            edge=True,
        ),
        only_when(
            "tied_scores",
            "several depths share the highest score. Return the smallest of them, on its own.",
            lambda depths, scores: scores.count(max(scores)) > 1,
        ),
    ],
    hints=[
        "Find the position of the highest score first. The answer is the depth at that position.",
        "`scores.index(value)` gives the first position at which a value occurs.",
    ],
)


@best_depth.mistake("This is a list of all the best depths. Return just the smallest of them.")
def every_best_depth(depths: list[int], scores: list[float]) -> list[int]:
    return [depth for depth, score in zip(depths, scores) if score == max(scores)]


@best_depth.mistake(
    "Of depths with the same score, the deepest is chosen. The smaller tree should win, so a later "
    "depth must beat the best so far, not merely equal it.",
    minor=True,
)
def deepest_of_a_tie(depths: list[int], scores: list[float]) -> int:
    return max(every_best_depth(depths, scores))


@best_depth.mistake(
    'Tied depths are compared as text, in which "10" comes before "9". Compare the numbers.',
    minor=True,
)
def depths_compared_as_text(depths: list[int], scores: list[float]) -> int:
    return min(every_best_depth(depths, scores), key=str)


@best_depth.mistake("This is the depth with the lowest score. Higher is better.")
def lowest_score(depths: list[int], scores: list[float]) -> int:
    return depths[scores.index(min(scores))]


@best_depth.mistake("This is the best score. Return the depth that earned it.")
def score_for_depth(depths: list[int], scores: list[float]) -> float:
    return max(scores)


@best_depth.mistake(
    "This is where the best score stands in the list. The depths need not be 0, 1, 2 … or 1, 2, "
    "3 …, so look up the depth at that position."
)
def position_for_depth(depths: list[int], scores: list[float], start: int = 0) -> AnyOf:
    return AnyOf(i for i, score in enumerate(scores, start) if score == max(scores))


best_depth.version_of("position_for_depth")(functools.partial(position_for_depth, start=1))


@best_depth.mistake(
    "The last depth always wins. If you keep the best so far, update its score as well as its "
    "depth, and return that depth. If you use `max`, it must compare the scores."
)
def always_the_deepest(depths: list[int], scores: list[float]) -> int:
    return depths[-1]


@best_depth.mistake(
    "The first depth always wins, whatever the later ones score. Each score must be compared with "
    "the best so far before anything is returned."
)
def always_the_shallowest(depths: list[int], scores: list[float]) -> int:
    return depths[0]


@best_depth.mistake(
    "The search ends as soon as the score stops rising. Held-out scores wobble, and a later one "
    "may be higher, so look at them all."
)
def stops_at_first_fall(depths: list[int], scores: list[float]) -> AnyOf:
    steps = list(zip(depths, scores, [*scores[1:], -1]))
    return AnyOf(
        next(d for d, a, b in steps if falls(a, b)) for falls in (operator.ge, operator.gt)
    )


@best_depth.mistake(
    "Each score is compared with the one before it. Compare it with the best so far."
)
def best_not_kept(depths: list[int], scores: list[float]) -> int:
    return max([depths[0], *(d for d, a, b in zip(depths[1:], scores, scores[1:]) if b > a)])


@best_depth.mistake(
    "The scores are sorted and the depths are not, so a score no longer stands at its depth's "
    "position. `max` finds the highest score without moving anything.",
    clue="sort sorted",
)
def scores_sorted(depths: list[int], scores: list[float]) -> int:
    return plain.best_depth(depths, sorted(scores))
