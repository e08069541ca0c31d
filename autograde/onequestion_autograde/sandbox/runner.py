"""Runs a job to its end, watching the limits and starting afresh after a step that breaks one."""

import json
import marshal
import os
import pickle
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import IO

import psutil

from . import job as limits
from .job import LIBRARIES, MB, CannotConfine, Job, Probe, Report, Run, Step
from .processes import Broken, Forks, Interpreters, Process, new_scratch

CAN_FORK = sys.platform == "linux"
TICK = 0.05
WHOLE_JOB = 30  # times the limit of one step
STARVED = 30  # times a limit, on the wall clock; for systems that do not show who is asleep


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
            if self._attempt(job, job.steps, _Clock(60))[0].get("stopped"):
                raise Broken(self._processes.close())
        except Broken as error:
            if self._confine:
                raise CannotConfine(error.args[0]) from None
            raise
        self._proven = True

    def run(self, job: Job) -> list[Report]:
        """A report for each step. One that broke a limit holds `stopped`, which names the limit."""
        self.prove()
        self._libraries |= job.libraries & LIBRARIES
        clock = _Clock(self._seconds)
        steps = dict(enumerate(job.steps))
        reports: dict[int, Report] = {}
        while any(isinstance(step, Probe) for step in steps.values()):
            if clock.total > self._seconds * WHOLE_JOB:
                reports |= {at: {"stopped": "total"} for at in steps if at not in reports}
                break
            for at, report in zip(list(steps), self._attempt(job, list(steps.values()), clock)):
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

    def _attempt(self, job: Job, steps: list[Step], clock: "_Clock") -> list[Report]:
        """Reports from one process, up to the step at which it ended."""
        received: list[Report] = []
        try:
            for name, content in job.files.items():
                (self._scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (self._scratch / name).write_bytes(content)
            with self._processes.start(self._libraries) as process:
                request = pickle.dumps((steps, job.sources))
                talk = Thread(target=_talk, args=(process, request, len(steps), received))
                talk.daemon = True
                talk.start()
                clock.start(process.pid)
                while True:
                    talk.join(TICK)
                    if not talk.is_alive():
                        return received
                    done = len(received)
                    if broken := clock.broken_limit(done) or self._too_much_written():
                        return [*received[: min(done, len(steps) - 1)], {"stopped": broken}]
        except OSError as error:  # such as a full disk, which must not pass for a wrong answer
            raise Broken(error) from error
        finally:
            clock.stop()
            self._empty_scratch()

    def _too_much_written(self) -> str | None:
        size = count = 0
        for folder, _, names in os.walk(self._scratch):
            count += len(names)
            if count > limits.FILES:
                return "disk"
            for name in names:
                with suppress(OSError):
                    size += Path(folder, name).lstat().st_size
        return "disk" if size > limits.DISK else None

    def _empty_scratch(self) -> None:
        with suppress(FileNotFoundError):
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


class _Clock:
    """Charges a job for computing and for sleeping, but not for waiting its turn on a busy core."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.total = 0.0

    def start(self, pid: int) -> None:
        self._pid, self._step, self._cpu = pid, -1, 0.0
        self._looked = self._step_began = time.monotonic()
        self._step_total = 0.0

    def stop(self) -> None:
        self.total += TICK  # even the shortest attempt counts, so that restarts come to an end

    def broken_limit(self, step: int) -> str | None:
        try:
            process = psutil.Process(self._pid)
            # On Windows, an environment's python.exe only starts the real one.
            family = [process] if CAN_FORK else [process, *process.children(recursive=True)]
            cpu = sum(sum(member.cpu_times()[:2]) for member in family)
            memory = sum(member.memory_info().rss for member in family)
            threads = process.num_threads()
            waiting = process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        except psutil.Error:
            cpu, memory, threads, waiting = self._cpu, 0, 0, False
        now = time.monotonic()
        spent = max(cpu - self._cpu, 0 if waiting else min(now - self._looked, 2 * TICK))
        self._cpu, self._looked = cpu, now
        self.total += spent
        if step == self._step:
            self._step_total += spent
        else:
            self._step, self._step_total, self._step_began = step, 0.0, now

        if self._step_total > self._seconds or now - self._step_began > self._seconds * STARVED:
            return "time"
        if self.total > self._seconds * WHOLE_JOB:
            return "total"
        if memory > limits.MEMORY + 512 * MB:  # the libraries' share is not the student's
            return "memory"
        return "threads" if threads > limits.THREADS else None
