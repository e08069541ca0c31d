"""Where each student stands in each lesson, read from what grading last wrote in results/."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from pathlib import Path

from onequestion.lessons.lesson import Lesson

from ..classroom.folder import Classroom
from ..errors import UsageError
from ..grading.result import Status
from ..ids import identity
from ..intake.originals import Originals
from ..intake.roster import read_roster

LOW = 0.5  # of the points
RECENT = 3  # lessons


class State(StrEnum):
    FINAL = "final"
    UNMARKED = "unmarked"  # handed in, with some or all of it still to mark
    MISSING = "missing"
    NOT_DUE = "not due"


@dataclass(frozen=True)
class Standing:
    state: State
    score: float = 0.0
    most: float = 0.0  # of the part that has been marked
    points: dict[str, float] = field(default_factory=dict)  # by problem, likewise

    @property
    def counts(self) -> bool:
        return self.state in (State.FINAL, State.MISSING)

    @property
    def low(self) -> bool:
        return self.score < LOW * self.most


@dataclass
class Student:
    id: str
    name: str = ""
    lessons: dict[str, Standing] = field(default_factory=dict)

    @property
    def total(self) -> float:
        return sum(each.score for each in self.lessons.values() if each.counts)

    @property
    def out_of(self) -> float:
        return sum(each.most for each in self.lessons.values() if each.counts)

    def lessons_that_are(self, state: State) -> list[str]:
        return [name for name, each in self.lessons.items() if each.state is state]

    @property
    def setbacks(self) -> dict[str, Standing]:
        """Their recent lessons that are missing or low, if those are most of them."""
        recent = [(name, each) for name, each in self.lessons.items() if each.most][-RECENT:]
        poor = {name: each for name, each in recent if each.low}
        return poor if 2 * len(poor) > len(recent) else {}


def standings(
    classroom: Classroom, lessons: list[Lesson], is_due: Callable[[str, str], bool]
) -> list[Student]:
    """Everyone, with a standing in each lesson that anyone has handed in."""
    lasting = {lesson.name: _lasting_ids(classroom.root, lesson.name) for lesson in lessons}
    tables = {
        lesson.name: [
            (lasting[lesson.name].get(id, id), name, standing)
            for id, name, standing in _read(classroom.root / "results", lesson)
        ]
        for lesson in lessons
    }
    # Two ids that one roster keeps apart, such as 007 and 7, are two people.
    counts = (Counter(identity(id) for id, *_ in table) for table in tables.values())
    shared = {key for count in counts for key in count if count[key] > 1}
    students: dict[str, Student] = {}

    @cache
    def key(id: str) -> str:
        return id if identity(id) in shared else identity(id)

    def student(id: str) -> Student:
        return students.setdefault(key(id), Student(id))

    for name, table in tables.items():
        for id, full_name, standing in table:
            found = student(id)
            found.id, found.name, found.lessons[name] = id, full_name or found.name, standing
    begun = []
    for lesson in lessons:
        submitters = classroom.submitters(lesson.name)
        begun += [lesson] if submitters or tables[lesson.name] else []
        grades = classroom.root / "results" / lesson.name / "grades.csv"
        graded_at = grades.stat().st_mtime if tables[lesson.name] else 0
        seen = {key(id) for id, _, each in tables[lesson.name] if each.state is not State.MISSING}
        for name in submitters:
            id = lasting[lesson.name].get(name, name)
            folder = classroom.folder("submitted", name, lesson.name)
            if key(id) not in seen and folder.stat().st_mtime > graded_at:
                student(id).lessons[lesson.name] = Standing(State.UNMARKED)
    numbers = {(name, id): number for name, ids in lasting.items() for number, id in ids.items()}
    for each in students.values():
        known, each.lessons = each.lessons, {}
        for lesson in begun:
            standing = known.get(lesson.name, Standing(State.MISSING))
            if standing.state is State.MISSING:
                missing = Standing(State.MISSING, most=sum(lesson.points.values()))
                id = numbers.get((lesson.name, each.id), each.id)
                due = tables[lesson.name] and is_due(lesson.name, id)
                standing = missing if due else Standing(State.NOT_DUE)
            each.lessons[lesson.name] = standing
    return sorted(students.values(), key=lambda each: each.id.casefold())


def _lasting_ids(root: Path, lesson: str) -> dict[str, str]:
    """Where a roster's numbers hold for one assignment, as Moodle's do, what else tells who."""
    try:
        originals = Originals(root, lesson)
        roster = originals.ledger.roster and read_roster(originals.folder / originals.ledger.roster)
    except (UsageError, OSError):  # grading that lesson says why
        return {}
    if not roster or not roster.system.numbers_afresh:
        return {}
    signs = {each.id: [*filter(None, (*each.aliases, each.name))] for each in roster.students}
    uses = Counter(sign for own in signs.values() for sign in set(own))
    return {id: next((sign for sign in own if uses[sign] == 1), id) for id, own in signs.items()}


def _read(results: Path, lesson: Lesson) -> list[tuple[str, str, Standing]]:
    """Nothing if a spreadsheet has rewritten the file, so that its work shows as unmarked."""
    try:
        with (results / lesson.name / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(_rows(csv.reader(file), lesson.points))
    except (FileNotFoundError, ValueError, IndexError, csv.Error):
        return []


def _rows(
    rows: Iterator[list[str]], worth: dict[str, float]
) -> Iterator[tuple[str, str, Standing]]:
    header = next(rows, [])
    end = len(header) - header[::-1].index("late_penalty") - 1
    for row in rows:
        status, cells = Status(row[1]), dict(zip(header[4:end], row[4:end]))
        points = {problem: float(cell) for problem, cell in cells.items() if cell}
        if status is Status.GRADED:
            standing = Standing(State.FINAL, float(row[2]), float(row[3]), points)
        elif status is Status.MISSING:
            standing = Standing(State.MISSING)
        else:
            marked = sum(worth.get(problem, 0) for problem in points)
            standing = Standing(State.UNMARKED, float(row[2] or 0), marked, points)
        yield row[0], row[end + 1], standing
