"""Answers that grow trees all ask the library the same questions. Each is worked out once."""

import functools
import hashlib
import io
import pickle
import sys
from typing import Any, NoReturn, cast

from onequestion.marking import guard
from onequestion.marking.spec import F, Function

PRICE = 200  # in steps, whether or not the result was known, so that no mark depends on that
MOST_KEPT = 20_000
_known: dict[tuple[Function, bytes], bytes] = {}


class _Plain(pickle.Pickler):
    """Refuses all but built-in data, in which none of a student's code can hide."""

    def reducer_override(self, value: object) -> NoReturn:
        raise ValueError


def recalled(function: F) -> F:
    """Keep a pure function's results while a student's code is being tried, and only then."""

    @functools.wraps(function)
    def ask(*args: Any, **kwargs: Any) -> Any:
        if not guard.in_force or not (digest := _digest(args, kwargs)):
            return function(*args, **kwargs)
        if sys.gettrace():  # or it is our own code that asks
            guard.in_force[-1].called.add((function.__module__, function.__name__))
            guard.in_force[-1].charge(PRICE)
        return _result(function, digest, args, kwargs)

    return cast(F, ask)


@guard.unwatched
def _result(function: Function, digest: bytes, args: Any, kwargs: Any) -> Any:
    if len(_known) > MOST_KEPT:
        _known.clear()
    if (function, digest) not in _known:
        _known[function, digest] = pickle.dumps(function(*args, **kwargs))
    return pickle.loads(_known[function, digest])


def _digest(*values: Any) -> bytes:
    pickler = _Plain(text := io.BytesIO())
    pickler.fast = True  # equal data then give equal bytes, whichever parts they share
    try:
        pickler.dump(values)
    except (ValueError, RecursionError):
        return b""
    return hashlib.sha256(text.getvalue()).digest()
