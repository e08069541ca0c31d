"""Run a student's function on the cases, and write down what it does."""

import builtins
import contextlib
import dis
import inspect
import linecache
import traceback
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from onequestion import guard
from onequestion.marking.spec import Case, Function, Spec
from onequestion.marking.values import MAX_TEXT, encode, fresh

LIBRARIES = ("onequestion", "sklearn", "scipy")
WHOLE_ANSWERS = ("onequestion.exercises", "sklearn.tree", "sklearn.ensemble")
TOO_COSTLY_TO_REPEAT = ("EndlessLoop", "MemoryError", "RecursionError")
MAX_WORDS = 300


def repeated(spec: Spec, cases: list[Case]) -> range:
    """The cases that are tried a second time, to catch an answer that remembers earlier calls."""
    return range(0) if spec.margin else range(0, len(cases), max(1, len(cases) // 5))


def probe(spec: Spec, answer: Any, cases: list[Case]) -> dict[str, Any]:
    if not callable(answer):
        return {"instead": "..." if answer is ... or answer is None else type(answer).__name__}
    functions = _own_functions(answer)
    words = {word for function in functions for word in _words(function.__code__)}
    seen: dict[str, Any] = {
        "words": sorted(words)[:MAX_WORDS],
        "reads_arguments": _reads_arguments(answer),
        "calls": observe(spec, answer, cases),
    }
    # To tell whose fault a failure is, try again on top of right versions of the earlier answers.
    used = {id: earlier for id, earlier in spec.foundations().items() if id in words}
    with _standing_in(functions, used) as theirs:
        repaired = observe(spec, answer, cases) if theirs else seen["calls"]
    if repaired != seen["calls"]:
        seen["repaired"] = repaired
        seen["foundations"] = {
            id: observe(used[id], own, used[id].cases()) if callable(own) else None
            for id, own in theirs.items()
        }
    return seen


def observe(spec: Spec, answer: Function, cases: list[Case]) -> list[dict[str, Any]]:
    calls = []
    with _no_keyboard():
        for case in cases + [cases[i] for i in repeated(spec, cases)]:
            calls.append(_observe_one(spec, answer, case))
            if calls[-1].get("error", {}).get("type") in TOO_COSTLY_TO_REPEAT:
                break
    return calls


def _observe_one(spec: Spec, answer: Function, case: Case) -> dict[str, Any]:
    args = fresh(case)
    outcome = guard.call(
        lambda: (encode(answer(*args)), repr(args) != repr(case)), steps=spec.steps
    )
    seen: dict[str, Any] = {}
    if outcome.error is not None:
        seen["error"] = describe(outcome.error)
    else:
        seen["value"], seen["changed"] = outcome.value
        if seen["value"] is None:
            seen["printed"] = outcome.printed
    seen["borrowed"] = any(
        module.startswith(WHOLE_ANSWERS)
        or (module.startswith(LIBRARIES) and (function == spec.id or function in spec.forbids))
        for module, function in outcome.called
    )
    return seen


def describe(error: BaseException) -> dict[str, Any]:
    """An exception, at the last line of the student's own code that it passed through."""
    message = guard.call(str, error).value or ""
    seen = {"type": type(error).__name__, "message": message[:MAX_TEXT], "line": 0, "source": ""}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if guard.is_students(frame):
            source = linecache.getline(frame.f_code.co_filename, line or 0)
            seen |= {"line": line or 0, "source": source.strip()[:MAX_TEXT]}
    return seen


@contextlib.contextmanager
def _no_keyboard() -> Iterator[None]:
    def refuse(prompt: object = "") -> str:
        raise EOFError("input() has nobody to ask")

    asks, builtins.input = builtins.input, refuse
    try:
        yield
    finally:
        builtins.input = asks


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _cells(function: FunctionType) -> dict[str, Any]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or ()))


def _own_functions(answer: Function) -> list[FunctionType]:
    """The answer, and the functions from the same notebook that it mentions."""
    first = inspect.unwrap(answer)
    found = [first] if isinstance(first, FunctionType) else []
    for function in found:
        names = {name for code in _codes(function.__code__) for name in code.co_names}
        mentioned = [function.__globals__.get(name) for name in sorted(names)]
        with contextlib.suppress(ValueError):  # a cell that has not been filled yet
            mentioned += [cell.cell_contents for cell in _cells(function).values()]
        for other in mentioned:
            is_own = isinstance(other, FunctionType) and other.__globals__ is first.__globals__
            if is_own and other not in found:
                found.append(other)  # type: ignore[arg-type]
    return found


def _words(code: CodeType) -> Iterator[str]:
    """The names and operators in the code, which tell apart mistakes that behave alike."""
    for inner in _codes(code):
        yield from (name[:40] for name in inner.co_names + inner.co_freevars)
        for step in dis.get_instructions(inner):
            if step.opname == "BINARY_OP":
                yield step.argrepr.removesuffix("=")
            elif step.opname == "COMPARE_OP":
                yield step.argval
            elif step.opname == "IS_OP":
                yield "is"


def _reads_arguments(answer: Function) -> bool:
    if not isinstance(answer, FunctionType) or answer.__code__.co_flags & inspect.CO_VARARGS:
        return True
    code = answer.__code__
    parameters = set(code.co_varnames[: code.co_argcount])
    return any(
        parameters.intersection(step.argval if isinstance(step.argval, tuple) else [step.argval])
        for step in dis.get_instructions(code)
        if "LOAD_FAST" in step.opname or step.opname == "MAKE_CELL"
    )


@contextlib.contextmanager
def _standing_in(functions: list[FunctionType], used: dict[str, Spec]) -> Iterator[dict[str, Any]]:
    """Swap the reference in for the student's earlier answers, and yield those it replaced."""
    theirs: dict[str, Any] = {}
    with contextlib.ExitStack() as undo:
        for id, earlier in used.items():
            right = guard.unwatched(earlier.reference)
            namespace = functions[0].__globals__
            cell = next((_cells(f)[id] for f in functions if id in _cells(f)), None)
            own = cell.cell_contents if cell else namespace.get(id)
            if own is earlier.reference:
                continue
            theirs[id] = own
            if cell:
                undo.callback(setattr, cell, "cell_contents", own)
                cell.cell_contents = right
                continue
            if id in namespace:
                undo.callback(namespace.__setitem__, id, own)
            else:
                undo.callback(namespace.pop, id, None)
            namespace[id] = right
        yield theirs
