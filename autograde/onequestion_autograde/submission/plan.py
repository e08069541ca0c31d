"""Decides which statements to run, in what order, and where to look at each answer.

The student's own cells always run. The lesson's cells run only for the names that those need.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from onequestion.marking.problems import Exercise

from .reading import Refused
from .repair import Placed, Repair
from .statements import STATEMENTS, Statement, parse
from .template import Role

LATER_LOOKS = 3
BUILTINS = frozenset([*dir(builtins), "display", "get_ipython"])


@dataclass(eq=False)
class Line:
    """A statement at its place in the run."""

    placed: Placed
    statement: Statement
    borrowed: bool = False  # from further down the page
    needs: list["Line"] = field(default_factory=list)
    wanted: bool = False


@dataclass
class Look:
    """A point at which an answer is probed, with the cells and names that it rests on there."""

    problem: str
    cells: set[Placed]
    names: set[str]


class Plan:
    """A run of the cells in the order given, with a look at each problem after the cell named."""

    def __init__(
        self, repair: Repair, cells: list[Placed], looks: Iterable[tuple[str, Placed]]
    ) -> None:
        self._repair = repair
        self._items: list[Line | Look] = []
        self._latest: dict[str, Line] = {}
        self._deferred: dict[str, frozenset[str]] = {}
        self._modules: set[str] = set()
        self._statements = {p: self._to_run(p) for p in cells if p.cell.kind == "code"}
        if sum(map(len, self._statements.values())) > STATEMENTS:
            raise Refused(f"The notebook has more than {STATEMENTS:,} top-level statements.")
        self._first_binder: dict[str, Placed] = {}
        for placed in sorted(self._statements, key=lambda p: p not in repair.edited_code):
            for statement in self._statements[placed]:
                for name in statement.binds - BUILTINS:
                    if name not in repair.template.answers or placed.edited:
                        self._first_binder.setdefault(name, placed)

        after = defaultdict(list)
        for problem, placed in looks:
            after[placed].append(problem)
        for placed in cells:
            if not after:
                break
            for statement in self._statements.get(placed, ()):
                self._add(Line(placed, statement))
            for problem in after.pop(placed, ()):
                self._look(problem)
        self.items = [item for item in self._items if isinstance(item, Look) or item.wanted]

    def _to_run(self, placed: Placed) -> list[Statement]:
        """A cell's statements, less any untouched stub that would erase an answer."""
        repair = self._repair
        return [
            statement
            for statement in repair.parsed(placed).statements
            if not (self._is_stub(statement) and self._answered_elsewhere(statement))
        ]

    def _is_stub(self, statement: Statement) -> bool:
        answers = self._repair.template.answers
        return bool(statement.stub) and any(
            statement.stub == released.stub
            for name in statement.binds & answers.keys()
            for released in parse(answers[name].text).statements
        )

    def _answered_elsewhere(self, stub: Statement) -> bool:
        return any(
            statement.opaque or (statement.binds & stub.binds and not self._is_stub(statement))
            for placed in self._repair.edited_code
            for statement in self._repair.parsed(placed).statements
        )

    def _add(self, line: Line) -> None:
        statement = line.statement
        own = line.placed.role in (None, Role.ANSWER) or line.borrowed
        wanted = own or (statement.opaque and line.placed.edited)
        changed = statement.changes - self._modules
        kept = changed | (statement.binds if statement.conditional else frozenset())
        # A statement such as `sorted(x, key=lambda ...)` calls what it defines there and then.
        uses = statement.uses if statement.binds else statement.uses | statement.uses_later
        line.needs = self._resolve(uses, statement.binds, borrow=wanted)[0]
        line.needs += [self._latest[n] for n in kept | statement.uses_later if n in self._latest]
        self._items.append(line)
        if wanted:
            _want([line])
        for name in statement.binds | (changed & self._latest.keys()):
            earlier = self._deferred.get(name, frozenset()) if name in kept else frozenset()
            self._latest[name], self._deferred[name] = line, statement.uses_later | earlier
        if statement.imports and not statement.uses | statement.uses_later:
            self._modules |= statement.binds
        else:
            self._modules -= statement.binds

    def _resolve(
        self, names: Iterable[str], bound_here: frozenset[str], borrow: bool
    ) -> tuple[list[Line], set[str]]:
        """The lines behind some names, and behind those that their functions go on to use."""
        lines, seen, waiting = [], set(), sorted(names)
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            if borrow and name not in self._latest and name not in bound_here:
                self._borrow(name)
            if name in self._latest:
                lines.append(self._latest[name])
                waiting += sorted(self._deferred[name])
        return lines, seen

    def _borrow(self, name: str) -> None:
        """A name that is used above its definition can only have been run out of order."""
        if placed := self._first_binder.pop(name, None):
            for statement in self._statements[placed]:
                if name in statement.binds | statement.changes:
                    self._add(Line(placed, statement, borrowed=True))

    def _look(self, problem: str) -> None:
        _want(self._resolve(["my_name"], frozenset(), borrow=True)[0])
        lines, names = self._resolve([problem], frozenset(), borrow=True)
        _want(lines)
        self._items.append(Look(problem, {line.placed for line in _behind(lines)}, names))


def _behind(lines: list[Line], skip_wanted: bool = False) -> Iterator[Line]:
    seen, waiting = set(), list(lines)
    while waiting:
        line = waiting.pop()
        if line not in seen and not (skip_wanted and line.wanted):
            seen.add(line)
            waiting += line.needs
            yield line


def _want(lines: list[Line]) -> None:
    for line in _behind(lines, skip_wanted=True):
        line.wanted = True


def top_to_bottom(repair: Repair, problems: Iterable[str]) -> Plan:
    """Each answer as its check would see it, were the whole notebook run."""
    return Plan(repair, repair.cells, [(p, _check_of(p, repair, repair.cells)) for p in problems])


def second_chances(repair: Repair, failed: list[Look]) -> Iterator[Plan]:
    """Other ways in which the student may have run the notebook, for answers that did not pass."""
    looks = []
    for look in failed:
        function = isinstance(repair.template.problems[look.problem], Exercise)
        names = look.names if function else {look.problem}
        below = repair.cells[
            repair.cells.index(_check_of(look.problem, repair, repair.cells)) + 1 :
        ]
        retyped = [p for p in below if p in repair.edited_code and repair.parsed(p).binds & names]
        looks += [(look.problem, p) for p in retyped[-(LATER_LOOKS if function else 1) :]]
    if looks:
        yield Plan(repair, repair.cells, looks)

    counts = [placed.cell.count for placed in repair.edited_code]
    ran = [count for count in counts if count is not None]
    if failed and ran and (ran != sorted(ran) or None in counts):
        # Cells that never ran go first, so that they supply names but overwrite nothing.
        cells = sorted(repair.cells, key=lambda placed: placed.cell.count or 0)
        looks = [(look.problem, _check_of(look.problem, repair, cells)) for look in failed]
        yield Plan(repair, cells, looks)


def _check_of(problem: str, repair: Repair, cells: list[Placed]) -> Placed:
    """The problem's check if it comes after the answer, or else the answer itself."""
    answers = repair.cells_in(repair.template.answers[problem])
    first = min(map(cells.index, [p for p in answers if p.edited] or answers))
    check = repair.template.checks.get(problem)
    later = (placed for placed in cells[first:] if check and placed.slot is check)
    return next(later, max(answers, key=cells.index))
