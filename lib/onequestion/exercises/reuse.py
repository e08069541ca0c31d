"""Ways to declare a mistake from a recipe without repeating an earlier declaration."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from onequestion.marking.spec import Spec


def alone(exercise: Spec, id: str, explanation: str, *, clue: str = "", **steps: Any) -> None:
    """Declare a rare slip. It is not tried in pairs, whose number sets how long a check takes."""
    exercise.slip(id, explanation, clue=clue, **steps)
    exercise.mistakes[id].steps = {}


def inherit_alone(exercise: Spec, earlier: Spec, step: str, where: str, ids: Iterable[str]) -> None:
    """As `inherit`, for rare slips."""
    for id in ids:
        exercise.inherit(earlier, step, where, [id])
        exercise.mistakes[id].steps = {}


def also(exercise: Spec, id: str, **steps: Any) -> None:
    """Declare another form of a known slip."""
    exercise.version_of(id)(exercise.cooked(steps))


def borrow(exercise: Spec, earlier: Spec, ids: Iterable[str], *, paired: bool = True) -> None:
    """Declare an earlier exercise's slips for one whose recipe has the same steps."""
    for id in ids:
        known = earlier.mistakes[id]
        first, *others = (v.keywords for v in known.versions if isinstance(v, partial))
        clue = " ".join(known.clues)
        exercise.slip(id, known.finding.explanation, minor=known.finding.minor, clue=clue, **first)
        if not paired:
            exercise.mistakes[id].steps = {}
        for steps in others:
            also(exercise, id, **steps)
