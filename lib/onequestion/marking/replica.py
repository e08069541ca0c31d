"""A copy of an answer, made from its source, that can be edited and run without touching it."""

import __future__

import ast
import builtins
import copy
import functools
import inspect
import itertools
import linecache
import math
import random
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

from onequestion.marking import own_code
from onequestion.marking.edits import FUNCTIONS, Edit, but, rebuilt, values, variables
from onequestion.marking.meter import Meter, metered, placed
from onequestion.marking.spec import Function
from onequestion.marking.values import size

# Edited code is run only if all that it can reach is for calculating: no files, clocks or threads.
CALCULATING = {
    *("bisect", "builtins", "collections", "copy", "dataclasses", "decimal", "fractions"),
    *("functools", "heapq", "itertools", "math", "numpy", "onequestion", "operator", "pandas"),
    *("random", "scipy", "statistics", "typing", "_bisect", "_functools", "_heapq", "_operator"),
}
WITHHELD = {"breakpoint", "compile", "eval", "exec", "exit", "help", "input", "open", "quit"}
MOST_NODES = 1_500
MOST_DATA = 2_000


class NoReplica(Exception):
    """The source is not to be had, or the answer uses something that a copy must not."""


@dataclass(frozen=True)
class Definition:
    node: ast.FunctionDef | ast.Lambda
    lines: Sequence[str]  # of the whole cell or file


def definition(function: FunctionType) -> Definition:
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    for node in parsed("".join(lines)):
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            continue
        first = (getattr(node, "decorator_list", None) or [node])[0].lineno
        if (getattr(node, "name", "<lambda>"), first) != (code.co_name, code.co_firstlineno):
            continue
        # A file may have changed since it was run, and one line may hold several lambdas.
        if set(variables(node)) >= set(code.co_varnames[: code.co_argcount]):
            text = "".join(lines[node.lineno - 1 : node.end_lineno])
            if all(word in text or word.startswith("__") for word in code.co_names):
                return Definition(node, lines)
    raise NoReplica


@functools.lru_cache(maxsize=8)
def parsed(source: str) -> list[Any]:
    """Its statements and lambdas, the outermost first."""
    try:
        return [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.stmt | ast.Lambda)]
    except (SyntaxError, ValueError):
        return []


def calculates(value: Any) -> bool:
    """Whether the value is plain data, or a module or function that only calculates."""
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return str(home or type(value).__module__).partition(".")[0] in CALCULATING


def _import(module: str, *args: Any) -> ModuleType:
    if module.partition(".")[0] not in CALCULATING:
        raise ImportError(module)
    return builtins.__import__(module, *args)


_BUILTINS = {
    # An edit may turn `log` into `log2`, which the student has not imported.
    **{
        id: getattr(module, id)
        for module in (math, random, itertools)
        for id in itertools.chain(*FUNCTIONS)
        if hasattr(module, id)
    },
    **{id: value for id, value in vars(builtins).items() if id not in WITHHELD},
    "mean": statistics.fmean,
    "__import__": _import,
}


class Replica:
    """The answer and its helpers, on top of `given` versions of some names.

    An edit may also call what the `reference` calls, by names that no answer can spell.
    """

    def __init__(
        self, answer: Function, given: Mapping[str, Function], reference: Function
    ) -> None:
        first = inspect.unwrap(answer)
        if not isinstance(first, FunctionType):
            raise NoReplica
        self.tools = {f"our {f.__name__}": f for f in own_code.own_functions(reference)[1:]}
        self.name, self.meter = first.__name__, Meter([*given.values(), *self.tools.values()])
        self.definitions: dict[str, Definition] = {}
        self._data: dict[str, Any] = {}
        self._namespace: dict[str, Any] = {}
        self._shared = {**given, "__builtins__": _BUILTINS, "__name__": "", "_meter": self.meter}
        self._shared.update(self.tools)
        self._shared.pop(self.name, None)
        self._add(self.name, first)
        self.helpers = [id for id in {**given, **self.definitions} if id != self.name]

    def _add(self, name: str, function: FunctionType) -> None:
        self.definitions[name] = found = definition(function)
        nodes, local = list(ast.walk(found.node)), variables(found.node)
        if len(nodes) > MOST_NODES or len(self.definitions) > 10:
            raise NoReplica
        reachable = {**function.__globals__, **own_code.enclosed(function)}
        for id in dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name)):
            if id in local or id in self._shared or id in self.definitions or id not in reachable:
                continue
            value = reachable[id]
            own = inspect.unwrap(value) if callable(value) else None
            if isinstance(own, FunctionType) and own.__globals__ is function.__globals__:
                self._add(id, own)
            elif not calculates(value) or size(value) > MOST_DATA:
                raise NoReplica
            elif callable(value) or isinstance(value, ModuleType):
                self._shared[id] = value
            else:
                self._data[id] = value

    def describe(self, node: ast.expr | ast.stmt) -> dict[str, Any]:
        """Its line, and the part of that line that it takes up."""
        function, home = next(d for d in self.definitions.items() if node in ast.walk(d[1].node))
        text = home.lines[node.lineno - 1].rstrip().encode()  # the offsets count bytes
        start, end = (
            node.col_offset,
            node.end_col_offset if node.end_lineno == node.lineno else None,
        )
        before = len(text[:start].decode().lstrip())
        return {
            "line": node.lineno,
            "source": text.decode().strip(),
            "part": [before, before + len(text[start:end].decode())],
            "helper": "" if function == self.name else function,
        }

    def noting(self) -> Callable[[Callable[[ast.expr, Any], Any]], Function]:
        """What makes the answer pass each expression and its value through a given function."""
        nodes = [node for found in self.definitions.values() for node in values(found.node)]
        numbers = {node: number for number, node in enumerate(nodes)}

        def visit(node: Any) -> Any:
            new = metered(rebuilt(node, visit))
            if node not in numbers:
                return new
            args = [placed(ast.Constant, numbers[node]), new]
            return placed(ast.Call, placed(ast.Name, "_noted", ast.Load()), args, [])

        code = self._compile(visit)
        return lambda note: self._load(code, _noted=lambda at, value: note(nodes[at], value))

    def editable(self, edits: Sequence[Edit]) -> tuple[Callable[[Iterable[Edit]], Function], int]:
        """What makes the answer with any of these edits, and how much code that came to.

        Compiling takes far longer than a run, so all are compiled at once, each behind a switch.
        """
        board = _Switchboard(edits)
        code, switches = self._compile(board.switched), board.switches

        def make(chosen: Iterable[Edit]) -> Function:
            return self._load(code, _on={n for edit in chosen for n in switches[edit]})

        return make, _length(code)

    def _compile(self, visit: Callable[[Any], Any]) -> CodeType:
        body = []
        for name, found in self.definitions.items():
            new = rebuilt(found.node, visit)
            if isinstance(new, ast.Lambda):
                body.append(placed(ast.Assign, [placed(ast.Name, name, ast.Store())], new))
            else:
                body.append(but(new, name=name, decorator_list=[]))
        flags = __future__.annotations.compiler_flag
        return compile(ast.Module(body, []), "<edited>", "exec", flags, dont_inherit=True)

    def _load(self, code: CodeType, **extra: Any) -> Function:
        def answer(*args: Any) -> Any:
            namespace = self._namespace
            namespace.clear()  # afresh each time, so that no edit's doings reach another
            namespace.update(self._shared, **extra)
            namespace.update(copy.deepcopy(self._data) if self._data else {})
            exec(code, namespace)
            return namespace[self.name](*args)

        return answer


def _length(code: CodeType) -> int:
    return len(code.co_code) // 32 + sum(
        _length(c) for c in code.co_consts if isinstance(c, CodeType)
    )


class _Switchboard:
    """Turns `old` into `(new if 8 in _on else newer) if 7 in _on else old`; statements too."""

    ON = placed(ast.Name, "_on", ast.Load())

    def __init__(self, edits: Sequence[Edit]) -> None:
        self.switches: dict[Edit, list[int]] = {}
        self.options: dict[Any, list[tuple[int, Any]]] = {}
        self._plain: dict[Any, Any] = {}
        for number, edit in enumerate(edits):
            self.switches[edit] = [number]
            for node, new in edit.changes.items():
                self.options.setdefault(node, []).append((number, new))
                if not (isinstance(new, list) and node in new):
                    self.switches[edit].append(id(node))

    def plain(self, node: Any) -> Any:
        if node not in self._plain:
            self._plain[node] = metered(rebuilt(node, self.plain))
        return self._plain[node]

    def switched(self, node: Any) -> Any:
        old = metered(rebuilt(node, self.switched))
        if node not in self.options:
            return old
        if isinstance(node, ast.expr):
            (_, first), *others = self.options[node]
            chain = self.plain(first)
            for number, new in others:
                chain = placed(ast.IfExp, self._is_on(number), self.plain(new), chain)
            return placed(ast.IfExp, self._is_on(id(node)), chain, old)
        before, instead, after = [], [], []
        for number, block in self.options[node]:
            if node in block:  # it stays, and something is put beside it
                at = block.index(node)
                before += self._when(number, block[:at])
                after += self._when(number, block[at + 1 :])
            else:
                instead += self._when(number, block)
        kept = placed(ast.If, self._is_on(id(node)), instead, [old]) if instead else old
        return [*before, kept, *after]

    def _when(self, number: int, block: list[ast.stmt]) -> list[ast.stmt]:
        body = [self.plain(statement) for statement in block]
        return [placed(ast.If, self._is_on(number), body, [])] if body else []

    def _is_on(self, switch: int) -> Any:
        return placed(ast.Compare, placed(ast.Constant, switch), [ast.In()], [self.ON])
