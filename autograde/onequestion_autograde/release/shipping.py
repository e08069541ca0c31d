"""The files that go out beside a lesson: the class's declarations, less their rubrics."""

import ast
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from onequestion.lessons.declarations import files_in
from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Written

from ..classroom.folder import Classroom
from ..errors import UsageError


def ship_declarations(classroom: Classroom, lesson: Lesson, folder: Path) -> None:
    """Write to `folder` what the lesson needs from `exercises/`, which may be nothing."""
    shutil.rmtree(folder, ignore_errors=True)
    written = (p for p in classroom.declarations.problems.values() if isinstance(p, Written))
    rubrics = {line.strip() for problem in written for line in problem.rubric} - {""}
    for path in _needed(classroom, lesson):
        content = path.read_bytes()
        if path.suffix == ".py":
            content = for_students(content, rubrics)
        # A short line, such as "1 point", may stand anywhere by chance.
        if any(len(line) > 20 and line.encode() in content for line in rubrics):
            raise UsageError(
                f"{path} goes to students, and holds a rubric. Write each rubric only as "
                "`rubric=[...]` in its declaration."
            )
        copy = folder / path.relative_to(classroom.exercises)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)


def _needed(classroom: Classroom, lesson: Lesson) -> list[Path]:
    """All but the files that only declare other lessons' problems, whose answers are in them."""
    homes = classroom.declarations.files
    own = {homes[id] for id in lesson.points if id in homes}
    if not own:
        return []
    others = set(homes.values()) - own
    needed = [path for path in files_in(classroom.exercises) if path not in others]
    for path in needed:  # which grows
        if path.suffix == ".py":
            imported = {other for other in others if other.stem in _imports(path)}
            needed += imported
            others -= imported
    return needed


def _imports(path: Path) -> set[str]:
    nodes = ast.walk(ast.parse(path.read_bytes()))
    lines = (ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    return set(re.findall(r"\w+", " ".join(lines)))


def for_students(source: bytes, rubrics: Collection[str]) -> bytes:
    """A module without its rubrics and model examples, which `check` never reads.

    It is rewritten from its syntax, which drops the instructor's comments as well.
    """
    tree = ast.parse(source)
    parts = set()  # the names from which they are put together
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        private = "example" if ast.unparse(call.func).endswith("Construct") else "rubric"
        for argument in (each for each in call.keywords if each.arg == private):
            parts |= {name.id for name in ast.walk(argument) if isinstance(name, ast.Name)}
            argument.value = ast.List([], ast.Load())
    parts -= {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and {ast.unparse(name) for name in node.targets} <= parts:
            node.value = ast.List([], ast.Load())
        elif isinstance(node, ast.Constant) and str(node.value).strip() in rubrics:
            node.value = ""
    return f"{ast.unparse(tree)}\n".encode()
