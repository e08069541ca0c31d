"""How far a student has come: in the course on the contents page, and at the end of a lesson."""

import os
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from onequestion.exercises import find, lessons
from onequestion.lessons import progress
from onequestion.lessons.lesson import Lesson, Tests
from onequestion.marking import render
from onequestion.marking.problems import Problem, Written
from onequestion.marking.verdict import State
from onequestion.notebook import document
from onequestion.notebook.document import Document
from onequestion.notebook.standing import (
    BLANK,
    SIGNS,
    UNSEEN,
    WRITTEN,
    Standing,
    known_lessons,
    sign,
)
from onequestion.notebook.summary import Summary, summarise
from onequestion.paths import course_folder

HEADINGS = ["Lesson", "Problems and points"]
LEFT = 'style="text-align:left"'


def lesson_summary(name: str) -> Summary | None:
    """The points and what is left in the notebook that calls this, which is lesson `name`."""
    if os.environ.get("NBGRADER_EXECUTION"):
        return None  # nobody would see it
    saved = document.running() or document.read(Path(f"{name}.ipynb"))
    lesson = Lesson.read(name, [saved.path], find) if saved and saved.path.is_file() else None
    if not (lesson and lesson.cells) and not (lesson := lessons().get(name)):
        raise ValueError(f'There is no lesson "{name}". Choose from {", ".join(lessons())}.')
    return summarise(lesson, sys._getframe(1).f_globals, saved)


@dataclass(frozen=True)
class Row(Standing):
    practised: list[bool]

    def next(self) -> str:
        if set(self.states.values()) <= {State.NOT_ATTEMPTED, BLANK, UNSEEN}:
            return ""
        if left := self.left():
            return f"Next: {left[0].title}"
        return "Validate, and hand in" if self.with_state(UNSEEN) else "Nothing left"

    def html(self) -> str:
        notebook = self.lesson.notebooks[0]
        here = notebook.is_relative_to(Path.cwd())
        address = notebook.relative_to(Path.cwd()).as_posix() if here else notebook.name
        link = f'<a href="{quote(address)}">{escape(self.lesson.title)}</a>'
        practice = f"Practice: {sum(self.practised)} of {len(self.practised)} tries right"
        columns = [
            [f"{self.lesson.number or ''} {link}", escape(self.next())],
            [self.signs(), f"{self.points()} points", practice if self.practised else ""],
        ]
        cells = ["<br>".join(filter(None, lines)) for lines in columns]
        return "<tr>" + "".join(f"<td {LEFT}>{cell}</td>" for cell in cells) + "</tr>"


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    warnings: list[str]

    def __repr__(self) -> str:
        lines = [f"{row.lesson.name}: {row.points()} points" for row in self.rows]
        return "\n".join(lines + self.warnings)

    def _repr_html_(self) -> str:
        head = "".join(f"<th {LEFT}>{heading}</th>" for heading in HEADINGS)
        body = "".join(row.html() for row in self.rows)
        key = " &emsp; ".join(f"{sign(state, state)}{state}" for state in SIGNS)
        warnings = "".join(render.reason_html(warning) for warning in self.warnings)
        return (
            '<table style="font-size:inherit;margin-left:0;table-layout:auto">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{key}</p>{warnings}"
        )


def progress_table() -> Table:
    """Where the student stands in each lesson, by the latest checks and the saved notebooks."""
    history = progress.read()
    latest = history.latest()
    known, warnings = known_lessons()
    rows = []
    for lesson in known.values():
        copies = document.copies(lesson, course_folder() or Path.cwd())
        states = {p: _state(p, latest.get(p.id), copies) for p in lesson.problems}
        practice = [a.state for a in history.attempts if a.practice and a.problem in lesson.points]
        rows.append(Row(lesson, states, [state is State.RIGHT for state in practice]))
    return Table(rows, warnings + history.warnings)


def _state(problem: Problem, checked: progress.Attempt | None, copies: list[Document]) -> str:
    if isinstance(problem, Tests):
        return UNSEEN
    if isinstance(problem, Written):
        return WRITTEN if any(copy.has_written(problem.id) for copy in copies) else BLANK
    if checked is None:
        return State.NOT_ATTEMPTED
    # An attempt's time is cut to the second.
    saved_since = any(copy.saved_at > checked.time + 1 for copy in copies)
    taken_back = saved_since and not any(copy.answers(problem.id) for copy in copies)
    return State.NOT_ATTEMPTED if taken_back else checked.state
