"""Running a lesson with its model answers, in a kernel that has only what students will have."""

import json
import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from onequestion.lessons.lesson import Lesson, role_of, text_of
from onequestion.paths import CLASS_EXERCISES, SOLUTIONS

from ..classroom.folder import Classroom
from ..errors import UsageError
from .faults import place
from .shipping import ship_declarations

SECONDS = 300  # for each cell
# Grading tries more cases than `check` does, and a model answer must pass those too.
_WITH_MORE_CASES = """
_problem = __import__("onequestion").exercises.find({id!r})
_cases = _problem.cases({secret!r})
_name = globals().get("my_name", "")
_verdict = _problem.judge(_cases, _problem.probe({id}, _cases), _name)
if not _verdict.passed and hasattr(_problem, "solution"):
    raise ValueError(f"For the name {{_name!r}} it should be {{_problem.solution(_name):g}}.")
assert _verdict.passed, _verdict.reason
"""


def rehearse(
    classroom: Classroom, part: Lesson, nb: NotebookNode, log: logging.Logger
) -> Iterator[str]:
    """A fault for each answer, check or test that fails. Other cells' errors are only logged."""
    (path,) = part.notebooks
    in_python = nb.metadata.get("kernelspec", {}).get("language", "python") == "python"
    if not (in_python and part.cells) or _as_shipped(classroom, part, nb):
        return
    log.info("Trying the model answers of %s", path)
    nb, checks = deepcopy(nb), {cell.grade_id: cell.id for cell in part.cells if cell.checked}
    for cell in nb.cells:
        if id := checks.get(role_of(cell).get("grade_id", "")):
            cell.source = _WITH_MORE_CASES.format(id=id, secret=classroom.secret) + cell.source
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = shutil.copytree(path.parent, Path(scratch, part.name))
        ship_declarations(classroom, part, folder / CLASS_EXERCISES)
        for index, error in _errors(path, nb, folder):
            role = role_of(nb.cells[index])
            if role.get("grade") or role.get("solution"):
                yield f"{place(path, nb, index)}: the model answer fails. {error}"
            else:
                log.warning("%s raises %s", place(path, nb, index), error)


def _as_shipped(classroom: Classroom, part: Lesson, nb: NotebookNode) -> bool:
    """Whether this is the code of one of our lessons, which our own tests have run."""
    shipped = SOLUTIONS / part.notebooks[0].name
    if not shipped.is_file() or part.points.keys() & classroom.declarations.problems.keys():
        return False
    ours, theirs = (
        [text_of(cell) for cell in cells if cell["cell_type"] == "code"]
        for cells in (json.loads(shipped.read_bytes())["cells"], nb.cells)
    )
    return ours == theirs


def _errors(path: Path, nb: NotebookNode, folder: Path) -> Iterator[tuple[int, str]]:
    # With no folders to search, python3 is the Python that runs this, and will run the grader.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":  # on a port, any user could listen to the model answers and the secret
        kernel.transport, kernel.ip = "ipc", str(folder.parent / "kernel")
    client = NotebookClient(nb, kernel, timeout=SECONDS, allow_errors=True)
    env = os.environ | {"NBGRADER_EXECUTION": "validate"}  # so that a check raises its reason
    with client.setup_kernel(cwd=str(folder), env=env, stderr=subprocess.DEVNULL, cleanup_kc=True):
        for index, cell in enumerate(nb.cells):
            try:
                client.execute_cell(cell, index)
            except (CellTimeoutError, DeadKernelError) as error:
                raise UsageError(
                    f"{place(path, nb, index)} ends the kernel, or runs for over {SECONDS} seconds."
                ) from error
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    yield index, re.sub(r"\s+", " ", f"{output.ename}: {output.evalue}")[:600]
