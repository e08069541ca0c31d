"""The `onequestion` package as it leaves the instructor's machine."""

from importlib.metadata import distribution
from pathlib import Path

import onequestion
from onequestion.lessons.declarations import files_in
from onequestion.paths import COURSE, SOLUTIONS

from ..release.shipping import for_students

Files = dict[str, bytes]  # by their paths, with forward slashes


def read_folder(folder: Path, to: str) -> Files:
    return {f"{to}{p.relative_to(folder).as_posix()}": p.read_bytes() for p in files_in(folder)}


def library(to: str) -> Files:
    """Without the notebooks that a wheel keeps in it, and without what `check` need not know."""
    package = Path(onequestion.__file__).resolve().parent
    files = {}
    for name, content in read_folder(package, "").items():
        if name.startswith("exercises/") and (b"rubric" in content or b"Construct(" in content):
            content = for_students(content, ())
        if name.partition("/")[0] not in (COURSE.name, SOLUTIONS.name):
            files[to + name] = content
    return files


def licence() -> bytes:
    return (distribution("onequestion").read_text("licenses/LICENSE") or "").encode()
