"""The search for the best threshold, in steps that a slip can replace."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gap_slips import Values, midpoints
from onequestion.exercises.slips.split_slips import gain
from onequestion.marking.spec import AnyOf, Step
from onequestion.splits import gain_curve

Scored = list[tuple[Any, ...]]  # things tried, each ending in its gain

TIE = 1e-9
STARTING_GAINS = (0, -1, -math.inf)
STARTS = list(itertools.product((None, 0), STARTING_GAINS))


def divide(values: Sequence[float], labels: Sequence[Any], threshold: float) -> tuple[Any, Any]:
    no = [label for value, label in zip(values, labels) if value <= threshold]
    return no, [label for value, label in zip(values, labels) if value > threshold]


@functools.lru_cache(maxsize=4096)
def _curve(values: tuple[float, ...], labels: tuple[Any, ...]) -> Scored:
    if len(values) > 40:  # from here on, the library's sweep repays its setting up
        return list(zip(*(array.tolist() for array in gain_curve(values, labels))))
    return [(t, gain(*divide(values, labels, t))) for t in midpoints(list(values))]


def curve(values: Values, labels: Labels) -> Scored:
    """Each gap's midpoint and gain."""
    return _curve(tuple(values), tuple(labels))


def best_gain(values: Values, labels: Labels) -> float:
    return max((gain for _, gain in curve(values, labels)), default=-1)


def gain_at(values: Values, labels: Labels, threshold: float) -> float:
    """The gain of a threshold, or −1 if it leaves a side empty."""
    gap = sum(value <= threshold for value in set(values)) - 1
    return curve(values, labels)[gap][1] if 0 <= gap < len(set(values)) - 1 else -1


def highest(scored: Scored) -> Scored:
    top = max((tried[-1] for tried in scored), default=0)
    return [tried for tried in scored if tried[-1] >= top - TIE]


def lowest(scored: Scored) -> Scored:
    bottom = min((tried[-1] for tried in scored), default=0)
    return [tried for tried in scored if tried[-1] <= bottom + TIE]


def last_gaining(scored: Scored) -> Scored:
    """What is left when each thing tried is compared with a starting gain that never changes."""
    return scored[-1:] + [tried for tried in scored if tried[-1] > TIE][-1:]


def at_thresholds(
    values: Values, labels: Labels, thresholds: Step = midpoints, split: Step = divide
) -> Iterator[tuple[float, Any]]:
    return ((threshold, split(values, labels, threshold)) for threshold in thresholds(values))


def search(
    values: Values,
    labels: Labels,
    rows: Step = lambda values, labels: (values, labels),
    thresholds: Step = midpoints,
    split: Step = divide,
    splits: Step = at_thresholds,
    choose: Step = highest,
    report: Step = lambda threshold, gain, scored: [(threshold, gain)],
    **steps: Step,
) -> AnyOf:
    tried = splits(*rows(values, labels), thresholds, split)
    scored = [(threshold, _gain(*map(tuple, sides), **steps)) for threshold, sides in tried]
    found = AnyOf(result for chosen in choose(scored) for result in report(*chosen, scored))
    # A slip can leave no gain above the starting one, and a search then returns what it began with.
    top = max((gain for _, gain in scored), default=-math.inf)
    if top < TIE and (top < -TIE or best_gain(values, labels) > TIE):
        found += [start for start in STARTS if start[1] >= top - TIE]
    return found


@functools.lru_cache(maxsize=4096)
def _gain(no: tuple[Any, ...], yes: tuple[Any, ...], **steps: Step) -> float:
    return gain(list(no), list(yes), **steps)
