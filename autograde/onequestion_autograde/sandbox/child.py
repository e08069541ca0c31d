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

from .job import LIBRARIES, MEMORY, Forget, Probe, Report, Run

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
        try:
            try:
                result = eval(code, self.names)
                if code.co_flags & CO_COROUTINE:
                    _event_loop().run_until_complete(result)
            finally:
                self.builtins.update(self.pristine)
        except MemoryError:
            return {"stopped": "memory"}
        except BaseException as error:
            if not isinstance(error, CIRCUMSTANTIAL):
                self.failed_cell = step.cell
            return {"error": traceback.format_exception_only(error)[-1].strip()[:300]}
        return {}

    def probe(self, step: Probe) -> Report:
        name = self.names.get("my_name")
        report: Report = {"name": name[:1000] if isinstance(name, str) else ""}
        if step.problem in self.names:
            try:
                answer, cases = self.names[step.problem], pickle.loads(step.cases)
                report["observations"] = find(step.problem).probe(answer, cases)
            finally:
                self.builtins.update(self.pristine)
        report["libraries"] = [name for name in LIBRARIES if name in sys.modules]
        try:
            bytes(MEMORY // 4)  # only reserved, never touched
        except MemoryError:
            report["restart"] = True  # this answer has left too little for the next
        return report

    def forget(self, step: Forget) -> Report:
        self.names.pop(step.problem, None)
        return {}


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


@cache
def _shell() -> Any:
    """IPython, for the few magics that can define a name. Shell commands do nothing."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.text import SList
    from traitlets.config import Config

    shell: Any = InteractiveShell.instance(
        user_module=sys.modules["__main__"], config=Config(HistoryManager={"enabled": False})
    )
    shell.system = lambda *_: None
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
    sys.dont_write_bytecode = True
    random.seed(0)  # so that a regrade gives the same marks
    numpy.random.seed(0)

    session = Session()
    actions: dict[type, Any] = {Run: session.run, Probe: session.probe, Forget: session.forget}
    for step in steps:
        try:
            line = json.dumps(actions[type(step)](step))
        except MemoryError:
            line = '{"stopped": "memory"}'
        reports.write(line.encode() + b"\n")
        reports.flush()
    os._exit(0)  # without waiting for the student's threads or exit handlers
