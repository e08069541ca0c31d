"""Every problem of the course. A module here joins it by defining `lesson` or `ungraded`."""

import difflib
import functools
import importlib
import pkgutil
from types import ModuleType

from onequestion.marking.problems import Lesson, Problem


@functools.cache
def _modules() -> list[ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return [importlib.import_module(f"{__name__}.{name}") for name in names]


@functools.cache
def lessons() -> dict[str, Lesson]:
    """The graded lessons by name, in order."""
    found = [module.lesson for module in _modules() if hasattr(module, "lesson")]
    return {lesson.name: lesson for lesson in sorted(found, key=lambda lesson: lesson.name)}


@functools.cache
def _problems() -> dict[str, Problem]:
    found = [problem for lesson in lessons().values() for problem in lesson.problems]
    found += [problem for module in _modules() for problem in getattr(module, "ungraded", ())]
    return {problem.id: problem for problem in found}


def find(id: str) -> Problem:
    if not isinstance(id, str):
        raise TypeError('The problem\'s name comes first, in quotes, as in check("gini", gini).')
    if id not in _problems():
        nearest = difflib.get_close_matches(id, _problems(), n=1)
        guess = f' Did you mean "{nearest[0]}"?' if nearest else ""
        raise ValueError(f'There is no problem called "{id}".{guess}')
    return _problems()[id]
