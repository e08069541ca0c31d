"""Make the students' notebooks from the solutions, with nbgrader's own release steps."""

from pathlib import Path

import nbformat
from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import ValidationError

from onequestion.exercises import find, use
from onequestion.lessons.lesson import Lesson, role_of
from onequestion.marking.problems import Written
from onequestion.paths import COURSE

from .errors import UsageError
from .gradebook.cells import SaveCells
from .release.answers import ClearAnswers, ClearPictures
from .release.preparing import CheckLessons, ShipFiles
from .release.text import FollowCells, UnlinkDropped
from .submission.earlier import remember

_INSTEAD: dict[type, list[type]] = {
    preprocessors.ClearSolutions: [FollowCells, UnlinkDropped, ClearAnswers],
    preprocessors.SaveCells: [SaveCells],
}
_STOCK = GenerateAssignment.class_traits()["preprocessors"].default()
RELEASE_STEPS = [
    CheckLessons,
    *(step for stock in _STOCK for step in _INSTEAD.get(stock, [stock])),
    ClearPictures,
    ShipFiles,
]
# These need a class folder, or a kernel for a feature that the lessons do not use.
_CLASS_ONLY = (CheckLessons, SaveCells, ShipFiles, UnlinkDropped, preprocessors.InstantiateTests)


def student_version(solution: Path) -> str:
    """The text of the notebook in `course/`. Unlike a class's, it has the rubric to compare."""
    use(None)
    try:
        notebook = nbformat.read(solution, as_version=4)
        for step in RELEASE_STEPS:
            if step not in _CLASS_ONLY:
                notebook, _ = step().preprocess(notebook, {})
        problems = Lesson.read(solution.stem, [solution], find).problems
    except (RuntimeError, SyntaxError, ValueError, ValidationError) as error:
        raise UsageError(f"Cannot build {solution}: {error}") from error
    rubrics = {each.id: list(each.rubric) for each in problems if isinstance(each, Written)}
    for cell in notebook.cells:
        if rubric := rubrics.get(role_of(cell).get("grade_id", "")):
            cell.metadata["onequestion"] = {"rubric": rubric}
    return nbformat.writes(notebook) + "\n"


def build(solutions: Path, course: Path, only: str | None = None, write: bool = True) -> list[Path]:
    """Bring `course` up to date, and return the notebooks in it that were not."""
    sources = {path.name: path for path in solutions.glob("*.ipynb")}
    names = sorted(sources.keys() | {path.name for path in course.glob("*.ipynb")})
    if only:
        names = [Path(only).with_suffix(".ipynb").name]
        if names[0] not in sources:
            raise UsageError(f"There is no {names[0]} in {solutions}.")
    stale = []
    for name in names:
        target = course / name
        wanted = student_version(sources[name]) if name in sources else None
        old = target.read_text(encoding="utf-8") if target.exists() else None
        if wanted == old:
            continue
        stale.append(target)
        if write and wanted is None:
            target.unlink()
        elif write and wanted:
            if old and course == COURSE:
                remember(old, wanted)
            course.mkdir(exist_ok=True)
            target.write_text(wanted, encoding="utf-8", newline="\n")
    return stale
