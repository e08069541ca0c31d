"""Answers that passed in the student's kernel, on code that grading cannot find or follow.

Anyone can forge a saved check, so one only ever leads to another try or to a person.
"""

import collections
import fractions
import itertools
import math
import random
import re
import statistics
import sys
from collections.abc import Iterable, Iterator

from onequestion.marking.verdict import Verdict

from .faults import UNDEFINED
from .plan import BUILTINS, Look
from .reading import Cell
from .repair import Placed, Repair

_USUAL_MODULES = (collections, fractions, math, itertools, statistics, random)
_OTHER_MODULES = {"np": "numpy", "numpy": "numpy", "pd": "pandas", "pandas": "pandas"}
_SOMETHING_MISSING = re.compile(r"raised `(?:Name|Import|ModuleNotFound|FileNotFound|EOF)Error\b")


def saved_passes(repair: Repair) -> dict[str, Placed]:
    """The problems that a saved check shows as right, each with the cell that shows it."""
    return {id: placed for placed in repair.cells for id in placed.cell.passes}


def restore_imports(repair: Repair, looks: Iterable[Look]) -> bool:
    """Put back the imports that these answers lack: a kernel outlives a deleted cell."""
    code = (placed for placed in repair.cells if placed.cell.kind == "code")
    bound = BUILTINS.union(*(repair.parsed(placed).binds for placed in code))
    lacking = {name for look in looks for name in look.names} - bound
    if imports := "\n".join(_imports(sorted(lacking))):
        source = f"# Supplied in grading, as the notebook no longer has this:\n{imports}"
        repair.cells.insert(0, Placed(Cell("code", source, ran_well=True), None))
    return bool(imports)


def _imports(names: list[str]) -> Iterator[str]:
    for name in names:
        if name in _OTHER_MODULES:
            yield f"import {_OTHER_MODULES[name]} as {name}"
        elif name in sys.stdlib_module_names:
            yield f"import {name}"
        elif home := next((module for module in _USUAL_MODULES if hasattr(module, name)), None):
            yield f"from {home.__name__} import {name}"


def needs_a_person(id: str, verdict: Verdict, shown_in: Placed, repair: Repair) -> bool:
    """Whether grading failed to try the answer that passed, rather than found it wrong."""
    followed = any(call.problem == id for call in repair.parsed(shown_in).calls)
    missing = UNDEFINED in verdict.findings or _SOMETHING_MISSING.search(verdict.reason)
    return bool(missing) or not followed
