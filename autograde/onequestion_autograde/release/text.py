"""Making a lesson's text agree with its cells: the numbers, the points and its own name."""

import ast
import re
from collections import Counter, defaultdict
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from onequestion.exercises import find, lessons
from onequestion.lessons.lesson import HEADING, GradedCell, declared_written, graded_cells, role_of
from onequestion.paths import SOLUTIONS

_POINTS = re.compile(r" *\([\d.]+ points?\)")
_MENTION = re.compile(r"(?<!# )\b([Pp]roblem) (\d+)\b(?! (?:of|in) [Ll]esson)")
_LINK = re.compile(r"\[([^][]*)\]\((\w+\.ipynb)(?:#[^)]*)?\)")
_SUMMARY = re.compile(r"""^lesson_summary\(["'].*["']\)""", re.MULTILINE)


def declared_answers(nb: NotebookNode) -> set[str]:
    """The names of the answer cells that belong to declared problems; none in plain nbgrader."""
    cells = graded_cells(nb.cells, Path())
    ids = {cell.id for cell in cells if cell.checked or declared_written(cell, find)}
    return ids and ids | {"my_name"}


class FollowCells(NbGraderPreprocessor):
    """A notebook with no declared problem is an ordinary assignment, and is left as it is."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        if not declared_answers(nb):
            return nb, resources
        graded = list(graded_cells(nb.cells, Path()))
        self._renumber(nb, graded)
        reweighed = {c.grade_id: c for c in graded if c.checked and c.points != find(c.id).points}
        name = resources.get("nbgrader", {}).get("notebook")
        for cell in (cell for cell in nb.cells if cell.cell_type == "code"):
            if check := reweighed.get(role_of(cell).get("grade_id", "")):
                cell.source = _with_points(cell.source, check.points)
            elif name:
                cell.source = _SUMMARY.sub(f'lesson_summary("{name}")', cell.source)
        return nb, resources

    def _renumber(self, nb: NotebookNode, graded: list[GradedCell]) -> None:
        under = defaultdict(list)
        for cell in graded:
            under[cell.heading].append(cell)
        prose = {n: cell for n, cell in enumerate(nb.cells) if cell.cell_type == "markdown"}
        moves = []

        def heading(index: int, match: re.Match[str]) -> str:
            if not match["problem"]:
                return match[0]
            cells, title = under[index, match.start()], match["title"]
            if not cells:
                self.log.warning("No marked cell follows %r, so it loses its number.", match[0])
                return f"{match['level']} {_POINTS.sub('', title).lstrip(':. ')}"
            moves.append((match["number"], cells[0].number))
            points = sum(cell.points for cell in cells)
            title = _POINTS.sub(f" ({points:g} point{'s' * (points != 1)})", title)
            return f"{match['level']} Problem {cells[0].number}{title}"

        for index, cell in prose.items():
            cell.source = HEADING.sub(lambda match, at=index: heading(at, match), cell.source)  # type: ignore[misc]
        # A problem that came from another lesson may bring a number that is already in use.
        uses = Counter(old for old, _ in moves)
        numbers = {old: new for old, new in moves if uses[old] == 1}

        def mention(match: re.Match[str]) -> str:
            if match[2] not in numbers:
                self.log.warning("The text mentions %r. See that it still fits.", match[0])
            return f"{match[1]} {numbers.get(match[2], match[2])}"

        for cell in prose.values():
            cell.source = _MENTION.sub(mention, cell.source)


class UnlinkDropped(NbGraderPreprocessor):
    """A link to one of our lessons that the class has dropped becomes plain text."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        kept = {path.name for path in Path(self.parent.parent.coursedir.root).glob("source/*/*")}
        dropped = {f"{name}.ipynb" for name in lessons(SOLUTIONS)} - kept

        def link(match: re.Match[str]) -> str:
            if match[2] not in dropped:
                return match[0]
            self.log.warning("The text mentions %r, which this class has dropped.", match[1])
            return match[1]

        for cell in (cell for cell in nb.cells if cell.cell_type == "markdown"):
            cell.source = _LINK.sub(link, cell.source)
        return nb, resources


def _with_points(source: str, points: float) -> str:
    """`check` cannot see its cell, so it is told the points wherever they are not the declared."""
    source = re.sub(r",\s*points=[\d.]+", "", source)
    call = ast.parse(source).body[-1].value  # type: ignore[attr-defined]
    last = [*call.args, *call.keywords][-1]
    lines = source.encode().split(b"\n")  # the parser counts columns in bytes
    line, column = lines[last.end_lineno - 1], last.end_col_offset
    lines[last.end_lineno - 1] = line[:column] + f", points={points:g}".encode() + line[column:]
    return b"\n".join(lines).decode()
