"""When a mark short of full is left to a person."""

import builtins

from onequestion.marking.verdict import State, Verdict

from .plan import Basis
from .repair import Repair
from .template import Role

ABSENT = "This problem is not in the notebook, which may be an earlier version of the lesson"
UNFIT = "This test ends the same way for the model answer when the grader runs it"
# What ends an answer in the grader, and might not on the student's own computer.
CIRCUMSTANCES = {"time", "total", "disk", "threads", "killed", "URLError", "gaierror"} | {
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, OSError | ImportError)
}


def doubt(id: str, verdict: Verdict, basis: Basis, repair: Repair) -> str:
    """Why a person must decide, to be followed by "so ...". Empty if the verdict is final."""
    if verdict.passed:
        return ""
    if id in repair.absent:
        return ABSENT
    if verdict.stopped_by in CIRCUMSTANCES:
        return "Grading has limits on time, files and packages, and this answer met one"
    saved = repair.saved[id]
    better = any(check.score > verdict.score for check, _ in saved)
    wrong_value = not verdict.stopped_by and verdict.state is not State.NOT_ATTEMPTED
    helped = any(placed.edited and placed.role is not Role.ANSWER for placed in basis.cells)
    if better and (helped or not wrong_value):
        return "The saved check shows a better result than grading could repeat"
    changed = max((placed.cell.count or 0 for placed in basis.cells), default=0)
    confirmed = wrong_value and not better and any(count >= changed for _, count in saved)
    if basis.unclear and not confirmed:
        return "This answer depends on the order in which the cells were run"
    if basis.at_home and not confirmed:
        return "This answer may depend on what is on the student's own computer"
    return ""
