"""What users stored in format version 1 opens whole.

version_1.zip was written by commit e62e266, and is never made again. Its students are synthetic,
and their notebooks were run in a real kernel. 101 and 102 have marks given by hand, and 103
answered a problem with `_`, which that release worked out and this one does not.
"""

import csv
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from editing import as_student, editing, release
from onequestion_autograde.cli import main
from teaching import LESSON, WRITTEN, Class


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version_1.zip"), tmp_path)
    return tmp_path


def table(root, name="grades.csv"):
    with (root / "results" / LESSON / name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_class_keeps_every_mark_and_comment(stored, capsys):
    root = stored / "class"
    before = table(root), table(root, "canvas-grades.csv")
    main(["grade", str(root)])
    assert "marked 4 of 4" in capsys.readouterr().out
    assert (table(root), table(root, "canvas-grades.csv")) == before
    page = root / "feedback" / "101" / LESSON / f"{LESSON}.html"
    assert "Say why the squares matter." in page.read_text(encoding="utf-8")
    assert not root.stat().st_mode & 0o077


def test_its_lesson_can_be_changed_with_its_own_configuration(stored):
    root = stored / "class"
    before = {row["student_id"]: row for row in table(root)}
    with editing(root) as cells:
        del cells["least_mixed"], cells["least_mixed-check"]
    release(root)
    main(["grade", str(root)])
    for row in table(root)[:4]:
        earlier = before[row["student_id"]]
        assert (row["status"], float(row["score"])) == (
            earlier["status"],
            float(earlier["score"]) - 1,
        )


def test_its_notebooks_are_graded_in_a_new_class(stored):
    room = Class(stored / "new")
    shutil.copytree(stored / "class" / "submitted", room.root / "submitted", dirs_exist_ok=True)
    rows = room.grade()
    assert [rows[student]["score"] for student in ("101", "102", "103")] == ["9", "6", "8"]
    assert [rows[student][WRITTEN.id] for student in ("101", "102", "103")] == ["", "0", "0"]
    assert rows["103"]["basket_impurity"] == ""  # its saved pass goes to a person


def test_an_answered_notebook_runs_to_the_same_verdicts(stored):
    def scores(notebook):
        checks = (cell for cell in notebook.cells if cell.id.endswith("-check"))
        return [cell.outputs[0].data["text/plain"] for cell in checks]

    notebook = nbformat.read(stored / "my-course" / f"{LESSON}.ipynb", 4)
    before = scores(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": stored / "my-course"}}).execute()
    assert scores(notebook) == before and "0.0" in before


def test_progress_is_read_whole(stored):
    folder = stored / "my-course"
    (folder / "00_start_here.ipynb").touch()
    lines = (folder / "progress.jsonl").read_text(encoding="utf-8").splitlines()
    reading = (
        "from onequestion.lessons.progress import read",
        "[len(read().attempts), read().warnings]",
    )
    assert as_student(folder, *reading) == [len(lines), []] and lines
