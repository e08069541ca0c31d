"""The ways in which a student may have run their notebook, the plainest first."""

from collections.abc import Iterable, Iterator

from onequestion.marking.problems import Exercise

from .calls import BUILTINS
from .plan import Look, Plan
from .repair import Placed, Repair

LATER_LOOKS = 3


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

    if failed and (cells := _as_run(repair)):
        yield Plan(
            repair, cells, [(f.problem, _check_of(f.problem, repair, cells)) for f in failed]
        )

    # After `sum = 0` in a cell of their own, a student restarts the kernel and leaves that out.
    for look in failed:
        added = {p for p in look.cells if not p.slot}.difference(repair.answer_cells(look.problem))
        if hiding := {p for p in added if repair.parsed(p).binds & BUILTINS}:
            cells = [placed for placed in repair.cells if placed not in hiding]
            yield Plan(repair, cells, [(look.problem, _check_of(look.problem, repair, cells))])


def own_calls(repair: Repair, problems: Iterable[str]) -> Iterator[Plan]:
    """Looks at what the student handed to `check`: the last value, or the last few functions."""
    calls = [
        (call, placed) for placed in repair.edited_code for call in repair.parsed(placed).calls
    ]
    looks = []
    for problem in problems:
        mine = [(call, placed) for call, placed in calls if call.problem == problem]
        if mine and not repair.answer_cells(problem):  # then the usual call hands over a stub
            mine = [(call, placed) for call, placed in mine if not call.usual]
        function = isinstance(repair.template.problems[problem], Exercise)
        looks += mine[-(LATER_LOOKS if function else 1) :]
    if looks:
        yield Plan(repair, repair.cells, looks)
        if cells := _as_run(repair):
            yield Plan(repair, cells, looks)


def _as_run(repair: Repair) -> list[Placed]:
    """The cells in the order of their execution counts, if that is not the order of the page."""
    theirs = {name for placed in repair.edited_code for name in repair.parsed(placed).binds}
    # One of the lesson's cells matters only if it could overwrite something of the student's.
    code = (placed for placed in repair.cells if placed.cell.kind == "code")
    counts = [p.cell.count for p in code if p.edited or repair.parsed(p).binds & theirs]
    ran = [count for count in counts if count is not None]
    if not ran or (ran == sorted(ran) and None not in counts):
        return []
    # Cells that never ran go first, so that they supply names but overwrite nothing.
    return sorted(repair.cells, key=lambda placed: placed.cell.count or 0)


def _check_of(problem: str, repair: Repair, cells: list[Placed]) -> Placed:
    """The problem's check if it comes after the answer, or else the answer itself."""
    answers = repair.cells_in(repair.template.answers[problem])
    first = min(map(cells.index, [p for p in answers if p.edited] or answers))
    check = repair.template.checks.get(problem)
    later = (placed for placed in cells[first:] if check and placed.slot is check)
    return next(later, max(answers, key=cells.index))
