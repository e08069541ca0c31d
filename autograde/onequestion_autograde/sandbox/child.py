"""The student's process: runs a job's steps and writes one line of JSON for each.

Nothing here is trusted, since student code shares the process and can change any of it.
"""

import builtins
import json
import linecache
import marshal
import os
import pickle
import random
import sys
import traceback
from functools import cache
from inspect import CO_COROUTINE
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy.random

from onequestion.exercises import find

from .job import LIBRARIES, MEMORY, Probe, Report, Run

# These may come from grading itself (no keyboard, no network, another order, another set of
# packages), so the student's own kernel may well have gone on to the cell's next statement.
CIRCUMSTANTIAL = (OSError, EOFError, ImportError, NameError)


class Session:
    """A stand-in for the student's kernel."""

    def __init__(self) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(sys.modules["__main__"])
        self.failed_cell: int | None = None
        vars(builtins).update(display=lambda *_, **__: None, get_ipython=_shell)
        self.builtins = vars(builtins)
        self.pristine = dict(self.builtins)

    def run(self, step: Run) -> Report:
        if step.cell == self.failed_cell:
            return {}
        code = marshal.loads(step.code)
        report = {}
        try:
            try:
                result = eval(code, self.names)
                if code.co_flags & CO_COROUTINE:
                    _event_loop().run_until_complete(result)
            finally:
                self.builtins.update(self.pristine)
        except MemoryError:
            raise
        except BaseException as error:
            if not isinstance(error, CIRCUMSTANTIAL):
                self.failed_cell = step.cell
            report["error"] = traceback.format_exception_only(error)[-1].strip()[:300]
        return report if _has_room(MEMORY // 16) else {"stopped": "memory"}

    def probe(self, step: Probe) -> Report:
        name = self.names.get(step.name)
        report: Report = {"name": name[:1000] if isinstance(name, str) else ""}
        if step.answer in self.names:
            aside = {id: self.names.pop(id) for id in step.without if id in self.names}
            try:
                answer, cases = self.names[step.answer], pickle.loads(step.cases)
                report["observations"] = find(step.problem).probe(answer, cases)
            finally:
                self.builtins.update(self.pristine)
                self.names.update(aside)
        report["libraries"] = [name for name in LIBRARIES if name in sys.modules]
        if not _has_room(MEMORY // 2):
            report["restart"] = True  # or what this answer holds on to would count against the next
        return report


def _has_room(size: int) -> bool:
    try:
        bytes(size)  # only reserved, never touched
    except MemoryError:
        return False
    return True


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


@cache
def _shell() -> Any:
    """IPython, for the few magics that can define a name. Shell commands do nothing."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.text import SList

    class Shell(InteractiveShell):
        def init_profile_dir(self, profile_dir: object) -> None:
            """Do without one, since no folder can be made here."""

        def init_history(self) -> None:
            """Keep none."""

    Shell.db = {}  # type: ignore[assignment]
    shell: Any = Shell.instance(user_module=sys.modules["__main__"])
    shell.system = shell.enable_gui = lambda *_: None
    shell.getoutput = lambda *_, **__: SList()
    return shell


def main() -> NoReturn:
    """Read a job from standard input, and report on standard output."""
    with open(0, "rb", closefd=False) as requests:
        steps, sources = pickle.load(requests)
    reports = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    for name, text in sources.items():
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    sys.path.append(str(Path.cwd()))
    os.environ["MPLCONFIGDIR"] = str(Path.cwd())  # the usual one is out of reach
    random.seed(0)  # so that a regrade gives the same marks
    numpy.random.seed(0)

    session = Session()
    for step in steps:
        try:
            line = json.dumps(session.run(step) if isinstance(step, Run) else session.probe(step))
        except MemoryError:
            line = '{"stopped": "memory"}'
        reports.write(line.encode() + b"\n")
        reports.flush()
    os._exit(0)  # without waiting for the student's threads or exit handlers
