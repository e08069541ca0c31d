"""Runs a job to its end, watching the limits and starting afresh after a step that breaks one."""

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
from .job import LIBRARIES, MB, CannotConfine, Job, Probe, Report, Run, Step, libraries_for
from .meter import TICK, WHOLE_JOB, Meter
from .processes import Broken, Forks, Interpreters, Process, new_scratch

CAN_FORK = sys.platform == "linux"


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

    def __init__(self, confine: bool, hidden: Iterable[Path], seconds: float) -> None:
        self._confine, self._seconds = confine, seconds
        self._libraries: set[str] = set()
        self._scratch = new_scratch()
        hidden = [path.resolve() for path in (*hidden, Path(tempfile.gettempdir()))]
        self._processes = (
            Forks(self._scratch, confine, hidden) if CAN_FORK else Interpreters(self._scratch)
        )
        self._proven = False

    def prove(self) -> None:
        """Run a job with no student in it, so that a broken sandbox is never held against one."""
        if self._proven:
            return
        try:
            job = Job([Run(0, marshal.dumps(compile("", "", "exec")))], {}, {})
            if self._attempt(job, job.steps, Meter(60, self._scratch))[0].get("stopped"):
                raise Broken(self._processes.close())
        except Broken as error:
            if self._confine:
                raise CannotConfine(error.args[0]) from None
            raise
        self._proven = True

    def run(self, job: Job) -> list[Report]:
        """A report for each step. One that broke a limit holds `stopped`, which names the limit."""
        self.prove()
        self._libraries |= libraries_for(job.imports)
        meter = Meter(self._seconds, self._scratch)
        steps = dict(enumerate(job.steps))
        reports: dict[int, Report] = {}
        while any(isinstance(step, Probe) for step in steps.values()):
            if meter.exhausted:
                reports |= {at: {"stopped": "total"} for at in steps if at not in reports}
                break
            for at, report in zip(list(steps), self._attempt(job, list(steps.values()), meter)):
                reports[at], step = report, steps[at]
                if isinstance(step, Probe):
                    self._note_libraries(report.get("libraries"))
                    del steps[at]
                if "stopped" in report:
                    steps = _around(steps, at, step)
        return [reports.get(at, {}) for at in range(len(job.steps))]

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
        }.get(str(limit), "crashed or ended Python")

    def close(self) -> None:
        self._processes.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _note_libraries(self, loaded: object) -> None:
        if isinstance(loaded, list):
            self._libraries.update(name for name in LIBRARIES if name in loaded)

    def _attempt(self, job: Job, steps: list[Step], meter: Meter) -> list[Report]:
        """Reports from one process, up to the step at which it ended."""
        received: list[Report] = []
        try:
            with self._processes.start(self._libraries) as process:
                # Only now, or the warm process could read one as it imports, like a matplotlibrc.
                for name, content in job.files.items():
                    (self._scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    (self._scratch / name).write_bytes(content)
                request = pickle.dumps((steps, job.sources))
                talk = Thread(target=_talk, args=(process, request, len(steps), received))
                talk.daemon = True
                talk.start()
                meter.start(process.pid)
                while True:
                    talk.join(TICK)
                    if not talk.is_alive():
                        return received
                    done = len(received)
                    if broken := meter.broken_limit(done):
                        return [*received[: min(done, len(steps) - 1)], {"stopped": broken}]
        except OSError as error:  # such as a full disk, which must not pass for a wrong answer
            raise Broken(error) from error
        finally:
            self._empty_scratch()

    def _empty_scratch(self) -> None:
        with suppress(FileNotFoundError):  # a warm process that fails takes the folder with it
            for entry in self._scratch.iterdir():
                if entry.is_dir():
                    shutil.rmtree(entry, ignore_errors=True)
                else:
                    entry.unlink()


def _around(steps: dict[int, Step], at: int, fatal: Step) -> dict[int, Step]:
    """The steps to try next, after the one at `at` has taken its process down."""
    if isinstance(fatal, Probe):
        return {
            place: replace(step, without=(*step.without, fatal.problem))
            if isinstance(step, Probe) and step.problem != fatal.problem
            else step
            for place, step in steps.items()
        }
    return {
        place: step
        for place, step in steps.items()
        if place < at or isinstance(step, Probe) or step.cell != fatal.cell
    }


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
            report = {"stopped": "report" if line else "crash"}
        received.append(report)
        if "stopped" in report or ("restart" in report and "name" in report):
            return
