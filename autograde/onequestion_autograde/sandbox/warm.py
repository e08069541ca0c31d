"""The warm process: loads the libraries once, then forks for each job.

It starts from a new interpreter with an empty environment, and is told only libraries, problems and
their cases. It passes on a job's two pipes and never reads them, so no fork can find another
submission, or the secret, in its memory.
"""

import gc
import importlib
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from onequestion import exercises

from . import child
from .account import AsAccount
from .confine import Confinement, limit
from .job import Preload
from .priming import prime, prime_library, prime_search
from .scratch import empty

COMMON = ("collections", "copy", "dataclasses", "decimal", "fractions", "statistics", "numpy.ma")


def main() -> None:
    """Serve the socket on standard input. Arguments: how to confine, and what to hide."""
    control = socket.socket(fileno=0)
    scratch = Path.cwd()
    try:
        hidden = [Path(path) for path in sys.argv[2:]]
        confinement = _confinement(sys.argv[1], scratch, hidden)
        gc.set_threshold(50_000)
        exercises.use(None)  # a class's own are loaded only once confined
        for name in COMMON:
            importlib.import_module(name)
        prime_search()
        with suppress(ConnectionError):
            _serve(control, confinement)
    finally:
        empty(scratch)  # also when grading itself was killed
        scratch.rmdir()
    os._exit(0)


def _confinement(how: str, scratch: Path, hidden: list[Path]) -> Confinement | None:
    if how == "False":
        return None
    return Confinement(scratch, hidden) if how == "True" else AsAccount(how, scratch, hidden)


def _serve(control: socket.socket, confinement: Confinement | None) -> None:
    while True:
        request, pipes, _, _ = socket.recv_fds(control, 16, 2)
        if not pipes:
            return
        if request == b"load":
            with os.fdopen(pipes[0], "rb") as preload:
                _load(pickle.load(preload))
            continue
        gc.freeze()  # or each fork's first collection would copy every page of the heap
        if (pid := os.fork()) == 0:
            _become_child(pipes, confinement)
        for pipe in pipes:
            os.close(pipe)
        try:
            control.send(b"%d" % pid)
            control.recv(16)  # until told, so that the id stays this child's while it is watched
        finally:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)  # unconfined, it may have children of its own
            os.kill(pid, signal.SIGKILL)
            status = os.waitpid(pid, 0)[1]
        control.send(b"%d" % os.waitstatus_to_exitcode(status))


def _load(preload: Preload) -> None:
    for name, cases in preload.items():
        with suppress(Exception):  # such as on a class's own problem; a fork will do the work
            prime_library(name) if cases is None else prime(name, pickle.loads(cases))


def _become_child(pipes: list[int], confinement: Confinement | None) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.dup2(pipes[0], 0)
        os.dup2(pipes[1], 1)
        limit()
        if confinement:
            confinement.apply()
        os.closerange(3, 1024)
        child.main()
    except BaseException as error:
        print(error, file=sys.stderr, flush=True)
    finally:
        os._exit(1)
