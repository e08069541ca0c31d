"""Marking one lesson for a class. The command and nbgrader's own buttons both come here."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

from nbgrader.api import Gradebook

from onequestion.lessons.lesson import text_of

from ..by_hand.book import HandBook
from ..classroom.folder import Classroom
from ..classroom.settings import Settings
from ..drafts import remove, replacing
from ..gradebook.book import Entry, LessonBook
from ..gradebook.marking import Basis, Marking, scheme_digest, work_digest
from ..results.formgrader import for_formgrader
from ..submission.files import EXCHANGE_FILES
from ..submission.scheme import Scheme, scheme_of
from ..submission.template import read_notebook
from ..times import handed_in
from .result import Answer, Result, Status
from .workers import Marked, Marker, Unreadable

T = TypeVar("T")
BATCH = 25  # submissions in one transaction
HELD_NOTE = "Mark these yourself"
NEW_WORK_NOTE = (
    "This work came in after the last `grade`, and has not been read. Run `grade` again."
)
ZONE_NOTE = (
    "timestamp.txt is in an unknown time zone, so it counts as the earliest time that it could "
    "be. Set c.Exchange.timezone in nbgrader_config.py to the zone that wrote it."
)


class Assignment:
    def __init__(
        self, classroom: Classroom, settings: Settings, gradebook: Gradebook, name: str
    ) -> None:
        self.classroom, self.settings = classroom, settings
        self.lesson = classroom.lesson(name)
        self.book = LessonBook(gradebook, self.lesson)
        self.unsettled = False  # whether some marking is to be tried again, changed or not
        self.by_hand = HandBook(self.book, self.lesson)
        cells = (cell for path in self.lesson.notebooks for cell in read_notebook(path)["cells"])
        self.source = {"cells": [cell | {"source": text_of(cell)} for cell in cells]}

    @cached_property
    def scheme(self) -> Scheme:
        return scheme_of(self.classroom, self.lesson, self.book.locked)

    def folder(self, step: str, student: str) -> Path:
        return self.classroom.folder(step, student, self.lesson.name)

    def bases(self, students: Iterable[str], seconds: float) -> dict[str, Basis]:
        """What the marks of these students would rest on, if they were marked now."""
        released = self.classroom.versions(self.lesson.name)[-1:]
        files = [path for each in (self.lesson, *released) for path in each.notebooks]
        files += self.scheme.supplied.values()
        scheme = scheme_digest(self.classroom.root, files, self.classroom.secret)
        return {
            student: Basis(work_digest(self.folder("submitted", student)), scheme, seconds)
            for student in students
        }

    def out_of_date(self, bases: Mapping[str, Basis]) -> dict[str, Basis]:
        """Those to mark now. Unreadable work is always tried again: the cause may have passed."""
        stale = dict(bases)
        for batch in batches(bases):
            entered = self.book.entered(batch)
            for student, marking in self.book.markings(batch).items():
                intact = student in entered and all(map(Path.exists, self._autograded(student)))
                if intact and marking.readable and marking.basis.covers(bases[student]):
                    del stale[student]
        return stale

    def mark(self, marker: Marker, pending: Mapping[str, Basis]) -> Iterator[str]:
        """Mark and store these submissions, yielding each student once that is done."""
        folders = ((student, self.folder("submitted", student)) for student in pending)
        ours = [cell.id for cell in self.lesson.cells if cell.checked]
        ours = [id for id in ours if id not in self.classroom.declarations.problems]
        for outcomes in map(dict, batches(marker.mark_all(self.scheme, folders))):
            markings, earlier = {}, self.book.markings(list(outcomes))
            for student, outcome in outcomes.items():
                marking = _marking(outcome, pending[student])
                self.unsettled |= not marking.basis.seconds
                markings[student] = marking.no_worse_than(earlier.get(student), ours)
                self._file(student, outcome, markings[student])
            self.by_hand.remember(markings)
            self.book.save(markings)
            yield from markings

    def results(self, names: Mapping[str, str], bases: Mapping[str, Basis]) -> list[Result]:
        """Where these students stand now. Lateness is worked out afresh, and stored."""
        markings, entries = self.book.markings(list(names)), self.book.entries(list(names))
        results, lateness = [], {}
        for student in names:
            marking = markings.get(student)
            if student not in bases:
                result = self.unscored(student, Status.MISSING, ["Nothing was handed in."])
            elif marking is None or marking.basis.work != bases[student].work:
                result = self.unscored(student, Status.UNREADABLE, [NEW_WORK_NOTE])
            elif not marking.readable:
                result = self.unscored(student, marking.status, marking.notes)
            else:
                timestamp, doubts = self._timestamp(student)
                result = self._scored(student, marking, entries[student], timestamp, doubts)
                lateness[student] = timestamp, result.late_penalty or None
            results.append(replace(result, student_name=names[student]))
        self.book.save_lateness(lateness)
        return self.by_hand.explain(results)

    def feedback(self, student: str) -> list[Path]:
        """The page's names. nbgrader's exchange returns one for each notebook."""
        stems = dict.fromkeys([self.lesson.name, *(path.stem for path in self.lesson.notebooks)])
        return [self.folder("feedback", student) / f"{stem}.html" for stem in stems]

    def _autograded(self, student: str) -> list[Path]:
        return [self.folder("autograded", student) / path.name for path in self.lesson.notebooks]

    def copy_exchange_files(self, student: str, step: str) -> None:
        """nbgrader looks for these beside a marked notebook, and beside feedback to return."""
        for name in EXCHANGE_FILES:
            content, copy = self._exchange_file(student, name), self.folder(step, student) / name
            if content is None:
                remove(copy)
            else:
                _replace(copy, content)

    def _exchange_file(self, student: str, name: str) -> bytes | None:
        path = self.folder("submitted", student) / name
        if not path.is_file() or path.is_symlink():
            return None
        with path.open("rb") as file:
            return file.read(1000)

    def _file(self, student: str, outcome: Marked | Unreadable, marking: Marking) -> None:
        """Put the marked notebooks where the formgrader looks for them."""
        for template, path in zip(self.scheme.templates, self._autograded(student)):
            if isinstance(outcome, Unreadable):
                remove(path)
                continue
            notebook = for_formgrader(template, outcome.notebooks[template.stem], marking.verdicts)
            _replace(path, json.dumps(notebook).encode())
            self.copy_exchange_files(student, "autograded")

    def _timestamp(self, student: str) -> tuple[datetime | None, list[str]]:
        content = self._exchange_file(student, "timestamp.txt")
        if content is None:
            return None, []
        try:
            moment, exact = handed_in(content.decode("utf-8-sig"), self.settings.timezone)
            return moment, [] if exact else [ZONE_NOTE]
        except ValueError as error:
            return None, [f"Treated as on time, because timestamp.txt cannot be read: {error}."]

    def unscored(self, student: str, status: Status, notes: Sequence[str]) -> Result:
        return Result(student, status, sum(self.book.points.values()), notes=tuple(notes))

    def _scored(
        self,
        student: str,
        marking: Marking,
        entry: Entry,
        timestamp: datetime | None,
        doubts: Sequence[str],
    ) -> Result:
        answers, notes = [], [*marking.notes, *doubts]
        for name, most in self.book.points.items():
            grade, points = entry.grades[name], None
            given = grade.auto_score if grade.manual_score is None else grade.manual_score
            earned = min(given or 0, most) + (grade.extra_credit or 0)
            if not grade.needs_manual_grade:
                points = earned
            elif given is not None:
                notes.append(
                    f"The answer to {name} has changed since it was marked {earned:g}. "
                    "Confirm or change that mark."
                )
            text, verdict = marking.texts.get(name, ""), marking.verdicts.get(name)
            comment = entry.comments.get(name, "")
            seed = marking.names.get(name, "")
            answers.append(Answer(name, text, verdict, points, most, comment, seed))
        if held := [a.exercise for a in answers if a.exercise in marking.held and a.points is None]:
            notes.insert(0, f"{HELD_NOTE}: {', '.join(held)}.")
        score = sum(answer.points or 0.0 for answer in answers)
        late = max(0.0, (timestamp - entry.due).total_seconds()) if timestamp and entry.due else 0.0
        penalty = self.settings.late_penalty(student, score, late) if late else 0.0
        waiting = any(answer.points is None for answer in answers)
        return Result(
            student,
            Status.NEEDS_MARKING if waiting else Status.GRADED,
            max_score=sum(self.book.points.values()),
            score=score - penalty,
            seed_name=marking.seed_name,
            answers=tuple(answers),
            notes=tuple(notes),
            seconds_late=late,
            late_penalty=penalty,
            due=entry.due,
        )


def _marking(outcome: Marked | Unreadable, basis: Basis) -> Marking:
    if outcome.by_chance:
        basis = replace(basis, seconds=0)  # so that the next run marks it again
    if isinstance(outcome, Unreadable):
        status = Status.MISSING if outcome.missing else Status.UNREADABLE
        return Marking(basis, status, (outcome.cause,))
    return Marking(
        basis,
        Status.GRADED,
        tuple(outcome.notes),
        outcome.seed_name,
        outcome.texts,
        outcome.verdicts,
        outcome.names,
        tuple(outcome.held),
    )


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def _replace(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, even over one that nbgrader made read-only."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
