"""What would go wrong for students or at grading, found from the cells and the declarations."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from onequestion.lessons.lesson import CHECK, Lesson, declared_written, role_of
from onequestion.marking import guard
from onequestion.marking.problems import Choice, Construct, Exercise, Number, Problem, Written

from ..classroom.folder import Classroom
from ..classroom.stubs import stub
from ..errors import UsageError
from .text import declared_answers


def place(path: Path, nb: NotebookNode, index: int) -> str:
    """How a message names a cell."""
    name = role_of(nb.cells[index]).get("grade_id")
    return f"{path}, cell {index + 1}" + (f" ({name})" if name else "")


def faults(classroom: Classroom, part: Lesson, nb: NotebookNode) -> Iterator[str]:
    """Every fault in one notebook of a lesson, short of running it."""
    (path,) = part.notebooks
    roles = [role_of(cell) for cell in nb.cells]
    names = [role.get("grade_id", "") for role in roles]
    answers = {name for name, role in zip(names, roles) if role.get("solution")}
    graded = {cell.grade_id: cell for cell in part.cells}
    for cell in part.cells:
        try:
            declared_written(cell, part.find)
        except UsageError as error:  # so nothing tells which answers are declared
            yield f"{place(path, nb, names.index(cell.grade_id))}: {error}"
            return
    ours, uses = declared_answers(nb), Counter(names)
    imported = any("onequestion" in cell.source for cell in nb.cells if cell.cell_type == "code")
    for index, (cell, name) in enumerate(zip(nb.cells, names)):
        found: list[str] = []
        if name and uses[name] > 1:
            found = ["another cell has the same id. Give each its own."]
        elif name in ours and name in answers:
            try:
                stub(cell.source, cell.cell_type, name)
            except (ValueError, SyntaxError) as error:
                found = [f"{error}."]
        elif name in graded and graded[name].checked:
            found = list(_check_faults(classroom, part, graded[name].id, cell.source, answers))
        elif imported and roles[index].get("grade") and (called := CHECK.search(cell.source)):
            found = [f'a cell that checks "{called[1]}" must have the id {called[1]}-check.']
        yield from (f"{place(path, nb, index)}: {fault}" for fault in found)


def _check_faults(
    classroom: Classroom, part: Lesson, id: str, source: str, answers: set[str]
) -> Iterator[str]:
    try:
        problem = part.find(id)
    except UsageError as error:
        yield str(error)
        return
    except ValueError:
        yield (
            f'nothing declares "{id}". Declare it in a file in {classroom.exercises}, and assign '
            f'it to a variable there, as in `problem = Exercise("{id}", ...)`.'
        )
        return
    if id not in answers:
        yield f"there is no answer cell with the id {id}. Add it, or delete this check."
    if not _only_checks(source, id):
        yield f'it must hold check("{id}", {id}) and no more. Give other tests their own cell.'
    if isinstance(problem, Written):
        yield f'"{id}" is a Written problem, which has a manually graded answer and no check.'
    if isinstance(problem, Number) and not ("my_name" in answers and "my_name" in source):
        yield f'a Number needs lesson 1\'s my_name cell, and check("{id}", {id}, my_name).'
    if file := classroom.declarations.files.get(id):
        try:
            yield from (f"in {file}, {flaw}" for flaw in _flaws(problem, classroom.secret))
        except Exception as error:  # the instructor's own Python
            yield f'in {file}, the declaration of "{id}" fails when used: {error!r}'


def _only_checks(source: str, id: str) -> bool:
    try:
        *before, last = ast.parse(source).body
    except SyntaxError:
        return False
    is_call = isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)
    checks = is_call and re.search(rf"check\('{id}', {id}\b[,)]", ast.unparse(last))
    return bool(checks) and all(isinstance(line, ast.Import | ast.ImportFrom) for line in before)


def _flaws(problem: Problem, secret: str) -> Iterator[str]:
    """Where a declaration contradicts itself."""
    if isinstance(problem, Exercise):
        for case in problem.cases(secret):
            problem.reference(*case)
        if not (cases := problem.cases()):
            yield f'"{problem.id}" has no inputs.'
            return
        for name, mistake in problem.mistakes.items():
            for wrong in mistake.versions:
                if problem.judge(cases, problem.probe(guard.unwatched(wrong), cases)).passed:
                    yield f"the mistake {name} passes the check. Add an input that it gets wrong."
    elif isinstance(problem, Number):
        for finding, wrong in problem.mistakes.items():
            if all(abs(wrong(*v) - problem.value(*v)) < 0.005 for v in problem.candidates):
                yield f"the mistake {finding.id} passes the check, whatever the figures."
                return
        problem.statement("anyone")
    elif isinstance(problem, Choice) and problem.right not in problem.options:
        yield f'the right option of "{problem.id}" is not among its options.'
    elif isinstance(problem, Construct):
        if not problem.mark(problem.example).passed:
            yield f'the example of "{problem.id}" fails the check.'
        for name, example in problem.wrong_examples.items():
            if problem.mark(example).passed:
                yield f"the example of the fault {name} passes the check."
