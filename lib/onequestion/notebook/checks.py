"""What a student calls from a notebook: `check`, `hint` and `problem`, and `mark` beneath them."""

import contextlib
import gc
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from onequestion.exercises import find
from onequestion.lessons import progress
from onequestion.lessons.saved import Copy, SavedCheck, copy_of
from onequestion.marking import render
from onequestion.marking.problems import Number
from onequestion.marking.variants import seed_name
from onequestion.marking.verdict import Verdict
from onequestion.notebook import document, renaming, runs, screen
from onequestion.notebook.judging import DID_NOT_RUN, verdict_on
from onequestion.notebook.messages import Message

UNCHANGED = "This is the answer that you checked last time. If you have edited it, run its cell."

_hints_given: Counter[str] = Counter()


def mark(id: str, answer: Any, name: str = "") -> Verdict:
    """The verdict on an answer. `name` chooses the student's own numbers in a worked problem."""
    return find(id).mark(answer, name)


@dataclass(frozen=True, repr=False)
class Checked(Verdict):
    """A verdict as a cell's value: people see its HTML, and nbgrader scores its `repr`."""

    id: str = ""
    name: str = ""
    points: float = 0.0
    footnote: str = ""
    hints: tuple[str, ...] = ()
    copy: Copy = Copy()

    def __repr__(self) -> str:
        return repr(float(self.score * self.points))

    def __str__(self) -> str:
        return f"{render.headline(self)} {self.reason}"

    def _repr_html_(self) -> str:
        verdict = Verdict(self.state, f"{self.reason}\n\n{self.footnote}".strip())
        shown = render.verdict_html(verdict, self.points, _folded(self.hints))
        return SavedCheck(self.id, self.score, self.name, self.copy).around(shown)


def _folded(hints: Sequence[str]) -> str:
    """Each hint inside the one before, so that they come one click at a time with no kernel."""
    shown = ""
    for number, text in reversed(list(enumerate(hints, 1))):
        shown = render.folded(f"Hint {number} of {len(hints)}", render.reason_html(text) + shown)
    return shown


class NotPassed(Message):
    """Carries a reason to nbgrader's Validate button, which shows only errors."""


@contextlib.contextmanager
def _sparing_the_notebook() -> Iterator[None]:
    """Collect only new garbage: sifting all that a kernel holds takes longer than a check does."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def check(id: str, answer: Any, name: str = "", *, points: float | None = None) -> Verdict:
    """Mark an answer, record the progress, and show the verdict as the cell's result.

    A class's release gives `points` where they differ from the problem's own.
    """
    with _sparing_the_notebook():
        problem = find(id)
        verdict = verdict_on(problem, answer, name)
    name = name if isinstance(problem, Number) and seed_name(name) else ""
    execution = os.environ.get("NBGRADER_EXECUTION")
    unsaved = None if execution else progress.record(id, verdict, name=name)
    judged_wrong = not verdict.passed and DID_NOT_RUN not in verdict.mistakes
    # A guess, for front ends that do not say what is on screen.
    stale = judged_wrong and not (execution or document.sent) and runs.checked_already(id)
    rivals = "" if DID_NOT_RUN in verdict.mistakes else screen.rivals(id, document.running())
    checked = Checked(
        **vars(verdict),
        id=id,
        name=seed_name(name),
        points=problem.points if points is None else points,
        footnote=unsaved or (UNCHANGED if stale else rivals),
        hints=tuple(problem.hints) if judged_wrong else (),
        copy=copy_of(id, answer) if verdict.score else Copy(),
    )
    if execution == "validate" and not verdict.passed:
        raise NotPassed(str(checked))
    return checked


@dataclass(frozen=True)
class Hints:
    given: tuple[str, ...]
    count: int

    def __repr__(self) -> str:
        numbered = [f"{n}. {text}" for n, text in enumerate(self.given, 1)]
        return "\n\n".join(numbered) or "This problem has no hints."

    def _repr_html_(self) -> str:
        last = len(self.given) == self.count
        more = "That is the last." if last else "Run this cell again for the next."
        heading = f"Hint {len(self.given)} of {self.count}." if self.count else ""
        return render.box(heading, more, repr(self), render.HINT_COLOUR)


def hint(id: str) -> Hints:
    """One more hint for a problem each time it is called."""
    id = getattr(id, "__name__", id)  # `hint(gini)` means `hint("gini")`
    hints = find(id).hints
    _hints_given[id] += 1
    return Hints(tuple(hints[: _hints_given[id]]), len(hints))


@dataclass(frozen=True)
class Statement:
    text: str = field(repr=False)

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def problem(id: str, name: str) -> Statement:
    """A worked problem, with the numbers that belong to this name."""
    found = find(id)
    if not isinstance(found, Number):
        raise ValueError(f"{id} is the same for everyone: its text is in the lesson")
    renaming.shown_for[id] = ""
    if trouble := screen.trouble("my_name", document.running()):
        return Statement(trouble)
    # Work done on a nameless set of numbers would stop fitting once the name was typed.
    if not seed_name(name):
        return Statement(
            "**Your numbers come from your name.** Type it between the quotes of `my_name` at "
            "the top of this notebook, run that cell, and then run this one again."
        )
    renaming.note_shown(found, name)
    return Statement(found.statement(name))
