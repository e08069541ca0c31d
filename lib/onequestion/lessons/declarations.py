"""Finding the problems that a folder's modules declare: the package's, or a class's own."""

import functools
import importlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from types import ModuleType

from onequestion.marking.problems import Problem

_loads = count()


def files_in(folder: Path) -> list[Path]:
    """Its modules and data, without what editors and Python leave behind."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not path.name.endswith("~")
        and not any(p.startswith((".", "__pycache__")) for p in path.relative_to(folder).parts)
    )


def declared_in(package: str, folder: Path, path: Path) -> list[Problem]:
    """Import a module of `package`, and give every problem at its top level."""
    parts = path.relative_to(folder).with_suffix("").parts
    return _problems(importlib.import_module(".".join([package, *parts]).removesuffix(".__init__")))


def _problems(module: ModuleType) -> list[Problem]:
    return [value for value in vars(module).values() if isinstance(value, Problem)]


def names_in(path: Path) -> set[str]:
    """The words in quotes in a module, among which are the ids that it declares."""
    return set(re.findall(r"""["'](\w+)["']""", path.read_text("utf-8", errors="replace")))


@dataclass
class Declarations:
    """A class's own problems. A faulty file is noted, and spoils only what it declares."""

    problems: dict[str, Problem] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # by problem
    faults: dict[Path, str] = field(default_factory=dict)


def load(folder: Path) -> Declarations:
    """What a class's folder declares. It is imported again once any file in it has changed."""
    state = tuple((p, p.stat().st_mtime_ns, p.stat().st_size) for p in files_in(folder))
    return _load(folder, state)


@functools.lru_cache(maxsize=32)
def _load(folder: Path, state: tuple[tuple[Path, int, int], ...]) -> Declarations:
    found = Declarations()
    for path in (path for path, *_ in state if path.suffix == ".py"):
        try:
            with _importable(folder) as package:
                problems = declared_in(package, folder, path)
                own = [p for p in problems if not _imported(p, path, folder)]
        except (Exception, SystemExit) as error:  # the instructor's own Python
            found.faults[path] = f"{path} does not import{_line(error, path)}: {error!r}"
            continue
        for problem in own:
            if (first := found.files.setdefault(problem.id, path)) != path or (
                found.problems.setdefault(problem.id, problem) is not problem
            ):
                found.faults[path] = f'{path} declares "{problem.id}", and so does {first.name}.'
    return found


@contextmanager
def _importable(folder: Path) -> Iterator[str]:
    """Name a fresh package for the folder, in which `import helpers` works as in a script."""
    package = ModuleType(f"class_exercises_{next(_loads)}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    sys.path.append(str(folder))
    # Bytecode is trusted for an edit of the same size within the same second.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    importlib.invalidate_caches()
    try:
        yield package.__name__
    finally:
        sys.dont_write_bytecode = caching
        sys.path.remove(str(folder))
        for name in _modules_from(folder):
            if not name.startswith("class_exercises_"):
                del sys.modules[name]


def _modules_from(folder: Path) -> dict[str, Path]:
    files = {name: getattr(m, "__dict__", {}).get("__file__") for name, m in [*sys.modules.items()]}
    inside = str(folder / "_")[:-1]
    return {name: Path(str(file)) for name, file in files.items() if str(file).startswith(inside)}


def _imported(problem: Problem, path: Path, folder: Path) -> bool:
    """Whether a module only took this problem from another, to build on it."""
    others = [name for name, file in _modules_from(folder).items() if file != path]
    others += [name for name in sys.modules if name.startswith("onequestion.exercises.")]
    return any(problem is each for name in others for each in _problems(sys.modules[name]))


def _line(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines.append(error.lineno)
    return f" (line {lines[-1]})" if lines else ""
