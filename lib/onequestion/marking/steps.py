"""Follow an answer through one case, and write down what each line does to its variables."""

import ast
import inspect
import linecache
import re
import reprlib
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

from onequestion.marking import guard
from onequestion.marking.edits import bound
from onequestion.marking.replica import calculates, parsed
from onequestion.marking.spec import Case, Function
from onequestion.marking.values import fresh, show

LINES_FOLLOWED, MOST_ROWS = 3_000, 150
FIRST, LAST = 16, 6  # the steps that are kept of a long run
ITEMS = 4  # of one generator expression or lambda, on one step
OUTCOMES = {ast.If: ("False", "True"), ast.While: ("False", "True"), ast.For: ("no more", "")}


class _Brief(reprlib.Repr):
    """Short, and never uses up a generator or runs the student's own `__repr__`."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxlist, self.maxtuple, self.maxset, self.maxdict = 3, 8, 8, 8, 6
        self.maxother = 90

    def repr1(self, x: Any, level: int) -> str:
        if not calculates(x) or isinstance(x, Iterator):
            return f"<{type(x).__name__}>"
        if isinstance(x, float | str):
            return show(x[:30] if isinstance(x, str) else float(x))
        if isinstance(x, dict):
            items = [f"{self.repr1(k, 1)}: {self.repr1(x[k], level - 1)}" for k in list(x)[:6]]
            return "{" + ", ".join(items + ["..."] * (len(x) > 6)) + "}" if level > 0 else "{...}"
        if hasattr(x, "tolist"):
            return self.repr1(x.tolist(), level)
        return re.sub(r" at 0x\w+", "", super().repr1(x, level))


class _Follower(guard.Watch):
    def __init__(self, answer: Function) -> None:
        super().__init__(LINES_FOLLOWED)
        self.notebook = getattr(inspect.unwrap(answer), "__globals__", None)
        self.rows: list[dict[str, Any]] = []
        self.known: dict[FrameType, tuple[Any, dict[str, str]]] = {}  # statement, and variables
        self.brief, self.items = _Brief().repr, 0

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_globals is self.notebook and not self.stopped and event != "opcode":
            name = frame.f_code.co_name
            if name.isidentifier():
                self._follow(frame, event, arg)
            elif event == "return" and arg is not None and not name.endswith("comp>"):
                self._item(frame, arg)
        return super().on_line(frame, event, arg)

    def _held(self, frame: FrameType) -> dict[str, str]:
        return {
            id: self.brief(value)
            for id, value in frame.f_locals.items()
            if id.isidentifier() and not callable(value) and not isinstance(value, ModuleType)
            if id not in frame.f_code.co_freevars
        }

    def _item(self, frame: FrameType, value: object) -> None:
        """What a generator expression or a lambda has made of one item."""
        self.items += 1
        if self.items <= ITEMS + 1:
            given = ", ".join(f"{id} = {text}" for id, text in self._held(frame).items())
            note = f"for {given}: {self.brief(value)}" if self.items <= ITEMS else "and so on"
            self._note(frame, _statement(frame), [note])

    def _follow(self, frame: FrameType, event: str, arg: Any) -> None:
        now, (last, before) = _statement(frame), self.known.get(frame, (None, {}))
        within = event == "line" and now.lineno == getattr(last, "lineno", 0)
        if within or (event == "exception" and arg[0] in (StopIteration, GeneratorExit)):
            return
        held, notes = self._held(frame), []
        if last and event == "exception":
            notes = [f"raises {arg[0].__name__}"]
        elif last:
            notes = _effects(last, now.lineno if event == "line" else 0, before, held)
            yields = frame.f_code.co_flags & inspect.CO_GENERATOR
            if event == "return" and not (yields and arg is None):
                notes.append(f"{'gives' if yields else 'returns'} {self.brief(arg)}")
        elif self.known and frame not in self.known:  # a helper, or the function calling itself
            last = ast.Pass(lineno=frame.f_code.co_firstlineno)
            notes = ["a new call", *(f"{id} = {text}" for id, text in held.items())]
        if last:
            self._note(frame, last, notes)
        self.known[frame], self.items = (None if event == "exception" else now, held), 0

    def _note(self, frame: FrameType, statement: ast.stmt, notes: list[str]) -> None:
        source = (
            linecache.getline(frame.f_code.co_filename, statement.lineno).expandtabs(4).rstrip()
        )
        # Short notes share a row, and long ones would run off the page.
        together = ", ".join(notes)
        for note in [together] if len(together) <= 30 else notes:
            self.rows.append({"line": statement.lineno, "source": source, "note": note})
        if len(self.rows) > MOST_ROWS:
            self.charge(guard.STEPS)  # which stops it


def _statement(frame: FrameType) -> ast.stmt:
    """The one that is running, or of which the heading is."""
    line, source = frame.f_lineno or 0, "".join(linecache.getlines(frame.f_code.co_filename))
    around = [node for node in parsed(source) if node.lineno <= line <= node.end_lineno]
    around = [node for node in around if isinstance(node, ast.stmt)]
    return max(around, key=lambda node: node.lineno, default=ast.Pass(lineno=line))


def _effects(done: Any, next_line: int, before: dict[str, str], held: dict[str, str]) -> list[str]:
    """Which way a statement went, and the variables that it set or changed."""
    outcome = ""
    if type(done) in OUTCOMES and done.body[0].lineno > done.lineno:
        outcome = OUTCOMES[type(done)][done.body[0].lineno <= next_line <= done.body[-1].end_lineno]
    targets = [] if outcome else getattr(done, "targets", [getattr(done, "target", ast.Pass())])
    assigned = {bound(node) for target in targets for node in ast.walk(target)}
    shown = [id for id in held if id in assigned or before.get(id) != held[id]]
    return [f"{id} = {held[id]}" for id in shown] + [outcome] * bool(outcome)


def steps(answer: Function, case: Case) -> list[dict[str, Any]]:
    """Rows as JSON. One whose line is 0 stands for those left out."""
    follower = _Follower(answer)
    guard.watched(follower, answer, *fresh(case))
    rows, gap = follower.rows, {"line": 0, "source": "", "note": ""}
    if follower.stopped:
        return [*rows[: FIRST + LAST], gap]
    return rows if len(rows) <= FIRST + LAST + 1 else [*rows[:FIRST], gap, *rows[-LAST:]]
