"""A lesson, read from its notebook: the cells give the problems, their order and their points."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from onequestion.marking.problems import Problem, Written
from onequestion.marking.verdict import State, Verdict

CHECK = re.compile(r"""^(?:onequestion\.)?check\(\s*["']([^"']+)["']""", re.MULTILINE)
HEADING = re.compile(
    r"^```[\s\S]*?^```"  # matched so that a comment in it is not taken for a heading
    r"|^(?P<level>#{1,6}) +(?P<problem>Problem(?: +(?P<number>\d+)\b|(?=:)))?(?P<title>.*)",
    re.MULTILINE,
)
_TITLE = re.compile(r"^# +(?:\d+\. +)?(.+)", re.MULTILINE)


@dataclass(eq=False)
class Tests(Problem):
    """An ordinary nbgrader test cell. It passes by running to its end, so nothing is probed."""

    __test__ = False  # or pytest would collect it

    def probe(self, answer: Any, cases: list[Any]) -> dict[str, Any]:
        return {}

    def judge(self, cases: list[Any], observations: Any, name: str = "") -> Verdict:
        return Verdict(State.NOT_ATTEMPTED, "Run this problem's test cell; it has no check.")


@dataclass(frozen=True)
class GradedCell:
    """A cell that carries points."""

    id: str  # the problem's
    grade_id: str
    points: float
    notebook: Path
    checked: bool  # by `check`, and so by a declaration
    by_hand: bool
    number: int  # in its notebook; ordinary cells under one "Problem" heading share it
    heading: tuple[int, int] | None  # where that stands: a cell's index, and a place in its text


@dataclass(frozen=True)
class Lesson:
    """One nbgrader assignment. Its declarations are imported only when `problems` is read."""

    name: str
    title: str
    notebooks: tuple[Path, ...]
    cells: tuple[GradedCell, ...]
    find: Callable[[str], Problem] = field(repr=False, compare=False)

    @classmethod
    def read(cls, name: str, notebooks: Sequence[Path], find: Callable[[str], Problem]) -> "Lesson":
        """Raises ValueError, naming the file, if one is not a notebook."""
        titles: list[str] = []
        cells: list[GradedCell] = []
        for path in notebooks:
            try:
                content = json.loads(path.read_bytes())["cells"]
                prose = (text_of(cell) for cell in content if cell["cell_type"] == "markdown")
                titles += _TITLE.findall("\n".join(prose))
                cells += graded_cells(content, path)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise ValueError(f"{path} is not a readable notebook.") from error
        uses = Counter(cell.id for cell in cells)
        cells = [
            replace(cell, id=f"{cell.notebook.stem}/{cell.id}")
            if uses[cell.id] > 1 and not cell.checked
            else cell
            for cell in cells
        ]
        title = titles[0].strip() if titles and len(notebooks) == 1 else name
        return cls(name, title, tuple(notebooks), tuple(cells), find)

    @property
    def number(self) -> int | None:
        digits = re.match(r"\d+", self.name)
        return int(digits[0]) if digits else None

    @property
    def points(self) -> dict[str, float]:
        return {cell.id: cell.points for cell in self.cells}

    @property
    def problems(self) -> list[Problem]:
        return [self._problem(cell) for cell in self.cells]

    @property
    def numbers(self) -> dict[str, int]:
        """Each problem's number, as the released headings give it."""
        return {cell.id: cell.number for cell in self.cells}

    @property
    def parts(self) -> list["Lesson"]:
        """The lesson a notebook at a time, each under the lesson's name."""
        return [
            replace(
                self, notebooks=(path,), cells=tuple(c for c in self.cells if c.notebook == path)
            )
            for path in self.notebooks
        ]

    def _problem(self, cell: GradedCell) -> Problem:
        if cell.checked:
            return self.find(cell.id)
        if not cell.by_hand:
            return Tests(cell.id, cell.id, cell.points)
        return declared_written(cell, self.find) or Written(
            cell.id, cell.id, cell.points, rubric=()
        )


def declared_written(cell: GradedCell, find: Callable[[str], Problem]) -> Written | None:
    """The declaration of a cell that is marked by hand, which need not have one."""
    try:
        found = find(cell.id) if cell.by_hand else None
    except ValueError:
        return None
    return found if isinstance(found, Written) else None


def text_of(cell: Mapping[str, Any]) -> str:
    return "".join(cell["source"])


def role_of(cell: Mapping[str, Any]) -> Mapping[str, Any]:
    """What nbgrader's toolbar says of a cell."""
    return cell.get("metadata", {}).get("nbgrader", {})


def graded_cells(cells: Sequence[Mapping[str, Any]], notebook: Path) -> Iterator[GradedCell]:
    """The cells that carry points, in order. A copy of one is passed over."""
    seen, number, level = set(), 0, 0
    heading, last = None, None
    for index, cell in enumerate(cells):
        role, text = role_of(cell), text_of(cell)
        if cell["cell_type"] == "markdown" and not role.get("solution"):
            for match in (match for match in HEADING.finditer(text) if match["level"]):
                if match["problem"]:
                    heading, level = (index, match.start()), len(match["level"])
                elif len(match["level"]) <= level:
                    heading = None
        if (role.get("grade") or role.get("task")) and (name := role["grade_id"]) not in seen:
            seen.add(name)
            by_hand = bool(role.get("solution") or role.get("task"))
            id = name.removesuffix("-check")
            checked = not by_hand and id != name and id in CHECK.findall(text)
            if last and heading == last.heading and (checked or last.checked):
                heading = None  # a check is a problem in itself
            number += not (heading and last and heading == last.heading)
            id, points = id if checked else name, float(role.get("points", 0))
            yield (
                last := GradedCell(id, name, points, notebook, checked, by_hand, number, heading)
            )
