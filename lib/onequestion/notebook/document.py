"""A student's notebooks as saved, or as on screen where JupyterLab tells the kernel that."""

import glob
import itertools
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from onequestion.exercises import lessons
from onequestion.lessons.lesson import HEADING, Lesson
from onequestion.notebook import names
from onequestion.notebook.forgiving import beside
from onequestion.notebook.written import is_prose, own_words
from onequestion.paths import COURSE

sent: dict[str, Any] = {}  # the notebook's name and cells, if the latest request to run had them


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str
    source: str
    metadata: dict[str, Any]
    outputs: list[dict[str, Any]]

    @property
    def flags(self) -> dict[str, Any]:
        """What nbgrader notes about the cell. A pasted copy keeps this, and gets a new id."""
        return self.metadata.get("nbgrader", {})

    @property
    def label(self) -> str:
        return self.flags.get("grade_id", self.id)

    @property
    def is_code(self) -> bool:
        """As it was released, since one stray key press changes a cell's kind."""
        return self.flags.get("cell_type", self.kind) == "code"

    def is_added(self, known: set[str]) -> bool:
        """A heading is more likely an instructor's addition than a student's."""
        titled = not self.is_code and HEADING.match(self.source)
        return not (self.id in known or self.flags or titled)


@dataclass(frozen=True)
class Document:
    path: Path
    cells: list[Cell]
    metadata: dict[str, Any]
    saved_at: float
    on_screen: bool = False

    @property
    def code(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_code]

    @property
    def runnable(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def is_lesson(self) -> bool:
        return any("onequestion" in cell.source for cell in self.code)

    def heading_over(self, cell_id: str) -> str:
        above = itertools.takewhile(lambda cell: cell.id != cell_id, self.cells)
        text = "\n".join(cell.source for cell in above if not cell.is_code)
        headings = [found[0].lstrip("# ") for found in HEADING.finditer(text) if found["level"]]
        return "".join(headings[-1:])

    def pictures(self, cell_id: str) -> list[tuple[dict[str, str], dict[str, Any]]]:
        """A cell's saved pictures, each as data and metadata to display. Their HTML is left out."""
        outputs = [output for cell in self.code if cell.id == cell_id for output in cell.outputs]
        return [
            (
                {
                    kind: "".join(output["data"].get(kind, ""))
                    for kind in ("image/png", "text/plain")
                },
                output.get("metadata", {}) | {"needs_background": "light"},
            )
            for output in outputs
            if "image/png" in output.get("data", {})
        ]

    def answers(self, id: str) -> bool:
        """Whether there is any attempt at a problem, in code or in words."""
        return any(
            names.answers(cell.source, id)
            if cell.is_code and id in cell.source and cell.label != f"{id}-check"
            else cell.label == id and own_words(cell.source)
            for cell in self.cells
        )

    def has_written(self, id: str) -> bool:
        """Whether there are words in a written answer's cell, or in a cell added beside it."""
        return self.answers(id) or any(
            is_prose(cell.source) if cell.is_code else own_words(cell.source)
            for cell in self._added_beside(id)
        )

    def _added_beside(self, id: str) -> Iterator[Cell]:
        """Known only in our own lessons, since only they have a clean copy to compare with."""
        known = {cell.id for clean in released([id]) for cell in clean.cells}
        if not any(cell.id in known and not cell.flags for cell in self.cells):
            return  # an editor has changed the ids, so they say nothing
        for at in (at for at, cell in enumerate(self.cells) if cell.label == id):
            yield from beside(self.cells, at, lambda cell: cell.is_added(known))

    def rubric(self, id: str) -> list[str]:
        """What a marker looks for. Only the course for lone learners carries it."""
        notes = [cell.metadata.get("onequestion", {}) for cell in self.cells if cell.label == id]
        return notes[0].get("rubric", []) if notes else []


def _cell(cell: dict[str, Any]) -> Cell:
    id = cell.get("id") or cell["metadata"].get("id", "")  # Colab's is in the metadata
    source = "".join(cell["source"])
    return Cell(id, cell["cell_type"], source, cell["metadata"], cell.get("outputs", []))


def read(path: Path) -> Document | None:
    """None if the file is missing or is no notebook."""
    try:
        content = json.loads(path.read_bytes())
        cells = list(map(_cell, content["cells"]))
        return Document(path, cells, content.get("metadata", {}), path.stat().st_mtime)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def running() -> Document | None:
    """The notebook that this kernel serves, if Jupyter has said which it is."""
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))
    if not sent:
        return read(path)
    saved = read(path := path.parent / sent["name"])  # it may have been renamed since
    outputs = {cell.id: cell.outputs for cell in saved.cells} if saved else {}
    cells = [replace(cell, outputs=outputs.get(cell.id, [])) for cell in map(_cell, sent["cells"])]
    return Document(path, cells, {}, 0, on_screen=True)


def released(ids: list[str]) -> list[Document]:
    """The course's clean copies of the lessons that set these problems."""
    paths = [each.notebooks[0] for each in lessons(COURSE).values() if each.points.keys() & ids]
    return [document for path in paths if (document := read(path))]


def copies(lesson: Lesson, folder: Path) -> list[Document]:
    """A student's copies of a lesson. nbgrader's exchange fetches one into a folder of its own."""
    pattern = f"{glob.escape(lesson.name)}*.ipynb"
    paths = [*folder.glob(pattern), *folder.glob(f"*/{pattern}")]
    return [document for path in paths if (document := read(path))]
