"""The cells that this kernel has run, to tell when a name does not hold what is on screen."""

import difflib
import functools
import itertools
from dataclasses import dataclass

from onequestion.exercises import find
from onequestion.lessons.lesson import CHECK
from onequestion.marking.problems import Exercise
from onequestion.notebook.names import Definition, definitions

NEAR = 0.75  # `gnii` is this like `gini`


@dataclass(frozen=True)
class Run:
    cell: str  # its id, where the front end sends one
    source: str
    error: str = ""
    line: int = 0  # where the error stopped it; 0 if it never began
    advice: str = ""  # the error in plain words

    @functools.cached_property
    def meant(self) -> dict[str, Definition]:
        return {definition.name: definition for definition in definitions(self.source)}

    @property
    def is_answer(self) -> bool:
        return self.source.startswith("# Answer")

    def may_replace(self, earlier: "Run") -> bool:
        return self.cell == earlier.cell if self.cell else self.is_answer

    def gave(self, name: str) -> bool:
        found = self.meant.get(name)
        if found and self.error:  # an answer that follows the dots may be what stopped it
            return found.lines[-1] < self.line and not found.is_stub
        return found is not None


history: list[Run] = []
under_way = Run("", "")


def trouble(name: str) -> str:
    """Why the latest try at defining `name` came to nothing. Empty if it worked."""
    held = holder(name)
    for run in itertools.takewhile(lambda run: run is not held, reversed(history)):
        if run.error and (run.cell == name or name in run.meant):
            return (
                f"The {cell_for(name)} did not run: it stopped with `{run.error}`. "
                f"{run.advice}{' ' * bool(run.advice)}Run that cell again, mend it if it still "
                "stops, and come back here."
            )
        # An answer that was given in another cell stands, whatever else is defined.
        if held and answered(name) and not run.may_replace(held):
            continue
        if other := _near_miss(run, name):
            return (
                f"Your cell defines `{other}`, but the name here must be `{name}`. "
                "Change it, run that cell, and try again."
            )
        if run.cell == name:
            return (
                f"The answer cell no longer defines `{name}`. Start your answer with "
                f"`{opening(name)}`, run that cell, and try again."
            )
    return ""


def holder(name: str) -> Run | None:
    """The run that last gave `name` a value."""
    return next((run for run in reversed(history) if run.gave(name)), None)


def answered(name: str) -> bool:
    """Whether that value is something more than the dots."""
    held = holder(name)
    return held is not None and not held.meant[name].is_stub


def stopped(cells: list[str]) -> Run | None:
    """The run whose error ended a run of these cells in order, if that is how things stand."""
    latest = {run.cell: at for at, run in enumerate(history)}
    before = 0
    for cell in cells:
        if latest.get(cell, -1) < before or cell == under_way.cell:
            break
        before = latest[cell]
        if history[before].error:
            return history[before]
    return None


def checked_already(name: str) -> bool:
    """Whether nothing has been defined since this answer's last check."""
    quiet = itertools.takewhile(lambda run: not run.meant, reversed(history))
    return any(name in CHECK.findall(run.source) for run in quiet)


def _near_miss(run: Run, name: str) -> str:
    others = {
        other.lower(): other
        for other, definition in run.meant.items()
        if run.cell == name or run.is_answer or definition.is_function
    }
    close = difflib.get_close_matches(name, others, 1, NEAR)
    # In the answer to another problem, a like name is only chance.
    return others[close[0]] if close and not any(map(is_problem, run.meant)) else ""


def cell_for(name: str) -> str:
    return f"{'answer ' * is_problem(name)}cell for `{name}`"


def opening(name: str) -> str:
    """How an answer begins."""
    is_function = is_problem(name) and isinstance(find(name), Exercise)
    return f"def {name}(" if is_function else f"{name} ="


def is_problem(name: str) -> bool:
    try:
        find(name)
    except ValueError:
        return False
    return True
