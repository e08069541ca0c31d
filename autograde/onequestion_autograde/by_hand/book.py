"""Marks by hand in the gradebook.

nbgrader's Grade and Comment rows are the mark and the comment. Our ticks only explain them, and
count for nothing once they no longer add up to the mark, as after a change in the formgrader.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cached_property

import sqlalchemy as sql

from onequestion.lessons.lesson import Lesson

from ..gradebook.book import LessonBook
from ..gradebook.marking import Marking
from ..grading.result import Answer, Result
from . import rows
from .rows import Standing, digest
from .rubric import Item, Mark, Rubric

SAME_MARK = 0.006  # points; marks are shown to two decimals


class HandBook:
    """One lesson's."""

    def __init__(self, book: LessonBook, lesson: Lesson) -> None:
        self.book, self._lesson = book, lesson
        rows.ours.create_all(book.engine)

    @cached_property
    def problems(self) -> dict[str, "ProblemBook"]:
        return {
            problem.id: ProblemBook(self.book, problem.id, Rubric.declared(problem))
            for problem in self._lesson.problems
        }

    @contextmanager
    def alone(self) -> Iterator[sql.Connection]:
        """A transaction in which nobody else writes, so that what it reads stays true."""
        cells = rows.cells
        with self.book.engine.begin() as db:
            first = cells.c.id == min(self.book.grade_cells.values())
            db.execute(cells.update().where(first).values(name=cells.c.name))  # takes the lock
            yield db

    def remember(self, coming: Mapping[str, Marking]) -> None:
        """Before these students' answers are replaced, note what each mark and comment was for."""
        students = list(coming)
        with self.book.engine.connect() as db:
            if not (problems := self._touched(db, students)):
                return
        with self.alone() as db:
            markings, changed = self.book.markings(students), []
            for problem in problems:
                for now in problem.of(db, students):
                    if stored := markings.get(now.student):
                        new, text = coming[now.student], stored.texts.get(problem.id, "")
                        noted = _noted(now, text)
                        if new.readable and problem.id not in new.changed_since(stored):
                            noted = _carried(noted, text, new.texts.get(problem.id, ""))
                        changed += [noted] if noted != now else []
            rows.write(db, changed, entered=False)

    def explain(self, results: list[Result]) -> list[Result]:
        """With the rubric points met and missed, and every comment put in its place."""
        students = [result.student_id for result in results if result.answers]
        found: dict[tuple[str, str], tuple[Rubric, Standing]] = {}
        with self.book.engine.connect() as db:
            for problem in self._touched(db, students):
                rubric = problem.rubric(db)
                found |= {(s.student, problem.id): (rubric, s) for s in problem.of(db, students)}
            general = self._general_comments(db, students)

        def explained(student: str, answer: Answer) -> Answer:
            if (student, answer.exercise) not in found:
                return answer
            return self.problems[answer.exercise].explain(answer, *found[student, answer.exercise])

        return [
            replace(
                result,
                answers=tuple(explained(result.student_id, each) for each in result.answers),
                comment="\n\n".join(general[result.student_id]),
            )
            for result in results
        ]

    def _touched(self, db: sql.Connection, students: Sequence[str]) -> list["ProblemBook"]:
        """The problems on which a person has entered something for any of these students."""
        cells = {row.cell_id for row in self._entered(db, rows.grades.c.manual_score, students)}
        cells |= {r.cell_id for r in self._entered(db, rows.comments.c.manual_comment, students)}
        return [
            self.problems[id]
            for id, cell in self.book.grade_cells.items()
            if cells & {cell, self.book.answer_cells.get(id)}
        ]

    def _general_comments(
        self, db: sql.Connection, students: Sequence[str]
    ) -> dict[str, list[str]]:
        """What was written in boxes that belong to no problem, such as the one under the name."""
        taken = {self.book.answer_cells.get(id) for id in self.book.grade_cells}
        found = defaultdict(list)
        for row in self._entered(db, rows.comments.c.manual_comment, students):
            if row.cell_id not in taken and row.manual_comment.strip():
                found[row.student_id].append(row.manual_comment)
        return found

    def _entered(
        self, db: sql.Connection, column: sql.Column, students: Sequence[str]
    ) -> Sequence[sql.Row]:
        table, student = column.table, rows.submissions.c.student_id
        cells = {*self.book.grade_cells.values(), *self.book.answer_cells.values()}
        query = (
            sql.select(table.c.cell_id, student, column)
            .select_from(table.join(rows.notebooks).join(rows.submissions))
            .where(column.is_not(None), student.in_(students), table.c.cell_id.in_(cells))
        )
        return db.execute(query).all()


class ProblemBook:
    """One problem across the class."""

    def __init__(self, book: LessonBook, id: str, declared: Rubric) -> None:
        self.id, self.most, self.declared = id, book.points[id], declared
        self.cell, self.answer_cell = book.grade_cells[id], book.answer_cells.get(id)
        self._standings = rows.standings(self.cell, self.answer_cell)

    def where(self, db: sql.Connection, *conditions: sql.ColumnElement[bool]) -> list[Standing]:
        return [Standing(*row) for row in db.execute(self._standings.where(*conditions))]

    def of(self, db: sql.Connection, students: Sequence[str]) -> list[Standing]:
        return self.where(db, rows.submissions.c.student_id.in_(students))

    def rubric(self, db: sql.Connection) -> Rubric:
        """The declared one, until a mark or an edit gives the gradebook its own copy."""
        query = sql.select(rows.rubrics.c.content).where(rows.rubrics.c.cell_id == self.cell)
        stored = db.scalar(query)
        return self.declared if stored is None else Rubric(tuple(Item(**item) for item in stored))

    def read(self, rubric: Rubric, standing: Standing) -> Mark:
        """The mark as it stands. The comment's own words say which reusable ones it has."""
        reused, note = rubric.read_comment(standing.comment or "")
        if ticked := self._ticked(rubric, standing):
            return ticked
        base = self.share(standing.points) - rubric.weight(reused) if standing.points else 0.0
        return Mark(frozenset(reused), base, note)

    def share(self, points: float) -> float:
        return points / self.most if self.most else 0.0

    def points(self, rubric: Rubric, mark: Mark) -> float:
        return round(rubric.share(mark) * self.most, 6)

    def given(self, rubric: Rubric, standing: Standing, mark: Mark, text: str) -> Standing:
        """How the answer `text` stands once it has this mark."""
        marked = self._with(rubric, _noted(standing, text), mark)
        return marked._replace(waiting=False, marked=text, sheet_points=None)

    def store(self, db: sql.Connection, rubric: Rubric, changed: list[Standing]) -> None:
        db.execute(rows.rubrics.delete().where(rows.rubrics.c.cell_id == self.cell))
        content = [asdict(item) for item in rubric.items]
        db.execute(rows.rubrics.insert().values(cell_id=self.cell, content=content))
        rows.write(db, changed)

    def revise(self, db: sql.Connection, new: Rubric) -> int:
        """Carry a change of rubric to everyone who has it, and count the marks that move."""
        old, changed, moved = self.rubric(db), [], 0
        for now in self.where(db):
            mark = self.read(old, now)
            if self._ticked(old, now):
                revised = self._with(new, now, mark)
            else:
                comment = new.comment(mark) if mark.ticks else now.comment
                revised = now._replace(comment=comment, ticks=None, base=None)
            if now.comment == now.known_comment:  # reworded, it is still about the same answer
                revised = revised._replace(known_comment=revised.comment)
            changed += [revised] if revised != now else []
            moved += revised.points != now.points
        self.store(db, new, changed)
        return moved

    def explain(self, answer: Answer, rubric: Rubric, standing: Standing) -> Answer:
        answer = replace(answer, comment_is_old=standing.comment_is_old(answer.text))
        if answer.points is None or standing.points is None:
            return answer
        met = self.met(rubric, standing) if standing.marked == answer.text else None
        points = (
            (item.text, item.share * self.most, None if met is None else item.id in met)
            for item in rubric.criteria
        )
        return replace(answer, rubric=tuple(points))

    def met(self, rubric: Rubric, standing: Standing) -> frozenset[str] | None:
        """None unless the mark says which points were met."""
        mark = self._ticked(rubric, standing)
        return mark.ticks if mark and rubric.itemises(mark) else None

    def _ticked(self, rubric: Rubric, standing: Standing) -> Mark | None:
        if standing.ticks is None or standing.base is None or standing.points is None:
            return None
        reused, note = rubric.read_comment(standing.comment or "")
        mark = Mark(frozenset({*standing.ticks, *reused}), standing.base, note)
        return mark if abs(self.points(rubric, mark) - standing.points) < SAME_MARK else None

    def _with(self, rubric: Rubric, standing: Standing, mark: Mark) -> Standing:
        comment = rubric.comment(mark)
        met = [item.id for item in rubric.criteria if item.id in mark.ticks]
        mark = replace(mark, ticks=frozenset({*met, *rubric.read_comment(comment)[0]}))
        points = self.points(rubric, mark)
        return standing._replace(points=points, comment=comment or None, ticks=met, base=mark.base)


def _noted(standing: Standing, text: str) -> Standing:
    """A mark that stands, and a comment not seen before, are about the answer `text`."""
    if standing.points is not None and not standing.waiting and standing.marked != text:
        standing = standing._replace(marked=text, ticks=None, base=None)
    if standing.comment and standing.comment != standing.known_comment:
        standing = standing._replace(known_comment=standing.comment, commented=digest(text))
    return standing


def _carried(standing: Standing, old: str, new: str) -> Standing:
    """A regrade may read the same answer a little differently. It is still the same answer."""
    return standing._replace(
        marked=new if standing.marked == old else standing.marked,
        commented=digest(new) if standing.commented == digest(old) else standing.commented,
    )
