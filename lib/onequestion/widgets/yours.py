"""A student's function, tried beside the reference without ever breaking the picture."""

import reprlib
import sys
from collections.abc import Iterable
from copy import deepcopy
from math import isfinite, nan
from typing import Any, NamedTuple

import numpy as np

from onequestion.marking import guard
from onequestion.notebook import document, screen, taken

REMEMBERED = 200
ROUNDING = 1e-7
AFTERWARDS = "Run its check to learn why, do what that says, and then run this cell again."


class Trial(NamedTuple):
    arguments: tuple[Any, ...]
    where: str  # completes "For ..., your function gives"; it also identifies the trial
    expected: float
    tolerance: float = ROUNDING


class Unusable(Exception):
    """A result that cannot be drawn; the message says what it should have been."""


def as_number(value: Any) -> float:
    if getattr(value, "size", None) == 1:  # from NumPy or pandas
        value = value.item()
    if isinstance(value, str | bytes | bool) or np.ndim(value) or not hasattr(value, "__float__"):
        raise Unusable("a number")
    if not isfinite(value):
        raise Unusable("a finite number")
    return float(value)


class Yours:
    """Calls the function, and keeps in `report` one line on how that went."""

    agreement = "agrees with the reference here"

    def __init__(self, name: str, function: Any) -> None:
        self.name, self.function = name, function
        self.given = function is not None
        self.report = ""
        self.results: dict[str, tuple[float, str]] = {}
        self._blocked = ""  # why it is not to be called at all
        if self.given and function is vars(sys.modules["__main__"]).get(name):
            trouble = screen.trouble(name, document.running()) or taken.remedy(name, function)
            self._blocked = trouble.replace("`", "")
        if not (self._blocked or callable(function)):
            self._blocked = f"Your {name} is not a function. Pass its name, with no brackets."

    def values(self, trials: Iterable[Trial]) -> np.ndarray:
        """A number for each trial, or NaN where the function gave none."""
        if len(self.results) > REMEMBERED:
            self.results.clear()
        values, faults = [], []
        for trial in trials:
            if trial.where not in self.results:
                self.results[trial.where] = self._try(trial)
            value, fault = self.results[trial.where]
            values.append(value)
            faults.append(fault)
        if self.given:
            agrees = f"Your {self.name} {self.agreement}." if values else ""
            fault = next(filter(None, faults), "")
            if fault and fault != self._blocked:  # which has its own remedy
                fault += f" {AFTERWARDS}"
            self.report = fault or agrees or f"Nothing to ask {self.name} here."
        return np.array(values)

    def _try(self, trial: Trial) -> tuple[float, str]:
        if self._blocked:
            return nan, self._blocked
        start = f"For {trial.where}, your {self.name}"
        with guard.no_keyboard():
            outcome = guard.call(self.function, *deepcopy(trial.arguments))
        if isinstance(outcome.error, guard.EndlessLoop):  # one wait is enough
            self._blocked = f"{start} did not finish. {AFTERWARDS}"
            return nan, self._blocked
        if outcome.error is not None:
            words = f"{type(outcome.error).__name__}: {outcome.error!s:.150}".rstrip(":.?! ")
            return nan, f"{start} raised {words}."
        if outcome.value is None:
            return nan, f"{start} returns nothing yet."
        try:
            value = self.read(outcome.value)
        except (Unusable, TypeError, ValueError, OverflowError) as error:
            wanted = error if isinstance(error, Unusable) else "something that can be drawn"
            return nan, f"{start} returned {reprlib.repr(outcome.value)}, which is not {wanted}."
        return value, self.fault(trial, value)

    def read(self, result: Any) -> Any:
        return as_number(result)

    def fault(self, trial: Trial, value: Any) -> str:
        gap = abs(value - trial.expected)
        if gap <= trial.tolerance:
            return ""
        digits = 3 if gap > 0.002 else 8
        near = "near " * (trial.tolerance > ROUNDING)
        return (
            f"For {trial.where}, your {self.name} gives {value:.{digits}g}, "
            f"but it should be {near}{trial.expected:.{digits}g}."
        )
