"""Recording a released notebook's cells in the gradebook, even after work has been marked.

nbgrader's own step refuses to add or remove a cell once there are submissions, and leaves marks
as they are when points change. Here a mark keeps its share of the points, and what a person gave
for a cell that is dropped, or is worth nothing for now, is set aside until the cell returns.
"""

import json
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from onequestion.lessons.lesson import Lesson

from ..errors import UsageError
from .marking import work_digest

_aside = sql.Table(
    "onequestion_set_aside",
    sql.MetaData(),
    sql.Column("notebook_id", sql.String(32), primary_key=True),  # a student's
    sql.Column("cell", sql.String(160), primary_key=True),
    sql.Column("record", sql.JSON, nullable=False),
)
_KINDS = {
    api.GradeCell: utils.is_grade,
    api.TaskCell: utils.is_task,
    api.SolutionCell: utils.is_solution,
}


class SaveCells(NbGraderPreprocessor):
    """Stands in for nbgrader's step of this name, and changes all or nothing."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        names, coursedir = resources["nbgrader"], self.parent.parent.coursedir
        with api.Gradebook(names["db_url"], coursedir.course_id) as gradebook:
            _aside.create(gradebook.engine, checkfirst=True)
            assignment = gradebook.update_or_create_assignment(names["assignment"])
            notebook = next((n for n in assignment.notebooks if n.name == names["notebook"]), None)
            if notebook is None:
                notebook = api.Notebook(name=names["notebook"], assignment=assignment)
                gradebook.db.add(notebook)
            notebook.kernelspec = json.dumps(nb.metadata.get("kernelspec", {}))
            _Cells(gradebook.db, notebook, Path(coursedir.root, "submitted")).follow(nb)
            gradebook.db.commit()
        return nb, resources


def enter_notebooks(coursedir: CourseDirectory, lesson: Lesson) -> None:
    """Enter a marked lesson's new notebooks, which nbgrader would refuse."""
    with api.Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
        assignment = next((a for a in gradebook.assignments if a.name == lesson.name), None)
        if not assignment or not assignment.submissions:
            return
        old, new = {n.name for n in assignment.notebooks}, {p.stem for p in lesson.notebooks}
        if gone := sorted(old - new):
            raise UsageError(
                f"{lesson.notebooks[0].with_name(f'{gone[0]}.ipynb')} has marks, so it cannot be "
                "removed or renamed. Put it back; to drop its problems, delete their cells."
            )
        for name in new - old:
            gradebook.db.add(api.Notebook(name=name, assignment=assignment))
        gradebook.db.commit()


class _Cells:
    def __init__(self, db: Any, notebook: api.Notebook, submitted: Path) -> None:
        self.db, self.notebook, self.submitted = db, notebook, submitted

    def follow(self, nb: NotebookNode) -> None:
        cells = {c.metadata.nbgrader.grade_id: c for c in nb.cells if _recorded(c)}
        wanted = [(kind, n) for n, c in cells.items() for kind, test in _KINDS.items() if test(c)]
        old = {(type(row), row.name): row for row in self.notebook._base_cells}
        for key in old.keys() - wanted:
            self._drop(old[key])
        for kind, name in wanted:
            graded = kind is not api.SolutionCell
            points = float(cells[name].metadata.nbgrader.points) if graded else 0.0
            values = {"max_score": points, "cell_type": cells[name].cell_type} if graded else {}
            if (row := old.get((kind, name))) is None:
                self._add(kind(name=name, notebook=self.notebook, **values))
            elif graded:
                row.cell_type = cells[name].cell_type
                self._reweigh(row, points)
        sources = {row.name: row for row in self.notebook.source_cells}
        for name, cell in cells.items():
            row = sources.pop(name, None) or api.SourceCell(name=name, notebook=self.notebook)
            row.cell_type, row.locked = cell.cell_type, utils.is_locked(cell)
            row.source, row.checksum = cell.source, cell.metadata.nbgrader.get("checksum")
            self.db.add(row)
        for row in sources.values():
            self.db.delete(row)

    def _add(self, cell: api.BaseCell) -> None:
        self.db.add(cell)
        for work in self.notebook.submissions:
            if not isinstance(cell, api.SolutionCell):
                self.db.add(grade := api.Grade(cell=cell, notebook=work))
                self._restore(grade)
            if not isinstance(cell, api.GradeCell):
                comment = self._take(work, f"comment on {cell.name}")
                self.db.add(api.Comment(cell=cell, notebook=work, manual_comment=comment))

    def _drop(self, cell: api.BaseCell) -> None:
        for grade in self.db.query(api.Grade).filter_by(cell_id=cell.id).all():
            self._set_aside(grade)
            self.db.delete(grade)
        for comment in self.db.query(api.Comment).filter_by(cell_id=cell.id).all():
            if comment.manual_comment:
                self._keep(comment.notebook, f"comment on {cell.name}", comment.manual_comment)
            self.db.delete(comment)
        self.db.delete(cell)

    def _reweigh(self, cell: api.BaseCell, points: float) -> None:
        before = cell.max_score
        if points == before:
            return
        for grade in cell.grades:
            if not points:
                self._set_aside(grade)
            for score in "auto_score", "manual_score":
                if before and getattr(grade, score) is not None:
                    setattr(grade, score, getattr(grade, score) * points / before)
        cell.max_score = points
        if not before:
            for grade in cell.grades:
                self._restore(grade)

    def _set_aside(self, grade: api.Grade) -> None:
        most, given = grade.cell.max_score, grade.manual_score
        if most and (given is not None or grade.extra_credit):
            share = None if given is None else given / most
            record = [share, grade.extra_credit, grade.needs_manual_grade, self._work(grade)]
            self._keep(grade.notebook, f"mark for {grade.cell.name}", record)

    def _restore(self, grade: api.Grade) -> None:
        """A mark that was given for other work than is here now must be confirmed."""
        most = grade.cell.max_score
        if most and (record := self._take(grade.notebook, f"mark for {grade.cell.name}")):
            share, grade.extra_credit, doubted, work = record
            grade.manual_score = None if share is None else share * most
            grade.needs_manual_grade = doubted or work != self._work(grade)

    def _work(self, grade: api.Grade) -> str:
        student = grade.notebook.assignment.student_id
        return work_digest(self.submitted / student / self.notebook.assignment.name)

    def _keep(self, work: api.SubmittedNotebook, cell: str, record: Any) -> None:
        self._take(work, cell)
        self.db.execute(_aside.insert().values(notebook_id=work.id, cell=cell, record=record))

    def _take(self, work: api.SubmittedNotebook, cell: str) -> Any:
        this = (_aside.c.notebook_id == work.id) & (_aside.c.cell == cell)
        record = self.db.scalar(sql.select(_aside.c.record).where(this))
        self.db.execute(_aside.delete().where(this))
        return record


def _recorded(cell: NotebookNode) -> bool:
    return utils.is_locked(cell) or any(test(cell) for test in _KINDS.values())
