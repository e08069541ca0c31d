"""Hooks in IPython: note each cell's run, and give errors a next step in place of a traceback."""

import dis
import functools
import linecache
import os
import warnings
from collections.abc import Iterator
from types import TracebackType
from typing import Any

from onequestion.marking import render
from onequestion.notebook import document, remedies, runs, screen, slips, taken
from onequestion.notebook.messages import Message
from onequestion.paths import course_folder


@functools.cache
def load_ipython_extension(shell: Any) -> None:
    watcher = Watcher(shell)
    # Python says this of `2(1 - p)`, which lacks no comma, and the error that follows has advice.
    warnings.filterwarnings("ignore", ".*perhaps you missed a comma", SyntaxWarning)
    shell.events.register("pre_run_cell", watcher.before)
    shell.events.register("post_run_cell", watcher.after)
    if not shell.custom_exceptions:  # IPython holds one handler, and the user's own comes first
        shell.set_custom_exc((Exception,), watcher.show)


class Watcher:
    def __init__(self, shell: Any) -> None:
        self.shell = shell

    def before(self, info: Any) -> None:
        cell = getattr(info, "cell_id", None) or ""  # older IPythons are not told
        runs.under_way = runs.Run(cell, info.raw_cell)
        request = getattr(self.shell, "parent_header", {})  # a terminal has none
        document.sent = request.get("metadata", {}).get("onequestion_screen", {})

    def after(self, result: Any) -> None:
        if result is None:  # the request was cancelled
            return
        words, line, advice = "", 0, ""
        if error := result.error_before_exec or result.error_in_exec:
            detail = error.msg if isinstance(error, SyntaxError) else error
            words = f"{type(error).__name__}: {detail}".splitlines()[0][:200]
            words = words.rstrip(":.?! ")  # it is quoted inside a sentence
            line = next((step.tb_lineno for step in self._own_steps(error)), 0)
            if self._in_lesson() and (advice := self._advice(error, result.info.raw_cell)):
                self._say(advice)
        run = runs.Run(runs.under_way.cell, result.info.raw_cell, words, line, advice)
        runs.history.append(run)

    def show(self, shell: Any, kind: type, error: Any, *_: Any, **__: Any) -> None:
        """Always ends in an error output, which stops Run All and which nbgrader scores as 0."""
        own = list(self._own_steps(error))
        in_lesson = bool(own) and self._in_lesson()
        remedy, pictures = self._help(error, own[-1]) if in_lesson else ("", [])
        validating = os.environ.get("NBGRADER_EXECUTION")  # its dialogue shows only errors
        brief = remedy or (own and _is_ours(error)) or (in_lesson and _is_a_librarys(own[-1]))
        if brief and not isinstance(error, Message):
            words = f"{kind.__name__}: {error}\nAt line {own[-1].tb_lineno}: {_source(own[-1])}"
            message = Message(remedy if remedy and validating else words)
            error._render_traceback_ = message._render_traceback_
        shell.showtraceback()
        if remedy:
            self._say(remedy)
        for data, metadata in pictures:
            shell.display_pub.publish(data, metadata)

    def _in_lesson(self) -> bool:
        if notebook := document.running():
            return notebook.is_lesson
        return "check" in self.shell.user_ns or bool(course_folder())

    def _say(self, remedy: str) -> None:
        box = render.box("What to do.", "", remedy, render.HINT_COLOUR)
        self.shell.display_pub.publish({"text/html": box, "text/plain": remedy})

    def _help(self, error: Exception, step: TracebackType) -> tuple[str, list[Any]]:
        """For a NameError, the remedy, and the pictures that running the cell wiped."""
        if not (isinstance(error, NameError) and error.name):
            return "", []
        notebook = document.running()
        remedy = remedies.for_name(error.name, _source(step), step.tb_frame, notebook)
        return remedy, notebook.pictures(runs.under_way.cell) if notebook else []

    def _advice(self, error: BaseException, source: str) -> str:
        """Plain words for any other error, unless it is ours and so has them already."""
        own = list(self._own_steps(error))
        if isinstance(error, KeyboardInterrupt):
            return slips.INTERRUPTED
        if halves := screen.split(document.running()):
            return halves
        if not own:
            return slips.in_syntax(error, source) if isinstance(error, SyntaxError) else ""
        if isinstance(error, NameError) and error.name:
            return ""
        if own[-1].tb_next:
            return slips.in_library(error) if _is_a_librarys(own[-1]) else ""
        return taken.explained(_source(own[-1]), self.shell.user_ns) or slips.in_own_code(error)

    def _own_steps(self, error: BaseException) -> Iterator[TracebackType]:
        """The steps of a traceback that are in the notebook's cells, outermost first."""
        return (
            step
            for step in _steps(error.__traceback__)
            if step.tb_frame.f_globals is self.shell.user_ns
        )


def _steps(step: TracebackType | None) -> Iterator[TracebackType]:
    while step:
        yield step
        step = step.tb_next


def _is_ours(error: BaseException) -> bool:
    """Whether this package raised it on purpose. A crash of ours keeps its traceback."""
    *_, last = _steps(error.__traceback__)
    operation = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]]
    return _package(last) == "onequestion" and operation == "RAISE_VARARGS"


def _is_a_librarys(last_own: TracebackType) -> bool:
    """Whether the error came from inside a library that the student's line called."""
    packages = set(map(_package, _steps(last_own.tb_next)))
    return bool(packages) and not packages & {"onequestion", "IPython"}


def _package(step: TracebackType) -> str:
    return step.tb_frame.f_globals.get("__name__", "").partition(".")[0]


def _source(step: TracebackType) -> str:
    return linecache.getline(step.tb_frame.f_code.co_filename, step.tb_lineno).strip()
