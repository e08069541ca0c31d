"""What goes into a student's process, and the limits that it runs under."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import UsageError

MB = 2**20
MEMORY_SETTING = "ONEQUESTION_MEMORY_MB"  # a small container lowers the limit with it
MEMORY = (
    int(os.environ.get(MEMORY_SETTING, 1024)) * MB
)  # on top of what the warm process already holds
FILE_SIZE = 16 * MB
DISK = 64 * MB
FILES = 1000
OPEN_FILES = 32
THREADS = 256
REPORT_SIZE = 16 * MB
RESULT = "result of the tests"  # the variable for the value in which a test cell ends

# Slow imports that the warm process takes over once a submission needs them. It is not confined,
# so a submission may choose from this list but never name a module itself.
LIBRARIES = frozenset(
    {
        "asyncio",
        "IPython.core.interactiveshell",
        "ipywidgets",
        "matplotlib.pyplot",
        "onequestion.datasets",
        "onequestion.forest",
        "onequestion.plots",
        "onequestion.tree",
        "onequestion.widgets",
        "pandas",
        "scipy.special",
        "scipy.stats",
        "sklearn.ensemble",
        "sklearn.metrics",
        "sklearn.model_selection",
        "sklearn.neural_network",
        "sklearn.tree",
    }
)
_BULK_OF = {
    "IPython": "IPython.core.interactiveshell",
    "matplotlib": "matplotlib.pyplot",
    "scipy": "scipy.stats",
    "sklearn": "sklearn.tree",
}


def libraries_for(imports: frozenset[str]) -> frozenset[str]:
    """What to load ahead of these imports, so that they do not use up a student's time."""
    return LIBRARIES & {*imports, *(_BULK_OF.get(name.partition(".")[0]) for name in imports)}


class CannotConfine(UsageError):
    """This system cannot keep student code away from the instructor's files."""

    def __str__(self) -> str:
        return (
            f"Student code cannot be confined here: {self.args[0]}. Nothing was graded. Either "
            "grade on Linux 5.13 or later with Landlock and libseccomp (a virtual machine will "
            "do), or pass --no-sandbox to let student code run with all of your own access to "
            "files and the network. For the formgrader and `nbgrader autograde`, that choice is "
            "`c.MarkSubmission.confine = False` in nbgrader_config.py."
        )


@dataclass(frozen=True)
class Run:
    """One top-level statement. An error skips those after it that have the same `cell`."""

    cell: int
    code: bytes  # marshalled


@dataclass(frozen=True)
class Probe:
    """Observe the answer to one problem, as it stands at this point."""

    problem: str
    cases: bytes  # pickled once for the whole class
    answer: str  # the variable that holds it
    name: str = "my_name"  # the variable that holds the student's name
    without: tuple[str, ...] = ()  # other variables, to be out of sight meanwhile


@dataclass(frozen=True)
class Inspect:
    """Search for the place at which an answer goes wrong."""

    probe: int  # the place in the job of the action that observed it


@dataclass(frozen=True)
class Test:
    """An ordinary nbgrader test cell. Only its running to the end sends the `proof` back."""

    __test__ = False  # or pytest would collect it
    code: bytes
    proof: str


Action = Run | Probe | Inspect | Test
Preload = dict[str, bytes | None]  # problems with their pickled cases, and LIBRARIES with none
Report = dict[str, Any]  # one line of JSON for each action; student code can forge any of it


@dataclass(frozen=True)
class Job:
    actions: list[Action]
    sources: dict[str, str]  # each cell's text by its file name, for quoting a student's line
    files: dict[str, Path]  # to copy into the working folder, by their names there
    imports: frozenset[str] = frozenset()
