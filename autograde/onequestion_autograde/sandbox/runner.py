"""Runs a job to its end, watching the limits and starting afresh once one is broken."""

import json
import marshal
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import IO

from . import job as limits
from .job import (
    LIBRARIES,
    MB,
    Action,
    CannotConfine,
    Job,
    Preload,
    Probe,
    Report,
    Run,
    Test,
    libraries_for,
)
from .meter import TICK, WHOLE_JOB, Meter
from .processes import Broken, Forks, Interpreters, Process
from .scratch import Scratch, empty

CAN_FORK = sys.platform == "linux"
Actions = dict[int, Action]  # by their places in the job


def require_confinement() -> None:
    """Refuse at once where confinement is plainly impossible. `Runner.prove` finds the rest."""
    if not CAN_FORK:
        raise CannotConfine("this system is not Linux")
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError as error:
        raise CannotConfine(str(error)) from None


class Runner:
    """Runs one job at a time, each in a fresh process with an empty working folder."""

    def __init__(self, confine: bool | str, hidden: Iterable[Path], seconds: float) -> None:
        self._confine, self._seconds = confine, seconds
        self._scratch = Scratch()
        hidden = [path.resolve() for path in (*hidden, Path(tempfile.gettempdir()))]
        home = self._scratch.path
        self._processes = Forks(home, confine, hidden) if CAN_FORK else Interpreters(home)
        self._proven = False

    def prove(self, preload: Preload) -> None:
        """Run a job with no student in it, so that a broken sandbox is never held against one."""
        self._processes.load(preload)
        if self._proven:
            return
        try:
            nothing = Run(0, marshal.dumps(compile("", "", "exec")))
            reports = self._attempt(Job([nothing], {}, {}), {0: nothing}, Meter(60, self._scratch))
            if reports[0].get("stopped"):
                raise Broken(self._processes.close())
        except Broken as error:
            if self._confine:
                raise CannotConfine(error.args[0]) from None
            raise
        self._proven = True

    def run(self, job: Job) -> list[Report]:
        """A report for each action. One that broke a limit holds `stopped`, which names it."""
        cases = {each.problem: each.cases for each in job.actions if isinstance(each, Probe)}
        self.prove(dict.fromkeys(libraries_for(job.imports)) | cases)
        meter = Meter(self._seconds, self._scratch)
        actions = dict(enumerate(job.actions))
        asked = {at for at, action in actions.items() if isinstance(action, Probe | Test)}
        reports: dict[int, Report] = {}
        crashed: set[int] = set()
        while asked - reports.keys():
            if meter.exhausted:
                reports |= {at: {"stopped": "total"} for at in asked - reports.keys()}
                break
            for at, report in self._attempt(job, actions, meter).items():
                if report.get("stopped") in ("crash", "killed") and at not in crashed:
                    crashed.add(at)  # the cause may lie outside, so it has one more chance
                    break
                if at not in asked or at not in reports:
                    reports[at] = report
                self._note_libraries(report.get("libraries"))
                if "stopped" in report:
                    actions = _around(actions, at)
                elif isinstance(actions[at], Probe):
                    del actions[at]
        return [reports.get(at, {}) for at in range(len(job.actions))]

    def explain(self, limit: object) -> str:
        """What a report's `stopped` means, to follow "The answer ..."."""
        whole = self._seconds * WHOLE_JOB
        return {
            "time": f"was stopped after {self._seconds:g} seconds, perhaps in an endless loop",
            "total": f"was cut off by the notebook's limit of {whole:g} seconds",
            "memory": f"asked for more than {limits.MEMORY // MB:,} MB of memory",
            "disk": f"wrote more than {limits.DISK // MB} MB or {limits.FILES:,} files",
            "threads": f"started more than {limits.THREADS} threads",
            "report": "interfered with marking, or returned far too much",
            "killed": "was ended from outside, twice. The next `grade` will try it again",
        }.get(str(limit), "crashed or ended Python")

    def close(self) -> None:
        self._processes.close()
        shutil.rmtree(self._scratch.path, ignore_errors=True)

    def _note_libraries(self, loaded: object) -> None:
        if isinstance(loaded, list):
            self._processes.load({name: None for name in LIBRARIES if name in loaded})

    def _attempt(self, job: Job, actions: Actions, meter: Meter) -> dict[int, Report]:
        """Reports from one process, up to the action at which it ended."""
        try:
            with self._processes.start() as process:
                # Only now, or the warm process could read one as it imports, like a matplotlibrc.
                self._scratch.fill(job.files)
                received = _watch(
                    process, pickle.dumps((actions, job.sources)), len(actions), meter
                )
            empty(self._scratch.path)
        except OSError as error:  # such as a full disk, which must not pass for a wrong answer
            raise Broken(error) from error
        if received[-1].get("stopped") == "crash" and process.killed:
            received[-1] = {"stopped": "killed"}
        return dict(zip(actions, received))


def _around(actions: Actions, at: int) -> Actions:
    """The actions to try next, after the one at `at` has taken its process down."""
    fatal = actions[at]

    def goes_on(place: int, action: Action) -> bool:
        same_cell = isinstance(action, Run) and isinstance(fatal, Run) and action.cell == fatal.cell
        return place < at or (place > at and not same_cell)

    def safer(action: Action) -> Action:
        if (
            isinstance(action, Probe)
            and isinstance(fatal, Probe)
            and action.problem != fatal.problem
        ):
            return replace(action, without=(*action.without, fatal.problem))
        return action

    return {place: safer(action) for place, action in actions.items() if goes_on(place, action)}


def _watch(process: Process, request: bytes, expected: int, meter: Meter) -> list[Report]:
    received: list[Report] = []
    talk = Thread(target=_talk, args=(process, request, expected, received), daemon=True)
    talk.start()
    meter.start(process.pid)
    while True:
        talk.join(TICK)
        if not talk.is_alive():
            return received
        done = len(received)
        if broken := meter.broken_limit(done):
            return [*received[: min(done, expected - 1)], {"stopped": broken}]


def _talk(process: Process, request: bytes, expected: int, received: list[Report]) -> None:
    with suppress(OSError), process.requests:
        process.requests.write(request)
    with process.reports:
        _listen(process.reports, expected, received)


def _listen(reports: IO[bytes], expected: int, received: list[Report]) -> None:
    room = limits.REPORT_SIZE
    for _ in range(expected):
        line = reports.readline(room)
        room -= len(line)
        try:
            report = json.loads(line)
        except (ValueError, RecursionError):
            report = None
        if not isinstance(report, dict):
            report = {"stopped": "report" if line.endswith(b"\n") or not room else "crash"}
        received.append(report)
        if "stopped" in report or ("restart" in report and "name" in report):
            return
