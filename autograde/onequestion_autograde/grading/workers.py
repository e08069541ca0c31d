"""Marks submissions on every core: from a student's folder to verdicts."""

import gc
import multiprocessing
import os
import pickle
import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.synchronize import Semaphore
from multiprocessing.util import Finalize
from pathlib import Path
from threading import Thread
from typing import Any, Self, TypeVar

from onequestion import exercises

from ..errors import UsageError
from ..sandbox.job import CannotConfine
from ..sandbox.priming import prime
from ..sandbox.runner import CAN_FORK, Runner, require_confinement
from ..submission.assess import Assessor, Empty, Marked
from ..submission.files import Refused, storable
from ..submission.magics import python_of
from ..submission.scheme import Scheme

__all__ = ["CannotConfine", "Marked", "Marker", "Unreadable"]

AHEAD = 128  # submissions in hand, so that one slow one does not leave the other cores idle
Key = TypeVar("Key")


@dataclass(frozen=True)
class Unreadable:
    cause: str
    missing: bool = False  # nothing was handed in
    by_chance: bool = False  # another try may go better


class Marker:
    """A context manager. Its processes warm up in the background from the moment it is entered.

    `confine` may name an account, whose permissions then take the place of Landlock.
    `hidden` folders stay out of students' reach even if they lie among Python's libraries.
    `seconds` is the processor time allowed to one statement, or to trying one answer.
    `expected` are problems to load meanwhile.
    """

    def __init__(
        self,
        secret: str,
        confine: bool | str = True,
        workers: int | None = None,
        hidden: Iterable[Path] = (),
        seconds: float = 10.0,
        expected: Sequence[str] = (),
    ) -> None:
        self._confine, self.seconds = confine, seconds
        self._settings = (secret, confine, [path.resolve() for path in hidden], seconds)
        self._expected = expected
        self._workers = workers or _cores()
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        if self._confine is True:
            require_confinement()
        if self._workers == 1:
            self._worker = _Worker(*self._settings)
        else:
            context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
            # One core is left to this process, for which all the others will be waiting.
            spare_core, started = context.Semaphore(self._workers - 1), context.Value("i")
            start = (spare_core, started, self._expected, *self._settings)
            self._pool = ProcessPoolExecutor(self._workers, context, _start_worker, start)
            self._pool.submit(int)  # a pool starts at its first task
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        else:
            self._worker.runner.close()

    def mark_all(
        self, scheme: Scheme, submissions: Iterable[tuple[Key, Path]]
    ) -> Iterator[tuple[Key, Marked | Unreadable]]:
        """The outcome for each student's folder, in the order given."""
        lesson = pickle.dumps(scheme)
        waiting: deque[tuple[Key, Future[Marked | Unreadable]]] = deque()
        for key, submission in submissions:
            if not self._pool:
                yield key, self._worker.mark(lesson, submission)
                continue
            waiting.append((key, self._pool.submit(_mark, lesson, submission)))
            if len(waiting) >= AHEAD:
                key, outcome = waiting.popleft()
                yield key, outcome.result()
        while waiting:
            key, outcome = waiting.popleft()
            yield key, outcome.result()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # the largest pool that Windows allows


class _Worker:
    """Holds the secret and judges. It reads student code, but never runs any."""

    def __init__(
        self, secret: str, confine: bool | str, hidden: list[Path], seconds: float
    ) -> None:
        self.runner = Runner(confine, hidden, seconds)
        self._secret = secret
        self._lesson: bytes | None = None

    def warm_up(self, expected: Sequence[str]) -> None:
        exercises.use(None)
        # A class's own problems, and any fault in the sandbox, are met again with the first job.
        with suppress(ValueError, UsageError):
            cases = {id: exercises.find(id).cases(self._secret) for id in expected}
            self.runner.prove({id: pickle.dumps(each) for id, each in cases.items()})
            for id, each in cases.items():
                prime(id, each)
        python_of("%time 0")  # loads IPython, which some submission in most classes needs
        gc.freeze()  # sifting the libraries for garbage would free nothing

    def mark(self, lesson: bytes, submission: Path) -> Marked | Unreadable:
        if lesson != self._lesson:
            scheme = pickle.loads(lesson)
            exercises.use(scheme.declarations)
            self._lesson, self._assessor = lesson, Assessor(scheme, self._secret, self.runner)
        try:
            return self._assessor.assess(submission)
        except Empty:
            return Unreadable("The folder is empty.", missing=True)
        except Refused as refusal:
            return Unreadable(storable(str(refusal)))
        except UsageError:
            raise  # the sandbox is at fault, not this student
        except Exception as error:
            cause = storable(f"Marking failed on this submission: {error!r:.300}.")
            return Unreadable(cause, by_chance=True)


_worker: _Worker


def _start_worker(
    spare_core: Semaphore, started: Any, expected: Sequence[str], *settings: Any
) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()
    with spare_core:
        _keep_to_one_core(started)
        _worker = _Worker(*settings)
        Finalize(None, _worker.runner.close, exitpriority=0)
        _worker.warm_up(expected)


def _keep_to_one_core(started: Any) -> None:
    """A worker, its warm process and that one's forks take turns, and so can share a cache."""
    if hasattr(os, "sched_setaffinity"):
        with started.get_lock(), suppress(OSError):
            cores = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [cores[started.value % len(cores)]])
            started.value += 1


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once grading had been killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _mark(lesson: bytes, submission: Path) -> Marked | Unreadable:
    return _worker.mark(lesson, submission)
