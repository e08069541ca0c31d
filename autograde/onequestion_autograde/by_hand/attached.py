"""What a student handed in that grading does not keep: pictures, outputs and the other cells."""

import base64
import json
import mimetypes
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from onequestion.lessons.lesson import role_of, text_of

from ..results.pictures import DATA_ADDRESS, key, shortened
from ..submission.files import NOTEBOOK_SIZE, files_in, is_notebook, storable

# An SVG can hold a script, which a browser does not run in an <img>.
KINDS = {"image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml"}
LARGEST = 30 * 2**20
LONGEST_OUTPUT = 3_000  # characters
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Cell(NamedTuple):
    name: str
    is_code: bool
    source: str
    printed: str
    drawn: list[str]  # PNGs, in base64


def notebooks(folder: Path) -> Iterator[tuple[str, list[Cell]]]:
    """Each notebook's name and its cells, as the student saved them."""
    for path in filter(is_notebook, files_in(folder)):
        cells = []
        for cell in _cells(path):
            with suppress(*MALFORMED):
                cells.append(_shown(cell))
        yield storable(path.name), cells


def _shown(cell: dict[str, Any]) -> Cell:
    printed, drawn = [], []
    for output in cell.get("outputs", [])[:50]:
        data = output.get("data", {})
        if "image/png" in data:
            drawn.append(storable("".join(data["image/png"])))
        elif "ename" in output:
            printed.append(f"{output['ename']}: {output['evalue']}")
        else:
            printed.append("".join(output.get("text") or data.get("text/plain", "")))
    name, text = role_of(cell).get("grade_id") or cell.get("id", ""), "\n".join(printed)
    source, is_code = storable(text_of(cell)), cell["cell_type"] == "code"
    return Cell(name, is_code, source, storable(text[:LONGEST_OUTPUT]), drawn)


def picture(folder: Path, answer: str, wanted: str) -> tuple[str, bytes] | None:
    """The type and the content of the picture whose address in `answer` has the key `wanted`."""
    files = files_in(folder)
    for notebook in filter(is_notebook, files):
        for path in files:
            if path.is_relative_to(notebook.parent) and path.stat().st_size <= LARGEST:
                kind = mimetypes.guess_type(path.name)[0]
                if kind in KINDS and key(path.relative_to(notebook.parent).as_posix()) == wanted:
                    return kind, path.read_bytes()
        with suppress(*MALFORMED):
            for address, kind, content in _embedded(notebook, shortened(answer)):
                if key(address) == wanted and kind in KINDS and len(content) <= LARGEST:
                    return kind, base64.b64decode(content)
    return None


def _embedded(notebook: Path, answer: str) -> Iterator[tuple[str, str, str]]:
    def shared(cell: dict[str, Any]) -> int:
        lines = shortened(text_of(cell)).splitlines()
        return sum(len(line) for line in lines if line.strip() in answer)

    # Many cells may each have an image.png, so those that the answer came from go first.
    for cell in sorted(_cells(notebook), key=shared, reverse=True):
        for name, bundle in (cell.get("attachments") or {}).items():
            for kind, content in bundle.items():
                yield f"attachment:{unquote(name)}", kind, "".join(content)
        for match in DATA_ADDRESS.finditer(text_of(cell)):
            yield shortened(match[0]), match["kind"], unquote(match["content"])


def _cells(notebook: Path) -> list[dict[str, Any]]:
    with suppress(*MALFORMED):
        if notebook.stat().st_size <= NOTEBOOK_SIZE:
            return list(json.loads(notebook.read_bytes(), strict=False)["cells"])
    return []
