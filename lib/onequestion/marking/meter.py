"""Count what edited code does, and stop it before it can loop, recurse or swell for long.

Lines will not do here: an edit can put any amount of work into one, as in `[0] * n ** n`.
"""

import ast
import math
import operator
import pickle
import sys
from collections.abc import Iterable, Iterator
from fractions import Fraction
from types import FunctionType, MethodType
from typing import Any

from onequestion.marking.edits import but, name

LARGEST = 30_000  # items in a collection, or a number that a library might make as many items of
LONGEST = 400  # bits in a whole number
MOST_LINES = 20_000  # of one call to the course's own library
PANDAS_CALL = 100
_SWELLING = {ast.Add: "add", ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}
_MAKERS = (
    *("itertools", "numpy", "pandas", "random", "scipy"),
    *(bytearray, bytes, pow, math.comb, math.factorial, math.perm),
)
_COLLECTIONS = (list, tuple, str, dict, set, range)


class Spent(BaseException):
    """Once raised, it is raised by every further call and turn of a loop."""


class Meter:
    """What `metered` code knows as `_meter`."""

    def __init__(self, references: Iterable[Any]) -> None:
        self.references = set(references)
        self.fuel = 0  # for the edited code's own calls and turns of loops
        self.elsewhere = 0  # an estimate of the work that libraries have done for it
        self._results: dict[tuple[Any, bytes], bytes] = {}

    def tick(self, cost: int = 1) -> bool:
        self.fuel -= cost
        if self.fuel < 0:
            raise Spent
        return True

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        return self._counted(iter(items))

    def _counted(self, items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            self.fuel -= 1
            if self.fuel < 0:
                raise Spent
            yield item

    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.tick()
        for value in (*args, *kwargs.values()) if kwargs else args:
            size = _size(value)
            if size > LARGEST or (type(value) is int and abs(value) > LARGEST and _makes(function)):
                raise Spent
            self.elsewhere += size // 32
        if type(function) in (FunctionType, MethodType):
            package = str(function.__module__).partition(".")[0]
            if package == "onequestion" or function in self.references:
                return self._remembered(function, args, kwargs)
            self.elsewhere += PANDAS_CALL if package == "pandas" else 3
        result = function(*args, **kwargs)
        return self._counted(result) if hasattr(type(result), "__next__") else result

    def _remembered(self, function: Any, args: Any, kwargs: Any) -> Any:
        """Most edits leave most calls to the course's library as they were, and some are slow."""
        self.tick(4)
        if type(function) is MethodType or "random" in function.__code__.co_names:
            return self._traced(function, args, kwargs)
        try:
            key = function, pickle.dumps((args, kwargs))
        except (TypeError, AttributeError, pickle.PicklingError):  # such as a generator
            return self._traced(function, args, kwargs)
        self.elsewhere += len(key[1]) // 16
        if key not in self._results:
            self._results[key] = pickle.dumps(self._traced(function, args, kwargs))
        return pickle.loads(self._results[key])

    def _traced(self, function: Any, args: Any, kwargs: Any) -> Any:
        """Even right code loops for ever, if it is given a tree that an edit has made circular."""
        limit, previous = self.elsewhere + MOST_LINES, sys.gettrace()

        def count(*_: Any) -> Any:
            self.elsewhere += 1
            if self.elsewhere > limit:
                raise Spent
            return count

        sys.settrace(count)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(previous)

    def operate(self, operation: str, left: Any, right: Any) -> Any:
        if type(left) is not float and type(right) is not float:
            a, b = _size(left), _size(right)
            if operation.endswith(("pow", "lshift")) and isinstance(right, int | Fraction):
                a *= abs(int(right))
            elif operation.endswith("mul") and isinstance(left, int) != isinstance(right, int):
                times, other = (left, right) if isinstance(left, int) else (right, left)
                a = len(other) * times if isinstance(other, _COLLECTIONS) else a
            if max(a, b) > LARGEST:
                raise Spent
        return getattr(operator, operation)(left, right)


def _makes(function: Any) -> bool:
    """Whether it may make as many items or digits as a number says, in one call."""
    home = (
        getattr(function, "__module__", None) or type(getattr(function, "__self__", 0)).__module__
    )
    return function in _MAKERS or home.partition(".")[0].lstrip("_") in _MAKERS


def _size(value: Any) -> int:
    """Items, or for an exact number its length on the scale where LONGEST bits are too many."""
    if isinstance(value, _COLLECTIONS):
        return len(value)
    if isinstance(value, int) or type(value) is Fraction:
        bits = max(value.numerator.bit_length(), value.denominator.bit_length())
        return bits * LARGEST // LONGEST if bits > 32 else bits
    size = getattr(value, "size", 0)
    return size if type(size) is int else 0


def placed(kind: Any, *fields: Any) -> Any:
    """A node that can be compiled."""
    return kind(*fields, lineno=1, col_offset=0)


_METHODS = {
    method: placed(ast.Attribute, but(name("_meter"), lineno=1, col_offset=0), method, ast.Load())
    for method in ("tick", "each", "call", "operate")
}


def _to(method: str, *args: ast.expr, keywords: Iterable[ast.keyword] = ()) -> Any:
    return placed(ast.Call, _METHODS[method], list(args), list(keywords))


def metered(node: Any) -> Any:
    """The node, whose children are metered already, with its own work sent through the meter."""
    match node:
        case ast.Call(function, args, keywords):
            return _to("call", function, *args, keywords=keywords)
        case ast.BinOp(left, op, right) if type(op) in _SWELLING:
            return _to("operate", placed(ast.Constant, _SWELLING[type(op)]), left, right)
        case ast.AugAssign(target, op, value) if type(op) in _SWELLING:
            in_place = placed(ast.Constant, "i" + _SWELLING[type(op)])
            result = _to("operate", in_place, but(target, ctx=ast.Load()), value)
            return placed(ast.Assign, [target], result)
        case ast.For() | ast.comprehension():
            return but(node, iter=_to("each", node.iter))
        case ast.While():
            return but(node, test=placed(ast.BoolOp, ast.And(), [_to("tick"), node.test]))
    return node
