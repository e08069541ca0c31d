"""results/<lesson>/: the report, grades.csv, and the files that go back to the LMS."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from onequestion.lessons.lesson import Lesson

from ..drafts import replacing
from ..grading.result import Result
from ..intake import Collection
from ..lms import PLAIN, SYSTEMS
from ..lms.system import CannotUpload, System, plain
from .files import as_text, table
from .marks import Marks
from .mistakes import keep_mistakes
from .outline import outline
from .pages import counted, figure
from .report import Report


@dataclass
class Written:
    files: list[Path]
    notes: list[str] = field(default_factory=list)


def write_results(
    class_dir: Path,
    lesson: Lesson,
    source_notebook: Mapping[str, Any],
    results: Iterable[Result],
    collection: Collection,
) -> Written:
    """`results` is read once, and each one's feedback page must exist by the time it ends."""
    folder = class_dir / "results" / lesson.name
    folder.mkdir(parents=True, exist_ok=True)
    # An upload file left from an earlier run would hold marks that may no longer be true.
    for name in ("feedback.zip", *map(_grades_file, SYSTEMS)):
        (folder / name).unlink(missing_ok=True)
    places = outline(lesson, source_notebook)
    report, marks = Report(lesson, places, collection), Marks()
    written = Written([folder / "report.html", folder / "grades.csv"])
    with table(folder / "grades.csv") as add_row:
        add_row(["student_id", "status", "score", "max_score", *places, "late_penalty", "name"])
        for result in results:
            result = _completed(result, collection)
            add_row(_row(result, places, collection))
            report.add(result)
            marks.add(result)
    keep_mistakes(folder, report)
    _write_grades_upload(folder, lesson, marks, collection, written)
    if collection.receipts:
        with_pages = [p.id for people in report.statuses.values() for p in people if p.has_page]
        drafts = {key for key, student in collection.people.items() if student.draft}
        with_pages = [key for key in with_pages if key not in drafts]
        try:
            _write_feedback_zip(class_dir, lesson.name, with_pages, collection, written)
        except CannotUpload as why:
            written.notes.append(f"No feedback.zip: {why}")
    with replacing(folder / "report.html") as draft:
        draft.write_bytes(report.html(written.notes).encode(errors="replace"))
    return written


def _completed(result: Result, collection: Collection) -> Result:
    """The result with what the roster and the download add to it."""
    student = collection.people.get(result.student_id)
    notes = [*collection.remarks.get(result.student_id, []), *result.notes]
    if collection.roster and not student:
        notes.append("Not on the roster, so left out of the upload files.")
    name = result.student_name or (student.name if student else "")
    return replace(result, student_name=name, notes=tuple(dict.fromkeys(notes)))


def _row(result: Result, problems: Iterable[str], collection: Collection) -> list[str]:
    student = collection.people.get(result.student_id)
    points = {answer.exercise: answer.points for answer in result.answers}
    penalty = None if result.score is None else result.late_penalty
    numbers = [result.score, result.max_score, *map(points.get, problems), penalty]
    return [
        as_text(student.id if student else result.student_id),
        result.status,
        *("" if number is None else figure(number) for number in numbers),
        as_text(result.student_name),
    ]


def _write_grades_upload(
    folder: Path, lesson: Lesson, marks: Marks, collection: Collection, written: Written
) -> None:
    systems = {receipt.system for receipt in collection.receipts.values()}
    systems |= {collection.roster.system} if collection.roster else set()
    for system in filter(systems.__contains__, SYSTEMS):
        path = folder / _grades_file(system)
        try:
            upload = system.grades(lesson, marks, collection)
        except CannotUpload as why:
            written.notes.append(f"No {path.name}: {why}")
            continue
        if upload:
            verbatim = [plain(heading) in system.verbatim for heading in upload.header]
            with table(path, system.quoting) as add_row:
                add_row(upload.header)
                for row in upload.rows:
                    add_row(cell if keep else as_text(cell) for cell, keep in zip(row, verbatim))
            written.files.append(path)
            written.notes.append(f"{path.name}: {upload.said}")
            if marks.waiting:
                written.notes.append(f"Blank until marked: {counted(marks.waiting, 'grade')}.")


def _grades_file(system: System) -> str:
    return f"{system.name.lower()}-grades.csv"


def _write_feedback_zip(
    class_dir: Path, lesson: str, students: list[str], collection: Collection, written: Written
) -> None:
    path = class_dir / "results" / lesson / "feedback.zip"
    systems = {receipt.system for receipt in collection.receipts.values()} - {PLAIN}
    if len(systems) > 1:
        raise CannotUpload(f"the work comes from {' and '.join(sorted(s.name for s in systems))}.")
    prefixes = systems.pop().addresses(collection) if systems else {s: f"{s}_" for s in students}
    undeliverable = []
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for student in sorted(students):
            page = class_dir / "feedback" / student / lesson / f"{lesson}.html"
            if student in prefixes and page.exists():
                archive.writestr(f"{prefixes[student]}{lesson}_feedback.html", page.read_bytes())
            else:
                undeliverable.append(student)
    written.files.append(path)
    if undeliverable:
        written.notes.append(
            "Not in feedback.zip, for want of a file to answer: " + ", ".join(undeliverable)
        )
