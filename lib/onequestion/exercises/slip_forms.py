"""Declare a slip that can take several forms, each of which replaces some steps of a recipe."""

from collections.abc import Callable
from typing import Any

from onequestion.marking.spec import Spec


def slips_of(exercise: Spec) -> Callable[..., None]:
    """Only the first form is also tried together with other slips."""

    def slip(id: str, explanation: str, *forms: dict[str, Any], minor: bool = False) -> None:
        exercise.slip(id, explanation, minor=minor, **forms[0])
        for steps in forms[1:]:
            exercise.version_of(id)(exercise.cooked(steps))

    return slip
