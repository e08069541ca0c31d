"""What `check` leaves in the notebook for grading: its score, and a copy of what it judged.

Anyone can forge the score, so it earns nothing. The copy is run again like any other answer.
"""

import ast
import html
import inspect
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from onequestion.marking.values import plain

ANSWER = "_answer"  # the variable in which a copy leaves the answer
LARGEST = 20_000  # bytes of one value
_RECORD = re.compile(
    r'<div data-problem="([^"]+)" data-score="(1|0\.5|0)" data-name="([^"]{0,200})"'
    r'(?: data-answer="([^"]*)")?>'
)


@dataclass(frozen=True)
class Copy:
    own: str = ""  # the answer's own lines, by which grading tells whether it was rewritten since
    code: str = ""  # a program that makes the answer again


@dataclass(frozen=True)
class SavedCheck:
    problem: str
    score: float
    name: str  # that a worked number was checked for
    copy: Copy = Copy()

    def around(self, shown: str) -> str:
        """The verdict's HTML, inside this record."""
        fields = {"problem": self.problem, "score": f"{self.score:g}", "name": self.name}
        if self.copy.code:
            fields["answer"] = json.dumps([self.copy.own, self.copy.code])
        record = " ".join(f'data-{key}="{html.escape(text)}"' for key, text in fields.items())
        return f"<div {record}>{shown}</div>"

    @classmethod
    def read(cls, output: str) -> "SavedCheck | None":
        if not (found := _RECORD.match(output)):
            return None
        problem, score, name, answer = map(html.unescape, found.groups(""))
        copy = Copy()
        with suppress(ValueError, TypeError, RecursionError):
            copy = Copy(*map(str, json.loads(answer)))
        return cls(problem, float(score), name, copy)


def copy_of(id: str, answer: Any) -> Copy:
    """Empty if the answer cannot be copied. What it needs may be missing too, as a class is."""
    notebook = vars(sys.modules["__main__"])
    with suppress(OSError, SyntaxError, TypeError, ValueError, OverflowError):
        if not callable(answer):
            typed = re.findall(rf"(?m)^{re.escape(id)} *=.*", "\n".join(notebook.get("In", ())))
            return Copy("".join(typed[-1:]), f"{ANSWER} = {plain(answer)!r}")
        if _is_own(function := inspect.unwrap(answer)):
            code = "\n".join(_making(ANSWER, answer, notebook, set()))
            return Copy(inspect.getsource(function), code)
    return Copy()


def _is_own(value: Any) -> bool:
    defined = isinstance(value, FunctionType) and value.__name__.isidentifier()
    return defined and value.__module__ == "__main__"


def _making(name: str, value: Any, notebook: dict[str, Any], made: set[str]) -> Iterator[str]:
    """Statements that give `name` this value, after those for the names that it uses."""
    if callable(value) and _is_own(function := inspect.unwrap(value)):
        source = textwrap.dedent(inspect.getsource(function))
        made.add(function.__name__)
        used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        for other in sorted(used.intersection(notebook) - {*function.__code__.co_varnames}):
            if other not in made:
                made.add(other)
                yield from _making(other, notebook[other], notebook, made)
        yield source
        if name != function.__name__:
            yield f"{name} = {function.__name__}"
    elif isinstance(value, ModuleType):
        yield f"import {value.__name__} as {name}"
    elif home := _home_of(value):
        yield f"from {home} import {value.__name__} as {name}"
    elif type(value).__module__ == "builtins" and sys.getsizeof(value) < LARGEST:
        with suppress(ValueError, SyntaxError):
            yield f"{name} = {ast.literal_eval(repr(value)[:LARGEST])!r}"


def _home_of(value: Any) -> str:
    """The module from which a library's function or class can be imported, if there is one."""
    if not callable(value):
        return ""
    owner = type(getattr(value, "__self__", None))  # `random.choice` is a method of a hidden object
    for home in getattr(value, "__module__", None) or "", owner.__module__:
        if home != "__main__" and hasattr(sys.modules.get(home), getattr(value, "__name__", "")):
            return home
    return ""
