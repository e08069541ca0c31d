"""Which column of a gradebook export is this lesson's?"""

import re

from onequestion.exercises import lessons
from onequestion.lessons.lesson import Lesson
from onequestion.paths import SOLUTIONS

from .system import CannotUpload, Roster, number, plain

FILLER = {"onequestion", "lesson", "assignment", "homework", "hw", "lab", "notebook", "week"}


def choose(
    export: Roster, heading: re.Pattern[str], lesson: Lesson, wanted: str
) -> tuple[int, re.Match[str]] | None:
    """The column, among those whose `heading` gives a title and an id. None if none does."""
    columns = {i: m for i, cell in enumerate(export.header) if (m := heading.fullmatch(cell))}
    if not columns:
        return None
    if wanted:
        names = {i: map(plain, match.group(0, "title", "id")) for i, match in columns.items()}
        chosen = [i for i in columns if plain(wanted) in names[i]]
    else:
        chosen = [i for i, match in columns.items() if _names(match["title"], lesson)]
    if not chosen and not wanted and len(columns) == 1:
        # The course's only assignment must be this one, unless it is in use for something else.
        [(index, match)] = columns.items()
        taken = any(_names(match["title"], other) for other in lessons(SOLUTIONS).values())
        if not taken and not any(number(student.cells[index]) for student in export.students):
            chosen = [index]
    if len(chosen) == 1:
        return chosen[0], columns[chosen[0]]
    titles = ", ".join(repr(columns[index][0]) for index in chosen or columns)
    raise CannotUpload(
        f"cannot tell which assignment is {wanted or lesson.name}. "
        f"Run again with --column and one of {titles}."
    )


def _names(title: str, lesson: Lesson) -> bool:
    """`01_how_mixed`, `HW 3: How mixed?` and `Lesson 1` do; `How mixed: quiz` does not."""
    names = (_words(lesson.name), _words(lesson.title))
    if numbered := re.search(r"lesson(\d+)", re.sub(r"[\s_]", "", title.casefold())):
        same_number = int(numbered[1]) == lesson.number
        return same_number and _words(title) in (*names, "", "onequestion")
    return plain(title) == plain(lesson.name) or "" != _words(title) in names


def _words(title: str) -> str:
    """A title's letters, without the words that any assignment's title might hold."""
    return "".join(w for w in re.findall(r"[^\W\d_]+", title.casefold()) if w not in FILLER)
