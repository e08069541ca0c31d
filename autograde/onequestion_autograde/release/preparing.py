"""The part of a release that concerns the class folder as a whole."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import IncludeHeaderFooter, NbGraderPreprocessor
from traitlets import Bool

from onequestion.lessons.declarations import files_in
from onequestion.lessons.lesson import Lesson, role_of, text_of
from onequestion.paths import CLASS_EXERCISES

from ..classroom.folder import Classroom
from ..classroom.privacy import make_private
from ..errors import UsageError
from ..gradebook.cells import enter_notebooks
from .faults import faults
from .rehearsal import rehearse
from .shipping import ship_declarations

_PICTURES = {".avif", ".bmp", ".gif", ".heic", ".jpeg", ".jpg", ".png", ".svg", ".tiff", ".webp"}


class CheckLessons(NbGraderPreprocessor):
    """Refuses a faulty lesson, and keeps a copy of the release that is about to be replaced.

    It works as it is made, since `--force` deletes the old release before any notebook is read.
    """

    run_answers = Bool(True, help="Run the model answers in a kernel.").tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        converter = self.parent.parent
        try:
            classroom = Classroom(Path(converter.coursedir.root))
            make_private(converter.coursedir, self.config)
            found: list[str] = []
            lessons = []
            for name in sorted(Path(folder).name for folder in converter.assignments):
                classroom.keep_release(name)
                if converter.force or not (classroom.root / "release" / name).exists():
                    lessons.append(classroom.lesson(name))
                    found += self._faults(classroom, lessons[-1])
            broken = classroom.declarations.faults.values()
            found += [fault for fault in broken if not any(fault in other for other in found)]
            for lesson in [] if found else lessons:
                enter_notebooks(converter.coursedir, lesson)
        except UsageError as error:
            found = [str(error)]
        for fault in found:
            self.log.error("%s", fault)
        if found:
            self.log.error("Nothing was released or changed.")
            raise NbGraderException("\n".join(found))

    def _faults(self, classroom: Classroom, lesson: Lesson) -> Iterator[str]:
        for part in lesson.parts:
            try:
                nb = nbformat.reader.reads(part.notebooks[0].read_text(encoding="utf-8"))
            except (ValueError, nbformat.ValidationError):
                yield f"nbgrader cannot read {part.notebooks[0]}. Save it again from JupyterLab."
                continue
            yield from (found := list(faults(classroom, part, nb)))
            if self.run_answers and not found:
                with contextlib.chdir(classroom.root):
                    nb, _ = IncludeHeaderFooter(parent=self).preprocess(nb, {})
                yield from rehearse(classroom, part, nb, self.log)

    def preprocess(self, nb: nbformat.NotebookNode, resources: dict) -> tuple[Any, dict]:
        return nb, resources


class ShipFiles(NbGraderPreprocessor):
    """Adds the class's declarations to a release, and removes the model answers' picture files."""

    def preprocess(self, nb: nbformat.NotebookNode, resources: dict) -> tuple[Any, dict]:
        classroom = Classroom(Path(self.parent.parent.coursedir.root))
        name, stem = resources["nbgrader"]["assignment"], resources["nbgrader"]["notebook"]
        lesson, folder = classroom.lesson(name), classroom.root / "release" / name
        ship_declarations(classroom, lesson, folder / CLASS_EXERCISES)
        sources = {path.stem: json.loads(path.read_bytes())["cells"] for path in lesson.notebooks}
        answers = [cell for cell in sources.pop(stem) if _holds_an_answer(cell)]
        others = [cell for cells in sources.values() for cell in cells]
        public = [*nb.cells, *(cell for cell in others if not role_of(cell).get("solution"))]
        shown = unquote("\n".join(map(text_of, public)))
        hidden = unquote("\n".join(map(text_of, answers)))
        for picture in files_in(folder):
            named = re.compile(rf"(?<![\w.-]){re.escape(picture.name)}(?![\w-])").search
            if picture.suffix.lower() in _PICTURES and named(hidden) and not named(shown):
                picture.unlink()
        return nb, resources


def _holds_an_answer(cell: dict[str, Any]) -> bool:
    """In prose. A picture that code names is its data."""
    role = role_of(cell)
    return cell["cell_type"] != "code" and bool(role.get("solution") or role.get("task"))
