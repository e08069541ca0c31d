"""Decides which statements to run, in what order, and where to look at each answer.

Cells run from top to bottom, but for one that sets a name which is used above it: that runs first.
The lesson's own cells run only for the names that are needed, unless it has ordinary tests.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from onequestion.marking.problems import Exercise, Problem
from onequestion.notebook.forgiving import would_erase

from .files import Refused
from .repair import Placed, Repair
from .statements import STATEMENTS, Statement, handed_as, parse
from .template import Role

BUILTINS = frozenset([*dir(builtins), "display", "get_ipython"])
# Calls that only show something. Running them would cost time and change no mark.
SHOWING = {"hint", "problem", "lesson_summary", "try_out", "widgets.", "plots."}
LATER_LOOKS = 3  # at a function. A value gets one, or a student could list every option
_EARLIER_RESULT = re.compile(r"_{1,3}|_\d+|Out")
_ENVIRONMENT = re.compile(r"\b(environ|getenv)\b")
_HIDES = re.compile(r"\b(try|suppress)\b")


@dataclass(frozen=True)
class Line:
    placed: Placed
    statement: Statement


@dataclass(frozen=True)
class Look:
    """A point at which a problem is tried."""

    problem: str
    variables: tuple[str, str]  # that hold the answer and the student's name
    at: Placed
    own_call: bool = False
    tests: Statement | None = None  # an ordinary test cell, to run in place of trying an answer


@dataclass
class Basis:
    """What an answer rests on."""

    names: set[str] = field(default_factory=set)
    cells: set[Placed] = field(default_factory=set)
    unclear: bool = False  # what it was in the student's kernel depends on the order of running
    at_home: bool = False  # or on the student's computer, with no error here to show it


class Plan:
    def __init__(self, repair: Repair, problems: Mapping[str, Problem]) -> None:
        self._repair, self._problems = repair, problems
        # An ordinary test may rest on anything, even a plot.
        self._runs_all = any(slot.role is Role.TESTS for slot in repair.template.slots)
        self._showing = SHOWING if repair.template.checks else set()
        self._showing = self._showing | (set() if self._runs_all else {"plt."})
        code = (p for p in repair.cells if p.cell.kind == "code" and p.role is not Role.TESTS)
        self._lines = {placed: list(self._lines_of(placed)) for placed in code}
        if sum(map(len, self._lines.values())) > STATEMENTS:
            raise Refused(f"The notebook has more than {STATEMENTS:,} top-level statements.")
        self._setters: dict[str, list[Line]] = defaultdict(list)
        for line in self._all_lines():
            for name in line.statement.binds | line.statement.changes:
                self._setters[name].append(line)
        tests = {id: repair.template.graded[id] for id in problems}
        self._tests = {
            id: repair.parsed(repair.cells_in(slot)[0]).statements[0]
            for id, slot in tests.items()
            if slot.role is Role.TESTS
        }
        self.bases = {id: self._basis(id) for id in problems}

        self._order: list[Line | Look] = []
        self._bound, self._begun = set(BUILTINS), set[Placed]()
        looks: dict[Placed, list[Look]] = defaultdict(list)
        for id in problems:
            for placed in self._places(id):
                looks[placed].append(Look(id, (id, "my_name"), placed, tests=self._tests.get(id)))
        self._calls = {line for id in problems for line in self._own_calls(id)}
        for placed in repair.cells:
            self._add(placed)
            for look in looks[placed]:
                self._supply(look.tests.uses if look.tests else look.variables)
                self._order.append(look)
        self.items = list(self._needed())[::-1]

    @property
    def sources(self) -> dict[str, str]:
        """The text of each cell that runs, by its file name."""
        cells = (item.placed for item in self.items if isinstance(item, Line))
        return {self._repair.parsed(placed).filename: placed.cell.source for placed in cells}

    @property
    def imports(self) -> set[str]:
        statements = [item.statement for item in self.items if isinstance(item, Line)]
        return {name for each in [*statements, *self._tests.values()] for name in each.imports}

    def _all_lines(self) -> Iterator[Line]:
        return (line for lines in self._lines.values() for line in lines)

    def _lines_of(self, placed: Placed) -> Iterator[Line]:
        if placed.role is Role.CHECK and not placed.edited:
            return
        for statement in self._repair.parsed(placed).statements:
            if statement.calls not in self._showing and not self._would_erase(statement):
                yield Line(placed, statement)

    def _is_stub(self, statement: Statement) -> bool:
        answers = self._repair.template.answers.values()
        released = (each.stub for slot in answers for each in parse(slot.text).statements)
        return bool(statement.stub) and statement.stub in released

    def _would_erase(self, stub: Statement) -> bool:
        answers = (
            stub.binds if statement.opaque else statement.binds
            for placed in self._repair.edited_code
            for statement in self._repair.parsed(placed).statements
            if statement.opaque or not self._is_stub(statement)
        )
        return bool(stub.binds) and self._is_stub(stub) and would_erase(stub.binds, answers)

    def _basis(self, id: str) -> Basis:
        """Follows the answer's name to the lines that set it, and on to the names that they use."""
        basis = Basis()
        start = self._tests[id].uses if id in self._tests else {id, handed_as(id)[0]}
        waiting: list[tuple[str, Placed | None]] = [(name, None) for name in start]
        seen = set(waiting)
        while waiting:
            name, within = waiting.pop()
            lines = [line for line in self._setters[name] if within in (None, line.placed)]
            basis.names.add(name)
            basis.cells.update(line.placed for line in lines)
            basis.unclear |= _is_unclear(name, lines)
            for line in lines:
                used = line.statement
                basis.at_home |= line.placed.edited and _asks_the_computer(used)
                new = {(n, line.placed if n in used.local else None) for n in used.uses} - seen
                seen |= new
                waiting += new
        # The problem's name in quotes is a call of `check`, in a form that is not followed.
        quoted = re.compile(rf"""["']{re.escape(id)}["']""")
        for line in (line for p in self._repair.edited_code for line in self._lines.get(p, ())):
            if quoted.search(line.statement.text) and not line.statement.binds & {*handed_as(id)}:
                basis.cells.add(line.placed)
                basis.unclear = True
        return basis

    def _places(self, id: str) -> list[Placed]:
        """The problem's check, and the last cells below it that change the answer."""
        repair, template = self._repair, self._repair.template
        answers = repair.cells_in(template.answered_in[id])
        first = repair.cells.index(next((p for p in answers if p.edited), answers[0]))
        checks = (p for p in repair.cells[first:] if p.slot is template.graded[id])
        check = next(checks, None) or max(answers, key=repair.cells.index)
        if id in self._tests:
            return [check]
        function = isinstance(self._problems[id], Exercise)
        names = self.bases[id].names if function else {id}
        below = repair.cells[repair.cells.index(check) + 1 :]
        later = [p for p in below if p in repair.edited_code and repair.parsed(p).binds & names]
        return [check, *later[-self._allowance(id) :]]

    def _own_calls(self, id: str) -> list[Line]:
        calls = [line for line in self._all_lines() if line.statement.handed == id]
        return [line for line in calls if line.placed.edited][-self._allowance(id) :]

    def _allowance(self, id: str) -> int:
        return LATER_LOOKS if isinstance(self._problems[id], Exercise) else 1

    def _add(self, placed: Placed) -> None:
        self._begun.add(placed)
        for line in self._lines.get(placed, ()):
            self._supply(line.statement.uses)
            self._order.append(line)
            self._bound |= line.statement.binds
            if line in self._calls:
                id = line.statement.handed
                self._order.append(Look(id, handed_as(id), placed, own_call=True))

    def _supply(self, names: Iterable[str]) -> None:
        """A name that is used above the cell that sets it can only have been run out of order."""
        for name in sorted(names):
            cells = [line.placed for line in self._setters[name] if name in line.statement.binds]
            if cells and name not in self._bound and self._begun.isdisjoint(cells):
                self._add(next((placed for placed in cells if placed.edited), cells[0]))

    def _needed(self) -> Iterator[Line | Look]:
        """From the last look upwards, so that what a line needs is known when it is reached."""
        wanted: set[str] = set()
        for item in reversed(self._order):
            if isinstance(item, Look):
                wanted |= self.bases[item.problem].names | set(item.variables)
                yield item
                continue
            placed, statement = item.placed, item.statement
            own = placed.edited and (placed.role is not Role.DEMONSTRATION or statement.opaque)
            if wanted and (own or self._runs_all or wanted & (statement.binds | statement.changes)):
                wanted |= statement.uses
                yield item


def _asks_the_computer(statement: Statement) -> bool:
    """Whether it reads the environment, or may hide the lack of a package or a file."""
    fetches = bool(statement.imports) or "open" in statement.uses
    return bool(_ENVIRONMENT.search(statement.text) or (fetches and _HIDES.search(statement.text)))


def _is_unclear(name: str, lines: list[Line]) -> bool:
    """Whether the student gave the name a meaning that is not its only one."""
    binders = [line for line in lines if name in line.statement.binds]
    if not any(line.placed.edited for line in binders):
        return bool(_EARLIER_RESULT.fullmatch(name))
    meanings = {line.statement.text for line in binders}
    if all(line.statement.text.startswith(("import ", "from ")) for line in binders):
        meanings = {max(line.statement.imports) for line in binders}
    return name in BUILTINS or (len({line.placed for line in binders}) > 1 and len(meanings) > 1)
