"""Two ways to a fresh process: a fork of the warm one, or a new interpreter where there is none."""

import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import platformdirs
import psutil

import onequestion

from ..errors import UsageError
from .job import MEMORY_SETTING, Preload

# Those that a person or the system sends. Confined code can send none.
_FROM_OUTSIDE = {getattr(signal, name, None) for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")}


@dataclass
class Process:
    pid: int
    requests: IO[bytes]
    reports: IO[bytes]
    status: int = 0  # once it has ended

    @property
    def killed(self) -> bool:
        return -self.status in _FROM_OUTSIDE


class Broken(UsageError):
    """The sandbox itself has failed, whatever the submission."""

    def __str__(self) -> str:
        return f"The process that runs student code failed: {self.args[0]}. Run the command again."


class Forks:
    """Forks of a warm process, one at a time. Linux only."""

    def __init__(self, scratch: Path, confine: bool | str, hidden: list[Path]) -> None:
        self._complaints = ["the warm process ended"]
        self._loaded: set[str] = set()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._warm = subprocess.Popen(
                [*_command("warm"), str(confine), *map(str, hidden)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=scratch,
                env=_environment(scratch),
                start_new_session=True,
            )

    def load(self, preload: Preload) -> None:
        """Have the warm process do now what each later fork would have to."""
        if new := {name: cases for name, cases in preload.items() if name not in self._loaded}:
            self._loaded.update(new)
            theirs, ours = os.pipe()
            with suppress(OSError), os.fdopen(ours, "wb") as pipe:  # `start` reports a fault
                with os.fdopen(theirs, "rb"):
                    socket.send_fds(self._control, [b"load"], [theirs])
                pickle.dump(new, pipe)

    @contextmanager
    def start(self) -> Iterator[Process]:
        (their_input, requests), (reports, their_output) = os.pipe(), os.pipe()
        try:
            pid = self._ask("fork", [their_input, their_output])
        finally:
            os.close(their_input)
            os.close(their_output)
        process = Process(int(pid), os.fdopen(requests, "wb"), os.fdopen(reports, "rb"))
        try:
            yield process
        finally:
            process.status = int(self._ask("end", []))

    def _ask(self, request: str, pipes: list[int]) -> bytes:
        with suppress(OSError):
            socket.send_fds(self._control, [request.encode()], pipes)
            if reply := self._control.recv(64):
                return reply
        raise Broken(self.close())

    def close(self) -> str:
        """End the warm process, and return its last complaint."""
        self._control.close()
        if self._warm.returncode is None:
            self._complaints += self._warm.communicate()[1].decode(errors="replace").splitlines()
        return self._complaints[-1]


class Interpreters:
    """A new interpreter for each job: slow and unconfined, but it works on any system."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch

    def load(self, preload: Preload) -> None:
        """Nothing outlasts a job."""

    @contextmanager
    def start(self) -> Iterator[Process]:
        process = psutil.Popen(
            _command("child"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._scratch,
            env=_environment(self._scratch),
        )
        ours = Process(process.pid, process.stdin, process.stdout)
        try:
            yield ours
        finally:
            with suppress(psutil.Error):
                for member in [*process.children(recursive=True), process]:
                    with suppress(psutil.Error):
                        member.kill()
            ours.status = process.wait()

    def close(self) -> str:
        return "Python did not start"


def _command(module: str) -> list[str]:
    """With no environment to go by, Python has to be told where this process found its packages."""
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    ours = (str(Path(onequestion.__file__).parents[1]), str(Path(__file__).parents[2]))
    checkout = [entry for entry in ours if entry not in installed]
    start = (
        f"import sys; sys.path = {checkout!r} + sys.path + {installed!r}; "
        f"from {__package__}.{module} import main; main()"
    )
    return [sys.executable, "-P", "-c", start]


def _environment(scratch: Path) -> dict[str, str]:
    homes = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR")
    pools = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without which some Pythons do not start
    return {
        **{name: os.environ[name] for name in (*needed, MEMORY_SETTING) if name in os.environ},
        **dict.fromkeys(homes, str(scratch)),
        **dict.fromkeys(pools, "1"),  # a pool of threads does not survive a fork
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": platformdirs.user_cache_dir("onequestion"),  # its list of fonts is slow
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
