"""The notebook that Validate runs: the student's code in order, and then one check a problem.

So it does not matter that a cell was copied, moved or turned into text, or a check deleted.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.utils import compute_checksum

from onequestion.exercises import find
from onequestion.lessons.lesson import CHECK
from onequestion.marking.render import reason_html
from onequestion.notebook import document
from onequestion.notebook.document import Cell, Document
from onequestion.notebook.forgiving import would_erase
from onequestion.notebook.names import definitions
from onequestion.notebook.runs import is_problem

_OPENING = """\
from onequestion import check
from onequestion.notebook.messages import Message
Message.wrapped = False
my_name = ""
"""
_WRITE_IT = "Your written answer is missing. Type it in its own cell, under the question."
_OURS = re.compile(rf"# (.*)\n(?:check\(.*, my_name\);|({_WRITE_IT}))")
_GRADED = {"grade": True, "locked": False, "task": False, "points": 1, "schema_version": 3}


@contextmanager
def mended_copy(file: Path) -> Iterator[str]:
    """The file to validate: a short-lived copy of a lesson, and any other notebook itself."""
    saved = document.read(file)
    if saved is None or not saved.is_lesson:
        yield str(file)
        return
    # Beside the original, since a notebook runs in its own folder.
    handle, name = tempfile.mkstemp(prefix=".validating-", dir=file.parent)
    try:
        with open(handle, "w", encoding="utf-8") as copy:  # noqa: PTH123
            json.dump(mended(saved), copy)
        yield name
    finally:
        Path(name).unlink()


def mended(saved: Document) -> NotebookNode:
    answers = [cell.label for cell in saved.code if cell.flags.get("solution")]
    checked = [id for cell in saved.code for id in CHECK.findall(cell.source)]
    ids = [id for id in dict.fromkeys(checked + answers) if is_problem(id)]
    cells = [v4.new_code_cell(_OPENING)]
    cells += [v4.new_code_cell(code) for code in _lost_imports(saved, ids)]
    tested = {f"{id}-check" for id in ids}
    given = [{d.name for d in definitions(cell.source) if not d.is_stub} for cell in saved.code]
    for cell in saved.code:
        if cell.flags.get("grade") and not cell.flags.get("solution") and cell.label not in tested:
            tested.add(cell.label)  # an instructor's own test, which nbgrader judges as usual
            cells.append(v4.new_code_cell(cell.source, metadata=cell.metadata))
        elif not _only_checks(cell):
            cells.append(v4.new_code_cell(_without_idle_stubs(cell.source, given)))
    cells.append(v4.new_code_cell("from onequestion import check"))  # a variable may have its name
    cells += [_check(id, _title(id, saved)) for id in ids]
    written = [c.label for c in saved.cells if c.flags.get("solution") and not c.is_code]
    blank = [id for id in dict.fromkeys(written) if not saved.has_written(id)]
    cells += [_unanswered(id, _title(id, saved)) for id in blank]
    return v4.new_notebook(cells=cells, metadata=saved.metadata)


def readable(failures: list[dict[str, str]]) -> list[dict[str, str]]:
    """For Validate's dialogue, which may show only one at a time, and no sign of the rest."""
    last = len(failures)
    return [
        _readable(failure, f"\n{n} of {last} to mend{'; scroll down for more' * (n < last)}")
        for n, failure in enumerate(failures, 1)
    ]


def _readable(failure: dict[str, str], place: str) -> dict[str, str]:
    """The problem's heading in place of our code, and a reason as HTML."""
    if not (ours := _OURS.fullmatch(failure["source"])):
        return failure
    reason = reason_html(ours[2] or failure["raw_error"])
    style = "white-space:normal;word-break:normal;font-family:var(--jp-content-font-family)"
    return failure | {"source": ours[1] + place, "error": f'<div style="{style}">{reason}</div>'}


def _title(id: str, saved: Document) -> str:
    headings = (saved.heading_over(cell.id) for cell in saved.cells if cell.label == id)
    numbered = (heading for heading in headings if heading.startswith("Problem"))
    return next(numbered, find(id).title if is_problem(id) else id)


def _check(id: str, title: str) -> NotebookNode:
    """With no output a check has full marks, whatever its points are; short of that it raises."""
    source = f'# {title}\ncheck("{id}", {id}, my_name);'
    return v4.new_code_cell(source, metadata=_graded(f"{id}-check", False))


def _graded(grade_id: str, by_hand: bool) -> dict[str, Any]:
    return {"nbgrader": _GRADED | {"grade_id": grade_id, "solution": by_hand}}


def _only_checks(cell: Cell) -> bool:
    return bool(CHECK.search(cell.source)) and not definitions(cell.source)


def _without_idle_stubs(source: str, given: list[set[str]]) -> str:
    stubs = [d for d in definitions(source) if d.is_stub and would_erase({d.name}, given)]
    lines = enumerate(source.split("\n"), 1)
    return "\n".join("" if any(n in stub.lines for stub in stubs) else line for n, line in lines)


def _lost_imports(saved: Document, ids: list[str]) -> list[str]:
    if any(cell.id == "imports" for cell in saved.code):
        return []
    released = [cell for clean in document.released(ids) for cell in clean.code]
    return [cell.source for cell in released if cell.id == "imports"]


def _unanswered(id: str, title: str) -> NotebookNode:
    """nbgrader reports a written answer that matches its checksum."""
    blank = v4.new_markdown_cell(f"# {title}\n{_WRITE_IT}", metadata=_graded(id, True))
    blank.metadata.nbgrader.checksum = compute_checksum(blank)
    return blank
