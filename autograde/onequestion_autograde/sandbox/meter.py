"""Measures a student's process from outside, against the limits that the kernel cannot keep."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from .job import DISK, FILES, MB, MEMORY, THREADS

TICK = 0.05  # seconds between readings
WHOLE_JOB = 30  # times the limit of one step
STARVED = 30  # times that limit by the clock, for systems that do not show who is asleep
LOADED = 512 * MB  # the libraries' share of memory


class Meter:
    """Charges a job for computing and for sleeping, but not for waiting its turn on a busy core."""

    def __init__(self, seconds: float, scratch: Path) -> None:
        self._seconds, self._scratch = seconds, scratch
        self._total = self._step_total = 0.0

    @property
    def exhausted(self) -> bool:
        return self._total > self._seconds * WHOLE_JOB

    def start(self, pid: int) -> None:
        self._pid, self._step, self._cpu, self._read_at = pid, -1, 0.0, time.monotonic()
        self._total += TICK  # even the shortest attempt counts, so that restarts come to an end

    def broken_limit(self, step: int) -> str | None:
        """Take a reading while `step` is running."""
        cpu, memory, threads, awake = self._read()
        now = time.monotonic()
        elapsed = min(now - self._read_at, 2 * TICK)  # grading itself may have been suspended
        spent = max(cpu - self._cpu, 0 if awake else elapsed)
        self._cpu, self._read_at = cpu, now
        self._total += spent
        if step == self._step:
            self._step_total += max(spent, elapsed / STARVED)
        else:
            self._step, self._step_total = step, 0.0
        broken = {
            "time": self._step_total > self._seconds,
            "total": self.exhausted,
            "memory": memory > MEMORY + LOADED,
            "threads": threads > THREADS,
            "disk": self._too_much_written(),
        }
        return next(filter(broken.get, broken), None)

    def _read(self) -> tuple[float, int, int, bool]:
        try:
            process = psutil.Process(self._pid)
            # On Windows, an environment's python.exe only starts the real one.
            family = [process, *process.children()] if psutil.WINDOWS else [process]
            return (
                sum(sum(member.cpu_times()[:2]) for member in family),
                sum(member.memory_info().rss for member in family),
                process.num_threads(),
                process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP),
            )
        except psutil.Error:
            return self._cpu, 0, 0, False

    def _too_much_written(self) -> bool:
        size = count = 0
        for folder, _, names in os.walk(self._scratch):
            count += len(names)
            if count > FILES:
                return True
            for name in names:
                with suppress(OSError):
                    size += Path(folder, name).lstat().st_size
        return size > DISK
