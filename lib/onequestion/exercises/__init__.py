"""Every problem and lesson of the course. A problem joins by standing in any module here."""

import difflib
import functools
from contextlib import suppress
from pathlib import Path

from onequestion import paths
from onequestion.lessons import declarations
from onequestion.lessons.declarations import Declarations
from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Problem

_HERE = Path(__file__).parent
_given: list[Declarations] | None = None


def use(folder: Path | str | None) -> Declarations:
    """Know the declarations in `folder` from now on, and look for no others."""
    global _given
    _given = [declarations.load(Path(folder).resolve()) if folder else Declarations()]
    return _given[0]


def find(id: str) -> Problem:
    """The problem of that name. A class's own comes before the package's."""
    if not isinstance(id, str):
        raise TypeError('The problem\'s name comes first, in quotes, as in check("gini", gini).')
    own = _given or [declarations.load(folder) for folder in paths.class_exercises()]
    for found in own:
        for path, fault in found.faults.items():
            if id in declarations.names_in(path):
                raise ImportError(fault)
        if id in found.problems:
            return found.problems[id]
    if problem := _packaged(id):
        return problem
    known = [*packaged(), *(name for found in own for name in found.problems)]
    if nearest := difflib.get_close_matches(id, known, n=1, cutoff=0.7):
        advice = f'Did you mean "{nearest[0]}"? If your class set it,'
    else:
        advice = "If your class set it,"
    raise ValueError(
        f'There is no problem called "{id}". {advice} keep the folder {paths.CLASS_EXERCISES} '
        "that came with this notebook beside it."
    )


def packaged() -> dict[str, Problem]:
    """Every problem that comes with the package, by id."""
    return {problem.id: problem for path in _modules() for problem in _declared_in(path)}


def lessons(folder: Path | None = None) -> dict[str, Lesson]:
    """A folder's lessons by name, in order: by default the student's, or else the package's."""
    if folder is None:
        home = paths.course_folder()
        return (lessons(home) if home else {}) or lessons(paths.COURSE)
    found: dict[str, Lesson] = {}

    def standing(path: Path) -> tuple[bool, bool, bool, int]:
        # What the exchange fetched into a folder of its own outranks the package's copy.
        fetched = path.stem == path.parent.name
        return not fetched, path.parent != folder, not path.name[0].isdigit(), len(path.name)

    for path in sorted([*folder.glob("*.ipynb"), *folder.glob("[!.]*/*.ipynb")], key=standing):
        with suppress(OSError, ValueError):
            lesson = Lesson.read(path.stem, [path], find)
            checked = any(cell.checked for cell in lesson.cells)
            if checked and not any(_is_copy(lesson, other) for other in found.values()):
                found.setdefault(lesson.name, lesson)
    return dict(sorted(found.items()))


def _is_copy(lesson: Lesson, of: Lesson) -> bool:
    return lesson.title == of.title and (of.name in lesson.name or lesson.points == of.points)


@functools.cache
def _packaged(id: str) -> Problem | None:
    """Imports the likeliest modules first, and stops as soon as it can."""
    likeliest = sorted(_modules(), key=lambda p: (p.stem != id, id not in _modules()[p]))
    return next((each for path in likeliest for each in _declared_in(path) if each.id == id), None)


@functools.cache
def _modules() -> dict[Path, set[str]]:
    return {path: declarations.names_in(path) for path in sorted(_HERE.rglob("*.py"))}


def _declared_in(path: Path) -> list[Problem]:
    return declarations.declared_in(__name__, _HERE, path)
