"""Call a student's function so that nothing it does wrong can stop the notebook."""

import builtins
import contextlib
import dis
import functools
import io
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from time import monotonic
from types import FrameType
from typing import Any

import numpy.random

STEPS = 4_000_000  # lines of student code a call; counted, so a slow machine changes nothing
# In a notebook, loops that sleep or make slow library calls run out of time too. It is counted in
# whole seconds that a new line finds gone, so one long pause, such as an import, counts as one.
SECONDS = 10
KEPT_OUTPUT = 200
NOTED = ("onequestion", "sklearn", "scipy")  # the libraries that could give an answer away
# Whether each library module is one of those, since one check may call it thousands of times.
_met: dict[str, bool] = {}
# `while True: pass` compiles to this, which never reaches a new line.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class EndlessLoop(BaseException):
    """Raised inside code that has run far longer than any answer needs."""


class OutOfTime(EndlessLoop):
    """The clock's doing, so it says nothing of whether the code is right."""


@dataclass
class Outcome:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""  # the end of what it printed
    called: set[tuple[str, str]] = field(default_factory=set)  # (module, function), of NOTED
    steps: int = 0


@functools.cache
def _is_library(module: str, filename: str) -> bool:
    package = str(module).partition(".")[0]
    return package in sys.stdlib_module_names or package == "onequestion" or "-packages" in filename


def is_students(frame: FrameType) -> bool:
    return not _is_library(frame.f_globals.get("__name__", ""), frame.f_code.co_filename)


class _Tail(io.TextIOBase):
    def __init__(self, charge: Callable[[int], None]) -> None:
        self.text, self.charge = "", charge

    def write(self, text: str) -> int:
        self.charge(10 + len(text) // 8)
        self.text = (self.text + text)[-KEPT_OUTPUT:]
        return len(text)


class Watch:
    """A trace function that counts the student's lines and notes their library calls."""

    def __init__(self, limit: int, clock: bool = False) -> None:
        self.limit, self.clock, self.steps = limit, clock, 0
        self.spare = max(limit, STEPS)  # less what libraries and printing have cost
        self.called: set[tuple[str, str]] = set()
        self.seconds_left, self.next_second = SECONDS * max(1, limit // STEPS), 0.0
        # A look at the clock costs more than a line does, so quick lines go by in strides.
        self.next_look, self.stride = 0 if clock else limit, 32
        self.tracer = self.on_line  # bound once, not on every line
        self.active, self.importing = True, False
        self.stopped: type[EndlessLoop] | None = None

    def charge(self, steps: int) -> None:
        """Work that runs none of the student's lines only ends a loop sooner, if there is much."""
        self.spare -= steps
        if self.spare < self.steps:
            self.limit = self.next_look = 0

    def on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        if self.importing:
            return None
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        if (noted := _met.get(module)) is None:
            if not _is_library(module, code.co_filename):
                frame.f_trace_opcodes = _JUMP_TO_ITSELF in code.co_code
                return self.on_line
            if code.co_name == "_find_and_load":
                self.importing = True
                return self.on_import
            if module in ("", "__main__") or "importlib" in module:
                return None  # a name that a student's code shares, or the importer's
            noted = _met[module] = module.startswith(NOTED)
        if noted and not code.co_flags & CO_GENERATOR:  # garbage collection wakes old ones
            self.called.add((module, code.co_name))
        self.spare -= 1 + noted  # as `charge` does, without the cost of calling it
        if self.spare < self.steps:
            self.limit = self.next_look = 0
        return None

    def on_import(self, frame: FrameType, event: str, arg: object) -> Any:
        """What a module runs as it is imported is not the student's doing."""
        if event == "return":
            self.importing = False
        return self.on_import

    def on_line(self, frame: FrameType, event: str, arg: object) -> Any:
        self.steps += 1
        if self.steps < self.next_look:
            return self.tracer
        if self.clock and (now := monotonic()) > self.next_second:
            if self.next_second:
                self.seconds_left, self.stride = self.seconds_left - 1, 0
            self.next_second = now + 1
        if (self.steps > self.limit or self.seconds_left <= 0) and event in ("line", "opcode"):
            self.stopped = EndlessLoop if self.steps > self.limit else OutOfTime
            raise self.stopped(_Tripwire(self))
        self.next_look = min(self.limit, self.steps + min(self.stride, self.steps // 16))
        return self.tracer


in_force: list[Watch] = []  # the innermost last


@dataclass
class _Tripwire:
    """Python stops tracing when a trace function raises, and a bare `except` would loop on.

    This rides in the exception, and turns tracing back on when the exception is thrown away.
    """

    watch: Watch

    def __del__(self) -> None:
        if self.watch.active:
            frame: FrameType | None = sys._getframe(1)
            while frame and frame.f_code is not watched.__code__:
                if is_students(frame):
                    frame.f_trace = self.watch.on_line
                frame = frame.f_back
            sys.settrace(self.watch.on_call)

    def __str__(self) -> str:
        return "the function did not finish"


def unwatched(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, exempt from the watch: for our own code that a student's code calls."""

    @functools.wraps(function)
    def exempt(*args: Any, **kwargs: Any) -> Any:
        watching = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(watching)

    return exempt


def call(
    function: Callable[..., Any], *args: Any, steps: int = STEPS, clock: bool = True
) -> Outcome:
    """Call `function(*args)`, keeping its printing, warnings and exceptions to ourselves."""
    with warnings.catch_warnings(action="ignore"):
        return watched(Watch(steps, clock), function, *args)


def watched(watch: Watch, function: Callable[..., Any], *args: Any) -> Outcome:
    """As `call`, for the many calls within one `on_its_own`."""
    outcome, previous = Outcome(called=watch.called), sys.gettrace()
    with Silence(watch.charge) as output:
        in_force.append(watch)
        sys.settrace(watch.on_call)
        try:
            outcome.value = function(*args)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome.error = error
        finally:
            watch.active = False
            sys.settrace(previous)
            in_force.pop()
    if watch.stopped and type(outcome.error) is not watch.stopped:
        outcome.value, outcome.error = None, watch.stopped("the function did not finish")
    outcome.printed, outcome.steps = output.text, watch.steps
    return outcome


class Silence:
    """Stands in for both streams, and keeps the end of what is printed."""

    def __init__(self, charge: Callable[[int], None] = lambda steps: None) -> None:
        self._ours = _Tail(charge), _Tail(charge)

    def __enter__(self) -> _Tail:
        self._theirs = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = self._ours
        return self._ours[0]

    def __exit__(self, *_: object) -> None:
        sys.stdout, sys.stderr = self._theirs


@contextlib.contextmanager
def no_keyboard() -> Iterator[None]:
    def refuse(prompt: object = "") -> str:
        raise EOFError("input() has nobody to ask")

    with contextlib.ExitStack() as undo:
        undo.callback(setattr, builtins, "input", builtins.input)
        builtins.input = refuse
        yield


@contextlib.contextmanager
def on_its_own() -> Iterator[None]:
    """No keyboard or warnings, and the same luck every time. The notebook gets its own back."""
    with no_keyboard(), warnings.catch_warnings(action="ignore"), contextlib.ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(numpy.random.set_state, numpy.random.get_state())
        random.seed(0)
        numpy.random.seed(0)
        yield
