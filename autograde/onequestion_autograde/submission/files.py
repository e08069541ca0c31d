"""Finds the notebook in a student's folder, and reads it without trusting any of it."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onequestion.lessons.saved import SavedCheck
from onequestion.paths import CLASS_EXERCISES

from ..sandbox.job import DISK, FILES, MB

NOTEBOOK_SIZE = 200 * MB  # nearly all of it outputs, which are dropped
TEXT_SIZE = 20 * MB
CODE_SIZE = 1 * MB
CELLS = 2000
NOTEBOOKS = 50
# Files in which a written answer may have been handed in.
DOCUMENTS = {".txt", ".md", ".html", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages"}
DOCUMENTS |= {".png", ".jpg", ".jpeg", ".heic"}
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
_COPY = re.compile(r"(-\d+| ?\(\d+\))(?=\.\w+$)")  # as Canvas and browsers rename a repeat


class Refused(Exception):
    """Why a submission cannot be marked, as a sentence."""


@dataclass(frozen=True, eq=False)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    count: int | None = None  # when it was last run
    ran_well: bool = False
    checks: tuple[SavedCheck, ...] = ()


def files_in(folder: Path) -> list[Path]:
    """The ordinary files that a student handed in, nearest first. Links are never followed."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        too_deep = len(Path(parent).relative_to(folder).parts) >= 8
        folders[:] = [name for name in folders if not (too_deep or _is_ignored(name))]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += (path for path in paths if path.is_file() and not path.is_symlink())
        if len(found) > 10 * FILES:
            raise Refused(f"The folder holds more than {10 * FILES:,} files.")
    found = [path for path in found if path.name not in EXCHANGE_FILES]
    return sorted(found, key=lambda path: (len(path.parts), path))


def _is_ignored(folder: str) -> bool:
    """Only the class's own copy of its declarations is ever used."""
    return folder.startswith((".", "__")) or folder.casefold() == CLASS_EXERCISES


def is_notebook(path: Path) -> bool:
    """Browsers and mail programs add suffixes of their own, such as `.ipynb.txt`."""
    return re.search(r"\.ipynb([^.]*|.*\.txt|.*\.json)$", path.name, re.IGNORECASE) is not None


def is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENTS and not is_notebook(path)


def companions(folder: Path, files: list[Path]) -> tuple[dict[str, Path], list[str]]:
    """The files that the notebook may import or read, and a note of any that are left out."""
    kept: dict[str, Path] = {}
    left_out = []
    room = DISK // 2
    for path in sorted(files, key=lambda path: path.suffix != ".py"):
        if path.is_relative_to(folder) and not is_notebook(path):
            name = path.relative_to(folder).as_posix()
            if len(kept) < FILES // 2 and path.stat().st_size <= room:
                kept[name] = path
                room -= path.stat().st_size
            else:
                left_out.append(name)
    for name in sorted(kept, reverse=True):
        kept.setdefault(_COPY.sub("", name), kept[name])
    if not left_out:
        return kept, []
    limit = f"{DISK // 2 // MB} MB or {FILES // 2} files"
    return kept, [f"The code ran without {', '.join(left_out[:3])}, as the folder is over {limit}."]


def read(path: Path) -> list[Cell]:
    try:
        if path.stat().st_size > NOTEBOOK_SIZE:
            raise Refused(f"{path.name} is larger than {NOTEBOOK_SIZE // MB} MB.")
        content = path.read_bytes()
        if not content:
            raise Refused(f"{path.name} is an empty file.")
        return cells_of(json.loads(content, strict=False), path.name)
    except OSError as error:
        raise Refused(f"{path.name} could not be opened: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise Refused(f"{path.name} is cut short, damaged or not a notebook.") from None


def cells_of(notebook: object, name: str) -> list[Cell]:
    """Only the cells matter, so no fault in metadata or version numbers can get in."""
    raw = _get(notebook, "cells")
    if not isinstance(raw, list):
        raise Refused(f"{name} is not a notebook in format 4: it has no list of cells.")
    if len(raw) > CELLS:
        raise Refused(f"{name} has more than {CELLS:,} cells.")
    cells = [_cell(cell) for cell in raw if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > CODE_SIZE:
        raise Refused(f"{name} holds more than {CODE_SIZE // MB} MB of code.")
    if sum(len(cell.source) for cell in cells) > TEXT_SIZE:
        raise Refused(f"{name} holds more than {TEXT_SIZE // MB} MB of text.")
    return cells


def storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which no file or database will take."""
    return text.encode(errors="replace").decode()


def _cell(raw: Mapping[str, Any]) -> Cell:
    kind, count = raw.get("cell_type"), raw.get("execution_count")
    outputs = raw.get("outputs")
    saved = outputs if isinstance(outputs, list) else []
    shown = {_text(_get(each, "output_type")) for each in saved}
    checks = filter(
        None, (SavedCheck.read(_text(_get(each, "data", "text/html"))) for each in saved)
    )
    return Cell(
        kind if kind in ("code", "raw") else "markdown",
        _text(raw.get("source")).replace("\r\n", "\n"),
        _text(raw.get("id") or _get(raw, "metadata", "id")),  # where Colab keeps it
        _text(_get(raw, "metadata", "nbgrader", "grade_id")),
        count if isinstance(count, int) else None,
        ran_well=isinstance(count, int) and "error" not in shown,
        checks=tuple(checks),
    )


def _text(value: object) -> str:
    if isinstance(value, list):
        value = "".join([line for line in value if isinstance(line, str)])
    return storable(value) if isinstance(value, str) else ""


def _get(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
