"""Whatever an answer returns, as plain data that can be sent, compared and shown."""

import itertools
import math
import pickle
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_ITEMS = 2_000
MAX_DEPTH = 40
MAX_TEXT = 200
TOLERANCE = 1e-7
_KINDS: dict[type, str] = {list: "list", tuple: "tuple", dict: "dict"}
_ALIKE = {Mapping: "dict", Set: "set", tuple: "tuple"}


@dataclass(frozen=True)
class Other:
    """A value that is not plain data. Only a description of it travels."""

    description: str


class Unordered(tuple[Any, ...]):
    """The members of a set."""

    def __repr__(self) -> str:  # results are remembered by their repr, and a set is not a tuple
        return f"Unordered({list(self)})"


class Column(list[Any]):
    """The members of an array or Series, which counts as a number when it holds just one."""


def encode(value: Any) -> Any:
    """Bounded JSON for any value. May run the student's code, as a generator does."""
    return _encode(value, itertools.count(), 0)


def _encode(value: Any, seen: Iterator[int], depth: int) -> Any:
    if next(seen) > MAX_ITEMS or depth > MAX_DEPTH:
        raise OverflowError("the result is far larger than any answer to this problem")
    if type(value) in (int, float, bool) and abs(value) < 2**53:
        return value
    if type(value) is str:
        return value[:MAX_TEXT]
    if not (kind := _KINDS.get(type(value))):  # the usual ones are spared the slow tests
        if is_array := hasattr(value, "__array__") and not isinstance(value, type):
            value = np.asarray(value).tolist()
        if isinstance(value, str | type) or not isinstance(value, Iterable):
            return _single(value)
        kinds = (name for base, name in _ALIKE.items() if isinstance(value, base))
        kind = "column" if is_array else next(kinds, "list")
    members = value.items() if kind == "dict" else value
    return {kind: [_encode(member, seen, depth + 1) for member in members]}


def _single(value: Any) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)[:MAX_TEXT]
    if isinstance(value, int) and abs(value) < 2**53:
        return int(value)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return {"other": "..." if value is ... else f"<{type(value).__name__}>"}
    return number if math.isfinite(number) else {"float": str(number)}


def decode(data: Any, depth: int = 0) -> Any:
    """The inverse of `encode`. Raises ValueError or TypeError on anything it did not write."""
    if isinstance(data, str):
        return data[:MAX_TEXT]
    if isinstance(data, int) and abs(data) >= 2**53:
        return float(data)
    if data is None or isinstance(data, int | float):
        return data
    if not isinstance(data, dict) or depth > MAX_DEPTH:
        raise ValueError("not an encoded value")
    ((kind, content),) = data.items()
    if kind == "float":
        return float(content)
    if kind == "other":
        return Other(str(content)[:MAX_TEXT])
    if len(content) > MAX_ITEMS:
        raise ValueError("not an encoded value")
    makers = {"dict": dict, "set": Unordered, "tuple": tuple, "list": list, "column": Column}
    return makers[kind](decode(member, depth + 1) for member in content)


def plain(value: Any) -> Any:
    """The value as the judge would receive it."""
    if type(value) in (list, tuple) and len(value) < 10:
        return type(value)(map(plain, value))
    return value if type(value) in (float, int, str) else decode(encode(value))


def fresh(value: Any) -> Any:
    """A deep copy in which equal values are separate objects, as they are when read from a file."""
    if type(value) is int:
        return value + 0
    if isinstance(value, str):
        return (value + ".")[:-1]
    if isinstance(value, dict):
        return {key: fresh(member) for key, member in value.items()}
    return type(value)(map(fresh, value)) if isinstance(value, list | tuple) else value


def copied(value: Any) -> Any:
    """A deep copy that is quick enough for large cases."""
    return pickle.loads(pickle.dumps(value))


def size(value: Any) -> int:
    """How many items there are in a value, however they are nested."""
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list | tuple):
        return 1
    return len(value) if set(map(type, value)) <= {int, float, str} else sum(map(size, value))


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) and not isinstance(value, Unordered)


def close(got: Any, want: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether two plain values agree. A list, a tuple and an array are alike."""
    if is_number(want):
        if isinstance(got, Column) and len(got) == 1:
            got = got[0]
        if not is_number(got):
            return False
        return got == want or abs(got - want) <= tolerance or (got != got and want != want)
    if is_sequence(want):
        return (
            is_sequence(got)
            and len(got) == len(want)
            and all(close(a, b, tolerance) for a, b in zip(got, want))
        )
    if isinstance(want, dict):
        return (
            isinstance(got, dict)
            and got.keys() == want.keys()
            and all(close(got[key], want[key], tolerance) for key in want)
        )
    return bool(got == want)


def numbers_in(value: Any) -> Iterator[float]:
    if is_number(value):
        yield value
    elif is_sequence(value):
        for member in value:
            yield from numbers_in(member)


def decimals(number: float) -> int:
    """How many decimal places the number has, up to 9."""
    return next((n for n in range(9) if abs(number - round(number, n)) < 1e-13), 9)


def cut(number: float, digits: int) -> str:
    """So many decimal places or, for a small number, significant digits."""
    return f"{number:.{digits}f}" if abs(number) >= 0.1 else f"{number:.{digits}g}"


def show(value: Any, digits: int = 3) -> str:
    """The value as a student would type it, with fractions cut to so many significant digits."""
    if isinstance(value, Other):
        return value.description
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value)
        if decimals(value) <= digits + 1:
            return repr(round(value, digits + 1) + 0.0)
        return cut(value, digits)
    if isinstance(value, str):
        return '"' + repr(value)[1:-1].replace("`", "'") + '"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{show(k)}: {show(v, digits)}" for k, v in value.items()) + "}"
    if isinstance(value, list) and len(value) > 15 and (short := _abridged(value, digits)):
        return short
    if isinstance(value, list | tuple):
        ends = "{}" if isinstance(value, Unordered) else "()" if isinstance(value, tuple) else "[]"
        shown = [show(member, digits) for member in value[:40]]
        shown += [f"… {len(value):,} in all"] * (len(value) > 40)
        return ends[0] + ", ".join(shown) + ends[1]
    return repr(value)


def shortened(text: str, width: int) -> str:
    """Cut between two words if it is too long, or within the first if that is."""
    return text if len(text) <= width else (text[:width].rpartition(" ")[0] or text[:width]) + " …"


def _abridged(values: list[Any], digits: int) -> str:
    """A long list as an expression that a student can paste, if it has a short one."""
    if not all(isinstance(value, int | float | str) for value in values):
        return ""
    if repr(values) == repr(list(range(len(values)))):
        return f"list(range({len(values)}))"
    runs = [(show(value, digits), len(list(run))) for value, run in itertools.groupby(values)]
    if len(runs) > 6:
        return ""
    return " + ".join(f"[{shown}]" + f" * {times}" * (times > 1) for shown, times in runs)
