"""One lesson's rows in nbgrader's gradebook, read and written many students at a time.

nbgrader's ORM commits each row, which takes longer than marking does, so this uses its tables
directly. One further table holds the verdicts, so that they are saved in the same transaction
as the points that they earn.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import sqlalchemy as sql
from nbgrader import api
from nbgrader.coursedir import CourseDirectory

from onequestion.lessons.lesson import Lesson

from ..errors import UsageError
from ..ids import identity
from ..submission.template import answer_names
from .extensions import granted
from .marking import Marking

PATIENCE_SECONDS = 30

_students = api.Student.__table__
_submissions = api.SubmittedAssignment.__table__
_notebooks = api.SubmittedNotebook.__table__
_grades = api.Grade.__table__
_comments = api.Comment.__table__
_markings = sql.Table(
    "onequestion_marking",
    sql.MetaData(),
    sql.Column("lesson", sql.String(128), primary_key=True),
    sql.Column("student_id", sql.String(128), primary_key=True),
    sql.Column("record", sql.Text, nullable=False),
)
# The formgrader writes names and ids into its pages and scripts unescaped.
UNSAFE_ID = re.compile(r'[<>"\\\x00-\x1f\ud800-\udfff]')
UNSAFE_ID_NOTE = 'An id with < > " or \\ in it is unsafe in the formgrader. Rename the folder.'
_DEFUSED = str.maketrans("<>", "‹›")


@dataclass(frozen=True)
class Entry:
    """What the gradebook holds on one submission. The mappings are by problem."""

    grades: Mapping[str, sql.Row]
    comments: Mapping[str, str]
    due: datetime | None


@contextmanager
def open_gradebook(coursedir: CourseDirectory) -> Iterator[api.Gradebook]:
    url = sql.make_url(coursedir.db_url)
    if url.get_backend_name() == "sqlite":
        if not Path(url.database or "").is_file():
            raise UsageError(
                f"{url.database} is missing. Restore it, or start a new one without your manual "
                "marks by running `nbgrader generate_assignment '*' --force` in the class folder."
            )
        url = url.set(query={"timeout": str(PATIENCE_SECONDS), **url.query})
    try:
        with api.Gradebook(url, coursedir.course_id) as gradebook:
            _markings.create(gradebook.engine, checkfirst=True)
            yield gradebook
    except sql.exc.DatabaseError as error:
        raise UsageError(
            f"Cannot use the gradebook, {url.database}: {error.orig}. "
            "Once that is put right, run this again to finish the work."
        ) from error


class LessonBook:
    def __init__(self, gradebook: api.Gradebook, lesson: Lesson) -> None:
        self.engine, self.lesson, self.points = gradebook.engine, lesson.name, lesson.points
        self.grade_cells: dict[str, str] = {}  # each problem's cell that carries its points
        self.answer_cells: dict[str, str] = {}  # by problem or by name, those that take a comment
        self.locked: dict[str, dict[str, str]] = {}  # by notebook and cell, with hidden tests
        self._cells: dict[str, tuple[list[str], list[str]]] = {}  # to grade, and to comment on
        outdated = UsageError(
            f"The problems or points of {lesson.name} differ from the gradebook's. In the class "
            f"folder, run: nbgrader generate_assignment {lesson.name} --force"
        )
        for part in lesson.parts:
            try:
                notebook = gradebook.find_notebook(part.notebooks[0].stem, lesson.name)
            except api.MissingEntry:
                raise outdated from None
            graded = {cell.name: cell for cell in notebook.grade_cells + notebook.task_cells}
            points = {name: cell.max_score for name, cell in graded.items()}
            if points != {cell.grade_id: cell.points for cell in part.cells}:
                raise outdated
            self.grade_cells |= {cell.id: graded[cell.grade_id].id for cell in part.cells}
            answers = {cell.name: cell.id for cell in notebook.solution_cells + notebook.task_cells}
            named = {name: name for name in answers if name not in graded} | answer_names(part)
            self.answer_cells |= {key: answers[n] for key, n in named.items() if n in answers}
            self.locked[notebook.name] = {
                c.name: c.source for c in notebook.source_cells if c.locked
            }
            self._cells[notebook.id] = [cell.id for cell in graded.values()], [*answers.values()]
        self._assignment_id = notebook.assignment_id
        self.due: datetime | None = notebook.assignment.duedate

    def set_due(self, due: datetime) -> None:
        table = api.Assignment.__table__
        with self.engine.begin() as db:
            db.execute(table.update().where(table.c.id == self._assignment_id).values(duedate=due))
        self.due = due

    def students(self) -> dict[str, str]:
        """Everyone in the gradebook, with their name."""
        with self.engine.connect() as db:
            return {
                row.id: " ".join(filter(None, [row.first_name, row.last_name]))
                for row in db.execute(_students.select())
            }

    def enrol(self, names: Mapping[str, str]) -> None:
        """Add new students, and name those who have no name yet."""
        known = self.students()
        rows = []
        for student, name in names.items():
            if name and not known.get(student):
                last, comma, first = name.translate(_DEFUSED).partition(",")
                if not comma:
                    first, _, last = last.rpartition(" ")
                rows.append({"_id": student, "first_name": first.strip(), "last_name": last})
        with self.engine.begin() as db:
            _each(db, _students.insert(), [{"id": new} for new in names.keys() - known.keys()])
            _each(db, _students.update().where(_has_id(_students)), rows)

    def markings(self, students: Sequence[str]) -> dict[str, Marking]:
        with self.engine.connect() as db:
            rows = db.execute(_markings.select().where(self._markings_of(students)))
            return {row.student_id: Marking.loads(row.record) for row in rows}

    def entered(self, students: Sequence[str]) -> set[str]:
        with self.engine.connect() as db:
            return set(self._rows(db, students))

    def save(self, markings: Mapping[str, Marking]) -> None:
        """Store automatic marks. What a person entered is never written to."""
        students = list(markings)
        earlier = self.markings(students)
        with self.engine.begin() as db:
            db.execute(_markings.delete().where(self._markings_of(students)))
            self._add_submissions(db, [each for each in students if markings[each].readable])
            records, grades, comments = [], [], []
            for student, marking in markings.items():
                record = marking.replacing(earlier.get(student)).dumps()
                records.append({"lesson": self.lesson, "student_id": student, "record": record})
            graded = self._by_problem(db, _grades, self.grade_cells, students)
            commented = self._by_problem(db, _comments, self.answer_cells, students)
            for student, marking in markings.items():
                changed = marking.changed_since(earlier.get(student))
                for problem, row in graded[student].items():
                    share = marking.share(problem)
                    points = None if share is None else share * self.points[problem]
                    grades.append(
                        {"_id": row.id, "auto_score": points}
                        | {"unscored": points is None, "changed": problem in changed}
                    )
                for problem, row in commented[student].items():
                    remark = "No response." if marking.texts.get(problem) == "" else None
                    comments.append({"_id": row.id, "auto_comment": remark})
            _each(db, _markings.insert(), records)
            _each(db, _SET_GRADE, grades)
            _each(db, _SET_COMMENT, comments)

    def entries(self, students: Sequence[str]) -> dict[str, Entry]:
        with self.engine.connect() as db:
            rows = self._rows(db, students)
            grades = self._by_problem(db, _grades, self.grade_cells, students)
            comments = self._by_problem(db, _comments, self.answer_cells, students)
        return {
            student: Entry(
                grades[student],
                {name: found.manual_comment or "" for name, found in comments[student].items()},
                self.due and self.due + (row.extension or timedelta()),
            )
            for student, row in rows.items()
        }

    def save_lateness(self, lateness: Mapping[str, tuple[datetime | None, float | None]]) -> None:
        """Store each student's time of submission and penalty."""
        times, penalties = [], []
        others = list(self._cells)[1:]
        with self.engine.begin() as db:
            if others:  # one of which was the first, if a notebook has been added
                work = sql.select(_submissions.c.id).where(self._of(list(lateness)))
                rest = _notebooks.c.notebook_id.in_(others) & _notebooks.c.assignment_id.in_(work)
                db.execute(_notebooks.update().where(rest).values(late_submission_penalty=None))
            for student, row in self._rows(db, list(lateness)).items():
                timestamp, penalty = lateness[student]
                if timestamp != row.timestamp:
                    times.append({"_id": row.assignment_id, "timestamp": timestamp})
                if penalty != row.late_submission_penalty:
                    penalties.append({"_id": row.id, "late_submission_penalty": penalty})
            _each(db, _submissions.update().where(_has_id(_submissions)), times)
            _each(db, _notebooks.update().where(_has_id(_notebooks)), penalties)

    def _markings_of(self, students: Sequence[str]) -> sql.ColumnElement[bool]:
        return (_markings.c.lesson == self.lesson) & _markings.c.student_id.in_(students)

    def _rows(self, db: sql.Connection, students: Sequence[str]) -> dict[str, sql.Row]:
        """Each submission, with the first of its notebooks, which bears any late penalty."""
        submitted = _submissions.c
        query = (
            sql.select(_notebooks, submitted.student_id, submitted.timestamp, submitted.extension)
            .join_from(_submissions, _notebooks)
            .where(self._of(students))
            .where(_notebooks.c.notebook_id == next(iter(self._cells)))
        )
        return {row.student_id: row for row in db.execute(query)}

    def _of(self, students: Sequence[str]) -> sql.ColumnElement[bool]:
        submitted = _submissions.c
        return (submitted.assignment_id == self._assignment_id) & submitted.student_id.in_(students)

    def _by_problem(
        self,
        db: sql.Connection,
        table: sql.Table,
        cells: Mapping[str, str],
        students: Sequence[str],
    ) -> dict[str, dict[str, sql.Row]]:
        """These students' grades or comments."""
        query = sql.select(table, _submissions.c.student_id).where(self._of(students))
        by_cell: dict[str, dict[str, sql.Row]] = defaultdict(dict)
        for row in db.execute(query.select_from(table.join(_notebooks).join(_submissions))):
            by_cell[row.student_id][row.cell_id] = row
        return {
            student: {
                name: by_cell[student][id] for name, id in cells.items() if id in by_cell[student]
            }
            for student in students
        }

    def _add_submissions(self, db: sql.Connection, students: Sequence[str]) -> None:
        """The rows that `Gradebook.add_submission` makes, where they are lacking."""
        query = sql.select(_submissions.c.student_id, _submissions.c.id, _notebooks.c.notebook_id)
        found = db.execute(query.outerjoin(_notebooks).where(self._of(students))).all()
        submissions = {row.student_id: row.id for row in found}
        present = {(row.student_id, row.notebook_id) for row in found}
        rows: dict[sql.Table, list[dict[str, object]]] = {
            table: [] for table in (_submissions, _notebooks, _grades, _comments)
        }
        extensions = granted(db, self.lesson)
        for student in students:
            submission = submissions.get(student) or api.new_uuid()
            if student not in submissions:
                rows[_submissions].append(
                    {"id": submission, "assignment_id": self._assignment_id, "student_id": student}
                    | {"extension": extensions.get(identity(student))}
                )
            for notebook, cells in self._cells.items():
                if (student, notebook) not in present:
                    id = api.new_uuid()
                    rows[_notebooks].append(
                        {"id": id, "assignment_id": submission, "notebook_id": notebook}
                    )
                    for table, ids in zip((_grades, _comments), cells):
                        rows[table] += [{"notebook_id": id, "cell_id": cell} for cell in ids]
        for table, values in rows.items():
            _each(db, table.insert(), values)


def _has_id(table: sql.Table) -> sql.ColumnElement[bool]:
    return table.c.id == sql.bindparam("_id")


def _each(db: sql.Connection, statement: sql.Executable, rows: Sequence[Mapping]) -> None:
    if rows:
        db.execute(statement, rows)


_SET_COMMENT = _comments.update().where(_has_id(_comments))
# Decided in the database, so that a mark saved in the formgrader at this moment counts.
_SET_GRADE = (
    _grades.update()
    .where(_has_id(_grades))
    .values(
        needs_manual_grade=sql.or_(
            _grades.c.manual_score.is_(None) & sql.bindparam("unscored", type_=sql.Boolean),
            sql.func.coalesce(_grades.c.manual_score, _grades.c.extra_credit).is_not(None)
            & (_grades.c.needs_manual_grade | sql.bindparam("changed", type_=sql.Boolean)),
        )
    )
)
