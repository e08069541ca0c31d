"""results/term.csv and results/term.html."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from nbgrader.api import Gradebook

from onequestion.lessons.lesson import Lesson

from ..classroom.folder import Classroom
from ..drafts import replacing
from ..errors import UsageError
from ..gradebook.extensions import granted
from ..ids import identity
from ..results.files import as_text, table
from ..results.mistakes import kept_mistakes
from ..results.pages import figure, template
from .ideas import WEAK, repeated_mistakes, weak_problems
from .standings import RECENT, State, Student, standings


def write_term(classroom: Classroom, gradebook: Gradebook) -> Path:
    """Write both afresh, and return the page."""
    folder, lessons = classroom.root / "results", []
    for name in classroom.lessons():
        with suppress(UsageError):  # a lesson that is being written must not stop the others
            lessons.append(classroom.lesson(name))
    deadlines = {each.name: each.duedate for each in gradebook.assignments}
    with gradebook.engine.begin() as db:
        extensions = {lesson.name: granted(db, lesson.name) for lesson in lessons}
    now = datetime.now(UTC).replace(tzinfo=None)

    def is_due(lesson: str, student: str) -> bool:
        deadline = deadlines.get(lesson)
        return (
            not deadline or deadline + extensions[lesson].get(identity(student), timedelta()) < now
        )

    students = standings(classroom, lessons, is_due)
    folder.mkdir(exist_ok=True)
    _write_table(folder / "term.csv", lessons, students)
    begun = [lesson for lesson in lessons if students and lesson.name in students[0].lessons]
    kept = {lesson.name: kept_mistakes(folder / lesson.name) for lesson in begun}
    page = template("term.html").render(
        name=classroom.root.name,
        lessons=begun,
        students=students,
        behind=sorted((s for s in students if s.setbacks), key=lambda s: s.total / (s.out_of or 1)),
        unmarked={
            lesson.name: count
            for lesson in begun
            if (count := sum(s.lessons[lesson.name].state is State.UNMARKED for s in students))
        },
        reported={each.name for each in begun if (folder / each.name / "report.html").exists()},
        weak=weak_problems(begun, students, kept),
        repeated=repeated_mistakes(kept),
        RECENT=RECENT,
        WEAK=WEAK,
    )
    with replacing(folder / "term.html") as draft:
        draft.write_bytes(page.encode(errors="replace"))
    return folder / "term.html"


def _write_table(path: Path, lessons: list[Lesson], students: list[Student]) -> None:
    names = [lesson.name for lesson in lessons]
    with table(path) as add_row:
        add_row(
            ["student_id", *map(as_text, names), "total", "out_of", "unmarked", "missing", "name"]
        )
        for student in students:
            final = {n: student.lessons[n].score for n in student.lessons_that_are(State.FINAL)}
            open_ = (student.lessons_that_are(state) for state in (State.UNMARKED, State.MISSING))
            add_row(
                [
                    as_text(student.id),
                    *(figure(final[name]) if name in final else "" for name in names),
                    figure(student.total) if student.out_of else "",
                    figure(student.out_of),
                    *(as_text("; ".join(each)) for each in open_),
                    as_text(student.name),
                ]
            )
