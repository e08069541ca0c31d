"""Synthetic answers, run as a notebook would run them."""

import itertools
import linecache
import tomllib
from pathlib import Path

from onequestion import guard
from onequestion.exercises import find, lessons

_cell_numbers = itertools.count()


def problems(kind):
    return [p for lesson in lessons().values() for p in lesson.problems if isinstance(p, kind)]


def define(id, code):
    """The answer that `code` defines, in a notebook whose earlier answers are right."""
    namespace = {name: guard.unwatched(e.reference) for name, e in find(id).foundations().items()}
    filename = f"<cell {next(_cell_numbers)}>"
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    namespace["__name__"] = "__main__"
    exec(compile(code, filename, "exec"), namespace)
    return namespace[id]


def stored_answers():
    """(exercise, entry) for each stored answer. `names` lists a wrong one's mistakes."""
    for path in sorted((Path(__file__).parent / "marking/answers").glob("*.toml")):
        for id, entries in tomllib.loads(path.read_text("utf-8")).items():
            for entry in entries:
                yield id, entry
