"""What a released notebook gains in a handout."""

import json
from pathlib import PurePosixPath

from onequestion.lessons.lesson import text_of
from onequestion.paths import CONTENTS_PAGE

from ..errors import UsageError

# Colab has every library that the lessons use, and breaks if some of them are upgraded.
COLAB = """\
# @title On Google Colab, run this cell first. Anywhere else it does nothing.
import importlib.util
import sys

if "google.colab" in sys.modules:
    if not importlib.util.find_spec("onequestion"):
        {install}
    importlib.import_module("onequestion.copying").copy_data({folder!r})"""
FROM_URL = "!{{sys.executable}} -m pip install --quiet --no-deps git+{url}"
FROM_ZIP = """\
import glob
        assert glob.glob("*.zip"), "Drag the course's zip into the Files panel, and run this again."
        !{sys.executable} -m pip install --quiet --no-deps *.zip"""


def published(name: str, content: bytes, url: str, exchange: str) -> bytes:
    """`name` is its path in the course, and `exchange` says how to hand in on a hub."""
    try:
        notebook = json.loads(content)
        cells, metadata = notebook["cells"], notebook["metadata"]
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"The released {name} is not a notebook. Release it again.") from None
    for cell in cells:
        cell["metadata"].pop("onequestion", None)  # the rubric, in a copy from course/
        if "### BEGIN SOLUTION" in text_of(cell) or "### BEGIN HIDDEN TESTS" in text_of(cell):
            raise UsageError(
                f"{name} is in release/ with its model answers. Keep it in source/, and release "
                "it with `nbgrader generate_assignment`."
            )
        if name == CONTENTS_PAGE:  # a handout's lessons need no fetching
            lines = text_of(cell).splitlines(keepends=True)
            cell["source"] = [f"{exchange}\n" if "fetch_assignment" in s else s for s in lines]
    if metadata.get("kernelspec", {}).get("language", "python") == "python":
        install = FROM_URL.format(url=url) if url else FROM_ZIP
        source = COLAB.format(install=install, folder=str(PurePosixPath(name).parent))
        first = {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}},  # folded in both
            "outputs": [],
            "source": source.splitlines(keepends=True),
        }
        cells.insert(0, first | ({"id": "on-colab"} if "id" in next(iter(cells), {}) else {}))
    return f"{json.dumps(notebook, indent=1, sort_keys=True)}\n".encode()
